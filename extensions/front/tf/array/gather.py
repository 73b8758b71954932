"""Ops that pick or place elements by index."""

from __future__ import annotations

import functools

from mo.errors import CUT_IT_OFF, ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import boolean, i32, i64, is_float, is_static, static, string, u64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.indexing import GatherND, NonZero, ScatterNDUpdate, index_depth
from mo.ops.reduction import ReduceLogicalAnd
from mo.ops.targets import ByTarget

from .._common.index_vectors import with_length
from .._common.runtime_axis import RuntimeAxis
from ..strings._data_movement import moves_strings

_OUT_OF_RANGE = "An index out of range, which TensorFlow rejects on a CPU, is not reported."


@extractor("Gather", "GatherV2", limits=_OUT_OF_RANGE)
def gather(b: Builder, node: SourceNode, x: Value, indices: Value, axis: Value | None = None) -> Value:
    batch_dims = node.integer("batch_dims", 0)
    batch_dims += indices.rank if batch_dims < 0 else 0
    indices = _wide(b, indices)
    if axis is None or axis.known is not None:
        number = 0 if axis is None else axis.require_int("the axis")
        return b.gather(x, guarded(b, indices, axis), number, batch_dims)
    along = RuntimeAxis(b, axis, x.rank)
    picked = b.gather(along.folded(x, batch_dims), indices, batch_dims + 1, batch_dims)
    return b.reshape(picked, along.replaced(x, [b.dim(indices, i) for i in range(batch_dims, indices.rank)]))


def _wide(b: Builder, indices: Value) -> Value:
    return indices if indices.dtype == i64 else b.cast(indices, i32)


@extractor("GatherNd", limits=_OUT_OF_RANGE)
@moves_strings
def gather_nd(b: Builder, node: SourceNode, x: Value, indices: Value) -> Value:
    x, indices = _addressable(b, x, indices)
    if node.text("bad_indices_policy") != "IGNORE":
        return b(GatherND(x, indices))
    indices, valid = _in_range(b, x, indices)
    picked = b(GatherND(x, indices))
    return b.select(b.unsqueeze(valid, range(valid.rank, picked.rank)), picked, 0)


@extractor("ScatterNd", limits=_OUT_OF_RANGE)
def scatter_nd(b: Builder, node: SourceNode, indices: Value, updates: Value, shape: Value) -> Value:
    if updates.dtype == string:
        raise UnsupportedError("OpenVINO cannot scatter strings.", CUT_IT_OFF)
    if not is_static(shape.shape) and is_static(indices.shape[-1:]):
        shape = with_length(b, shape, static(indices.shape[-1:])[0] + updates.rank - indices.rank + 1)
    # The CPU plugin adds only 32-bit integers as TensorFlow does.
    terms = updates if is_float(updates.dtype) or updates.dtype == i64 else b.cast(updates, i32)
    sums = _scattered_sums(b, node, indices, terms, shape)
    if updates.dtype == u64:
        return b(ByTarget(b.cast(sums, u64), _scattered_sums(b, node, indices, updates, shape)))
    return b.not_equal(sums, 0) if updates.dtype == boolean else b.cast(sums, updates.dtype)


def _scattered_sums(b: Builder, node: SourceNode, indices: Value, terms: Value, shape: Value) -> Value:
    zeros = b.full(shape, 0, terms.dtype)
    target, indices = _addressable(b, zeros, indices)
    if node.text("bad_indices_policy") == "IGNORE":
        indices, valid = _in_range(b, target, indices)
        terms = b.select(b.unsqueeze(valid, range(valid.rank, terms.rank)), terms, 0)
    return b.squeeze(b(ScatterNDUpdate(target, indices, terms, "sum")), range(target.rank - zeros.rank))


def _addressable(b: Builder, x: Value, indices: Value) -> tuple[Value, Value]:
    """Indices with no coordinates mean all of `x`, which IR can express only as row 0 of a new axis."""
    if index_depth(indices, x):
        return x, _wide(b, indices)
    return b.unsqueeze(x, [0]), b.full([b.dims(indices, range(indices.rank - 1)), 1], 0, i32)


def _in_range(b: Builder, x: Value, indices: Value) -> tuple[Value, Value]:
    """The indices with 0 for each coordinate out of range, and a mask of those that were wholly in range."""
    sizes = b.cast(b.dims(x, range(index_depth(indices, x))), indices.dtype)
    good = b.logical_and(b.greater_equal(indices, 0), b.less(indices, sizes))
    return b.select(good, indices, 0), b.reduce(ReduceLogicalAnd, good, [-1])


@extractor("Where")
def where(b: Builder, node: SourceNode, x: Value) -> Value:
    if not x.rank:
        raise ShapeError("the condition must not be a scalar.")
    flags = x if x.dtype == boolean else b.not_equal(x, 0)
    return b.transpose(b(NonZero(flags)), [1, 0])


@extractor("MatrixBandPart")
@moves_strings
def matrix_band_part(b: Builder, node: SourceNode, x: Value, below: Value, above: Value) -> Value:
    rows, columns = b.unsqueeze(b.range(0, b.dim(x, -2)), [1]), b.range(0, b.dim(x, -1))
    inside = []
    for width, near, far in (below, columns, rows), (above, rows, columns):
        if width.scalar is None:  # a negative width keeps the whole triangle
            inside.append(b.logical_or(b.less(width, 0), b.less_equal(b.sub(far, near), b.cast(width, i64))))
        elif width.scalar >= 0:
            inside.append(b.less_equal(far, b.add(near, width.scalar) if width.scalar else near))
    return b.select(functools.reduce(b.logical_and, inside), x, 0) if inside else x
