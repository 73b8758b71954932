"""Batch normalisation and local response normalisation."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Sqrt, SquaredDifference
from mo.ops.normalization import LRN, MVN
from mo.ops.reduction import ReduceMean, ReduceProd

from .._common.data_format import DataFormat


@extractor(
    "FusedBatchNorm",
    "FusedBatchNormV2",
    "FusedBatchNormV3",
    limits="The reserve spaces, which only the gradient reads, may differ from TensorFlow's.",
)
def fused_batch_norm(
    b: Builder, node: SourceNode, x: Value, scale: Value, offset: Value, mean: Value, variance: Value
) -> list[Value]:
    if x.rank not in (4, 5):
        raise ShapeError(f"the input must have rank 4 or 5, but is {x.type}.")
    layout, epsilon = DataFormat.of(node, x.rank), node.real("epsilon")
    data = b.cast(x, scale.dtype)
    if node.flag("is_training"):
        y = _affine(b, layout, _standardized(b, layout, data, epsilon), scale, offset)
        statistics = _batch_statistics(b, layout, data, mean, variance, node.real("exponential_avg_factor"))
    else:
        y = normalize(b, layout, data, scale, offset, mean, variance, epsilon)
        statistics = [mean, variance, mean, variance]
    unused = [b.const(0, scale.dtype)] if node.op == "FusedBatchNormV3" else []
    return [b.cast(y, x.dtype), *statistics, *unused]


@extractor("BatchNormWithGlobalNormalization")
def global_batch_norm(
    b: Builder, node: SourceNode, x: Value, mean: Value, variance: Value, offset: Value, scale: Value
) -> Value:
    x.expect_rank(4)
    scale = scale if node.flag("scale_after_normalization") else b.const(1, x.dtype)
    return normalize(b, DataFormat(4), x, scale, offset, mean, variance, node.real("variance_epsilon"))


def normalize(
    b: Builder, layout: DataFormat, x: Value, scale: Value, offset: Value, mean: Value, variance: Value, epsilon: float
) -> Value:
    """Batch normalisation as one Multiply and one Add, which can fuse into a convolution before it."""
    factor = b.div(scale, b(Sqrt(b.add(variance, epsilon))))
    return _affine(b, layout, x, factor, b.sub(offset, b.mul(mean, factor)))


def _affine(b: Builder, layout: DataFormat, x: Value, factor: Value, shift: Value) -> Value:
    return b.add(b.mul(x, layout.per_channel(b, factor)), layout.per_channel(b, shift))


def _standardized(b: Builder, layout: DataFormat, x: Value, epsilon: float) -> Value:
    # MVN needs trailing axes. Keras's layer normalisation comes here with a batch of 1, so that no data moves.
    by_channel = b.move_axis(x, layout.channel_axis, 0)
    return b.move_axis(b(MVN(by_channel, b.ints(range(1, x.rank)), epsilon)), 0, layout.channel_axis)


def _batch_statistics(
    b: Builder, layout: DataFormat, x: Value, old_mean: Value, old_variance: Value, weight: float
) -> list[Value]:
    """The running mean and unbiased variance, then the batch's own mean and variance."""
    axes = [0, *layout.spatial_axes]
    mean = b.reduce(ReduceMean, x, axes)
    variance = b.reduce(ReduceMean, b(SquaredDifference(x, layout.per_channel(b, mean))), axes)
    count = b.cast(b.reduce(ReduceProd, b.dims(x, axes), [0]), x.dtype)
    unbiased = b.mul(variance, b.div(count, b.maximum(b.sub(count, 1), 1)))
    running = [
        new if weight == 1 else b.add(b.mul(old, 1 - weight), b.mul(new, weight))
        for old, new in ((old_mean, mean), (old_variance, unbiased))
    ]
    return [*running, mean, variance]


@extractor("LRN")
def local_response_normalization(b: Builder, node: SourceNode, x: Value) -> Value:
    layout, size = DataFormat(4), 2 * node.integer("depth_radius") + 1
    alpha = node.real("alpha") * size  # TensorFlow scales the window's sum, and IR its mean
    x.expect_rank(4)
    y = b(LRN(layout.to_channels_first(b, x), b.ints([1]), alpha, node.real("beta"), node.real("bias"), size))
    return layout.from_channels_first(b, y)
