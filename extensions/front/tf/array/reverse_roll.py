"""Ops that reverse or rotate the elements along some axes."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import INT_MAX, INT_MIN, i64, normal_axis
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.indexing import Roll
from mo.ops.reduction import ReduceLogicalOr

from .._common.index_vectors import with_length
from ..strings._data_movement import moves_strings


@extractor("Reverse")
@moves_strings
def reverse(b: Builder, node: SourceNode, x: Value, flags: Value) -> Value:
    flags = with_length(b, flags, x.rank)
    if flags.known is None:
        return _reversed_where(b, x, flags)
    return _reversed(b, guarded(b, x, flags), [axis for axis, flag in enumerate(flags.known) if flag])


@extractor("ReverseV2")
@moves_strings
def reverse_v2(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    if axes.known_ints is not None or not x.rank:
        return _reversed(b, guarded(b, x, axes), axes.known_ints or ())
    hits = b.equal(b.unsqueeze(b.mod(b.vector(axes), x.rank), [1]), b.ints(range(x.rank)))
    return _reversed_where(b, x, b.reduce(ReduceLogicalOr, hits, [0]))


def _reversed(b: Builder, x: Value, axes: Sequence[int]) -> Value:
    return b.slices(x, axes, *([limit] * len(axes) for limit in (-1, INT_MIN, -1)))


def _reversed_where(b: Builder, x: Value, flags: Value) -> Value:
    limits = (b.select(flags, *choice) for choice in [(-1, 0), (INT_MIN, INT_MAX), (-1, 1)])
    return b.reshape(b.slices(x, range(x.rank), *limits), b.shape_of(x))  # which keeps the dimensions known


@extractor("ReverseSequence")
def reverse_sequence(b: Builder, node: SourceNode, x: Value, lengths: Value) -> Value:
    # The CPU plugin's ReverseSequence rounds integers to f32.
    batch, time = (normal_axis(node.integer(name), x.rank) for name in ("batch_dim", "seq_dim"))
    if batch == time:
        raise ShapeError(f"batch_dim and seq_dim must differ, but both are {batch}.")
    lengths.expect_rank(1, "the lengths")
    steps = b.range(0, b.dim(x, time))
    mirrored = b.sub(b.unsqueeze(b.sub(b.cast(lengths, i64), 1), [1]), steps)
    sources = b.select(b.less(mirrored, 0), steps, mirrored)
    picked = b.gather(b.move_axis(x, batch, 0), sources, time + (time < batch), batch_dims=1)
    return b.move_axis(picked, 0, batch)


@extractor("Roll")
@moves_strings
def roll(b: Builder, node: SourceNode, x: Value, shifts: Value, axes: Value) -> Value:
    return b(Roll(x, b.vector(shifts), b.vector(axes)))
