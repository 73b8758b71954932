"""Ops that find, pick or place elements by their coordinates."""

from __future__ import annotations

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import high
from mo.ir.types import TensorType, boolean, f32, i64, is_float, normal_axis
from mo.ir.value import Value
from mo.ops import indexing as ops
from mo.ops.elementwise import Negative
from mo.ops.reduction import ReduceProd, ReduceSum
from mo.ops.rows import ScatterUpdate
from mo.ops.scatter_elements import ScatterElementsUpdate
from mo.ops.shape import axes_of

_REDUCTIONS = {"none": "none", "sum": "add", "sub": "add", "prod": "mul", "min": "min", "max": "max"}


@translates(ops.GatherND)
def gather_nd(b: OnnxBuilder, op: ops.GatherND) -> Value:
    return b.node("GatherND", op.x, b.cast(op.indices, i64), like=op.output)


@translates(ops.ScatterNDUpdate)
def scatter_nd(b: OnnxBuilder, op: ops.ScatterNDUpdate) -> Value:
    """ONNX Runtime's ScatterND loses updates when threads meet at one index. ScatterElements keeps their order."""
    x, indices, depth = op.x, b.cast(op.indices, i64), ops.index_depth(op.indices, op.x)
    if op.reduction == "none" and depth and _are_distinct(op.indices):
        return b.node("ScatterND", x, indices, op.updates, like=op.output)

    def size(x: Value, axes: range) -> Value:
        return b.reduce(ReduceProd, b.dims(x, axes), [0])

    count, width = size(indices, range(indices.rank - 1)), size(x, range(depth, x.rank))
    indices = b.reshape(indices, [count, depth])
    rows = b.gather(indices, [0], 1) if depth else b.full([count, 1], 0, i64)
    for axis in range(1, depth):
        rows = b.add(b.mul(rows, b.dim(x, axis)), b.gather(indices, [axis], 1))
    table, updates = b.reshape(x, [size(x, range(depth)), width]), b.reshape(op.updates, [count, width])
    y = _scattered(b, table, b.broadcast(rows, [count, width]), updates, 0, op.reduction)
    return b.reshape(y, b.shape_of(x))


def _are_distinct(indices: Value) -> bool:
    if indices.tensor is None:
        return all(high(size) <= 1 for size in indices.shape[:-1])
    rows = indices.tensor.array().reshape(-1, indices.tensor.shape[-1])
    return len(np.unique(rows, axis=0)) == len(rows)


@translates(ScatterElementsUpdate)
def scatter_elements(b: OnnxBuilder, op: ScatterElementsUpdate) -> Value | None:
    (axis,) = axes_of(op.axis, op.x.rank)
    return _scattered(b, op.x, b.cast(op.indices, i64), op.updates, axis, op.reduction) if op.use_init_val else None


def _scattered(b: OnnxBuilder, x: Value, indices: Value, updates: Value, axis: int, reduction: str) -> Value:
    if reduction in ("min", "max"):
        b.needs(18)
    dtype = x.dtype
    if reduction != "none" and (dtype == boolean or (is_float(dtype) and dtype.itemsize < f32.itemsize)):
        x, updates = b.cast(x, f32), b.cast(updates, f32)  # ONNX Runtime reduces neither
    updates = b(Negative(updates)) if reduction == "sub" else updates
    y = b.node("ScatterElements", x, indices, updates, like=x, axis=axis, reduction=_REDUCTIONS[reduction])
    return b.cast(y, dtype)


@translates(ScatterUpdate)
def scatter_rows(b: OnnxBuilder, op: ScatterUpdate) -> Value:
    (axis,), count = axes_of(op.axis, op.x.rank), op.indices.rank
    order = [*range(axis, axis + count), *range(axis), *range(axis + count, op.updates.rank)]
    rows = ops.ScatterNDUpdate(
        b.move_axis(op.x, axis, 0), b.unsqueeze(op.indices, [-1]), b.transpose(op.updates, order)
    )
    return b.move_axis(b(rows), 0, axis)


@translates(ops.NonZero)
def non_zero(b: OnnxBuilder, op: ops.NonZero) -> Value:
    found = b.node("NonZero", b.cast(op.x, boolean), like=TensorType(i64, op.output.shape))
    return b.cast(found, op.output_type)


@translates(ops.OneHot)
def one_hot(b: OnnxBuilder, op: ops.OneHot) -> Value:
    """ONNX's own OneHot counts a negative index from the end."""
    axis = normal_axis(op.axis, op.output.rank)
    classes = b.unsqueeze(b.range(0, b.cast(op.depth, i64)), range(1, op.output.rank - axis))
    is_hot = b.equal(b.unsqueeze(b.cast(op.indices, i64), [axis]), classes)
    if (op.on.scalar, op.off.scalar) == (1, 0):
        return b.cast(is_hot, op.output.dtype)
    return b.node("Where", is_hot, op.on, op.off, like=op.output)


@translates(ops.Roll)
def roll(b: OnnxBuilder, op: ops.Roll) -> Value:
    y, axes = op.x, b.mod(b.cast(op.axes, i64), op.x.rank)
    for axis in range(y.rank) if axes.ints is None else sorted(set(axes.ints)):
        shift = b.reduce(ReduceSum, b.select(b.equal(axes, axis), b.cast(op.shifts, i64), 0), [0])
        size = b.dim(y, axis)
        y = b.gather(y, b.mod(b.sub(b.range(0, size), shift), b.maximum(size, 1)), axis)
    return y
