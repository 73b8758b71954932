"""Ops that rearrange an image in blocks or patches."""

from __future__ import annotations

import numpy as np

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.ops import blocks as ops
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.reduction import ReduceMax

from .._common.data_format import DataFormat
from .._common.float_math import WIDE_INTEGERS, as_float


@extractor("SpaceToBatchND", "BatchToSpaceND")
def batch_blocks(b: Builder, node: SourceNode, x: Value, block_shape: Value, margins: Value) -> Value:
    return _batch_blocks(b, node, x, block_shape, margins)


@extractor("SpaceToBatch", "BatchToSpace")
def square_batch_blocks(b: Builder, node: SourceNode, x: Value, margins: Value) -> Value:
    x.expect_rank(4)
    return _batch_blocks(b, node, x, b.ints([node.integer("block_size")] * 2), margins)


def _batch_blocks(b: Builder, node: SourceNode, x: Value, block_shape: Value, margins: Value) -> Value:
    block_shape.expect_rank(1, "the block shape")
    margins.expect_rank(2, "the paddings or crops")
    known = margins if isinstance(margins.shape[0], int) else block_shape
    (blocked,) = static(known.shape[:1], "the number of blocked axes")
    if blocked >= x.rank:
        raise ShapeError(f"{blocked} blocked axes need an input of a higher rank than {x.type}.")
    rest = x.rank - 1 - blocked
    blocks = b.vector([1, block_shape, *[1] * rest])
    begin, end = (b.vector([0, b.gather(margins, side, axis=1), *[0] * rest]) for side in (0, 1))
    kind = ops.SpaceToBatch if node.op.startswith("Space") else ops.BatchToSpace
    return b(kind(x, blocks, begin, end))


@extractor("DepthToSpace", "SpaceToDepth", limits="The format NCHW_VECT_C is refused.")
def depth_blocks(b: Builder, node: SourceNode, x: Value) -> Value:
    layout = DataFormat.of(node)
    kind = ops.DepthToSpace if node.op == "DepthToSpace" else ops.SpaceToDepth
    return layout.from_channels_first(b, b(kind(layout.to_channels_first(b, x), node.integer("block_size"))))


@extractor("ExtractImagePatches")
def extract_image_patches(b: Builder, node: SourceNode, x: Value) -> Value:
    return _patches(b, node, x, DataFormat(4).spatial_attr(node, "ksizes"))


def _patches(b: Builder, node: SourceNode, x: Value, kernel: tuple[int, ...]) -> Value:
    layout = DataFormat(4)
    steps = layout.spatial_attr(node, "strides"), layout.spatial_attr(node, "rates")
    patches = ops.ExtractImagePatches(layout.to_channels_first(b, x), kernel, *steps, layout.padding(node).auto_pad)
    return layout.from_channels_first(b, b(patches))


@extractor("Dilation2D", limits=f"The filter's shape must be static. {WIDE_INTEGERS}")
def dilation(b: Builder, node: SourceNode, x: Value, filters: Value) -> Value:
    height, width, channels = static(filters.expect_rank(3, "the filter"), "the shape of the filter")
    if provably_different(x.expect_rank(4)[3], channels):
        raise ShapeError(f"the channels of {x.type} do not fit the filter {filters.type}.")

    filters = guarded(b, filters, b.shape_of(filters))

    def taps(image: Value) -> Value:
        return b.reshape(_patches(b, node, image, (height, width)), [0, 0, 0, height * width, -1], special_zero=True)

    data = as_float(b, x)
    sums = b.add(taps(data), b.reshape(b.cast(filters, data.dtype), [-1, channels]))
    if node.text("padding") == "SAME":  # patches are padded with zeros, which must not win
        inside = b.greater(taps(b.full([1, b.dims(x, [1, 2]), 1], 1, f32)), 0)
        sums = b.select(inside, sums, -np.inf)
    return b.cast(b.reduce(ReduceMax, sums, [3]), x.dtype)
