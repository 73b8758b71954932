"""Ops that write into a copy of a tensor."""

from __future__ import annotations

import numpy as np

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir import dims
from mo.ir.types import i64, is_static, u64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import GatherND, ScatterNDUpdate
from mo.ops.reduction import ReduceLogicalAnd
from mo.ops.shape_agnostic import is_always_empty, shape_agnostic
from mo.ops.targets import ByTarget

from .._common.grouping import UNCHECKED, as_rows, positions, true_positions
from .._common.integers import narrowed, or_plain, signed
from ..strings._data_movement import moves_strings

_REDUCTIONS = {"Update": "none", "Add": "sum", "Sub": "sub", "Max": "max", "Min": "min"}
SLICE_MASKS = ("begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask")


def scattered(b: Builder, x: Value, indices: Value, updates: Value, reduction: str = "none") -> Value:
    """`x` with a row of `updates` applied at each row of the matrix `indices`, in order."""
    if is_always_empty(indices, x):
        return x
    if reduction == "none":
        return b(ScatterNDUpdate(x, indices, _last_of_repeats(b, x, indices, updates)))
    result = narrowed(b, b(ScatterNDUpdate(signed(b, x), indices, signed(b, updates), reduction)), x.dtype)
    return b(ByTarget(result, b(ScatterNDUpdate(x, indices, updates, reduction)))) if x.dtype == u64 else result


def _last_of_repeats(b: Builder, x: Value, indices: Value, updates: Value) -> Value:
    """The CPU plugin's threads race for a repeated index, so each of its updates becomes the last one."""
    if dims.high(shape_agnostic(indices).shape[0]) < 2:
        return updates
    if indices.tensor is not None and len(np.unique(indices.tensor.array(), axis=0)) == indices.shape[0]:
        return updates
    cells = b.full(b.dims(x, range(x.rank - updates.rank + 1)), 0, i64)
    last = b(ScatterNDUpdate(cells, indices, positions(b, indices), "max"))
    return or_plain(b, b.gather(updates, b(GatherND(last, indices))), updates)


@extractor(
    *(f"TensorScatter{kind}" for kind in ("Update", "Add", "Sub", "Max", "Min")),
    limits=f"{UNCHECKED} Max and Min may ignore a NaN.",
)
@moves_strings
def tensor_scatter(b: Builder, node: SourceNode, x: Value, indices: Value, updates: Value) -> Value:
    outer = indices.rank - 1
    depth = x.rank - (updates.rank - outer)
    if outer < 0 or not 0 < depth <= x.rank or dims.provably_different(indices.shape[-1], depth):
        raise ShapeError(f"the indices {indices.type} and the updates {updates.type} do not fit {x.type}.")
    if outer != 1 or not is_static(indices.shape[1:]):
        indices = b.reshape(indices, [-1, depth])
    if outer != 1:
        updates = b.reshape(updates, [b.dim(indices, 0), b.dims(x, range(depth, x.rank))])
    if node.text("bad_indices_policy") == "IGNORE":
        sizes = b.cast(b.dims(x, range(depth)), indices.dtype)
        inside = b.logical_and(b.greater_equal(indices, 0), b.less(indices, sizes))
        kept = true_positions(b, b.reduce(ReduceLogicalAnd, inside, [1]))
        indices, updates = b.gather(indices, kept), b.gather(updates, kept)
    return scattered(b, x, indices, updates, _REDUCTIONS[node.op.removeprefix("TensorScatter")])


@extractor("TensorStridedSliceUpdate")
@moves_strings
def strided_slice_update(
    b: Builder, node: SourceNode, x: Value, begin: Value, end: Value, strides: Value, value: Value
) -> Value:
    if is_always_empty(x, value):
        return x
    places = b.reshape(b.range(0, b.size_of(x)), b.shape_of(x))
    chosen = node.scope.apply("StridedSlice", places, begin, end, strides, **{m: node.integer(m) for m in SLICE_MASKS})
    updates = as_rows(b, b.broadcast(value, b.shape_of(chosen)), chosen)
    return b.reshape(b(ScatterNDUpdate(b.flatten(x), b.reshape(chosen, [-1, 1]), updates)), b.shape_of(x))
