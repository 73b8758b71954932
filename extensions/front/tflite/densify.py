"""Sparse constants."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import operator


@operator("DENSIFY", raw=True, limits="The IR stores the constant dense, as it does any sparse weights.")
def densify(b: Builder, node: SourceNode, x: Value) -> Value:
    """The reader has expanded it already."""
    return x
