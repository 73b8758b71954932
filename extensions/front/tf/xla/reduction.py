"""XLA's reductions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from mo.errors import ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.reduction import ReduceProd
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

from ..nn.patches import windows
from ._computations import SIMPLER_FUNCTION, Computation, InlineFunction
from ._dimensions import factors
from .movement import padded


class _Reducer(NamedTuple):
    pairwise: str  # TensorFlow's op for two tensors
    along_axes: str  # and its reduction
    neutral: float
    idempotent: bool = True

    def reduce(self, b: Builder, node: SourceNode, x: Value, axes: tuple[int, ...]) -> Value:
        return node.scope.apply(self.along_axes, x, b.ints(axes))

    def starting_from(self, node: SourceNode, initial: Value, reduced: Value) -> Value:
        return reduced if initial.scalar == self.neutral else node.scope.apply(self.pairwise, reduced, initial)


_SUM, _MAXIMUM = _Reducer("AddV2", "Sum", 0, idempotent=False), _Reducer("Maximum", "Max", -math.inf)
_REDUCERS = {
    "Add": _SUM,
    "AddV2": _SUM,
    "Mul": _Reducer("Mul", "Prod", 1, idempotent=False),
    "Maximum": _MAXIMUM,
    "Minimum": _Reducer("Minimum", "Min", math.inf),
    "LogicalAnd": _Reducer("LogicalAnd", "All", True),
    "LogicalOr": _Reducer("LogicalOr", "Any", False),
}
_COMPUTATIONS = "a sum, a product, a maximum, a minimum, a logical and or a logical or"
_LIMITS = f"The computation must be {_COMPUTATIONS}. The limits of Max and Min apply."


def _origin(graph: SourceGraph, ref: TensorRef) -> TensorRef:
    """The tensor that `ref` is a copy of."""
    seen = set()
    while ref not in seen and ref.node in graph.nodes:
        seen.add(ref)
        node = graph.inlined(graph.nodes[ref.node])
        if node.op in ("Identity", "IdentityN"):
            ref = node.inputs[ref.port]
    return ref


def _reducers(node: SourceNode, attribute: str) -> list[_Reducer] | None:
    """What the node's function does to each operand, if IR has a reduction for each."""
    if isinstance(inline := node.attr(attribute), InlineFunction):
        return [_REDUCERS[inline.op]] if inline.op in _REDUCERS else None
    function = node.scope.graph.library.instantiate(node.function(attribute))
    reducers = []
    for index, result in enumerate(function.results):
        step = function.graph.nodes[_origin(function.graph, result).node]
        operands = sorted(_origin(function.graph, ref) for ref in step.inputs)
        if step.op not in _REDUCERS or operands != sorted(function.arguments[index :: len(function.results)]):
            return None
        reducers.append(_REDUCERS[step.op])
    return reducers


def _reduced_in_pairs(b: Builder, node: SourceNode, data: Sequence[Value], initial: Sequence[Value]) -> list[Value]:
    """Any other computation, such as the one with which JAX finds an argmax."""
    axes, stacks = sorted(node.ints("dimensions_to_reduce")), []
    kept = [axis for axis in range(data[0].rank) if axis not in axes]
    count, shape = b.reduce(ReduceProd, b.dims(data[0], axes), [0]), b.dims(data[0], kept)
    for x, start in zip(data, initial, strict=True):
        rows = b.reshape(b.transpose(x, axes + kept), [count, shape])
        stacks.append(b.concat([b.broadcast(start, [1, shape]), rows], 0))
    return Computation(b, node, "reducer", [*data, *data]).folded(b, stacks)


@extractor("XlaReduce", "XlaVariadicReduce", "XlaVariadicReduceV2", limits="The limits of Max and Min apply.")
def reduce(b: Builder, node: SourceNode, *operands: Value) -> list[Value]:
    reducers, axes = _reducers(node, "reducer"), node.ints("dimensions_to_reduce")
    data, starts = operands[: len(operands) // 2], operands[len(operands) // 2 :]
    if reducers is None:
        return _reduced_in_pairs(b, node, data, starts)
    return [
        reducer.starting_from(node, initial, reducer.reduce(b, node, x, axes))
        for reducer, x, initial in zip(reducers, data, starts, strict=True)
    ]


def _cumulative_sum(b: Builder, node: SourceNode, x: Value, geometry: Sequence[Value]) -> Value | None:
    """JAX writes a cumsum as a window as long as the axis, with one element less of padding on one side."""
    window, *steps, padding = geometry
    if padding.shape != (x.rank, 2) or any(vector.ints is None or set(vector.ints) - {1} for vector in steps):
        return None
    sizes, pads = window.entries(), padding.symbolic().tolist()
    axes = [axis for axis, size in enumerate(sizes) if size != 1 or pads[axis] != [0, 0]]
    if len(axes) != 1 or sizes[axis := axes[0]] != x.shape[axis]:
        return None
    if pads[axis] not in ([sizes[axis] - 1, 0], [0, sizes[axis] - 1]):
        return None
    if shape_agnostic_entries(window)[axis] != shape_agnostic(x).shape[axis]:
        x = guarded(b, x, window, padding, b.dim(x, axis))
    return node.scope.apply("Cumsum", x, b.const(axis), reverse=pads[axis][0] == 0)


@extractor("XlaReduceWindow", limits=f"The window, strides and dilations must be known when converting. {_LIMITS}")
def reduce_window(b: Builder, node: SourceNode, x: Value, initial: Value, *geometry: Value) -> Value:
    if (reducers := _reducers(node, "computation")) is None:
        raise UnsupportedError(f"its computation is not {_COMPUTATIONS}.", SIMPLER_FUNCTION)
    (reducer,) = reducers
    if reducer is _SUM and (running := _cumulative_sum(b, node, x, geometry)):
        return reducer.starting_from(node, initial, running)
    x = guarded(b, x, *geometry[:4])
    window, strides, spacing, dilations = (factors(vector, x.rank) for vector in geometry[:4])
    if geometry[4].rank != 2:
        raise ShapeError(f"the padding must be a pair for each axis, but is {geometry[4].type}.")
    low, high = (b.gather(geometry[4], side, 1) for side in (0, 1))
    fill = initial if reducer.idempotent else b.const(reducer.neutral, x.dtype)
    x = padded(b, node, x, fill, low, high, [factor - 1 for factor in spacing])
    over_images = x.rank == 4 and {*window[::3], *strides[::3], *dilations} == {1}
    if over_images and is_float(x.dtype) and reducer in (_SUM, _MAXIMUM):
        x = node.scope.apply(
            "AvgPool" if reducer is _SUM else "MaxPool", x, ksize=window, strides=strides, padding="VALID"
        )
        return reducer.starting_from(node, initial, b.mul(x, math.prod(window)) if reducer is _SUM else x)
    for axis, (size, stride, dilation) in enumerate(zip(window, strides, dilations, strict=True)):
        if (size, stride) != (1, 1):
            x = reducer.reduce(b, node, windows(b, x, axis, size, stride, dilation), (axis + 1,))
    return reducer.starting_from(node, initial, x)
