"""Spares a decoder the copies of its key-value cache that attention and beam search make for each token."""

from __future__ import annotations

from mo.ir import dims
from mo.ir.types import i64
from mo.ir.value import Value
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, WrappingGather
from mo.ops.shape import Reshape, Transpose
from mo.ops.shape_agnostic import shape_agnostic

_SHORTEST_CACHE = 16  # below this, the copy costs less than more layers do


def _cache_and_row(value: Value) -> tuple[Value, Value] | None:
    """The parts of a Concat that appends one row to long matrices, and that has no other consumer."""
    match value.producer:
        case Concat((cache, row), axis) if axis == value.rank - 2 > 0 and len(value.uses) == 1:
            if dims.low(cache.shape[axis]) >= _SHORTEST_CACHE and shape_agnostic(row).shape[axis] == 1:
                return cache, row
    return None


def _operand_parts(b: Builder, value: Value) -> tuple[Value, Value] | None:
    """Also behind a Reshape that merges the batch with the heads."""
    op = value.producer
    if not isinstance(op, Reshape):
        return _cache_and_row(value)
    parts = _cache_and_row(op.x) if len(value.uses) == 1 and 2 < value.rank <= op.x.rank else None
    if not parts or shape_agnostic(value).shape[-2:] != shape_agnostic(op.x).shape[-2:]:
        return None
    cache, row = parts
    row = b.reshape(row, [b.slice(op.target, 0, 0, -2), b.dims(row, [-2, -1])], op.special_zero)
    return b.reshape(cache, [b.dims(row, range(row.rank - 2)), b.dims(cache, [-2, -1])]), row


@rule(MatMul)
def distribute_over_cache(b: Builder, op: MatMul) -> Value | None:
    """MatMul(q, Concat(K, k), transpose_b) -> Concat(MatMul(q, K), MatMul(q, k))
    MatMul(p, Concat(V, v)) -> Add(MatMul(p[..., :-1], V), MatMul(p[..., -1:], v))

    For a single query, the Concat takes longer than the MatMul.
    """
    if op.transpose_a or op.a.shape[-2:-1] != (1,) or op.a.dtype.kind != "f" or op.a.dtype.itemsize < 4:
        return None
    if not (parts := _operand_parts(b, op.b)):
        return None
    if op.transpose_b:
        return b.concat([b.matmul(op.a, part, transpose_b=True) for part in parts], -1)
    earlier, last = b.slice(op.a, -1, 0, -1), b.slice(op.a, -1, -1, None)
    return b.add(b.matmul(earlier, parts[0]), b.matmul(last, parts[1]))


@rule(Transpose)
def gather_beams_in_place(b: Builder, op: Transpose) -> Value | None:
    """Transpose(Gather(Transpose(x), batch_dims=1)) -> Gather(Reshape(x), axis=1)

    The Transposes move the axis of keys and values last and back. The Reshape merges the batch with the beams instead.
    """
    match op.x.producer:
        case Gather(Value(Transpose(x, order)) as moved, beams, Value(scalar=1), 1) as gather:
            is_private = len(moved.uses) == len(op.x.uses) == 1
        case _:
            return None
    if not is_private or isinstance(gather, WrappingGather) or beams.rank != 2 or x.rank < 3:
        return None
    if order.ints != (*range(1, x.rank), 0) or op.inputs[1].ints != (x.rank - 1, *range(x.rank - 1)):
        return None
    batch, width = b.dim(x, 1), b.dim(x, 2)
    merged = b.reshape(x, [b.dim(x, 0), b.mul(batch, width), b.dims(x, range(3, x.rank))])
    starts = b.unsqueeze(b.mul(b.range(0, batch), width), [1])
    return b.gather(merged, b.add(b.cast(beams, i64), starts), 1)
