"""Counts of what a model holds and computes."""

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


class Work(NamedTuple):
    multiply_adds: int
    exact: bool  # or else unknown sizes and trip counts were taken as 1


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
    """Single numbers and wide integers are mostly settings, axes and sizes."""
    count = math.prod(shape)
    return [(dtype, count)] if count > 1 and (is_float(dtype) or (dtype.kind in "iu" and dtype.itemsize == 1)) else []


def work(graph: Graph) -> Work:
    """Of the convolutions, matrix products and recurrent layers in one inference."""
    parts = list(map(_work_of, graph))
    return Work(sum(part.multiply_adds for part in parts), all(part.exact for part in parts))


def _work_of(op: Op) -> Work:
    if isinstance(op, If):
        branches = work(op.then_body), work(op.else_body)
        return Work(min(branches).multiply_adds, branches[0] == branches[1] and branches[0].exact)
    if isinstance(op, Loop):
        body, trips = work(op.body), max(op.trip_count.known_ints or [-1])
        if trips >= 0 and op.condition.scalar and op.body.outputs[0].scalar:
            return Work(body.multiply_adds * trips, body.exact)
        return Work(body.multiply_adds, body == (0, True))
    factors = _factors(op)
    count = math.prod(x if isinstance(x, int) else max(int(dims.low(x)), 1) for x in factors)
    return Work(count, all(isinstance(x, int) for x in factors))


def _factors(op: Op) -> Shape:
    if isinstance(op, AnyConvolution):
        batch, _, *places = (op.x if isinstance(op, TransposedConvolution) else op.output).shape
        return batch, *places, *op.weights.shape
    if isinstance(op, MatMul):
        return *op.output.shape, op.a.shape[-2 if op.transpose_a else -1]
    if isinstance(op, LSTMSequence | GRUSequence):
        directions, rows, features = op.weights.shape
        return *op.x.shape[:2], directions, rows, features + op.hidden_size
    return (0,)
