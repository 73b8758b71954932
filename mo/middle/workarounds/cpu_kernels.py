"""Work-arounds for bugs in the kernels of the CPU plugin."""

from __future__ import annotations

from collections.abc import Container, Sequence

from mo.ir.dims import high, low
from mo.ir.op import Op
from mo.ir.types import i64, is_float, is_integer, is_static, string
from mo.ir.value import Value
from mo.middle.match.loop_parts import Carried, LoopParts
from mo.middle.workarounds.barriers import copied, fusion_barrier, start_of_chain, with_barrier
from mo.middle.workarounds.entry import workaround
from mo.ops.blocks import SpaceToBatch
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.elementwise import (
    Abs,
    Add,
    Ceiling,
    Convert,
    Divide,
    FloatTest,
    Floor,
    FloorMod,
    IsFinite,
    IsNaN,
    Negative,
    Pointwise,
    Round,
    Select,
    Sign,
    Subtract,
    is_power_of_two,
)
from mo.ops.guards import empty
from mo.ops.matmul import MatMul
from mo.ops.movement import Gather, Tile, WrappingGather
from mo.ops.normalization import LRN
from mo.ops.pooling import Pool
from mo.ops.reduction import ReduceMean, ReduceProd, ReduceSum
from mo.ops.shape import Reshape, Transpose, View, axes_of
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

_MOST_ELEMENTWISE_AXES = 6
_FEW_CHANNELS = 4
_AVX512_ONLY = "it has been seen only with AVX-512"
_AVX2_ONLY = "it has been seen only without AVX-512"


@workaround(Floor, Ceiling, Convert, seen_in="2026.5", device="any")
def round_true_quotient(b: Builder, op: Floor | Ceiling | Convert) -> Value | None:
    """Floor(Divide(x, y)) -> Round(Divide(x - FloorMod(x, y), y)), and likewise Ceiling and Convert to an integer

    `ConvertDivide` multiplies by the reciprocal instead, and 41 * (1 / 41) rounds down to 0.
    """
    match op, op.x.producer:
        case _, Divide(x, y) if not is_float(x.dtype) or is_power_of_two(y):
            return None
        case Floor(), Divide(x, y):
            return _floored_quotient(b, x, y)
        case Ceiling(), Divide(x, y):
            return b(Negative(_floored_quotient(b, b(Negative(x)), y)))
        case Convert(quotient, dtype), Divide(x, y) if is_integer(dtype):
            return b.cast(b.mul(_floored_quotient(b, b(Abs(x)), b(Abs(y))), b(Sign(quotient))), dtype)
    return None


def _floored_quotient(b: Builder, x: Value, y: Value) -> Value:
    """FloorMod does a true division. Where it is not finite, the quotient is 0 or is not finite either."""
    rest = b.mod(x, y)
    return b(Round(b.div(b.sub(x, b.select(b(IsFinite(rest)), rest, 0)), y)))


@workaround(FloatTest, seen_in="2026.5", elusive=_AVX2_ONLY)
def classify_floats_by_comparison(b: Builder, op: FloatTest) -> Value:
    """IsNaN(x) -> NotEqual(x, x), IsFinite(x) -> Equal(x - x, 0), and likewise IsInf

    Without AVX-512 these kernels overwrite the register that holds x, so the ops fused with them read a mask instead.
    """
    x = op.x
    if isinstance(op, IsNaN):
        return b.not_equal(x, x)
    zero_or_nan = b.sub(x, x)  # an infinite constant would be clamped when OpenVINO lowers the precision
    if isinstance(op, IsFinite):
        return b.equal(zero_or_nan, 0)
    return b.logical_and(b.not_equal(zero_or_nan, 0), b.equal(x, x))


@workaround(FloorMod, seen_in="2026.5", elusive="it has been seen only without AVX-512")
def split_kernel_of_remainder(b: Builder, op: FloorMod) -> Value | None:
    """FloorMod(Select(...), y) -> FloorMod(a copy of Select(...), y), for floats

    The layers of an exact remainder are fused into one kernel, which runs out of registers if an operand is broadcast.
    """
    if not is_float(op.x.dtype) or not isinstance(op.x.producer, Select):
        return None
    return b(op.replace(x=copied(b, op.x)))


@workaround(Select, seen_in="2026.5")
def select_booleans_by_logic(b: Builder, op: Select) -> Value | None:
    """Select(c, x, y) of booleans -> LogicalOr(LogicalAnd(c, x), LogicalAnd(LogicalNot(c), y))

    Compiling fails if a boolean branch is a constant, or is also the condition.
    """
    condition, then, otherwise = op.inputs
    if then.dtype != condition.dtype:
        return None
    return b.logical_or(b.logical_and(condition, then), b.logical_and(b.logical_not(condition), otherwise))


@workaround(SpaceToBatch, seen_in="2026.5")
def pad_before_space_to_batch(b: Builder, op: SpaceToBatch) -> Value | None:
    """SpaceToBatch(x, pads) -> SpaceToBatch(Pad(x, pads))

    The kernel copies data into the padding when a dimension is smaller than its block.
    """
    if all(pads.ints is not None and not any(pads.ints) for pads in (op.begin, op.end)):
        return None
    zeros = b.ints([0] * op.x.rank)
    return b(SpaceToBatch(b.pad(op.x, op.begin, op.end), op.block_shape, zeros, zeros))


@workaround(Loop, seen_in="2026.5")
def gather_rows_instead_of_slicing(b: Builder, op: Loop) -> list[Value | None] | None:
    """A Loop's sliced input -> Gather(whole input, iteration) in its body

    A static result may share the memory of a sliced row, and the next row is loaded before that result is carried.
    """
    if not op.sliced or not any(is_static(x.shape) for x in op.body.outputs[1 : 1 + op.carried]):
        return None
    loop = LoopParts(b, op)
    body = loop.body
    iteration = body.parameter(op.origin, i64, ())
    body.result(body.add(iteration, 1))
    loop.carried.append(Carried(b.const(0), iteration, op.body.results[-1], iteration))
    for row, whole in loop.sliced.items():
        op.body.replace(row, body.gather(body.capture(whole), body.unsqueeze(iteration, [0])))
    return loop.rebuilt()


@workaround(Gather, seen_in="2026.5")
def flatten_batched_gather(b: Builder, op: Gather) -> Value | None:
    """Gather(x, indices, batch_dims) -> Gather(Reshape(x), Add(indices, offsets))

    With a batch of one and a few indices, the kernel reads out of bounds, and crashes or gives garbage.
    """
    batch, axis = op.batch_dims, op.along()
    if not batch or isinstance(op, WrappingGather):
        return None
    x, leading = b.move_axis(op.x, axis, batch), b.dims(op.x, range(batch))
    count, length, extra = b.reduce(ReduceProd, leading, [0]), b.dim(x, batch), op.indices.rank - batch
    starts = b.reshape(b.mul(b.range(0, count), length), [leading, *[1] * extra])
    rows = b.reshape(x, [b.mul(count, length), b.dims(x, range(batch + 1, x.rank))])
    picked = b.gather(rows, b.add(b.cast(op.indices, i64), starts))
    indexed, between = range(batch, batch + extra), range(batch + extra, axis + extra)
    return b.transpose(picked, [*range(batch), *between, *indexed, *range(axis + extra, picked.rank)])


@workaround(Gather, seen_in="2026.5")
def fix_empty_gather(b: Builder, op: Gather) -> Value | None:
    """Gather(x, indices) -> Slice(Gather(Pad(x), Pad(indices)))

    Compiling crashes with a division by zero if the result is empty and of static shape.
    """
    result, x, indices, axis = op.output, op.x, op.indices, op.along()
    if 0 not in map(high, result.shape) or any(low(dim) < high(dim) for dim in result.shape):
        return None
    if result.dtype == string:
        picked = b.dims(indices, range(op.batch_dims, indices.rank))
        return empty(b, [b.dims(x, range(axis)), picked, b.dims(x, range(axis + 1, x.rank))], string)
    if isinstance(op, WrappingGather):  # after a reshape, -1 would pick the spare element
        indices = b.select(b.less(indices, 0), b.add(indices, b.cast(b.dim(x, axis), indices.dtype)), indices)
    return with_spare_elements(b, op.replace(indices=indices), ports=(0, 1))


def with_spare_elements(b: Builder, op: Op, ports: Container[int]) -> Value:
    """Op(x) -> Slice(Op(Pad(x))), padded by one on every axis. Unlike an empty constant, this can be reshaped."""
    inputs = [b.pad(x, [0] * x.rank, [1] * x.rank) if n in ports and x.rank else x for n, x in enumerate(op.inputs)]
    longer = b(op.with_inputs(inputs))
    return b.slices(longer, range(longer.rank), [0] * longer.rank, [-1] * longer.rank)


@workaround(Convolution, GroupConvolution, seen_in="2026.5", elusive=_AVX512_ONLY)
def swap_hw_of_single_channel_conv(b: Builder, op: Convolution | GroupConvolution) -> Value | None:
    """Convolution(x, w) -> Transpose(Convolution(Transpose(x), Transpose(w))), with height and width swapped

    The AVX-512 kernel misreads an input of one channel if only the width has a stride, and the output is one wide.
    """
    kernel, rank = op.window(), op.x.rank
    if len(kernel) < 2 or op.weights.shape[-len(kernel) - 1] != 1 or op.strides[-2] > 1:
        return None
    if min(kernel[-1], op.strides[-1]) == 1 or shape_agnostic(op.output).shape[-2] == 1:
        return None

    def swapped(items: Sequence[int]) -> tuple[int, ...]:
        return (*items[:-2], items[-1], items[-2])

    lists = {name: swapped(getattr(op, name)) for name in ("strides", "pads_begin", "pads_end", "dilations")}
    x, weights = (b.transpose(operand, swapped(range(operand.rank))) for operand in op.inputs)
    return b.transpose(b(op.replace(x=x, weights=weights, **lists)), swapped(range(rank)))


@workaround(Add, Subtract, seen_in="2026.5", elusive=_AVX512_ONLY)
def block_sum_fusion_into_narrow_conv(b: Builder, op: Add | Subtract) -> Value | None:
    """Add(Convolution(x), y) -> Add(barrier(Convolution(x)), y)

    Fused with the sum, a dynamic convolution of under four input channels is wrong whenever its input is small.
    """
    if op.output.rank < 3 or op.x.tensor is not None or op.y.tensor is not None or is_static(op.output.shape):
        return None
    for port, x in enumerate(op.inputs):
        match start_of_chain(x, Pointwise, Transpose, View):
            case None:  # too far to look, so it may be one
                pass
            case Value(Convolution(_, Value(shape=(_, int(channels), *_)))) if channels < _FEW_CHANNELS:
                pass
            case _:
                continue
        return with_barrier(b, op, port)
    return None


@workaround(ReduceMean, seen_in="2026.5", elusive=_AVX512_ONLY)
def decompose_mean_over_batch(b: Builder, op: ReduceMean) -> Value | None:
    """ReduceMean(x) -> Divide(ReduceSum(x), count), if the batch axis is reduced

    From the second inference on, the mean of each of a few channels over a whole batch is wrong.
    """
    if op.axes.known is None:
        return None
    axes = axes_of(op.axes, op.x.rank)
    may_be_images = op.x.rank >= 4 or isinstance(op.x.producer, ReduceMean)  # which OpenVINO merges with this one
    if 0 not in axes or len(axes) == op.x.rank or not may_be_images or not is_float(op.x.dtype):
        return None
    count = b.reduce(ReduceProd, b.gather(b.shape_of(op.x), b.mod(b.vector(op.axes), op.x.rank)), [0])
    return b.div(b(ReduceSum(op.x, op.axes, op.keep_dims)), b.cast(count, op.x.dtype))


@workaround(Tile, seen_in="2026.5")
def tile_axis_by_axis(b: Builder, op: Tile) -> Value | None:
    """Tile(x, repeats) -> Tile(Tile(x, ...), ...), one for each repeated axis

    If the repeats are not constant, and the rank plus the number of repeated axes is over six, only one is repeated.
    """
    x = op.x
    axes = [axis for axis, count in enumerate(shape_agnostic_entries(op.repeats)) if count != 1]
    if op.repeats.tensor is not None or len(axes) < 2 or x.rank + len(axes) <= 6:
        return None
    for axis in axes:
        x = b(Tile(x, b.vector([*[1] * axis, b.gather(op.repeats, axis), *[1] * (x.rank - axis - 1)])))
    return x


@workaround(Tile, seen_in="2026.5")
def tile_single_channel(b: Builder, op: Tile) -> Value | None:
    """Tile(x) -> Squeeze(Tile(Unsqueeze(x))), at rank 6

    The kernel may confuse the channels-first and channels-last layouts of a dynamic image of one channel. Rank 6 has
    only one layout.
    """
    if op.x.rank not in (4, 5) or op.x.shape[1] != 1 or is_static(op.x.shape) or op.repeats.known is None:
        return None
    added = range(6 - op.x.rank)
    return b.squeeze(b(Tile(b.unsqueeze(op.x, added), b.vector([*[1] * len(added), op.repeats]))), added)


@workaround(LRN, seen_in="2026.5")
def pin_lrn_channels(b: Builder, op: LRN) -> Value | None:
    """LRN(x) -> LRN(Reshape(x, [0, channels, 0, 0]))

    The kernel is chosen by the number of channels, which shape inference loses in a Pad whose amounts are not constant.
    OpenVINO then reports an error.
    """
    source = op.x.producer
    while isinstance(source, Pointwise | Pool):
        source = source.inputs[0].producer
    if is_static(op.x.shape) or isinstance(source, Convolution | GroupConvolution | Reshape):
        return None
    channels = shape_agnostic(op.x).shape[1]
    return b(op.replace(x=b.reshape(op.x, [0, channels, 0, 0], True))) if isinstance(channels, int) else None


@workaround(MatMul, seen_in="2026.5")
def fix_empty_matmul(b: Builder, op: MatMul) -> Value | None:
    """MatMul(a, b) -> MatMul(Pad(a), Pad(b))

    If the inner dimension is 0, the result is left uninitialised instead of zero.
    """
    inner = op.a.rank - 1 - op.transpose_a, op.b.rank - 2 + op.transpose_b
    if all(x.shape[axis] != 0 for x, axis in zip(op.inputs, inner, strict=True)):
        return None
    pads = [[int(n == axis) for n in range(x.rank)] for x, axis in zip(op.inputs, inner, strict=True)]
    return b(op.with_inputs([b.pad(x, [0] * x.rank, end) for x, end in zip(op.inputs, pads, strict=True)]))


@workaround(Pointwise, seen_in="2026.5")
def flatten_elementwise_of_high_rank(b: Builder, op: Pointwise) -> Value | None:
    """Op(x, y) -> Reshape(Op(barrier(flat x), barrier(flat y))), for a dynamic result of more than six axes

    The CPU plugin gives garbage or crashes if the model also has the same op on fewer axes.
    """
    result = op.output
    if result.rank <= _MOST_ELEMENTWISE_AXES or is_static(result.shape) or isinstance(op, Convert):
        return None
    shape, *others = (b.shape_of(b.to_rank(x, result.rank)) for x in op.inputs if x.rank)
    for other in others:
        shape = b.select(b.equal(shape, 1), other, shape)
    flat = [fusion_barrier(b, b.flatten(b.broadcast(x, shape))) if x.rank else x for x in op.inputs]
    return b.reshape(b(op.with_inputs(flat)), shape)
