"""Convolutions."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import operator


@operator("CONV_2D")
def conv_2d(b: Builder, node: SourceNode, x: Value, filters: Value, bias: Value | None = None) -> Value:
    """The filters are [output, height, width, input]."""
    y = node.scope.apply(
        "Conv2D",
        x,
        b.move_axis(filters, 0, -1),
        padding=node.text("padding"),
        strides=[1, node.integer("stride_h"), node.integer("stride_w"), 1],
        dilations=[1, node.integer("dilation_h_factor"), node.integer("dilation_w_factor"), 1],
    )
    return y if bias is None else node.scope.apply("BiasAdd", y, bias)
