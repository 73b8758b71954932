"""The resize methods that Interpolate does not match. Along each axis, a new pixel is a weighted sum of old ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Ceiling, Divide, Floor, Round
from mo.ops.reduction import ReduceSum

from .._common.float_math import nearest_quotient, rounded_product
from .._common.index_vectors import with_length
from ._filter_kernels import KERNELS, cubic
from .resize import Grid

_LIMITS = "An infinite pixel may give NaN where TensorFlow gives infinity."
_BICUBIC_STEPS = 1024  # TensorFlow looks the weights up in a table, with this many entries per pixel
_LEAST_TOTAL = 1000 * 2.0**-126  # weights that add up to less count as none


class ResizeAxis(NamedTuple):
    number: int  # 0 for the height, 1 for the width
    old: Value  # the sizes, as f32 scalars
    new: Value
    samples: Value  # the indices of the new pixels, as an f32 column

    @classmethod
    def of(cls, b: Builder, number: int, old: Value, new: Value) -> ResizeAxis:
        samples = b.unsqueeze(b.cast(b.range(0, new), f32), [1])
        return cls(number, b.cast(old, f32), b.cast(new, f32), samples)

    def step(self, b: Builder, grid: Grid) -> Value:
        """The distance between new pixels, in old ones."""
        if grid is not Grid.CORNERS:
            return nearest_quotient(b, self.old, self.new)
        ends = b.cast(b.less(1, self.new), f32)
        return nearest_quotient(b, b.sub(self.old, ends), b.sub(self.new, ends))

    def clamped(self, b: Builder, pixels: Value) -> Value:
        return b.minimum(b.maximum(pixels, 0), b.sub(self.old, 1))


# Gives two matrices with a row for each new pixel: the old pixels that it reads, and their weights.
Taps: TypeAlias = Callable[[ResizeAxis], tuple[Value, Value]]


def _resampled(b: Builder, images: Value, size: Value, taps: Taps) -> Value:
    images.expect_rank(4, "the images")
    resized, size = b.cast(images, f32), with_length(b, size, 2)
    for number in 0, 1:
        new, place = b.cast(b.gather(size, number), i64), number + 1
        axis = ResizeAxis.of(b, number, b.dim(images, place), new)
        pixels, weights = taps(axis)
        read = b.gather(resized, b.cast(axis.clamped(b, pixels), i64), place)
        resized = b.reduce(ReduceSum, b.mul(read, b.unsqueeze(weights, range(2, 5 - place))), [place + 1])
    return resized


def _run_from(b: Builder, first: Value, reach: Value) -> Value:
    """Enough pixels from `first` on to cover an interval of this length, wherever in `first` it starts."""
    return b.add(first, b.cast(b.range(0, b.add(b.cast(b(Ceiling(reach)), i64), 1)), f32))


def _normalized(b: Builder, weights: Value) -> Value:
    total = b.reduce(ReduceSum, weights, [1], keep_dims=True)
    return b.mul(weights, b.select(b.less(b(Abs(total)), _LEAST_TOTAL), 0, b.div(1, total)))


@extractor("ResizeBicubic", limits=_LIMITS)
def resize_bicubic(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    return _resampled(b, images, size, bicubic_taps(b, Grid.of(node)))


def bicubic_taps(b: Builder, grid: Grid) -> Taps:
    shift = 0.5 if grid is Grid.CENTERS else 0

    def taps(axis: ResizeAxis) -> tuple[Value, Value]:
        steps = b(Round(b.mul(b.add(axis.samples, shift), b.mul(axis.step(b, grid), _BICUBIC_STEPS))))
        places = b.sub(b.mul(steps, 1 / _BICUBIC_STEPS), shift)
        pixels = b.add(b(Floor(places)), np.arange(-1, 3))
        distances = b(Abs(b.sub(pixels, places)))
        if grid is not Grid.CENTERS:  # the edge repeats
            return pixels, cubic(0, 0.75, b, distances)
        inside = b.equal(pixels, axis.clamped(b, pixels))
        return pixels, _normalized(b, b.select(inside, cubic(0, 0.5, b, distances), 0))

    return taps


@extractor("ResizeArea", limits=_LIMITS)
def resize_area(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    def taps(axis: ResizeAxis) -> tuple[Value, Value]:
        step = axis.step(b, Grid.CORNERS if node.flag("align_corners") else Grid.LEGACY)
        start, stop = (rounded_product(b, edge, step) for edge in (axis.samples, b.add(axis.samples, 1)))
        pixels = _run_from(b, b(Floor(start)), step)
        ends = b.add(pixels, 1)
        overlap = b.maximum(b.sub(b.minimum(ends, stop), b.maximum(pixels, start)), 0)
        within_one = b.logical_and(b.less(pixels, start), b.less(stop, ends))  # `stop - start` would lose digits
        return b.minimum(pixels, b.sub(b(Ceiling(stop)), 1)), b.select(within_one, 1, b.div(overlap, step))

    return _resampled(b, images, size, taps)


@extractor("ScaleAndTranslate", limits=_LIMITS)
def scale_and_translate(b: Builder, node: SourceNode, images: Value, size: Value, scale: Value, shift: Value) -> Value:
    return _resampled(b, images, size, scale_and_translate_taps(b, node, scale, shift))


def scale_and_translate_taps(b: Builder, node: SourceNode, scale: Value, shift: Value) -> Taps:
    name = node.text("kernel_type")
    if (kernel := KERNELS.get(name.lower())) is None:
        raise ModelError(f"the kernel {name!r} is not one of {', '.join(KERNELS)}.")
    match scale.producer:
        case Divide(new, old):  # as tf.image.resize has it; the last bit decides where a kernel is truncated
            scale = nearest_quotient(b, new, old)

    def taps(axis: ResizeAxis) -> tuple[Value, Value]:
        step = b.div(1, b.gather(scale, axis.number))
        origin = rounded_product(b, step, b.gather(shift, axis.number))
        places = b.sub(rounded_product(b, b.add(axis.samples, 0.5), step), origin)
        stretch = b.maximum(step, 1) if node.flag("antialias") else b.const(1.0)
        reach = rounded_product(b, stretch, b.const(kernel.radius, f32))
        first = axis.clamped(b, b(Ceiling(b.sub(b.sub(places, reach), 0.5))))
        last = axis.clamped(b, b(Floor(b.sub(b.add(places, reach), 0.5))))
        pixels = _run_from(b, first, b.minimum(b.mul(reach, 2), axis.old))
        distances = b(Abs(b.mul(b.sub(b.add(pixels, 0.5), places), b.div(1, stretch))))
        in_image = b.logical_and(b.less_equal(0, places), b.less_equal(places, axis.old))
        weights = b.select(b.logical_and(b.less_equal(pixels, last), in_image), kernel.weigh(b, distances), 0)
        return b.minimum(pixels, last), _normalized(b, weights)

    return taps
