"""Ops that combine elements with a function, and DILATE, which prepares the input of REDUCE_WINDOW."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mo.errors import CUT_IT_OFF, UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.schema import member
from mo.front.tflite.subgraphs import subgraph_function
from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops.builder import Builder

from ..tf.xla._computations import InlineFunction
from ..tf.xla._stablehlo.elementwise import tensorflow_op
from ._operator import operator
from .stablehlo import operation

_REDUCERS = {
    "ADD": "AddV2",
    "MUL": "Mul",
    "MINIMUM": "Minimum",
    "MAXIMUM": "Maximum",
    "ALL": "LogicalAnd",
    "ANY": "LogicalOr",
}


def _subgraph(node: SourceNode, option: str) -> InlineFunction:
    function = subgraph_function(node, node.integer(f"{option}_subgraph_index"))
    last = function.graph.nodes[function.results[0].node] if len(function.results) == 1 else None
    op = None
    if last and last.op.startswith("TFL.STABLEHLO_") and sorted(last.inputs) == sorted(function.arguments):
        op = tensorflow_op(operation(last))

    def build(body: Builder, arguments: Sequence[Value]) -> list[Value]:
        return node.scope.fork(body).call(function, arguments, None)

    return InlineFunction(build, op)


@operator("DILATE", raw=True, limits="The dilations must be known when converting.")
def dilate(b: Builder, node: SourceNode, x: Value, dilations: Value, fill: Value) -> Value:
    edges = b.ints([0] * x.rank)
    return node.scope.apply("XlaPad", x, b.scalar(fill), edges, edges, b.sub(dilations, 1))


@operator("REDUCE_WINDOW", limits="The limits of XlaReduceWindow apply.")
def reduce_window(b: Builder, node: SourceNode, x: Value, initial: Value, *geometry: Value) -> Value:
    name = member("ReduceWindowFunction", node.integer("reduce_function", 0))
    if name not in _REDUCERS:
        raise UnsupportedError(f"its function, {name}, is not supported.", CUT_IT_OFF)
    (window, strides, dilations), op = geometry, _REDUCERS[name]
    geometry = window, strides, b.ints([1] * x.rank), dilations, b.const(np.zeros((x.rank, 2)), i64)
    function = InlineFunction(lambda body, pair: [node.scope.fork(body).apply(op, *pair)], op)
    return node.scope.apply("XlaReduceWindow", x, b.scalar(initial), *geometry, computation=function)


@operator("STABLEHLO_REDUCE_WINDOW", limits="The limits of XlaReduceWindow apply.")
def stablehlo_reduce_window(b: Builder, node: SourceNode, x: Value, initial: Value) -> Value:
    names = "window_dimensions", "window_strides", "base_dilations", "window_dilations"
    padding = b.const(np.reshape(node.ints("padding") or [0, 0] * x.rank, (-1, 2)), i64)
    geometry = (*(b.ints(node.ints(name)) for name in names), padding)
    return node.scope.apply("XlaReduceWindow", x, b.scalar(initial), *geometry, computation=_subgraph(node, "body"))


@operator("STABLEHLO_REDUCE", limits="The limits of XlaReduce apply.")
def reduce(b: Builder, node: SourceNode, *operands: Value) -> Any:
    reducer, axes = _subgraph(node, "body"), node.ints("dimensions")
    return node.scope.apply("XlaVariadicReduceV2", *operands, reducer=reducer, dimensions_to_reduce=axes)


@operator(
    "STABLEHLO_SCATTER",
    limits="The limits of XlaScatter apply. As in XLA, a window that is partly out of bounds is skipped entirely.",
)
def scatter(b: Builder, node: SourceNode, x: Value, indices: Value, updates: Value) -> Value:
    names = "update_window_dims", "inserted_window_dims", "scatter_dims_to_operand_dims"
    fields = [*(list(node.ints(name)) for name in names), [node.integer("index_vector_dim")]]
    attrs = {
        "dimension_numbers": dict(enumerate(fields, 1)),
        "update_computation": _subgraph(node, "update_computation"),
    }
    return node.scope.apply("XlaScatter", x, indices, updates, **attrs)


@operator("STABLEHLO_SORT", limits="The limits of XlaVariadicSort apply.")
def sort(b: Builder, node: SourceNode, *operands: Value) -> Any:
    axis = b.const(node.integer("dimension"))
    return node.scope.apply("XlaVariadicSort", *operands, axis, comparator=_subgraph(node, "comparator"))
