"""Reductions and cumulative sums."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import builtin_name, operator

_REDUCTIONS = {
    "SUM": "Sum", "MEAN": "Mean", "REDUCE_PROD": "Prod", "REDUCE_MAX": "Max", "REDUCE_MIN": "Min",
    "REDUCE_ANY": "Any", "REDUCE_ALL": "All",
}  # fmt: skip
_ARG_EXTREMES = {"ARG_MAX": "ArgMax", "ARG_MIN": "ArgMin"}


@operator(*_REDUCTIONS)
def reduce(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    return node.scope.apply(_REDUCTIONS[builtin_name(node)], x, axes, keep_dims=node.flag("keep_dims", False))


@operator(*_ARG_EXTREMES)
def arg_extreme(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    return node.scope.apply(_ARG_EXTREMES[builtin_name(node)], x, b.scalar(axis), output_type=node.attr("dtype"))


@operator("CUMSUM")
def cumsum(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    direction = {name: node.flag(name, False) for name in ("exclusive", "reverse")}
    return node.scope.apply("Cumsum", x, b.scalar(axis), **direction)
