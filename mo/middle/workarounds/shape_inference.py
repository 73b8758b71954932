"""Work-arounds for OpenVINO's handling of empty tensors, dynamic dimensions, and arithmetic on shapes."""

from __future__ import annotations

import functools

import numpy as np

from mo.ir.dims import Dim, high, low
from mo.ir.types import INT_MAX, INT_MIN, i32, i64, is_float, is_static, string
from mo.ir.value import Value
from mo.middle.workarounds.cpu_kernels import with_spare_elements
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression
from mo.ops.elementwise import Abs, Equal, Maximum, Negative, Pointwise
from mo.ops.guards import empty
from mo.ops.movement import Concat, Pad, Slice, Split, VariadicSplit
from mo.ops.reduction import ReduceMax, ReduceMean, ReduceMin
from mo.ops.shape import Broadcast, MappedBroadcast, Reshape, Squeeze, Transpose, Unsqueeze, View, axes_of
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries


@workaround(Concat, seen_in="2026.5", device="any")
def fix_empty_concat(b: Builder, op: Concat) -> Value | None:
    """Concat(parts) -> Slice(Concat(Pad(parts)))

    `RemoveConcatZeroDimInput` drops a part that is empty along another axis, and so loses its length.
    """
    axis = op.axis % op.output.rank
    part = next((x for x in op.parts if 0 in x.shape[:axis] + x.shape[axis + 1 :]), None)
    if part is None:
        return None
    if part.dtype != string:  # which the CPU plugin cannot pad
        others = [n for n in range(part.rank) if n != axis]
        wider = [b.pad(x, [0] * x.rank, [int(n != axis) for n in range(x.rank)]) for x in op.parts]
        return b.slices(b.concat(wider, axis), others, [0] * len(others), [-1] * len(others))
    length = functools.reduce(b.add, (b.dim(x, axis) for x in op.parts))
    return b.reshape(part, [length if n == axis else b.dim(part, n) for n in range(part.rank)])


@workaround(Pointwise, seen_in="2026.5", device="any")
def fix_empty_constant_operand(b: Builder, op: Pointwise) -> Value | None:
    """Divide(x, empty constant) -> Slice(Divide(x, Pad(empty constant))), and other elementwise ops

    OpenVINO reads the constant's first element, and may crash.
    """
    port = next((n for n, x in enumerate(op.inputs) if 0 in x.shape and x.known is not None), None)
    if port is None or op.inputs[port].dtype == string:
        return None
    if op.output.known is not None and len({x.shape for x in op.inputs if x.rank}) == 1:
        return None  # OpenVINO folds this safely, unlike a broadcast
    operand = op.inputs[port]
    axes = [axis for axis, dim in enumerate(operand.shape, -operand.rank) if dim == 0]
    result = b(op.with_inputs([_at_least_one(b, x) if x is operand else x for x in op.inputs]))
    return b.slices(result, axes, [0] * len(axes), b.select(b.equal(b.dims(operand, axes), 0), 0, INT_MAX))


def _at_least_one(b: Builder, x: Value) -> Value:
    """`x`, with ones for each dimension that is 0, and unchanged if a reshape leaves none."""
    if x.tensor is not None and not x.tensor.size:
        return b.const(np.ones([dim or 1 for dim in x.tensor.shape]), x.dtype)
    return b.pad(x, [0] * x.rank, b.cast(b.equal(b.shape_of(x), 0), i64), 1)


@workaround(ReduceMean, ReduceMax, ReduceMin, seen_in="2026.5")
def fix_empty_reduction(b: Builder, op: ReduceMean | ReduceMax | ReduceMin) -> Value | None:
    """ReduceMean(empty) -> Select(is empty, NaN, ReduceMean(Pad(empty))), and likewise ReduceMax and ReduceMin

    Over no elements, the kernel gives 0 instead of NaN, and the last finite float instead of infinity.
    """
    x = op.x
    if 0 not in x.shape or 0 in op.output.shape or op.axes.ints is None or not is_float(x.dtype):
        return None
    axes = axes_of(op.axes, x.rank)
    lacking = [b.cast(b.equal(b.dim(x, axis), 0), i64) if axis in axes else 0 for axis in range(x.rank)]
    neutral = {ReduceMean: np.nan, ReduceMax: -np.inf, ReduceMin: np.inf}[type(op)]
    return b.select(b.equal(b.size_of(x), 0), neutral, b(op.replace(x=b.pad(x, [0] * x.rank, lacking))))


@workaround(NonMaxSuppression, seen_in="2026.5")
def fix_empty_nms(b: Builder, op: NonMaxSuppression) -> list[Value] | None:
    """NonMaxSuppression(no boxes) -> NonMaxSuppression(Pad(no boxes)), with a count of 0

    If the boxes are statically empty, the count of selected boxes is left uninitialised. If they are also constant,
    2024.6 and earlier crash.
    """
    boxes, scores, *limits = op.inputs
    if 0 not in scores.shape:
        return None
    *kept, count = b.multi(op.with_inputs([_at_least_one(b, boxes), _at_least_one(b, scores), *limits]))
    return [*kept, b.select(b.equal(b.size_of(scores), 0), 0, count)]


@workaround(Broadcast, MappedBroadcast, seen_in="2026.5")
def fix_empty_broadcast(b: Builder, op: Broadcast | MappedBroadcast) -> Value | None:
    """Broadcast(empty) -> Reshape(empty)

    Compiling crashes with a division by zero if the shape is static.
    """
    if 0 not in op.x.shape or op.mode == "bidirectional" or not is_static(op.output.shape):
        return None
    return empty(b, op.target, op.x.dtype)


@workaround(Broadcast, seen_in="2026.5", device="any")
def keep_broadcast_empty(b: Builder, op: Broadcast) -> Value | None:
    """Broadcast(x) in NumPy mode -> Broadcast(x, axes) in explicit mode, if the result may be empty

    OpenVINO moves elementwise ops ahead of a Broadcast in NumPy mode, and in doing so turns a dimension of 0 into 1.
    """
    result = op.output
    if op.mode != "numpy" or all(low(dim) > 0 for dim in result.shape):
        return None
    if not any(isinstance(consumer, Pointwise | View) for consumer in result.consumers):
        return None
    return b(MappedBroadcast(op.x, op.target, b.ints(range(result.rank - op.x.rank, result.rank))))


@workaround(Transpose, seen_in="2026.5", device="any")
def fix_empty_transpose(b: Builder, op: Transpose) -> Value | None:
    """Transpose(empty) -> Slice(Transpose(Pad(empty)))

    `TransposeToReshape` writes a target shape in which 0 means "copy the input's dimension".
    """
    return with_spare_elements(b, op, ports=(0,)) if 0 in op.x.shape and op.x.dtype != string else None


@workaround(Squeeze, Unsqueeze, seen_in="2026.5", device="any")
def fix_empty_squeeze(b: Builder, op: Squeeze | Unsqueeze) -> Value | None:
    """Squeeze(empty) -> Slice(Squeeze(Pad(empty))), and likewise Unsqueeze

    These become a Reshape with -1 for a dynamic dimension, which is undefined beside a dimension of 0.
    """
    if 0 not in op.x.shape or is_static(op.x.shape) or op.axes.ints is None or op.x.dtype == string:
        return None
    ones = {axis % max(op.x.rank, op.output.rank) for axis in op.axes.ints}
    spares = [int(isinstance(op, Unsqueeze) or axis not in ones) for axis in range(op.x.rank)]
    kept = [axis for axis in range(op.output.rank) if isinstance(op, Squeeze) or axis not in ones]
    longer = b(op.replace(x=b.pad(op.x, [0] * op.x.rank, spares)))
    return b.slices(longer, kept, [0] * len(kept), [-1] * len(kept))


@workaround(Split, seen_in="2026.5", device="any")
def fix_empty_split(b: Builder, op: Split) -> tuple[Value, ...] | None:
    """Split(x) -> VariadicSplit(x), if the dimension can only be 0

    Shape inference rejects a dynamic dimension whose upper bound is less than the number of parts, though 0 divides by
    any.
    """
    (axis,) = axes_of(op.axis, op.x.rank)
    if high(op.x.shape[axis]) >= op.num_splits:
        return None
    return b.multi(VariadicSplit(op.x, op.axis, b.vector([b.div(b.dim(op.x, axis), op.num_splits)] * op.num_splits)))


@workaround(Slice, seen_in="2026.5", device="any")
def narrow_open_end(b: Builder, op: Slice) -> Value | None:
    """Slice(x, i64 bounds) -> Slice(x, i32 bounds), if it runs to the end of an axis

    Shape inference takes INT_MAX for "the end" only in i32. In i64 it infers an upper bound, which may overflow.
    """
    stops = op.stop.ints or ()
    if op.stop.dtype != i64 or {INT_MIN, INT_MAX}.isdisjoint(stops) or is_static(op.x.shape):
        return None
    return b(op.replace(**{name: b.cast(getattr(op, name), i32) for name in ("start", "stop", "step")}))


@workaround(Equal, seen_in="2026.5", device="any")
def decompose_equal_to_negative(b: Builder, op: Equal) -> Value | None:
    """Equal(x, negative constant) -> LogicalNot(NotEqual(x, negative constant))

    OpenVINO assumes that arithmetic on dynamic dimensions is never negative, and folds the Equal to false.
    """
    for x, y in op.inputs, op.inputs[::-1]:
        if x.tensor is None and x.rank <= 1 and y.known is not None and y.dtype.kind in "if" and (y.known < 0).any():
            return b.logical_not(b.not_equal(x, y))
    return None


@workaround(Abs, seen_in="2026.5", device="any")
def decompose_abs_of_vector(b: Builder, op: Abs) -> Value | None:
    """Abs(vector) -> Abs(Maximum(vector, Negative(vector)))

    `AbsSinking` moves the Abs ahead of a Concat for all its consumers, and drops it after any arithmetic on dimensions.
    """
    match op.x:
        case Value(Maximum(x, Value(Negative(same)))) if x is same:
            return None
        case x if x.rank == 1 and x.dtype.kind != "u":
            return b(Abs(b.maximum(x, b(Negative(x)))))  # the Abs is left only the sign of a zero
    return None


@workaround(Concat, Pad, seen_in="2026.5", device="any")
def keep_padded_dimension_static(b: Builder, op: Concat | Pad) -> Value | None:
    """Pad(x of n rows, 100 - n) -> Reshape(Pad(...), [100, ...]), and likewise Concat

    OpenVINO's dimensions are not symbolic, so it infers a dynamic one, and a detector's outputs lose their shapes.
    """
    y = op.output
    if y.dtype == string or all(isinstance(consumer, Reshape) for consumer in y.consumers):
        return None
    if isinstance(op, Pad):
        if op.end.known is not None:
            return None
        begin, end = shape_agnostic_entries(op.begin), shape_agnostic_entries(op.end)
        dims = [sum(parts) for parts in zip(shape_agnostic(op.x).shape, begin, end, strict=True)]
    else:
        axis = op.axis % y.rank
        if not any(isinstance(x.producer, Broadcast) and not is_static([x.shape[axis]]) for x in op.parts):
            return None
        dims = [sum(_requested_dim(x, axis) for x in op.parts) if n == axis else 0 for n in range(y.rank)]
    target = [dim if isinstance(dim, int) else 0 for dim in dims]
    return b.reshape(b(op.with_inputs(op.inputs)), target, special_zero=True) if any(target) else None


def _requested_dim(x: Value, axis: int) -> Dim:
    """Shape inference makes a Broadcast's 100 - n into max(100 - n, 0), but below 0 the op fails anyway."""
    if isinstance(op := x.producer, Broadcast) and op.mode == "numpy":
        return shape_agnostic_entries(op.target)[axis]
    return shape_agnostic(x).shape[axis]
