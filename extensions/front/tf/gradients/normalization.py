"""Gradients of batch normalisation and local response normalisation."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Sqrt
from mo.ops.reduction import ReduceMean, ReduceSum

from .._common.data_format import DataFormat
from ..nn.patches import windows


@extractor("FusedBatchNormGrad", "FusedBatchNormGradV2", "FusedBatchNormGradV3")
def fused_batch_norm_grad(
    b: Builder, node: SourceNode, grad: Value, x: Value, scale: Value, mean: Value, variance: Value, *unused: Value
) -> list[Value]:
    layout, grad = DataFormat.of(node, x.rank), b.cast(grad, scale.dtype)
    axes = [0, *layout.spatial_axes]
    deviation = layout.per_channel(b, b(Sqrt(b.add(variance, node.real("epsilon")))))
    normalized = b.div(b.sub(b.cast(x, scale.dtype), layout.per_channel(b, mean)), deviation)
    terms = b.mul(grad, normalized), grad
    if node.flag("is_training"):  # the mean and the variance depend on x too
        slope, shift = (b.reduce(ReduceMean, term, axes, keep_dims=True) for term in terms)
        grad = b.sub(b.sub(grad, shift), b.mul(normalized, slope))
    x_grad = b.cast(b.mul(grad, b.div(layout.per_channel(b, scale), deviation)), x.dtype)
    return [x_grad, *(b.reduce(ReduceSum, term, axes) for term in terms), *[b.const([], scale.dtype)] * 2]


@extractor("LRNGrad")
def local_response_normalization_grad(b: Builder, node: SourceNode, grad: Value, x: Value, y: Value) -> Value:
    x.expect_rank(4)
    radius, alpha, beta = node.integer("depth_radius"), node.real("alpha"), node.real("beta")

    def neighbour_sum(terms: Value) -> Value:
        padded = b.pad(terms, [0, 0, 0, radius], [0, 0, 0, radius])
        return b.reduce(ReduceSum, windows(b, padded, 3, 2 * radius + 1, 1), [4])

    norm = b.add(b.mul(neighbour_sum(b.mul(x, x)), alpha), node.real("bias"))
    through_norm = b.mul(b.mul(x, 2 * alpha * beta), neighbour_sum(b.div(b.mul(grad, y), norm)))
    return b.sub(b.mul(grad, b.power(norm, -beta)), through_norm)
