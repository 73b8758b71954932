"""Convolutions and their transposes."""

from __future__ import annotations

from typing import Any

from mo.errors import ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import operator


@operator("CONV_2D")
def conv_2d(b: Builder, node: SourceNode, x: Value, filters: Value, bias: Value | None = None) -> Value:
    """The filters are [output, height, width, input]."""
    return _biased(b, node, node.scope.apply("Conv2D", x, b.move_axis(filters, 0, -1), **_window(node, "hw")), bias)


@operator("DEPTHWISE_CONV_2D")
def depthwise_conv_2d(b: Builder, node: SourceNode, x: Value, filters: Value, bias: Value | None = None) -> Value:
    """The filters are [1, height, width, output]. LiteRT finds the depth multiplier from the input's channels."""
    channels, outputs = x.expect_rank(4)[3], filters.expect_rank(4, "the filter")[3]
    if not isinstance(channels, int) and isinstance(outputs, int):
        if (multiplier := node.integer("depth_multiplier")) < 1:
            raise ShapeError(f"the channels of {x.type} are dynamic, and the node gives no depth multiplier.")
        x = b.reshape(x, [0, 0, 0, outputs // multiplier], special_zero=True)
    return _biased(b, node, node.scope.apply("Conv2D", x, b.move_axis(filters, 0, 2), **_window(node, "hw")), bias)


@operator("CONV_3D")
def conv_3d(b: Builder, node: SourceNode, x: Value, filters: Value, bias: Value | None = None) -> Value:
    return _biased(b, node, node.scope.apply("Conv3D", x, filters, **_window(node, "dhw")), bias)


@operator("TRANSPOSE_CONV")
def transpose_conv(
    b: Builder, node: SourceNode, shape: Value, filters: Value, x: Value, bias: Value | None = None
) -> Value:
    """The filters are [output, height, width, input]."""
    y = node.scope.apply("Conv2DBackpropInput", shape, b.move_axis(filters, 0, 2), x, **_window(node, "hw"))
    return _biased(b, node, y, bias)


@operator("CONV_3D_TRANSPOSE")
def conv_3d_transpose(
    b: Builder, node: SourceNode, shape: Value, filters: Value, x: Value, bias: Value | None = None
) -> Value:
    return _biased(b, node, node.scope.apply("Conv3DBackpropInputV2", shape, filters, x, **_window(node, "dhw")), bias)


def _window(node: SourceNode, axes: str) -> dict[str, Any]:
    """TensorFlow's attributes for the node's options. `axes` has a letter for each spatial axis."""
    return {
        "padding": node.text("padding"),
        "strides": [1, *(node.integer(f"stride_{axis}") for axis in axes), 1],
        "dilations": [1, *(node.integer(f"dilation_{axis}_factor", 1) for axis in axes), 1],
    }


def _biased(b: Builder, node: SourceNode, x: Value, bias: Value | None) -> Value:
    """LiteRT takes a bias of any shape that has an element for each channel."""
    return x if bias is None else node.scope.apply("BiasAdd", x, b.flatten(bias))
