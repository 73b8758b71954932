"""XLA's ops that pad, slice and gather. A slice that would exceed its operand's bounds has its start clamped."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64, inverse
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.reduction import ReduceProd

from .._common.index_vectors import element, with_length
from ._dimensions import DimensionNumbers

# The fields of GatherDimensionNumbers.
_OFFSET_AXES, _COLLAPSED, _START_INDEX_MAP, _INDEX_VECTOR, _OPERAND_BATCH, _INDICES_BATCH = range(1, 7)


@extractor("XlaSharding")
def sharding(b: Builder, node: SourceNode, x: Value) -> Value:
    return x


@extractor("XlaPad", limits="The interior padding must be known when converting.")
def pad(b: Builder, node: SourceNode, x: Value, fill: Value, low: Value, high: Value, interior: Value) -> Value:
    return padded(b, node, guarded(b, x, interior), fill, low, high, interior.require_ints("the interior padding"))


def padded(b: Builder, node: SourceNode, x: Value, fill: Value, low: Value, high: Value, gaps: Sequence[int]) -> Value:
    """Puts `gaps` between the elements along each axis, then `low` and `high` around them. A negative amount crops."""
    if len(gaps) != x.rank or min(gaps, default=0) < 0:
        raise ModelError(f"{list(gaps)} cannot be the gaps between the elements of {x.type}.")

    def extended(x: Value, before: Value, after: Value) -> Value:
        if before.ints == after.ints == (0,) * x.rank:
            return x
        return node.scope.apply("PadV2", x, b.stack([before, after], 1), fill)

    for axis, gap in enumerate(gaps):
        if gap:
            after = [gap * (other == axis + 1) for other in range(x.rank + 1)]
            spread = extended(b.unsqueeze(x, [axis + 1]), b.ints([0] * len(after)), b.ints(after))
            shape = [b.dims(x, range(axis)), b.mul(b.dim(x, axis), gap + 1), b.dims(x, range(axis + 1, x.rank))]
            x = b.slice(b.reshape(spread, shape), axis, 0, -gap)
    low, high = (b.vector(with_length(b, side, x.rank)) for side in (low, high))
    x = extended(x, b.maximum(low, 0), b.maximum(high, 0))
    if all(side.ints is not None and min(side.ints, default=0) >= 0 for side in (low, high)):
        return x
    return b.slices(x, range(x.rank), b.maximum(b.sub(0, low), 0), b.add(b.shape_of(x), b.minimum(high, 0)))


def _clamped_start(b: Builder, start: Value, room: Value) -> Value:
    return b.minimum(b.maximum(b.cast(start, i64), 0), room)


@extractor("XlaDynamicSlice")
def dynamic_slice(b: Builder, node: SourceNode, x: Value, start: Value, sizes: Value) -> Value:
    if not x.rank:
        return x
    sizes = b.vector(with_length(b, sizes, x.rank))
    start = _clamped_start(b, with_length(b, start, x.rank), b.sub(b.shape_of(x), sizes))
    # The Reshape gives OpenVINO the shape, which it cannot infer from a non-constant start.
    return b.reshape(b.slices(x, range(x.rank), start, b.add(start, sizes)), sizes)


@extractor("XlaDynamicUpdateSlice")
def dynamic_update_slice(b: Builder, node: SourceNode, x: Value, update: Value, start: Value) -> Value:
    update.expect_rank(x.rank, "the update")
    if not x.rank:
        return update
    room = b.sub(b.shape_of(x), b.shape_of(update))
    start = _clamped_start(b, with_length(b, start, x.rank), room)
    # The mask is of integers, because the CPU plugin computes a Select in f32 if a float comparison feeds it.
    mask, placed = (
        b.reshape(b.pad(patch, start, b.sub(room, start)), b.shape_of(x))
        for patch in (b.full(b.shape_of(update), 1, i32), update)
    )
    return b.select(b.equal(mask, 0), x, placed)


@extractor("XlaGather")
def gather(b: Builder, node: SourceNode, x: Value, indices: Value, sizes: Value) -> Value:
    numbers, sizes = DimensionNumbers(node), b.vector(with_length(b, sizes, x.rank))
    if numbers.axis(_INDEX_VECTOR) == indices.rank:
        indices = b.unsqueeze(indices, [-1])
    starts, batch_rank = _starts(b, numbers, x, indices, sizes), indices.rank - 1
    dropped = numbers.axes(_COLLAPSED) + numbers.axes(_OPERAND_BATCH)
    indexed = sorted({*starts, *dropped})
    windowed = [axis for axis in indexed if axis not in dropped]
    rest = [axis for axis in range(x.rank) if axis not in indexed]

    # The indexed axes merge into one, where `places` has an index for each batch entry and each element of its window.
    places = b.full([b.dims(indices, _batch_axes(numbers, indices)), *[1] * len(windowed)], 0, i64)
    for axis in indexed:
        places = b.mul(places, b.dim(x, axis))
        if axis in starts:
            places = b.add(places, b.unsqueeze(starts[axis], range(batch_rank, places.rank)))
        if axis in windowed:
            steps = b.range(0, element(b, sizes, axis))
            places = b.add(places, b.unsqueeze(steps, range(1, len(windowed) - windowed.index(axis))))
    rows = b.transpose(b.slices(x, rest, [0] * len(rest), [element(b, sizes, axis) for axis in rest]), indexed + rest)
    if len(indexed) != 1:
        count = b.reduce(ReduceProd, b.dims(x, indexed), [0]) if indexed else 1
        rows = b.reshape(rows, [count, b.dims(rows, range(len(indexed), x.rank))])

    offsets = dict(zip(sorted(windowed + rest), numbers.axes(_OFFSET_AXES), strict=True))
    batch = [axis for axis in range(batch_rank + len(offsets)) if axis not in offsets.values()]
    return b.transpose(b.gather(rows, places), inverse(batch + [offsets[axis] for axis in windowed + rest]))


def _batch_axes(numbers: DimensionNumbers, indices: Value) -> list[int]:
    return [axis for axis in range(indices.rank) if axis != numbers.axis(_INDEX_VECTOR)]


def _starts(b: Builder, numbers: DimensionNumbers, x: Value, indices: Value, sizes: Value) -> dict[int, Value]:
    """Where the slices start along some axes of `x`. Each tensor has the batch axes of `indices`."""
    starts, batch = {}, _batch_axes(numbers, indices)
    for place, axis in enumerate(numbers.axes(_START_INDEX_MAP)):
        room = b.sub(b.dim(x, axis), element(b, sizes, axis))
        starts[axis] = _clamped_start(b, b.gather(indices, place, numbers.axis(_INDEX_VECTOR)), room)
    for axis, twin in zip(numbers.axes(_OPERAND_BATCH), numbers.axes(_INDICES_BATCH), strict=True):
        others = [place for place, other in enumerate(batch) if other != twin]
        starts[axis] = b.unsqueeze(b.range(0, b.dim(indices, twin)), others)
    return starts
