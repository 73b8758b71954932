"""Ops that find equal elements."""

from __future__ import annotations

from mo.errors import ModelError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import INT_MAX, boolean, i32, i64, normal_axis, string, unify
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.indexing import GatherND, NonZero
from mo.ops.reduction import ReduceLogicalOr
from mo.ops.shape_agnostic import is_always_empty
from mo.ops.sorting import TopK
from mo.ops.targets import ByTarget
from mo.ops.unique import Unique

from .._common.coordinates import dim_list, unraveled, volume
from .._common.grouping import (
    as_ids,
    combined,
    extent,
    largest,
    occurrences,
    positions,
    refuse_strings,
    running_totals,
    true_positions,
)
from .._common.integers import narrowed, signed
from ..strings._bytes import padded_bytes, unpacked


def _labels(b: Builder, x: Value) -> Value:
    """Numbers the distinct rows of `x` as they first appear, and gives each row its number.

    The CPU plugin's other outputs of Unique are wrong unless this one has a consumer, so only this one is used.
    """
    if x.tensor is not None:  # the CPU plugin cannot compile a Unique of a constant
        seen: dict[tuple[float, ...], int] = {}
        keys = (tuple(row.ravel().tolist()) for row in x.tensor.array()[:, None])
        return b.const([seen.setdefault(key, len(seen)) for key in keys], i64)
    if x.dtype == string:
        text = unpacked(b, x)
        rows = padded_bytes(b, text, b.cast(extent(b, as_ids(b, b.sub(text.ends, text.begins))), i32))
        whole = b.multi(Unique(b.flatten(x)))[2]
        return b(ByTarget(_labels(b, rows), _labels(b, b.reshape(whole, b.shape_of(x))) if x.rank > 1 else whole))
    rows = b.cast(x, i32) if x.dtype == boolean else signed(b, x)
    if x.rank > 1:
        rows = b.reshape(rows, [b.dim(x, 0), volume(b, dim_list(b, b.shape_of(x))[1:])])
    _, _, labels, _ = b.multi(Unique(rows, b.const(0) if x.rank > 1 else None))
    return labels


@extractor("Unique", "UniqueV2", "UniqueWithCounts", "UniqueWithCountsV2")
def unique(b: Builder, node: SourceNode, x: Value, axis: Value | None = None) -> list[Value]:
    along = 0
    if axis is None or axis.shape == (0,) or x.rank < 2:
        x.expect_rank(1)
    else:
        x, along = guarded(b, x, axis), normal_axis(axis.require_int("the axis"), x.rank)
    labels = _labels(b, b.move_axis(x, along, 0))
    count = extent(b, labels)
    firsts = combined(b, positions(b, labels), labels, count, "min", INT_MAX)
    numbers = [labels, occurrences(b, labels, count)] if "Counts" in node.op else [labels]
    return [b.gather(x, firsts, along), *(b.cast(vector, node.dtype("out_idx")) for vector in numbers)]


@extractor("ListDiff")
def list_diff(b: Builder, node: SourceNode, x: Value, y: Value) -> list[Value]:
    x.expect_rank(1)
    labels, border = _labels(b, b.concat([y, x], 0)), b.dim(y, 0)
    is_new = b.greater_equal(b.slice(labels, 0, border, None), extent(b, b.slice(labels, 0, 0, border)))
    kept = true_positions(b, is_new)
    return [b.gather(x, kept), b.cast(kept, node.dtype("out_idx"))]


@extractor("DenseToDenseSetOperation", limits="Strings are refused.")
def set_operation(b: Builder, node: SourceNode, first: Value, second: Value) -> list[Value]:
    refuse_strings(first)
    if min(first.rank, second.rank) < 2:
        raise ShapeError(f"sets need a rank of 2 or more, but are {first.type} and {second.type}.")
    unify([first.shape[:-1], second.shape[:-1]])
    groups = dim_list(b, b.shape_of(first))[:-1]
    count = volume(b, groups)
    left, right = (b.reshape(signed(b, x), [count, b.dim(x, -1)]) for x in (first, second))
    rows, members = _set_members(b, node.text("set_operation"), left, right)
    lengths = occurrences(b, rows, count)
    columns = b.sub(positions(b, rows), b.gather(running_totals(b, lengths), rows))
    indices = b.stack([*unraveled(b, rows, groups), columns], 1)
    return [indices, narrowed(b, members, first.dtype), b.vector([*groups, largest(b, lengths)])]


def _set_members(b: Builder, operation: str, left: Value, right: Value) -> tuple[Value, Value]:
    """The row and the value of each member of the results, in order."""
    if operation not in ("a-b", "b-a", "intersection", "union"):
        raise ModelError(f"{operation!r} is not a set operation.")
    if operation == "b-a":
        left, right = right, left
    candidates = b.concat([left, right], 1) if operation == "union" else left
    if is_always_empty(candidates):
        return b.ints([]), b.const([], left.dtype)
    ordered, _ = b.multi(TopK(candidates, b.dim(candidates, 1), 1, "min"))
    previous = b.gather(ordered, b.maximum(b.range(-1, b.sub(b.dim(ordered, 1), 1)), 0), 1)
    kept = b.logical_or(b.not_equal(ordered, previous), b.equal(b.range(0, b.dim(ordered, 1)), 0))
    if operation != "union":
        matches = b.equal(b.unsqueeze(ordered, [2]), b.unsqueeze(right, [1]))
        shared = b.reduce(ReduceLogicalOr, b.pad(matches, [0, 0, 0], [0, 0, 1], False), [2])
        kept = b.logical_and(kept, shared if operation == "intersection" else b.logical_not(shared))
    places = b(NonZero(kept, i64))
    return b.gather(places, 0), b(GatherND(ordered, b.transpose(places, [1, 0])))
