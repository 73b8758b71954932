"""Bilinear and nearest-neighbour resizing of images."""

from __future__ import annotations

from enum import Enum

import numpy as np

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import Dim
from mo.ir.types import f32, i8, i64, is_float, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Floor, Round
from mo.ops.resize import Interpolate
from mo.ops.shape import sizes_of

from .._common.float_math import nearest_quotient
from .._common.index_vectors import with_length

_LONGEST_SIMULATED = 1 << 16  # pixels along one axis


class Grid(Enum):
    """Where the new pixels lie among the old ones, named as Interpolate's coordinate transformation modes."""

    LEGACY = "asymmetric"
    CORNERS = "align_corners"
    CENTERS = "half_pixel"

    @classmethod
    def of(cls, node: SourceNode) -> Grid:
        corners, centers = node.flag("align_corners"), node.flag("half_pixel_centers")
        if corners and centers:
            raise ModelError("align_corners and half_pixel_centers cannot both be set.")
        return cls.CORNERS if corners else cls.CENTERS if centers else cls.LEGACY


def interpolated(b: Builder, images: Value, size: Value, **attributes: object) -> Value:
    """Interpolate, on channels-last images."""
    images.expect_rank(4, "the images")
    op = Interpolate(b.transpose(images, [0, 3, 1, 2]), with_length(b, size, 2), b.ints([2, 3]))
    return b.transpose(b(op.replace(**attributes)), [0, 2, 3, 1])


@extractor("ResizeBilinear")
def resize_bilinear(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    grid = Grid.of(node)
    return interpolated(b, b.cast(images, f32), size, mode="linear_onnx", coordinate_transformation_mode=grid.value)


@extractor(
    "ResizeNearestNeighbor",
    limits="If the IR is reshaped to another ratio of sizes, a sample on the edge of two pixels may take the other.",
)
def resize_nearest(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    grid, size = Grid.of(node), with_length(b, size, 2)
    old_sizes = images.expect_rank(4, "the images")[1:3]
    keeps_values = is_float(images.dtype) or images.dtype in (u8, i8)  # the CPU interpolates other integers as f32
    if keeps_values and all(map(_interpolate_agrees, [grid] * 2, old_sizes, sizes_of(size))):
        coordinates = "tf_half_pixel_for_nn" if grid is Grid.CENTERS else grid.value
        rounding = "round_prefer_ceil" if grid is Grid.CORNERS else "floor"
        return interpolated(b, images, size, coordinate_transformation_mode=coordinates, nearest_mode=rounding)
    resized = images
    for axis in 2, 1:
        sources = nearest_pixels(b, grid, b.dim(images, axis), b.cast(b.gather(size, axis - 1), i64))
        resized = b.gather(resized, sources, axis)
    return resized


def _interpolate_agrees(grid: Grid, old: Dim, new: Dim) -> bool:
    """Whether Interpolate picks TensorFlow's pixels. Their steps differ, and in f32 can move a sample over an edge."""
    if isinstance(old, int) and isinstance(new, int):
        return 0 < min(old, new) <= max(old, new) <= _LONGEST_SIMULATED and _same_pixels(grid, old, new)
    if grid is Grid.CORNERS:  # at inference time, the steps are the same
        return True
    factor = new // old if old != 0 else None
    if not isinstance(factor, int) or factor < 1 or old * factor != new:
        return False
    # An integer factor puts no center on an edge, and an edge stays in its pixel if the scale was not rounded down.
    return grid is Grid.CENTERS or float(np.float32(1 / factor)) * factor >= 1


def _same_pixels(grid: Grid, old: int, new: int) -> bool:
    samples = np.arange(new, dtype=f32) + np.float32(0.5 if grid is Grid.CENTERS else 0)
    if grid is Grid.CORNERS:
        old_span, new_span = np.float32(old - 1), np.float32(max(new - 1, 1))
        places = np.array([samples * (old_span / new_span), samples * old_span / new_span], float) + 0.5
    else:
        old_span, new_span = np.float32(old), np.float32(new)
        places = np.array([samples * (old_span / new_span), samples / (new_span / old_span)])
    return np.array_equal(*np.floor(places))


def nearest_pixels(b: Builder, grid: Grid, old: Value, new: Value) -> Value:
    """The old pixel for each new one, by TensorFlow's own steps in f32."""
    last = b.sub(old, 1)
    spans = (last, b.maximum(b.sub(new, 1), 1)) if grid is Grid.CORNERS else (old, new)
    scale = nearest_quotient(b, *(b.cast(span, f32) for span in spans))
    samples = b.cast(b.range(0, new), f32)
    places = b.mul(b.add(samples, 0.5) if grid is Grid.CENTERS else samples, scale)
    rounded = b(Round(places, "half_away_from_zero") if grid is Grid.CORNERS else Floor(places))
    return b.minimum(b.cast(rounded, i64), last)
