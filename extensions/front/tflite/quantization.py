"""Conversions between real numbers and their stored forms."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.tensor import Widened
from mo.ir.types import f16, f32
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import operator


@operator("QUANTIZE")
def quantize(b: Builder, node: SourceNode, x: Value) -> Value:
    """`operator` does the work, also from one integer type to another."""
    return x


@operator("DEQUANTIZE")
def dequantize(b: Builder, node: SourceNode, x: Value) -> Value:
    """Weights of float16 are written as they are stored."""
    return b.const(Widened(x.tensor)) if x.tensor is not None and x.dtype == f16 else b.cast(x, f32)
