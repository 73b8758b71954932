"""Ops that find, pick or place elements by their coordinates."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import TensorType, boolean, i64, normal_axis
from mo.ir.value import Value
from mo.ops import indexing as ops
from mo.ops.elementwise import Negative
from mo.ops.reduction import ReduceSum
from mo.ops.rows import ScatterUpdate
from mo.ops.scatter_elements import ScatterElementsUpdate
from mo.ops.shape import axes_of

_REDUCTIONS = {"none": "none", "sum": "add", "sub": "add", "prod": "mul", "min": "min", "max": "max"}


@translates(ops.GatherND)
def gather_nd(b: OnnxBuilder, op: ops.GatherND) -> Value:
    return b.node("GatherND", op.x, b.cast(op.indices, i64), like=op.output)


def _reduction(b: OnnxBuilder, name: str) -> str:
    if name in ("min", "max"):
        b.needs(18)
    return _REDUCTIONS[name]


@translates(ops.ScatterNDUpdate)
def scatter_nd(b: OnnxBuilder, op: ops.ScatterNDUpdate) -> Value:
    updates = b(Negative(op.updates)) if op.reduction == "sub" else op.updates
    reduction = _reduction(b, op.reduction)
    return b.node("ScatterND", op.x, b.cast(op.indices, i64), updates, like=op.output, reduction=reduction)


@translates(ScatterElementsUpdate)
def scatter_elements(b: OnnxBuilder, op: ScatterElementsUpdate) -> Value | None:
    (axis,), reduction = axes_of(op.axis, op.x.rank), _reduction(b, op.reduction)
    operands = op.x, b.cast(op.indices, i64), op.updates
    return (
        b.node("ScatterElements", *operands, like=op.output, axis=axis, reduction=reduction)
        if op.use_init_val
        else None
    )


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
