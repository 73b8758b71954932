"""Ops that concatenate, split, slice, pad and gather elements."""

from __future__ import annotations

from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import low
from mo.ir.types import INT_MAX, INT_MIN, TensorType, i32, i64
from mo.ir.value import Value
from mo.ops import movement as ops
from mo.ops.reduction import ReduceSum
from mo.ops.shape import axes_of

_FAR = 2**62  # not the largest int64, which ONNX Runtime reads as the start of a backward slice's axis


@translates(ops.Concat)
def concat(b: OnnxBuilder, op: ops.Concat) -> Value:
    return b.node("Concat", *op.parts, like=op.output, axis=op.axis)


@translates(ops.Split)
def split(b: OnnxBuilder, op: ops.Split) -> Sequence[Value]:
    (axis,) = axes_of(op.axis, op.x.rank)
    lengths = b.broadcast(b.div(b.dim(op.x, axis), op.num_splits), [op.num_splits])
    return b.nodes("Split", op.x, _folded(b, lengths), like=op.outputs, axis=axis)


@translates(ops.VariadicSplit)
def variadic_split(b: OnnxBuilder, op: ops.VariadicSplit) -> Sequence[Value]:
    (axis,) = axes_of(op.axis, op.x.rank)
    lengths = b.cast(op.lengths, i64)
    if any(low(length) < 0 for length in lengths.entries()):
        rest = b.sub(b.dim(op.x, axis), b.add(b.reduce(ReduceSum, lengths, [0]), 1))
        lengths = b.select(b.less(lengths, 0), rest, lengths)
    return b.nodes("Split", op.x, _folded(b, lengths), like=op.outputs, axis=axis)


def _folded(b: OnnxBuilder, x: Value) -> Value:
    return x if x.known is None else b.const(x.known)


@translates(ops.Slice)
def slice_(b: OnnxBuilder, op: ops.Slice) -> Value:
    def limit(x: Value) -> Value:
        """In IR, the extremes of i32 mean the ends of an axis."""
        if x.ints is None:
            return b.cast(x, i64)
        return b.ints([_FAR if n >= INT_MAX else -_FAR if n <= INT_MIN else n for n in x.ints])

    axes = b.ints(axes_of(op.axes, op.x.rank))
    return b.node("Slice", op.x, limit(op.start), limit(op.stop), axes, b.cast(op.step, i64), like=op.output)


@translates(ops.Gather)
def gather(b: OnnxBuilder, op: ops.Gather) -> Value:
    axis, batch, indices = op.along(), op.batch_dims, op.indices
    if not batch:
        return b.node(
            "Gather", op.x, indices if indices.dtype == i32 else b.cast(indices, i64), like=op.output, axis=axis
        )
    x, rows = b.move_axis(op.x, axis, batch), b.unsqueeze(b.cast(indices, i64), [-1])
    gathered = TensorType(x.dtype, indices.shape + x.shape[batch + 1 :])
    y = b.node("GatherND", x, rows, like=gathered, batch_dims=batch)
    between = range(indices.rank, indices.rank + axis - batch)
    return b.transpose(y, [*range(batch), *between, *range(batch, indices.rank), *range(between.stop, y.rank)])


@translates(ops.Pad)
def pad(b: OnnxBuilder, op: ops.Pad) -> Value:
    if op.pad_mode != "symmetric":
        fill = op.fill if op.pad_mode == "constant" else None
        return b.node("Pad", op.x, b.vector([op.begin, op.end]), fill, like=op.output, mode=op.pad_mode)
    y = op.x
    for axis, amounts in enumerate(zip(op.begin.entries(), op.end.entries(), strict=True)):
        if amounts != (0, 0):
            before, after = (b.cast(b.gather(x, axis), i64) for x in (op.begin, op.end))
            size = b.dim(y, axis)
            places = b.range(b.sub(0, before), b.add(size, after))
            places = b.maximum(places, b.sub(-1, places))
            y = b.gather(y, b.minimum(places, b.sub(b.sub(b.mul(size, 2), 1), places)), axis)
    return y


@translates(ops.Tile)
def tile(b: OnnxBuilder, op: ops.Tile) -> Value:
    return b.node("Tile", op.x, b.cast(op.repeats, i64), like=op.output) if op.x.rank else op.x
