"""Counts a model's parameters and multiply-adds (MACs)."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable
from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.graph import Library
from mo.front.tf.graph.node import FunctionRef, SourceNode
from mo.front.tf.loaders.assignments import VARIABLE_OPS
from mo.ir import dims
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import DType, Shape, is_float
from mo.ops.const import Const
from mo.ops.control import If, Loop
from mo.ops.convolution import AnyConvolution, TransposedConvolution
from mo.ops.matmul import MatMul
from mo.ops.recurrent import GRUSequence, LSTMSequence

Weights = list[tuple[DType, int]]  # the type and the number of elements of each


class MacCount(NamedTuple):
    multiply_adds: int
    exact: bool  # False if dynamic dimensions or unknown trip counts were taken as 1


def with_bodies(nodes: Iterable[SourceNode], library: Library) -> list[SourceNode]:
    """`nodes`, and those of each function that they refer to, at any depth."""
    found, seen = list(nodes), set[str]()
    for node in found if library.definitions else ():
        for name in _callees(node):
            if name in library.definitions and name not in seen:
                seen.add(name)
                found += map(library.source_node, library.definitions[name].node_def)
    return found


def _callees(node: SourceNode) -> list[str]:
    names = [node.op]
    if node.op != "Const":
        with contextlib.suppress(ConversionError):  # an attribute that only the function's caller sets
            for value in node.own_attrs().values():
                names += [x.name for x in (value if isinstance(value, list) else [value]) if isinstance(x, FunctionRef)]
    return names


def source_weights(nodes: Iterable[SourceNode]) -> Weights:
    weights: Weights = []
    for node in nodes:
        with contextlib.suppress(ConversionError, AttributeError):  # a malformed node is reported by its translation
            if node.op == "Const":
                weights += _weights(node.dtype("dtype"), [dim.size for dim in node.attr("value").tensor_shape.dim])
            elif node.op in VARIABLE_OPS:
                shape = node.shape("shape") or (node.stored_value().shape if node.stored_value else ())
                weights.append((node.dtype("dtype"), math.prod(size or 0 for size in shape)))
    return weights


def ir_weights(graph: Graph) -> Weights:
    tensors = [op.tensor for body in graph.nested() for op in body if isinstance(op, Const)]
    return [weight for tensor in tensors for weight in _weights(tensor.dtype, tensor.shape)]


def _weights(dtype: DType, shape: Iterable[int]) -> Weights:
    """Scalars, and integers wider than 8 bits, are not counted: they are mostly settings, axes and shapes."""
    count = math.prod(shape)
    return [(dtype, count)] if count > 1 and (is_float(dtype) or (dtype.kind in "iu" and dtype.itemsize == 1)) else []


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
    if isinstance(op, LSTMSequence | GRUSequence):
        directions, rows, features = op.weights.shape
        return *op.x.shape[:2], directions, rows, features + op.hidden_size
    return (0,)
