"""For the ops whose LiteRT kernels compute on the stored integers, whatever the scales of the inputs."""

from __future__ import annotations

from collections.abc import Callable

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import activated, dequantized, output_tensors, quantized, ties


def at_output_scale(b: Builder, node: SourceNode, function: Callable[..., Value], *operands: Value) -> Value:
    """The node's output: `function` of the raw `operands`, which are read with the output's quantisation."""
    info = output_tensors(node)[0]
    y = function(*(dequantized(b, x, info) for x in operands))
    return quantized(b, activated(b, node, y), info, ties(node))
