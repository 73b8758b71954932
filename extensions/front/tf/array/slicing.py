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


class _AxisSlice(NamedTuple):
    axis: int
    start: Value | int
    stop: Value | int
    step: Value | int = 1

    def keeps_all(self) -> bool:
        return self.start == 0 and self.step == 1 and isinstance(self.stop, int) and self.stop >= INT_MAX


def _sliced(b: Builder, x: Value, pieces: list[_AxisSlice]) -> Value:
    real = [piece for piece in pieces if not piece.keeps_all()]
    return b.slices(x, *zip(*real, strict=True)) if real else x


@extractor("Slice")
@moves_strings
def slice_by_size(b: Builder, node: SourceNode, x: Value, begin: Value, size: Value) -> Value:
    begin, size = (with_length(b, vector, x.rank) for vector in (begin, size))
    starts = [element(b, begin, axis) for axis in range(x.rank)]
    return _sliced(b, x, [_AxisSlice(axis, at, _stop(b, at, element(b, size, axis))) for axis, at in enumerate(starts)])


def _stop(b: Builder, start: Value | int, size: Value | int) -> Value | int:
    """A size of -1 means "to the end"."""
    if isinstance(size, int):
        if size == -1:
            return INT_MAX
        return start + size if isinstance(start, int) else b.add(start, size)
    stop = size if start == 0 else b.add(start, size)
    return stop if _lower_bound(size) >= 0 else b.select(b.less(size, 0), INT_MAX, stop)


@extractor("StridedSlice")
@moves_strings
def strided_slice(b: Builder, node: SourceNode, x: Value, begin: Value, end: Value, strides: Value) -> Value:
    count = length_of(strides if is_static(strides.shape) else begin, "the limits")
    begin, end, strides = (with_length(b, vector, count) for vector in (begin, end, strides))
    pieces: list[_AxisSlice] = []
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
            pieces.append(_empty_if_before_start(b, x, _AxisSlice(axis, start, stop, step)))
    x = _sliced(b, x, pieces)
    for axis, index in picks:
        x = _picked(b, x, axis, index)
    return b.unsqueeze(x, new_axes)


def _has(node: SourceNode, mask: str, entry: int) -> bool:
    return bool(node.integer(mask) >> entry & 1)


def _entries(node: SourceNode, count: int, x: Value) -> Iterator[tuple[int, int]]:
    """Each entry of the subscript but the ellipsis, with the axis of `x` that it indexes."""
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


def _empty_if_before_start(b: Builder, x: Value, piece: _AxisSlice) -> _AxisSlice:
    """A backward slice that starts before the first element is empty, but OpenVINO clamps the start to 0.

    This is not in the table of work-arounds, because IR that is read back does not show reliably whether it was done.
    """
    if _lower_bound(piece.step) > 0 or _lower_bound(piece.start) >= -1:
        return piece
    too_early = b.less(b.add(b.dim(x, piece.axis), b.cast(b.like(piece.start, i64), i64)), 0)
    if isinstance(piece.step, Value):
        too_early = b.logical_and(too_early, b.less(piece.step, 0))
    stop = max(min(piece.stop, INT_MAX), INT_MIN) if isinstance(piece.stop, int) else piece.stop
    return piece._replace(stop=b.select(too_early, 0, stop))


def _lower_bound(number: Value | int) -> float:
    return number if isinstance(number, int) else low(shape_agnostic_entries(number)[0])


def _picked(b: Builder, x: Value, axis: int, index: Value | int) -> Value:
    if _lower_bound(index) >= 0:
        return b.gather(x, index, axis)
    return b(WrappingGather(x, b.like(index, i64), b.const(axis)))
