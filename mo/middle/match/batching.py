"""Gives one op a leading axis, so that it does at once what it did for each row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import i64, string
from mo.ir.value import Value
from mo.ops.activation import AlongAxis, PRelu
from mo.ops.blocks import DepthBlocks
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution
from mo.ops.elementwise import Pointwise, Select
from mo.ops.indexing import OneHot
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.normalization import LRN, MVN
from mo.ops.pooling import AvgPool, MaxPool
from mo.ops.reduction import CumSum, Reduction
from mo.ops.resize import Interpolate
from mo.ops.shape import Broadcast, Reshape, ShapeOf, Squeeze, Transpose, Unsqueeze, View
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries
from mo.ops.sorting import TopK

_MAX_RANK = 5  # of a batch: runtimes have few kernels beyond it


class Rows(NamedTuple):
    """What an operand or a result is in every row: `value[row]` if it is batched, and otherwise `value` itself."""

    value: Value
    batched: bool = True

    @property
    def rank(self) -> int:
        """That of one row."""
        return self.value.rank - self.batched


def batch_op(b: Builder, op: Op, operands: Sequence[Rows]) -> list[Rows] | None:
    """The outputs of `op` for all rows, built in `b`; or None, which may leave dead ops, if it has no exact form.

    `operands` stand for the op's inputs. The batched ones have equally many rows, which may be none.
    """
    if not op.pure or op.pinned or op.bodies():
        return None
    if not any(x.batched for x in operands):
        return [Rows(y, False) for y in b.multi(op.with_inputs([x.value for x in operands]))]
    if isinstance(op, ShapeOf):
        shape = b.shape_of(operands[0].value, op.output_type)
        return [Rows(b.gather(shape, range(1, operands[0].value.rank)), False)]
    values = [*op.inputs, *op.outputs]
    if any(x.dtype == string or (x.rank >= _MAX_RANK and not isinstance(op, View)) for x in values):
        return None
    for kinds, ports, form in _FORMS:
        if isinstance(op, kinds):
            if ports is not None and any(x.batched for x in operands[ports:]):
                return None
            result = form(b, op, *operands)
            return None if result is None else [Rows(y) for y in ([result] if isinstance(result, Value) else result)]
    return None


def as_batch(b: Builder, x: Rows, count: Value) -> Value:
    """`x` with a leading axis of `count` rows, even if it is the same in all."""
    if x.batched:
        return x.value
    return b(Broadcast(b.unsqueeze(x.value, [0]), b.vector([count, *[1] * x.rank]), "bidirectional"))


def _count(b: Builder, *operands: Rows) -> Value:
    return b.dim(next(x.value for x in operands if x.batched), 0)


def _aligned(b: Builder, x: Rows, rank: int) -> Value:
    """`x` for broadcasting with rows of this rank."""
    return b.unsqueeze(x.value, range(1, 1 + rank - x.rank)) if x.batched else x.value


def _shifted(axes: Value, rank: int) -> list[int] | None:
    return None if axes.ints is None else [axis % rank + 1 for axis in axes.ints]


def _before_unsqueeze(x: Value) -> Value | None:
    """A row often becomes a batch of one. Working on what it was keeps views from between the layers."""
    match x.producer:
        case Unsqueeze(inner, Value(ints=(1,))):
            return inner
    return None


def _pointwise(b: Builder, op: Op, *operands: Rows) -> Value:
    rank = op.output.rank
    values = [_aligned(b, x, rank) for x in operands]
    inner = [_before_unsqueeze(value) if x.batched else value for x, value in zip(operands, values, strict=True)]
    if compact := all(inner) and all(x.batched or x.rank < rank for x in operands):
        values = [x for x in inner if x]
    if isinstance(op, PRelu):
        values[1] = b.to_rank(values[1], rank + (not compact))
    y = b.select(*values) if isinstance(op, Select) else b(op.with_inputs(values))
    return b.unsqueeze(y, [1]) if compact else y


def _matmul(b: Builder, op: MatMul, left: Rows, right: Rows) -> Value:
    if not right.batched and right.rank == 2 and not op.transpose_a and (inner := _before_unsqueeze(left.value)):
        return b.unsqueeze(b(op.with_inputs([inner, right.value])), [1])
    return b(op.with_inputs([_aligned(b, x, op.output.rank) for x in (left, right)]))


def _reshape(b: Builder, op: Reshape, x: Rows, target: Rows) -> Value | None:
    entries = shape_agnostic_entries(target.value)
    # Only a 0 that copies the number of rows leaves a -1 defined when there are none.
    if op.special_zero or all(dims.provably_different(size, 0) for size in entries):
        return b.reshape(x.value, [0, target.value], special_zero=True)
    if all(dims.low(size) >= 0 for size in entries):
        return b.reshape(x.value, [_count(b, x), target.value])
    return None


def _squeeze(b: Builder, op: Squeeze, x: Rows, axes: Rows) -> Value | None:
    shifted = _shifted(axes.value, x.rank)
    if shifted == [1] and (inner := _before_unsqueeze(x.value)):
        return inner
    return None if shifted is None else b.squeeze(x.value, shifted)


def _unsqueeze(b: Builder, op: Unsqueeze, x: Rows, axes: Rows) -> Value | None:
    shifted = _shifted(axes.value, op.output.rank)
    return None if shifted is None else b.unsqueeze(x.value, shifted)


def _transpose(b: Builder, op: Transpose, x: Rows, order: Rows) -> Value | None:
    if (axes := order.value.ints) is None:
        return None
    if axes[:1] == (0,) and (inner := _before_unsqueeze(x.value)):
        return b.unsqueeze(b.transpose(inner, axes), [1])
    return b.transpose(x.value, [0, *(axis + 1 for axis in axes)])


def _broadcast(b: Builder, op: Broadcast, x: Rows, target: Rows) -> Value:
    ones = [1] * (1 + op.output.rank - len(target.value.entries()))
    return b(Broadcast(_aligned(b, x, op.output.rank), b.vector([*ones, target.value]), "bidirectional"))


def _along_axes(b: Builder, op: Op, *operands: Rows) -> Sequence[Value] | None:
    """For an op with a port that names its axes."""
    port = op.ports.index("axes" if "axes" in op.ports else "axis")
    values = [x.value for x in operands]
    if not operands[0].rank or (shifted := _shifted(values[port], operands[0].rank)) is None:
        return None
    values[port] = b.ints(shifted) if values[port].rank else b.const(shifted[0], i64)
    return b.multi(op.with_inputs(values))


def _along_axis(b: Builder, op: AlongAxis | TopK, *operands: Rows) -> Sequence[Value]:
    return b.multi(op.replace(axis=op.axis + 1).with_inputs([x.value for x in operands]))


def _one_hot(b: Builder, op: OneHot, *operands: Rows) -> Value:
    return b(op.replace(axis=op.axis % op.output.rank + 1).with_inputs([x.value for x in operands]))


def _concat(b: Builder, op: Concat, *parts: Rows) -> Value:
    count = _count(b, *parts)
    return b.concat([as_batch(b, x, count) for x in parts], op.axis + 1)


def _never_empty(b: Builder, x: Value, apply: Callable[[Value], Value]) -> Value:
    """`apply(x)`, for an op that fails on a batch without rows."""
    if dims.low(shape_agnostic(x).shape[0]) > 0:
        return apply(x)
    count = b.dim(x, 0)
    lacking: list[Value | int] = [b.maximum(b.sub(1, count), 0), *[0] * (x.rank - 1)]
    return b.slice(apply(b.pad(x, [0] * x.rank, lacking)), 0, 0, count)


def _pad(b: Builder, op: Pad, x: Rows, begin: Rows, end: Rows, *fill: Rows) -> Value:
    def apply(rows: Value) -> Value:
        widths = [b.vector([0, side.value]) for side in (begin, end)]
        return b(op.with_inputs([rows, *widths, *(each.value for each in fill)]))

    return apply(x.value) if op.pad_mode == "constant" else _never_empty(b, x.value, apply)


def _tile(b: Builder, op: Tile, x: Rows, repeats: Rows) -> Value:
    return b(Tile(x.value, b.vector([1, repeats.value])))


def _gather(b: Builder, op: Gather, x: Rows, indices: Rows, along: Rows) -> Value | None:
    if along.value.ints is None or (op.batch_dims and not (x.batched and indices.batched)):
        return None
    axis = op.along()
    if not x.batched:
        return b.move_axis(b(op.with_inputs([x.value, indices.value, along.value])), axis, 0)
    if not (axis or indices.rank) and indices.value.scalar == 0 and (inner := _before_unsqueeze(x.value)):
        return inner
    batch_dims = op.batch_dims + 1 if indices.batched else 0
    return b(type(op)(x.value, indices.value, b.const(axis + 1), batch_dims))


def _per_image(b: Builder, op: Op, x: Rows, *others: Rows) -> Value | None:
    """For an op whose first axis is a batch already, which then takes in the rows."""
    if isinstance(op, Interpolate | LRN) and 1 in (_shifted(op.axes, x.rank) or [1]):
        return None

    def layer(images: Value) -> Value:
        return b(op.with_inputs([images, *(other.value for other in others)]))

    def apply(images: Value) -> Value:
        return _never_empty(b, images, layer) if isinstance(op, MaxPool | AvgPool) else layer(images)

    if shape_agnostic(x.value).shape[1] == 1:
        return b.unsqueeze(apply(_before_unsqueeze(x.value) or b.squeeze(x.value, [1])), [1])
    total = b.mul(b.dim(x.value, 0), b.dim(x.value, 1))
    y = apply(b.reshape(x.value, [total, b.dims(x.value, range(2, x.value.rank))]))
    return b.reshape(y, [b.dims(x.value, [0, 1]), b.dims(y, range(1, y.rank))])


# The ops, how many of their first operands may be batched (None for all), and their form.
_FORMS: tuple[tuple[Any, int | None, Callable[..., Value | Sequence[Value] | None]], ...] = (
    (PRelu, 1, _pointwise),
    (Pointwise, None, _pointwise),
    (MatMul, None, _matmul),
    (Concat, None, _concat),
    (Gather, 2, _gather),
    (Reshape, 1, _reshape),
    (Squeeze, 1, _squeeze),
    (Unsqueeze, 1, _unsqueeze),
    (Transpose, 1, _transpose),
    (Broadcast, 1, _broadcast),
    (Pad, 1, _pad),
    (Tile, 1, _tile),
    (OneHot, 1, _one_hot),
    ((Slice, Split, VariadicSplit, Reduction, CumSum, MVN), 1, _along_axes),
    ((AlongAxis, TopK), 1, _along_axis),
    ((AnyConvolution, MaxPool, AvgPool, Interpolate, LRN, DepthBlocks), 1, _per_image),
)
