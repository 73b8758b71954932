"""Color spaces and color adjustments. The channels are the last axis."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Floor
from mo.ops.reduction import ReduceMean


class _Color(NamedTuple):
    hue: Value  # in sixths of a turn, from 0 to 6
    chroma: Value  # the largest channel minus the smallest
    value: Value  # the largest channel

    @classmethod
    def of(cls, b: Builder, images: Value) -> _Color:
        red, green, blue = _channels(b, images)
        value = b.maximum(b.maximum(red, green), blue)
        chroma = b.sub(value, b.minimum(b.minimum(red, green), blue))
        hue = b.add(b.div(b.sub(red, green), chroma), 4)
        hue = b.select(b.equal(green, value), b.add(b.div(b.sub(blue, red), chroma), 2), hue)
        hue = b.select(b.equal(red, value), b.div(b.sub(green, blue), chroma), hue)
        hue = b.select(b.less(0, chroma), hue, 0)
        return cls(b.select(b.less(hue, 0), b.add(hue, 6), hue), chroma, value)

    def saturation(self, b: Builder) -> Value:
        return b.select(b.less(0, self.value), b.div(self.chroma, self.value), 0)

    def rgb(self, b: Builder) -> Value:
        # Green and blue fade with the distance from their own hues, and red with the closeness to cyan.
        distances = b(Abs(b.sub(self.hue, np.array([3, 2, 4]))))
        faded = _within_unit(b, b.add(b.mul(distances, np.array([-1, 1, 1])), np.array([2, -1, -1])))
        return b.sub(self.value, b.mul(self.chroma, faded))


def _channels(b: Builder, images: Value) -> list[Value]:
    if not images.rank or provably_different(images.shape[-1], 3):
        raise ShapeError(f"the images must have 3 channels, but are {images.type}.")
    return [b.gather(images, [channel], -1) for channel in range(3)]


def _within_unit(b: Builder, x: Value) -> Value:
    return b.minimum(b.maximum(x, 0), 1)


@extractor("RGBToHSV")
def rgb_to_hsv(b: Builder, node: SourceNode, images: Value) -> Value:
    color = _Color.of(b, images)
    return b.concat([b.div(color.hue, 6), color.saturation(b), color.value], -1)


@extractor("HSVToRGB")
def hsv_to_rgb(b: Builder, node: SourceNode, images: Value) -> Value:
    hue, saturation, value = _channels(b, images)
    return _Color(b.mul(hue, 6), b.mul(saturation, value), value).rgb(b)


@extractor("AdjustHue")
def adjust_hue(b: Builder, node: SourceNode, images: Value, delta: Value) -> Value:
    color = _Color.of(b, images)
    turns = b.add(b.div(color.hue, 6), b.cast(delta, images.dtype))
    return color._replace(hue=b.mul(b.sub(turns, b(Floor(turns))), 6)).rgb(b)


@extractor("AdjustSaturation")
def adjust_saturation(b: Builder, node: SourceNode, images: Value, scale: Value) -> Value:
    color = _Color.of(b, images)
    saturation = _within_unit(b, b.mul(color.saturation(b), b.cast(scale, images.dtype)))
    return color._replace(chroma=b.mul(saturation, color.value)).rgb(b)


@extractor("AdjustContrastv2")
def adjust_contrast(b: Builder, node: SourceNode, images: Value, factor: Value) -> Value:
    mean = b.reduce(ReduceMean, images, [-3, -2], keep_dims=True)
    return b.add(b.mul(b.sub(images, mean), b.cast(factor, images.dtype)), mean)
