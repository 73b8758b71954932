"""Resizing images."""

from __future__ import annotations

import numpy as np

from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import Dim
from mo.ir.types import f32, i8, i32, i64, is_integer, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Round
from mo.ops.shape import sizes_of

from ..tf._common.index_vectors import with_length
from ._operator import operator
from ._same_scale import at_output_scale

_FRACTION_BITS = 16  # of the fixed-point ratio by which LiteRT picks the nearest pixels of an 8-bit image


@operator(
    "RESIZE_BILINEAR",
    raw=True,
    limits="LiteRT places the samples of an int8 or int16 image with 10 bits of fraction. The IR places them exactly.",
)
def resize_bilinear(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    def resized(real: Value) -> Value:
        y = node.scope.apply("ResizeBilinear", real, size, **_grid(node))
        return b.cast(b(Round(y, "half_away_from_zero")) if is_integer(real.dtype) else y, real.dtype)

    return at_output_scale(b, node, resized, images)


@operator(
    "RESIZE_NEAREST_NEIGHBOR",
    raw=True,
    limits="Refuses `align_corners` together with `half_pixel_centers`. "
    "If the IR is reshaped to another ratio of sizes, a sample on the edge of two pixels may take the other.",
)
def resize_nearest(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    grid, size = _grid(node), with_length(b, size, 2)
    old_sizes = images.expect_rank(4, "the images")[1:3]
    if images.dtype not in (u8, i8) or any(grid.values()) or all(map(_floats_agree, old_sizes, sizes_of(size))):
        return at_output_scale(b, node, lambda x: node.scope.apply("ResizeNearestNeighbor", x, size, **grid), images)
    for axis in 2, 1:
        new = b.cast(b.gather(size, axis - 1), i64)
        images = b.gather(images, _fixed_point_pixels(b, node, b.dim(images, axis), new), axis)
    return images


def _grid(node: SourceNode) -> dict[str, bool]:
    return {name: node.flag(name, False) for name in ("align_corners", "half_pixel_centers")}


def _floats_agree(old: Dim, new: Dim) -> bool:
    """Whether TensorFlow, which computes in floats, picks the same pixels as `_fixed_point_pixels`."""
    if not (isinstance(old, int) and isinstance(new, int) and 0 < new <= 1 << _FRACTION_BITS):
        return False
    samples, ratio = np.arange(new), (old << _FRACTION_BITS) // new + 1
    places = samples.astype(f32) * (np.float32(old) / np.float32(new))
    return np.array_equal(samples * ratio >> _FRACTION_BITS, np.floor(places))


def _fixed_point_pixels(b: Builder, node: SourceNode, old: Value, new: Value) -> Value:
    """The old pixel for each new one. The ratio comes byte by byte, because shape arithmetic is exact only to 2^24."""
    ratio, rest = b.const(0, i32), old
    for _ in range(_FRACTION_BITS // 8 + 1):
        ratio = b.add(b.mul(ratio, 256), b.cast(node.scope.apply("FloorDiv", rest, new), i32))
        rest = b.mul(b.mod(rest, new), 256)
    places = b.mul(b.cast(b.range(0, new), i32), b.add(ratio, 1))
    return b.minimum(node.scope.apply("RightShift", places, b.const(_FRACTION_BITS, i32)), b.cast(b.sub(old, 1), i32))
