"""Ops that join tensors along an axis, or split one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.types import normal_axis, shape_text
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.movement import Split, VariadicSplit

from .._common.index_vectors import with_length
from .._common.runtime_axis import RuntimeAxis
from ..strings._data_movement import moves_strings


@extractor("Pack")
@moves_strings
def pack(b: Builder, node: SourceNode, *parts: Value) -> Value:
    return b.stack(parts, node.integer("axis"))


@extractor("Unpack")
@moves_strings
def unpack(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    axis, count = normal_axis(node.integer("axis"), x.rank), node.integer("num")
    if provably_different(x.shape[axis], count):
        raise ShapeError(f"cannot unpack axis {axis} of {shape_text(x.shape)} into {count} tensors.")
    if x.rank == 1 or not count:  # most often a shape, whose dimensions the rules match as Gathers
        return [b.gather(x, index) for index in range(count)]
    return [b.squeeze(part, [axis]) for part in _equal_parts(b, x, axis, count)]


@extractor("Concat", "ConcatV2")
@moves_strings
def concat(b: Builder, node: SourceNode, *inputs: Value) -> Value:
    axis, parts = (inputs[0], inputs[1:]) if node.op == "Concat" else (inputs[-1], inputs[:-1])
    if axis.known is not None:
        return b.concat([guarded(b, parts[0], axis), *parts[1:]], axis.require_int("the axis"))
    along = RuntimeAxis(b, axis, parts[0].rank)
    return along.unfolded(b.concat([along.folded(part) for part in parts], 1), parts[0])


@extractor("ParallelConcat")
@moves_strings
def parallel_concat(b: Builder, node: SourceNode, *parts: Value) -> Value:
    return b.concat(parts, 0)


@extractor("Split")
@moves_strings
def split(b: Builder, node: SourceNode, axis: Value, x: Value) -> list[Value]:
    return _split_along(b, x, axis, lambda whole, along: _equal_parts(b, whole, along, node.integer("num_split")))


@extractor("SplitV")
@moves_strings
def split_v(b: Builder, node: SourceNode, x: Value, lengths: Value, axis: Value) -> list[Value]:
    count = node.integer("num_split")
    if count == 1:
        return [x]
    counted = with_length(b, lengths, count)
    return _split_along(b, x, axis, lambda whole, along: b.multi(VariadicSplit(whole, b.const(along), counted)))


def _equal_parts(b: Builder, x: Value, axis: int, count: int) -> Sequence[Value]:
    return [x] if count == 1 else b.multi(Split(x, b.const(axis), count))


def _split_along(b: Builder, x: Value, axis: Value, cut: Callable[[Value, int], Sequence[Value]]) -> list[Value]:
    if axis.known is not None:
        return list(cut(guarded(b, x, axis), normal_axis(axis.require_int("the axis"), x.rank)))
    along = RuntimeAxis(b, axis, x.rank)
    return [along.unfolded(part, x) for part in cut(along.folded(x), 1)]
