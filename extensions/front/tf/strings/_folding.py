"""Folds a string op on constants of any size.

The builder leaves an op in the graph if its result is much larger than its inputs, as the results of the steps
inside a string op are.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from mo.front.tf.graph.node import SourceNode
from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops import inference
from mo.ops.builder import Builder


class _Evaluator(Builder):
    def multi(self, op: Op) -> tuple[Value, ...]:
        op.origin, op.graph = self.origin, self.graph
        inference.infer(op)
        result = op.known_outputs() or op.evaluate(*(x.require("an operand") for x in op.inputs))
        arrays = result if isinstance(result, list) else [result]
        return tuple(self.const(np.asarray(array, y.dtype)) for array, y in zip(arrays, op.outputs, strict=True))


def folding(b: Builder, *inputs: Value) -> Builder:
    """The builder for an op on these inputs."""
    if any(x.tensor is None for x in inputs):
        return b
    evaluator = _Evaluator(b.graph, b.warnings)
    evaluator.origin = b.origin
    return evaluator


def folds(function: Callable[..., Any]) -> Callable[..., Any]:
    """For an extractor whose ops can all be evaluated."""

    @functools.wraps(function)
    def extract(b: Builder, node: SourceNode, *inputs: Value) -> Any:
        return function(folding(b, *inputs), node, *inputs)

    return extract
