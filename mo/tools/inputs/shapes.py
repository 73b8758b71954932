"""Finds values for a model's dynamic dimensions that its layers accept."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from mo.errors import ConversionError
from mo.ir.dims import Dim, bounds
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import Shape, is_static
from mo.ir.value import Value
from mo.ops.builder import Builder

Axis = tuple[int, int]  # an input's position, and one of its axes
Dims = dict[Axis, int]

_SEQUENCE, _IMAGE = 16, 64
_USUAL = (1, 2, 3, 4, 8, 16, 32, 28, 64, 128, 224, 256, 299, 512, 1024, 4096, 16000)
_MAX_TRIALS = 400
_MAX_ELEMENTS = 1 << 26


class _Attempt(NamedTuple):
    """How far shape inference gets with some values for the dynamic dimensions."""

    dims: Dims
    shapes: dict[Value, Shape]
    passed: int
    failing_op: Op | None


def workable_shapes(graph: Graph, given: Mapping[int, Sequence[int]]) -> dict[Value, Shape]:
    """The shapes of the graph's values. `given` has those of the inputs that are already chosen, by position.

    If no dimensions suit every layer, those that got furthest are used, and OpenVINO will report the error.
    """
    free = [
        (position, axis)
        for position, value in enumerate(graph.inputs)
        for axis, dim in enumerate(value.shape)
        if position not in given and not isinstance(dim, int)
    ]
    fixed = {(position, axis): extent for position, shape in given.items() for axis, extent in enumerate(shape)}
    best = _infer_shapes(graph, fixed | {axis: _first_guess(graph, axis, given) for axis in free})
    trials = 0
    while best.failing_op is not None and trials < _MAX_TRIALS:
        for dims in itertools.islice(_neighbours(graph, best, free), _MAX_TRIALS - trials):
            trials += 1
            if (attempt := _infer_shapes(graph, dims)).passed > best.passed:
                best = attempt
                break
        else:
            break
    return best.shapes


def _first_guess(graph: Graph, input_axis: Axis, given: Mapping[int, Sequence[int]]) -> int:
    """An axis is equal in all inputs, because layers in loops may need that without shape inference showing it."""
    (position, axis), inputs = input_axis, graph.inputs
    rank = inputs[position].rank
    others = [shape[axis] for shape in given.values() if len(shape) == rank or (shape and not axis)]
    ranks = [value.rank for value in inputs if not is_static(value.shape)]
    if others:
        extent = others[0]
    elif 1 in ranks and max(ranks) <= 3:  # a vector may go with any axis of the others
        extent = _SEQUENCE
    elif ranks == [3] and inputs[position].shape[2] == 3:  # an image without a batch
        extent = _IMAGE
    else:
        extent = 1 if axis == 0 else _IMAGE if rank > 3 else _SEQUENCE
    return _within(inputs[position].shape[axis], extent)


def _within(dim: Dim, extent: int) -> int:
    minimum, maximum = bounds(dim)
    return int(min(max(extent, minimum), maximum))


def _neighbours(graph: Graph, attempt: _Attempt, free: Sequence[Axis]) -> Iterator[Dims]:
    """The same dimensions, with one group changed. Values from the failing layer's operands are tried first."""
    assert attempt.failing_op is not None
    inputs, hints = graph.inputs, list[Dim]()
    for operand in attempt.failing_op.inputs:
        numbers = [n for n in operand.ints or () if n > 0] if operand.rank == 1 else []
        hints += [*attempt.shapes.get(operand, operand.shape), *numbers[:8], math.prod(numbers[:8])]
    groups = [
        [input_axis for input_axis in free if input_axis[1]],
        *(
            [input_axis for input_axis in free if input_axis[0] == n and 0 < input_axis[1] < x.rank - 1]
            for n, x in enumerate(inputs)
        ),
        *([input_axis for input_axis in free if input_axis[1] == axis] for axis in sorted({axis for _, axis in free})),
        *([input_axis] for input_axis in free),
    ]
    for extent in dict.fromkeys(extent for extent in [*hints, *_USUAL] if isinstance(extent, int) and extent > 0):
        for group in dict.fromkeys(map(tuple, groups)):
            dims = attempt.dims | {(n, axis): _within(inputs[n].shape[axis], extent) for n, axis in group}
            counts = [
                math.prod(extent for (owner, _), extent in dims.items() if owner == n) for n in range(len(inputs))
            ]
            if dims != attempt.dims and max(counts) <= _MAX_ELEMENTS:
                yield dims


def _infer_shapes(graph: Graph, dims: Dims) -> _Attempt:
    b, copies = Builder(), dict[Value, Value]()
    for position, value in enumerate(graph.inputs):
        shape = [dims.get((position, axis), dim) for axis, dim in enumerate(value.shape)]
        copies[value] = b.parameter("", value.dtype, shape)
    passed, failing_op = 0, None
    for op in graph.ordered():
        if op.inputs and op.outputs:
            try:
                outputs = b.multi(op.with_inputs([copies.get(x, x) for x in op.inputs]))
            except ConversionError:
                failing_op = op
                break
            if any(0 in new.shape and 0 not in old.shape for old, new in zip(op.outputs, outputs, strict=True)):
                failing_op = op  # an empty tensor would prove nothing
                break
            copies.update(zip(op.outputs, outputs, strict=True))
        passed += 1
    return _Attempt(dims, {old: new.shape for old, new in copies.items()}, passed, failing_op)
