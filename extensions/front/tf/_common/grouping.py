"""Picks, counts, orders and combines rows by their ids. Ids and positions are i64 vectors."""

from __future__ import annotations

from mo.errors import CUT_IT_OFF, ShapeError, UnsupportedError
from mo.ir import dims
from mo.ir.types import i64, string, unify
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import while_empty
from mo.ops.indexing import NonZero, ScatterNDUpdate
from mo.ops.reduction import CumSum, ReduceLogicalOr, ReduceMax
from mo.ops.shape_agnostic import is_always_empty, shape_agnostic
from mo.ops.sorting import TopK

from .integers import integer_extreme

UNCHECKED = "Indices that TensorFlow rejects are not reported."


def refuse_strings(x: Value) -> None:
    if x.dtype == string:
        raise UnsupportedError("OpenVINO cannot sort strings.", CUT_IT_OFF)


def as_ids(b: Builder, x: Value) -> Value:
    if x.tensor is not None:  # a long cast is not folded, and the CPU plugin cannot infer shapes from constant ids
        return b.const(x.tensor.array().ravel(), i64)
    return b.cast(b.flatten(x), i64)


def as_count(b: Builder, x: Value) -> Value:
    return b.cast(b.scalar(x), i64)


def as_rows(b: Builder, data: Value, ids: Value) -> Value:
    """`data` with one row for each element of `ids`, whose shape is a prefix of that of `data`."""
    if data.rank < ids.rank:
        raise ShapeError(f"the shape of {data.type} must start with that of {ids.type}.")
    unify([data.shape[: ids.rank], ids.shape])
    if ids.rank <= 1:
        return data if ids.rank else b.unsqueeze(data, [0])
    return b.reshape(data, [b.size_of(ids), b.dims(data, range(ids.rank, data.rank))])


def per_row(b: Builder, vector: Value, rows: Value) -> Value:
    """`vector`, shaped to broadcast along the first axis of `rows`."""
    return b.unsqueeze(vector, range(1, rows.rank))


def positions(b: Builder, x: Value) -> Value:
    return b.range(0, b.dim(x, 0))


def true_positions(b: Builder, flags: Value) -> Value:
    return while_empty(b, b.ints([]), flags) if flags.shape == (0,) else b.squeeze(b(NonZero(flags)), [0])


def largest(b: Builder, vector: Value) -> Value:
    """The largest element, or 0 if none is larger."""
    if vector.shape == (0,):
        return while_empty(b, b.const(0), vector)
    return integer_extreme(b, ReduceMax, b.concat([b.ints([0]), vector], 0), [0], keep_dims=False)


def extent(b: Builder, ids: Value) -> Value:
    """The number of rows that the ids need: the largest id plus one."""
    return largest(b, b.add(ids, 1))


def running_totals(b: Builder, lengths: Value) -> Value:
    """The cumulative sum, with a leading 0."""
    return b(CumSum(b.concat([b.ints([0]), lengths], 0), b.const(0)))


def combined(b: Builder, rows: Value, ids: Value, count: Value, reduction: str = "sum", start: float = 0) -> Value:
    """`count` rows, each the reduction of `start` and the rows that have its id. Rows with other ids are dropped."""
    row_shape = b.dims(rows, range(1, rows.rank))
    if is_always_empty(ids):
        return b.full([count, row_shape], start, rows.dtype)
    spare_ids = b.select(b.less(ids, 0), count, b.minimum(ids, count))
    initial = b.full([b.add(count, 1), row_shape], start, rows.dtype)
    return b.slice(b(ScatterNDUpdate(initial, b.unsqueeze(spare_ids, [1]), rows, reduction)), 0, 0, count)


def occurrences(b: Builder, ids: Value, count: Value) -> Value:
    return combined(b, b.full_like(ids, 1), ids, count)


def inverted(b: Builder, order: Value) -> Value:
    """The inverse of a permutation."""
    return b(ScatterNDUpdate(order, b.unsqueeze(order, [1]), positions(b, order)))


def stable_order(b: Builder, keys: Value) -> Value:
    """The stable ascending argsort of the keys."""
    if dims.high(shape_agnostic(keys).shape[0]) < 2:
        return positions(b, keys)
    length = b.dim(keys, 0)
    descents = b.less(b.slice(keys, 0, 1, None), b.slice(keys, 0, 0, -1))
    # A stable TopK takes `k` steps for each key, so keys that are in order already, as is usual, get k = 1.
    k = b.select(b.reduce(ReduceLogicalOr, descents, [0]), length, b.minimum(length, 1))
    _, first = b.multi(TopK(keys, k, 0, "min", index_element_type=i64))
    return b.reshape(b.concat([first, b.range(k, length)], 0), [length])
