"""Gradients of image resizing. Each new pixel hands its gradient to the old pixels that it was made of."""

from __future__ import annotations

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Floor

from .._common.float_math import rounded_product
from .._common.index_vectors import with_length
from ..image.resize import Grid, nearest_pixels
from ..image.resize_filters import ResizeAxis, Taps, bicubic_taps, scale_and_translate_taps
from ._scatter import scatter_add, spread

_LIMITS = "An infinite gradient may give NaN where TensorFlow gives infinity."


@extractor("ResizeNearestNeighborGrad")
def resize_nearest_grad(b: Builder, node: SourceNode, grad: Value, size: Value) -> Value:
    grad.expect_rank(4, "the gradient")
    for axis in 1, 2:
        old = b.cast(b.gather(with_length(b, size, 2), axis - 1), i64)
        grad = scatter_add(b, grad, nearest_pixels(b, Grid.of(node), old, b.dim(grad, axis)), axis, old)
    return grad


@extractor("ResizeBilinearGrad", limits=_LIMITS)
def resize_bilinear_grad(b: Builder, node: SourceNode, grad: Value, images: Value) -> Value:
    grid = Grid.of(node)
    shift = 0.5 if grid is Grid.CENTERS else 0

    def taps(axis: ResizeAxis) -> tuple[Value, Value]:
        places = b.sub(rounded_product(b, b.add(axis.samples, shift), axis.step(b, grid)), shift)
        first = b(Floor(places))
        fraction = b.sub(places, first)
        return b.add(first, np.arange(2)), b.concat([b.sub(1, fraction), fraction], 1)

    return _resampling_grad(b, grad, images, taps)


@extractor("ResizeBicubicGrad", limits=_LIMITS)
def resize_bicubic_grad(b: Builder, node: SourceNode, grad: Value, images: Value) -> Value:
    return _resampling_grad(b, grad, images, bicubic_taps(b, Grid.of(node)))


@extractor("ScaleAndTranslateGrad", limits=_LIMITS)
def scale_and_translate_grad(
    b: Builder, node: SourceNode, grad: Value, images: Value, scale: Value, shift: Value
) -> Value:
    return _resampling_grad(b, grad, images, scale_and_translate_taps(b, node, scale, shift))


def _resampling_grad(b: Builder, grad: Value, images: Value, taps: Taps) -> Value:
    grad.expect_rank(4, "the gradient")
    grad = b.cast(grad, f32)
    for place in 1, 2:
        old = b.dim(images, place)
        axis = ResizeAxis.of(b, place - 1, old, b.dim(grad, place))
        pixels, weights = taps(axis)
        grad = spread(b, grad, b.cast(axis.clamped(b, pixels), i64), weights, place, old)
    return b.cast(grad, images.dtype)
