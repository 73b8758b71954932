"""Pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops import pooling as ops
from mo.ops.builder import Builder
from mo.ops.guards import guarded

from .._common.data_format import DataFormat
from .._common.float_math import WIDE_INTEGERS, as_float
from .patches import same_padding

_LIMITS = f"OpenVINO rejects an empty input or result. {WIDE_INTEGERS}"


@extractor("MaxPool", "MaxPool3D", "AvgPool", "AvgPool3D", limits=_LIMITS)
def pool(b: Builder, node: SourceNode, x: Value) -> Value:
    return _pool(b, node, x, node.ints("ksize"), node.ints("strides"))


@extractor("MaxPoolV2", limits=f"The kernel size and the strides must be known when converting. {_LIMITS}")
def max_pool_v2(b: Builder, node: SourceNode, x: Value, ksize: Value, strides: Value) -> Value:
    x = guarded(b, x, ksize, strides)
    return _pool(b, node, x, ksize.require_ints("the kernel size"), strides.require_ints("the strides"))


def _pool(b: Builder, node: SourceNode, x: Value, ksize: Sequence[int], strides: Sequence[int]) -> Value:
    layout = DataFormat.of(node)
    x.expect_rank(layout.rank)
    begin, end, auto_pad = layout.padding(node)
    data, axis = as_float(b, x), layout.channel_axis
    over_depth = len(ksize) == len(strides) == x.rank == 4 and (ksize[axis], strides[axis]) != (1, 1)
    if over_depth:  # the depth becomes a third spatial axis, of an image with one channel
        data, layout = b.unsqueeze(data, [1]), DataFormat(5, channels_first=True)
        ksize, strides = ((numbers[0], 1, *numbers[1:]) for numbers in (ksize, strides))
        begin, end = ((*pads[: axis - 1], 0, *pads[axis - 1 :]) for pads in (begin, end))
    kind = ops.AvgPool if node.op.startswith("Avg") else ops.MaxPool
    kernel_and_strides = layout.spatial(ksize, "'ksize'"), layout.spatial(strides, "'strides'")
    y = layout.from_channels_first(
        b, b(kind(layout.to_channels_first(b, data), *kernel_and_strides, begin, end, auto_pad))
    )
    return b.cast(b.squeeze(y, [1]) if over_depth else y, x.dtype)


@extractor(
    "MaxPoolWithArgmax",
    limits=f"A window that holds only -inf gives the lowest finite number and an arbitrary index. {_LIMITS}",
)
def max_pool_with_argmax(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    layout = DataFormat(4)
    kernel, strides = layout.spatial_attr(node, "ksize"), layout.spatial_attr(node, "strides")
    data = layout.to_channels_first(b, as_float(b, x))
    same = layout.padding(node).auto_pad == "same_upper"
    pooled = (_same_argmax if same else _valid_argmax)(b, data, kernel, strides)
    y, pixel = (layout.from_channels_first(b, output) for output in pooled)
    if node.flag("include_batch_in_index"):
        first_pixels = b.mul(b.range(0, b.dim(x, 0)), b.mul(b.dim(x, 1), b.dim(x, 2)))
        pixel = b.add(pixel, b.unsqueeze(first_pixels, [1, 2, 3]))
    channels = b.dim(x, 3)
    index = b.add(b.mul(pixel, channels), b.range(0, channels))
    return [b.cast(y, x.dtype), b.cast(index, node.dtype("Targmax"))]


def _valid_argmax(b: Builder, x: Value, kernel: tuple[int, ...], strides: tuple[int, ...]) -> tuple[Value, ...]:
    """The maxima, and the index of the pixel that each comes from."""
    return b.multi(ops.MaxPoolWithIndices(x, kernel, strides, (0, 0), (0, 0), axis=2))


def _same_argmax(b: Builder, x: Value, kernel: tuple[int, ...], strides: tuple[int, ...]) -> tuple[Value, ...]:
    # With indices and dynamic shapes, the CPU plugin gets auto_pad wrong.
    begin, end = same_padding(b, b.dims(x, [2, 3]), kernel, strides)
    padded = b.pad(x, [0, 0, begin], [0, 0, end], -math.inf)
    maxima, pixel = _valid_argmax(b, padded, kernel, strides)
    row = b.sub(b.div(pixel, b.dim(padded, 3)), b.gather(begin, 0))
    column = b.sub(b.mod(pixel, b.dim(padded, 3)), b.gather(begin, 1))
    return maxima, b.add(b.mul(row, b.dim(x, 3)), column)
