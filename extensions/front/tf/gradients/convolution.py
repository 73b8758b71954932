"""The gradient of a convolution with respect to its filter. That for its input is a transposed convolution."""

from __future__ import annotations

import math

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.reduction import ReduceProd

from .._common.data_format import DataFormat
from ._kernel import as_pixels, flat_kernel, kernel_axes


@extractor(
    "Conv2DBackpropFilter",
    "Conv3DBackpropFilterV2",
    "DepthwiseConv2dNativeBackpropFilter",
    limits="The filter's shape must be known when converting.",
)
def filter_grad(b: Builder, node: SourceNode, x: Value, filter_shape: Value, grad: Value) -> Value:
    """A MatMul of the input's patches and the gradient, for each group."""
    layout, shape = DataFormat.of(node), filter_shape.require_ints("the shape of the filter")
    if len(shape) != layout.rank or min(shape) < 1:
        raise ShapeError(f"the shape of the filter must be {layout.rank} positive numbers, but is {list(shape)}.")
    kernel, inputs = shape[:-2], 1 if "Depthwise" in node.op else shape[-2]
    groups = b.div(b.dim(x, layout.channel_axis), inputs)
    rows = b.reduce(ReduceProd, b.dims(grad, [0, *layout.spatial_axes]), [0])
    patches = _patches(b, node, guarded(b, x, filter_shape), grad, kernel)
    patches = b.reshape(patches, [rows, math.prod(kernel), groups, inputs])
    patches = b.reshape(b.transpose(patches, [2, 1, 3, 0]), [groups, math.prod(kernel) * inputs, rows])
    outputs = b.div(b.dim(grad, layout.channel_axis), groups)
    grad = b.reshape(b.move_axis(grad, layout.channel_axis, -1), [rows, groups, outputs])
    return b.reshape(b.transpose(b.matmul(patches, b.transpose(grad, [1, 0, 2])), [1, 0, 2]), shape)


def _patches(b: Builder, node: SourceNode, x: Value, grad: Value, kernel: tuple[int, ...]) -> Value:
    """[batch, outputs, kernel, channels]"""
    layout = DataFormat.of(node)
    strides, dilations = (layout.spatial_attr(node, name) for name in ("strides", "dilations"))
    axis, _, indices, inside = flat_kernel(b, kernel_axes(b, node, b.shape_of(x), grad, kernel, strides, dilations))
    return b.select(b.unsqueeze(inside, [2]), b.gather(as_pixels(b, layout, x), indices, axis), 0)
