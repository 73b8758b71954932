"""Counts a model's parameters and multiply-adds (MACs)."""

from __future__ import annotations

import math
from typing import NamedTuple

from mo.front.tf.io.weights import Weights, counted_weights
from mo.ir import dims
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import Shape
from mo.ops.const import Const
from mo.ops.control import If, Loop
from mo.ops.convolution import AnyConvolution, TransposedConvolution
from mo.ops.matmul import MatMul
from mo.ops.recurrent import AnySequence


class MacCount(NamedTuple):
    multiply_adds: int
    exact: bool  # False if dynamic dimensions or unknown trip counts were taken as 1


def ir_weights(graph: Graph) -> Weights:
    tensors = [op.tensor for body in graph.nested() for op in body if isinstance(op, Const)]
    return [weight for tensor in tensors for weight in counted_weights(tensor.dtype, tensor.shape)]


def count_macs(graph: Graph) -> MacCount:
    """The multiply-adds of the convolutions, MatMuls and recurrent layers in one inference."""
    parts = list(map(_macs_of, graph))
    return MacCount(sum(part.multiply_adds for part in parts), all(part.exact for part in parts))


def _macs_of(op: Op) -> MacCount:
    if isinstance(op, If):
        branches = count_macs(op.then_body), count_macs(op.else_body)
        return MacCount(min(branches).multiply_adds, branches[0] == branches[1] and branches[0].exact)
    if isinstance(op, Loop):
        body, trip_count = count_macs(op.body), max(op.trip_count.known_ints or [-1])
        if trip_count >= 0 and op.condition.scalar and op.body.outputs[0].scalar:
            return MacCount(body.multiply_adds * trip_count, body.exact)
        return MacCount(body.multiply_adds, body == (0, True))
    factors = _factors(op)
    count = math.prod(x if isinstance(x, int) else max(int(dims.low(x)), 1) for x in factors)
    return MacCount(count, all(isinstance(x, int) for x in factors))


def _factors(op: Op) -> Shape:
    if isinstance(op, AnyConvolution):
        batch, _, *spatial = (op.x if isinstance(op, TransposedConvolution) else op.output).shape
        return batch, *spatial, *op.weights.shape
    if isinstance(op, MatMul):
        return *op.output.shape, op.a.shape[-2 if op.transpose_a else -1]
    if isinstance(op, AnySequence):
        directions, rows, features = op.weights.shape
        return *op.x.shape[:2], directions, rows, features + op.hidden_size
    return (0,)
