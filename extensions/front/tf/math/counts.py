"""Counts how often each integer occurs in each row of a dense, sparse or ragged tensor."""

from __future__ import annotations

from typing import NamedTuple

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64, static
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import NonZero
from mo.ops.shape_agnostic import is_always_empty

from .._common.grouping import (
    UNCHECKED,
    as_count,
    as_ids,
    combined,
    largest,
    occurrences,
    per_row,
    positions,
    running_totals,
    true_positions,
)

_DENSE_INSIDE = f"{UNCHECKED} It needs as much memory as the dense result."


class _Entries(NamedTuple):
    """The integers as an i64 vector. Those of a vector have no rows."""

    bins: Value
    rows: Value | None = None
    row_count: Value | None = None


def _dense_entries(b: Builder, x: Value) -> _Entries:
    if x.rank > 2:
        raise ShapeError(f"the input must be a vector or a matrix, but is {x.type}.")
    if x.rank < 2:
        return _Entries(as_ids(b, x))
    return _Entries(as_ids(b, x), b.flatten(b.broadcast(per_row(b, positions(b, x), x), b.shape_of(x))), b.dim(x, 0))


def _sparse_entries(b: Builder, indices: Value, values: Value, shape: Value) -> _Entries:
    if static(shape.shape if isinstance(shape.shape[0], int) else indices.shape[1:]) == (1,):
        return _Entries(as_ids(b, values))
    return _Entries(as_ids(b, values), b.gather(indices, 0, axis=1), b.gather(shape, 0))


def _ragged_entries(b: Builder, splits: Value, values: Value) -> _Entries:
    stops = b.slice(splits, 0, 1, None)
    rows = b.slice(running_totals(b, occurrences(b, stops, b.size_of(values))), 0, 1, None)
    return _Entries(as_ids(b, values), rows, b.dim(stops, 0))


def _counted(b: Builder, entries: _Entries, width: Value, weights: Value, binary: bool) -> Value:
    """The dense counts. Integers outside the width are dropped."""
    bins, rows, row_count = entries
    terms = b.full(b.shape_of(bins), 1, weights.dtype)
    if not binary and not is_always_empty(weights):  # the weights may turn out empty at inference time
        terms = b.slice(b.concat([b.flatten(weights), terms], 0), 0, 0, b.dim(bins, 0))
    reduction = "max" if binary else "sum"
    if rows is None or row_count is None:
        return combined(b, terms, bins, width, reduction)
    is_inside = b.logical_and(b.greater_equal(bins, 0), b.less(bins, width))
    ids = b.select(is_inside, b.add(bins, b.mul(rows, width)), -1)
    return b.reshape(combined(b, terms, ids, b.mul(row_count, width), reduction), [row_count, width])


def _entries(b: Builder, node: SourceNode, parts: list[Value]) -> _Entries:
    if node.op == "Bincount":
        return _Entries(as_ids(b, parts[0]))
    if node.op.startswith("Dense"):
        return _dense_entries(b, *parts)
    return _sparse_entries(b, *parts) if node.op.startswith("Sparse") else _ragged_entries(b, *parts)


@extractor("Bincount", "DenseBincount", "SparseBincount", "RaggedBincount", limits=UNCHECKED)
def bincount(b: Builder, node: SourceNode, *inputs: Value) -> Value:
    *parts, size, weights = inputs
    return _counted(b, _entries(b, node, parts), as_count(b, size), weights, node.flag("binary_output", False))


@extractor("DenseCountSparseOutput", "SparseCountSparseOutput", "RaggedCountSparseOutput", limits=_DENSE_INSIDE)
def count_sparse_output(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    *parts, weights = inputs
    entries, width = _entries(b, node, parts), b.const(node.integer("maxlength"))
    if node.integer("maxlength") < 0:
        width = b.maximum(b.add(largest(b, entries.bins), 1), node.integer("minlength"))
    occurs = _counted(b, entries, width, b.const([], i32), binary=True)
    counts = _counted(b, entries, width, weights, node.flag("binary_output"))
    values = b.gather(b.flatten(counts), true_positions(b, b.flatten(occurs)))
    return [b.transpose(b(NonZero(occurs, i64)), [1, 0]), values, b.shape_of(counts)]
