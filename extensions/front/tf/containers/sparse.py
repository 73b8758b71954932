"""Sparse tensors: a matrix with the coordinates of each value, the values, and a dense shape."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import INT_MAX, i64, is_static, normal_axis, static
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.reduction import ReduceLogicalAnd
from mo.ops.shape_agnostic import is_always_empty
from mo.ops.targets import ByTarget

from .._common.coordinates import dim_list, raveled, unraveled, volume
from .._common.grouping import (
    UNCHECKED,
    as_ids,
    combined,
    inverted,
    occurrences,
    per_row,
    running_totals,
    stable_order,
    true_positions,
)
from .._common.index_vectors import length_of, with_length
from .._common.integers import floor_divmod
from ..array.scatter import scattered
from ..strings._data_movement import moves_strings

_KNOWN_RANK = "The rank of the sparse tensor must be known when converting."


def _with_rank(b: Builder, indices: Value, shape: Value, rank: int | None = None) -> tuple[Value, Value]:
    """The indices and the shape, with the rank that either of them shows."""
    _, width = indices.expect_rank(2, "the indices")
    if rank is None:
        rank = width if isinstance(width, int) else length_of(shape, "the dense shape")
    return indices if width == rank else b.reshape(indices, [-1, rank]), with_length(b, shape, rank)


def _columns(b: Builder, indices: Value) -> list[Value]:
    return [b.gather(indices, axis, 1) for axis in range(static(indices.shape[1:])[0])]


def _in_order(b: Builder, indices: Value, values: Value) -> list[Value]:
    """Sorts by one coordinate after another, because a flat index may not fit in the CPU plugin's 32 bits."""
    *others, last = _columns(b, indices)
    order = stable_order(b, last)
    for column in reversed(others):
        order = b.gather(order, stable_order(b, b.gather(column, order)))
    return [b.gather(indices, order), b.gather(values, order)]


@extractor("SparseToDense", limits=f"{_KNOWN_RANK} {UNCHECKED}")
@moves_strings
def sparse_to_dense(b: Builder, node: SourceNode, indices: Value, shape: Value, values: Value, default: Value) -> Value:
    indices, shape = _with_rank(b, indices if indices.rank == 2 else b.reshape(indices, [-1, 1]), shape)
    dense = b.broadcast(b.scalar(default), shape)
    updates = values if values.rank else b.broadcast(values, [b.dim(indices, 0)])
    if node.flag("validate_indices") and not is_always_empty(indices):  # then no index is repeated
        return b(ScatterNDUpdate(dense, indices, updates))
    return scattered(b, dense, indices, updates)


@extractor("SparseReshape", limits=f"{_KNOWN_RANK} In OpenVINO, its dense form must have fewer than 2^31 elements.")
def sparse_reshape(b: Builder, node: SourceNode, indices: Value, shape: Value, wanted: Value) -> list[Value]:
    indices, shape = _with_rank(b, indices, shape)
    sizes, is_open = dim_list(b, shape), b.less(wanted, 0)
    given = volume(b, dim_list(b, b.select(is_open, 1, wanted)))
    new_shape = b.select(is_open, floor_divmod(b, volume(b, sizes), b.maximum(given, 1))[0], wanted)
    if is_always_empty(indices, wanted):
        return [b.full([b.dim(indices, 0), b.dim(wanted, 0)], 0, i64), new_shape]
    flat = raveled(b, _columns(b, indices), sizes)
    return [b.stack(unraveled(b, flat, dim_list(b, new_shape)), 1), new_shape]


@extractor("UnravelIndex", limits=f"The number of dimensions must be known when converting. {UNCHECKED}")
def unravel_index(b: Builder, node: SourceNode, indices: Value, shape: Value) -> Value:
    return b.cast(b.stack(unraveled(b, b.cast(indices, i64), dim_list(b, shape)), 0), indices.dtype)


@extractor("SparseFillEmptyRows", limits=UNCHECKED)
def fill_empty_rows(
    b: Builder, node: SourceNode, indices: Value, values: Value, shape: Value, default: Value
) -> list[Value]:
    if is_static(shape.shape):
        indices, shape = _with_rank(b, indices, shape)
    rows = b.gather(indices, 0, 1)
    counts = occurrences(b, rows, b.gather(shape, 0))
    is_empty = b.equal(counts, 0)
    empty_rows = true_positions(b, is_empty)
    fillers = b.mul(b.unsqueeze(empty_rows, [1]), b.cast(b.equal(b.range(0, b.dim(indices, 1)), 0), i64))
    fillers_before = running_totals(b, b.cast(is_empty, i64))
    places = b.add(inverted(b, stable_order(b, rows)), b.gather(fillers_before, rows))
    filler_places = b.gather(running_totals(b, b.maximum(counts, 1)), empty_rows)
    sources = inverted(b, b.concat([places, filler_places], 0))
    return [
        b.gather(b.concat([indices, fillers], 0), sources),
        b.gather(b.concat([values, b.flatten(default)], 0), b.minimum(sources, b.dim(values, 0))),
        is_empty,
        places,
    ]


@extractor("SparseReorder", limits=_KNOWN_RANK)
def sparse_reorder(b: Builder, node: SourceNode, indices: Value, values: Value, shape: Value) -> list[Value]:
    return _in_order(b, _with_rank(b, indices, shape)[0], values)


@extractor("SparseSlice")
def sparse_slice(
    b: Builder, node: SourceNode, indices: Value, values: Value, shape: Value, start: Value, size: Value
) -> list[Value]:
    if size.ints is not None:
        size = b(ByTarget(b.ints([min(length, INT_MAX) for length in size.ints]), size))
    new_shape, moved = b.minimum(b.maximum(b.sub(shape, start), 0), size), b.sub(indices, start)
    inside = b.logical_and(b.greater_equal(moved, 0), b.less(moved, size))
    kept = true_positions(b, b.reduce(ReduceLogicalAnd, inside, [1]))
    return [b.gather(moved, kept), b.gather(values, kept), new_shape]


@extractor("SparseConcat", limits=_KNOWN_RANK)
def sparse_concat(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    count = len(inputs) // 3
    parts = [_with_rank(b, *pair) for pair in zip(inputs[:count], inputs[2 * count :], strict=True)]
    rank = length_of(parts[0][1], "the dense shape")
    axis = normal_axis(node.integer("concat_dim"), rank)
    along = b.ints([int(other == axis) for other in range(rank)])
    moved, joined_shape = [parts[0][0]], parts[0][1]
    for indices, shape in parts[1:]:
        moved.append(b.add(indices, b.mul(joined_shape, along)))
        joined_shape = b.add(joined_shape, b.mul(shape, along))
    values = _joined(b, node, *inputs[count : 2 * count])
    return [*_in_order(b, b.concat(moved, 0), values), joined_shape]


@moves_strings
def _joined(b: Builder, node: SourceNode, *vectors: Value) -> Value:
    return b.concat(vectors, 0)


@extractor("SparseTensorDenseAdd", limits=UNCHECKED)
def dense_add(b: Builder, node: SourceNode, indices: Value, values: Value, shape: Value, dense: Value) -> Value:
    return scattered(b, dense, _with_rank(b, indices, shape, dense.rank)[0], values, "sum")


@extractor("SparseTensorDenseMatMul", limits=UNCHECKED)
def dense_matmul(b: Builder, node: SourceNode, indices: Value, values: Value, shape: Value, dense: Value) -> Value:
    dense.expect_rank(2, "the dense operand")
    outer = int(node.flag("adjoint_a"))
    rows = b.gather(b.transpose(dense, [1, 0]) if node.flag("adjoint_b") else dense, b.gather(indices, 1 - outer, 1))
    terms = b.mul(rows, per_row(b, values, rows))
    return combined(b, terms, as_ids(b, b.gather(indices, outer, 1)), b.gather(shape, outer))
