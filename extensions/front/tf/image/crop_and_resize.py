"""CropAndResize.

ROIPooling and ROIAlign round their sampling coordinates differently than TensorFlow does. At the edge of the image,
where every clipped box ends, that decides between a pixel and the extrapolation value. So they are computed here.
"""

from __future__ import annotations

from typing import NamedTuple

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Ceiling, Floor
from mo.ops.guards import empty
from mo.ops.pseudo import FusionBarrier

from .._common.float_math import nearest_quotient, rounded_product


class _Samples(NamedTuple):
    """Where a crop's samples lie along one axis of the image."""

    inside: Value
    pixels: list[Value]  # the nearest, or the one before and the one after
    fraction: Value  # of the way from the one before


@extractor("CropAndResize", limits="A box index out of range, which TensorFlow rejects, is not reported.")
def crop_and_resize(b: Builder, node: SourceNode, image: Value, boxes: Value, owners: Value, size: Value) -> Value:
    image.expect_rank(4, "the image")
    boxes.expect_rank(2, "the boxes")
    if (method := node.text("method")) not in ("bilinear", "nearest"):
        raise ModelError(f"the method {method!r} is neither 'bilinear' nor 'nearest'.")
    if boxes.shape[0] == 0:
        return empty(b, [b.dim(boxes, 0), b.gather(size, [0, 1]), b.dim(image, 3)], f32)
    rows, columns = (_samples(b, image, boxes, size, axis, method == "nearest") for axis in (0, 1))

    pixels = b.reshape(image, [-1, b.dim(image, 3)])
    height, width = (b.cast(b.dim(image, axis), i32) for axis in (1, 2))
    top = b.mul(b.unsqueeze(owners, [1, 2, 3]), height)

    def along(row: Value) -> Value:
        start = b.mul(b.add(top, row), width)
        found = [b.gather(pixels, b.squeeze(b.add(start, column), [3])) for column in columns.pixels]
        return _between(b, columns.fraction, *(b.cast(x, f32) for x in found))

    crops = _between(b, rows.fraction, *map(along, rows.pixels))
    return b.select(b.logical_and(rows.inside, columns.inside), crops, node.real("extrapolation_value"))


def _samples(b: Builder, image: Value, boxes: Value, size: Value, axis: int, nearest: bool) -> _Samples:
    """The results have the axes of the crops, with a size of 1 for the other direction and for the channels."""
    last = b.cast(b.sub(b.dim(image, axis + 1), 1), f32)
    start, stop = (b.gather(boxes, [side], 1) for side in (axis, axis + 2))
    coordinate = b.unsqueeze(_coordinates(b, start, stop, last, b.gather(size, axis)), [2 - axis, 3])
    inside = b.logical_and(b.less_equal(0, coordinate), b.less_equal(coordinate, last))
    coordinate = b.select(inside, coordinate, 0)
    before, after = b(Floor(coordinate)), b(Ceiling(coordinate))
    fraction = b.sub(coordinate, before)
    pixels = [b.select(b.less(fraction, 0.5), before, after)] if nearest else [before, after]
    return _Samples(inside, [b.cast(pixel, i32) for pixel in pixels], fraction)


def _coordinates(b: Builder, start: Value, stop: Value, last: Value, count: Value) -> Value:
    """`count` coordinates for each box, rounded step by step as in TensorFlow. A single one is in the middle."""
    middle = b.mul(rounded_product(b, b.add(start, stop), b.const(0.5)), last)
    if count.scalar == 1:
        return middle
    span = rounded_product(b, b.sub(stop, start), last)
    step = b(FusionBarrier(nearest_quotient(b, span, b.cast(b.maximum(b.sub(count, 1), 1), f32))))
    spread = b.add(rounded_product(b, start, last), rounded_product(b, b.cast(b.range(0, count), f32), step))
    return spread if count.scalar is not None else b.select(b.equal(count, 1), middle, spread)


def _between(b: Builder, fraction: Value, first: Value, second: Value | None = None) -> Value:
    return first if second is None else b.add(first, b.mul(b.sub(second, first), fraction))
