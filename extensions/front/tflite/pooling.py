"""Pooling."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Sqrt

from ._operator import builtin_name, operator
from ._same_scale import at_output_scale

_POOLS = {"AVERAGE_POOL_2D": "AvgPool", "MAX_POOL_2D": "MaxPool"}


@operator(*_POOLS, raw=True)
def pool(b: Builder, node: SourceNode, x: Value) -> Value:
    return at_output_scale(b, node, lambda real: _pooled(node, _POOLS[builtin_name(node)], real), x)


@operator("L2_POOL_2D")
def l2_pool(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(Sqrt(_pooled(node, "AvgPool", b.mul(x, x))))


def _pooled(node: SourceNode, op: str, x: Value) -> Value:
    return node.scope.apply(
        op,
        x,
        padding=node.text("padding"),
        ksize=[1, node.integer("filter_height"), node.integer("filter_width"), 1],
        strides=[1, node.integer("stride_h"), node.integer("stride_w"), 1],
    )
