"""Sliding windows that no IR op extracts, gathered along one axis at a time."""

from __future__ import annotations

import math

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from .._common.data_format import DataFormat


def windows(b: Builder, x: Value, axis: int, size: int, stride: int, dilation: int = 1) -> Value:
    """Replaces `axis` by two: the positions where the window fits, and its elements."""
    starts = b.range(0, b.maximum(b.sub(b.dim(x, axis), (size - 1) * dilation), 0), stride)
    return b.gather(x, b.add(b.unsqueeze(starts, [1]), b.range(0, size * dilation, dilation)), axis)


def same_padding(b: Builder, sizes: Value, kernel: tuple[int, ...], strides: tuple[int, ...]) -> tuple[Value, Value]:
    """The SAME padding at the beginning and the end of these dimensions."""
    last_window = b.add(b.mod(b.sub(sizes, 1), b.ints(strides)), 1)
    total = b.maximum(b.sub(b.ints(kernel), last_window), 0)
    begin = b.div(total, 2)
    return begin, b.sub(total, begin)


@extractor("ExtractVolumePatches")
def extract_volume_patches(b: Builder, node: SourceNode, x: Value) -> Value:
    layout = DataFormat(5)
    x.expect_rank(5)
    kernel, strides = layout.spatial_attr(node, "ksizes"), layout.spatial_attr(node, "strides")
    patches = x
    if layout.padding(node).auto_pad == "same_upper":
        begin, end = same_padding(b, b.dims(x, [1, 2, 3]), kernel, strides)
        patches = b.pad(x, [0, begin, 0], [0, end, 0])
    for axis in 3, 2, 1:
        patches = windows(b, patches, axis, kernel[axis - 1], strides[axis - 1])
    patches = b.transpose(patches, [0, 1, 3, 5, 2, 4, 6, 7])
    return b.reshape(patches, [0, 0, 0, 0, b.mul(b.dim(x, 4), math.prod(kernel))], special_zero=True)
