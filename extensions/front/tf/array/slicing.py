"""Slice and StridedSlice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import low
from mo.ir.types import INT_MAX, INT_MIN, i64, is_static, shape_text
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.movement import WrappingGather
from mo.ops.shape_agnostic import shape_agnostic_entries

from .._common.index_vectors import element, length_of, with_length
from ..strings._data_movement import moves_strings


class _Cut(NamedTuple):
    axis: int
    start: Value | int
    stop: Value | int
    step: Value | int = 1

    def keeps_all(self) -> bool:
        return self.start == 0 and self.step == 1 and isinstance(self.stop, int) and self.stop >= INT_MAX


def _sliced(b: Builder, x: Value, cuts: list[_Cut]) -> Value:
    real = [cut for cut in cuts if not cut.keeps_all()]
    return b.slices(x, *zip(*real, strict=True)) if real else x


@extractor("Slice")
@moves_strings
def slice_by_size(b: Builder, node: SourceNode, x: Value, begin: Value, size: Value) -> Value:
    begin, size = (with_length(b, vector, x.rank) for vector in (begin, size))
    starts = [element(b, begin, axis) for axis in range(x.rank)]
    return _sliced(b, x, [_Cut(axis, at, _stop(b, at, element(b, size, axis))) for axis, at in enumerate(starts)])


def _stop(b: Builder, start: Value | int, size: Value | int) -> Value | int:
    """A size of -1 means "to the end"."""
    if isinstance(size, int):
        if size == -1:
            return INT_MAX
        return start + size if isinstance(start, int) else b.add(start, size)
    stop = size if start == 0 else b.add(start, size)
    return stop if _least(size) >= 0 else b.select(b.less(size, 0), INT_MAX, stop)


@extractor("StridedSlice")
@moves_strings
def strided_slice(b: Builder, node: SourceNode, x: Value, begin: Value, end: Value, strides: Value) -> Value:
    count = length_of(strides if is_static(strides.shape) else begin, "the limits")
    begin, end, strides = (with_length(b, vector, count) for vector in (begin, end, strides))
    cuts: list[_Cut] = []
    picks: list[tuple[int, Value | int]] = []
    new_axes: list[int] = []
    for entry, axis in _entries(node, count, x):
        if _has(node, "new_axis_mask", entry):
            new_axes.append(axis - len(picks) + len(new_axes))
        elif _has(node, "shrink_axis_mask", entry):
            picks.append((axis - len(picks), element(b, begin, entry)))
        else:
            step = element(b, strides, entry)
            start = _by_sign(b, step, 0, -1) if _has(node, "begin_mask", entry) else element(b, begin, entry)
            stop = _by_sign(b, step, INT_MAX, INT_MIN) if _has(node, "end_mask", entry) else element(b, end, entry)
            cuts.append(_guarded(b, x, _Cut(axis, start, stop, step)))
    x = _sliced(b, x, cuts)
    for axis, index in picks:
        x = _picked(b, x, axis, index)
    return b.unsqueeze(x, new_axes)


def _has(node: SourceNode, mask: str, entry: int) -> bool:
    return bool(node.integer(mask) >> entry & 1)


def _entries(node: SourceNode, count: int, x: Value) -> Iterator[tuple[int, int]]:
    """Each entry of the subscript but the ellipsis, with the axis of `x` at which it stands."""
    plain = [entry for entry in range(count) if not _has(node, "ellipsis_mask", entry)]
    indexing = [entry for entry in plain if not _has(node, "new_axis_mask", entry)]
    if count - len(plain) > 1:
        raise ShapeError("a subscript may have only one ellipsis.")
    if len(indexing) > x.rank:
        raise ShapeError(f"{len(indexing)} indices are too many for the shape {shape_text(x.shape)}.")
    axis = 0
    for entry in range(count):
        if entry in plain:
            yield entry, axis
            axis += entry in indexing
        else:
            axis += x.rank - len(indexing)


def _by_sign(b: Builder, step: Value | int, forward: int, backward: int) -> Value | int:
    if isinstance(step, int):
        return forward if step > 0 else backward
    return b.select(b.greater(step, 0), forward, backward)


def _guarded(b: Builder, x: Value, cut: _Cut) -> _Cut:
    """A backward slice that starts before the first element is empty, but the runtime starts it at that element."""
    if _least(cut.step) > 0 or _least(cut.start) >= -1:
        return cut
    too_early = b.less(b.add(b.dim(x, cut.axis), b.cast(b.like(cut.start, i64), i64)), 0)
    if isinstance(cut.step, Value):
        too_early = b.logical_and(too_early, b.less(cut.step, 0))
    stop = max(min(cut.stop, INT_MAX), INT_MIN) if isinstance(cut.stop, int) else cut.stop
    return cut._replace(stop=b.select(too_early, 0, stop))


def _least(number: Value | int) -> float:
    return number if isinstance(number, int) else low(shape_agnostic_entries(number)[0])


def _picked(b: Builder, x: Value, axis: int, index: Value | int) -> Value:
    if _least(index) >= 0:
        return b.gather(x, index, axis)
    return b(WrappingGather(x, b.like(index, i64), b.const(axis)))
