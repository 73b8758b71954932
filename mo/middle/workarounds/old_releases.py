"""Work-arounds that only earlier releases of OpenVINO need. Each is a rule, so `releases.py` can ask if it fits."""

from __future__ import annotations

import numpy as np

from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import boolean, is_integer, is_static, string
from mo.ir.value import Value
from mo.middle.workarounds.barriers import fusion_barrier, has_barrier
from mo.middle.workarounds.entry import workaround
from mo.middle.workarounds.small_integers import fits_in, may_be_large
from mo.ops import elementwise as ew
from mo.ops.bitwise import BitwiseAnd
from mo.ops.builder import Builder
from mo.ops.movement import Concat
from mo.ops.parameter import Parameter
from mo.ops.reduction import ReduceLogicalAnd, ReduceLogicalOr, ReduceMax, ReduceMin, ReduceProd, ReduceSum, Reduction
from mo.ops.shape import Broadcast, MappedBroadcast, ShapeOf

_IDENTITIES = {ReduceSum: 0, ReduceProd: 1, ReduceLogicalOr: False, ReduceLogicalAnd: True}


@workaround(ew.Comparison, seen_in="2026.2", fixed_in="2026.5")
def compare_integers_by_difference(b: Builder, op: ew.Comparison) -> Value | None:
    """Equal(x, y) -> Equal(x - y, 0), Less(x, y) -> NotEqual(Maximum(x, y) - x, 0), and so on

    The CPU plugin compares integers as float32, so neighbours above 2^24 are equal. A difference that overflows is
    still not zero.
    """
    x, y = op.inputs
    if not (may_be_large(x) and may_be_large(y)):
        return None
    if not isinstance(op, ew.Equal | ew.NotEqual):
        x, y = b.maximum(x, y), x if isinstance(op, ew.Less | ew.GreaterEqual) else y
    if y.tensor is not None:  # OpenVINO would negate it, and -INT_MIN does not fit
        x, y = y, x
    is_strict = isinstance(op, ew.NotEqual | ew.Less | ew.Greater)
    return b.binary(ew.NotEqual if is_strict else ew.Equal, b.sub(x, y), 0)


@workaround(ew.Select, seen_in="2026.2", fixed_in="2026.5")
def select_integers_by_arithmetic(b: Builder, op: ew.Select) -> Value | None:
    """Select(condition, x, y) -> Convert(condition) * x + (1 - Convert(condition)) * y

    The CPU plugin selects integers as float32, which rounds those above 2^24.
    """
    condition, x, y = op.inputs
    if not may_be_large(op.output):
        return None
    mask = b.cast(condition, x.dtype)
    return b.add(b.mul(mask, x), b.mul(b.sub(1, mask), y))


@workaround(ew.Abs, seen_in="2025.0", fixed_in="2025.4")
def decompose_integer_abs(b: Builder, op: ew.Abs) -> Value | None:
    """Abs(x) -> Maximum(x, 0 - x)

    The CPU plugin computes Abs in float32, which rounds integers above 2^24.
    """
    (x,) = op.inputs
    return b.maximum(x, b.sub(0, x)) if x.dtype.kind == "i" and may_be_large(x) else None


@workaround(ew.Convert, seen_in="2025.0", fixed_in="2025.4")
def wrap_before_narrowing(b: Builder, op: ew.Convert) -> Value | None:
    """Convert(x to an unsigned type of 8 or 16 bits) -> Convert(BitwiseAnd(x, the type's mask))

    The CPU plugin saturates where TensorFlow keeps the low bits.
    """
    dtype = op.output.dtype
    if dtype.kind != "u" or not (is_integer(op.x.dtype) and dtype.itemsize < 4 <= op.x.dtype.itemsize):
        return None
    return None if fits_in(op.x, dtype) else b.cast(b.binary(BitwiseAnd, op.x, np.iinfo(dtype).max), dtype)


@workaround(ReduceMax, ReduceMin, seen_in="2025.4", fixed_in="2026.2", device="any")
def block_concat_reduce_fusion(b: Builder, op: ReduceMax | ReduceMin) -> Value | None:
    """ReduceMax(Concat(x, y)) -> ReduceMax(barrier(Concat(x, y))), and the same for ReduceMin

    ConcatReduceFusion makes it Maximum(x, y), even if x or y is longer than 1 along the axis.
    """
    match op.x.producer:
        case Concat((_, _)):
            return b(op.replace(x=fusion_barrier(b, op.x)))
    return None


@workaround(ew.Minimum, ew.Maximum, seen_in="2023.3", fixed_in="2024.6", device="any")
def eliminate_infinite_bound(b: Builder, op: ew.Minimum | ew.Maximum) -> Value | None:
    """Minimum(x, inf) -> barrier(x), and the same for Maximum(x, -inf)

    OpenVINO fails on the infinity when it fuses the two bounds into a Clamp.
    """
    x, bound = op.inputs
    is_idle = bound.scalar == (np.inf if isinstance(op, ew.Minimum) else -np.inf)
    return fusion_barrier(b, x) if is_idle and bound.rank <= x.rank else None


@workaround(*_IDENTITIES, seen_in="2023.3", fixed_in="2024.6")
def select_identity_for_empty_axis(b: Builder, op: Reduction) -> Value | None:
    """ReduceSum(x) -> Select(x is empty, 0, ReduceSum(x)), and likewise with each reduction's identity

    For an empty input, the CPU plugin leaves whatever was in the output's memory.
    """
    axes = op.axes.ints
    if axes is not None and all(dims.low(op.x.shape[axis]) > 0 for axis in axes):
        return None
    if op.output.dtype == boolean and isinstance(op, ReduceLogicalAnd):
        return b.logical_not(b(ReduceLogicalOr(b.logical_not(op.x), op.axes, op.keep_dims)))
    if op.x.tensor is not None or all(map(_tests_for_emptiness, op.output.consumers)):
        return None
    is_filled, reduced = b.not_equal(b.size_of(op.x), 0), b(op.replace())
    if reduced.dtype == boolean:
        return b.logical_and(is_filled, reduced)
    if is_integer(reduced.dtype):  # a Select would be lowered to this, and then not be recognised
        masked = b.mul(b.cast(is_filled, reduced.dtype), reduced)
        return b.add(masked, b.cast(b.logical_not(is_filled), reduced.dtype)) if _IDENTITIES[type(op)] else masked
    return b(ew.Select(is_filled, reduced, b.const(_IDENTITIES[type(op)], reduced.dtype)))


def _tests_for_emptiness(op: Op) -> bool:
    if isinstance(op, ew.Maximum) and has_barrier(op.inputs[0]):
        return all(map(_tests_for_emptiness, op.output.consumers))
    test = op.inputs[0].producer
    match test.x.producer if isinstance(test, ew.Convert) else test:
        case ew.NotEqual(Value(ReduceProd(Value(ShapeOf()))), Value(scalar=0)):
            return True
    return False


@workaround(ew.Binary, seen_in="2023.3", fixed_in="2024.6", device="any")
def block_broadcast_fusion_into_arithmetic(b: Builder, op: ew.Binary) -> Value | None:
    """Add(x, Broadcast(y)) -> Add(x, barrier(Broadcast(y))), for any arithmetic and a dynamic shape

    OpenVINO crashes while it compiles that, if the Broadcast has no other consumer.
    """

    def is_fused(x: Value) -> bool:
        return isinstance(x.producer, Broadcast | MappedBroadcast) and len(x.uses) == 1 and not is_static(x.shape)

    if op.output.dtype == boolean or not any(map(is_fused, op.inputs)):
        return None
    return b(op.with_inputs([fusion_barrier(b, x) if is_fused(x) else x for x in op.inputs]))


@workaround(ew.Convert, seen_in="2026.2", fixed_in="2026.5")
def copy_input_to_output(b: Builder, op: ew.Convert) -> Value | None:
    """Result(Convert(Parameter, to its own type)) -> Result(barrier(Parameter))

    OpenVINO removes the Convert. If other layers read a dynamic input too, the CPU plugin then loses the output's
    values when the shape changes.
    """
    is_copy = op.x.dtype == op.output.dtype != string and isinstance(op.x.producer, Parameter)
    return fusion_barrier(b, op.x) if is_copy and not is_static(op.x.shape) else None


@workaround(Concat, seen_in="2023.3", fixed_in="2024.6")
def make_concat_inputs_static(b: Builder, op: Concat) -> Value | None:
    """Concat(static x, dynamic y), with a static result -> Concat(x, Reshape(y, the dimensions of x))

    Otherwise the CPU plugin miscomputes a Convolution of the result that has a scale and a shift fused into it.
    """
    static = next((x for x in op.inputs if is_static(x.shape)), None)
    if static is None or not is_static(op.output.shape) or all(is_static(x.shape) for x in op.inputs):
        return None

    def reshaped(x: Value) -> Value:
        return b.reshape(x, [b.dim(x if axis == op.axis else static, axis) for axis in range(x.rank)])

    return b.concat([x if is_static(x.shape) else reshaped(x) for x in op.inputs], op.axis)
