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
from mo.tools.inputs.tables import overruns_table, table_sizes

Axis = tuple[int, int]  # an input's position, and one of its axes
Dims = dict[Axis, int]

_SEQUENCE, _IMAGE = 16, 64
_USUAL = (2, 3, 4, 8, 16, 32, 28, 64, 128, 224, 256, 299, 512, 1024, 4096, 16000)
_MAX_TRIALS = 400
_MAX_ELEMENTS = 1 << 26


class _Attempt(NamedTuple):
    """How far shape inference gets with some values for the dynamic dimensions."""

    dims: Dims
    shapes: dict[Value, Shape]
    passed: int
    failing_op: Op | None
    overruns: list[Op]  # they read past the end of a table, which shape inference allows and TensorFlow may not

    @property
    def suspects(self) -> list[Op]:
        return self.overruns[:1] + ([] if self.failing_op is None else [self.failing_op])

    @property
    def score(self) -> tuple[int, int]:
        return self.passed, -len(self.overruns)


def workable_shapes(graph: Graph, given: Mapping[int, Sequence[int]], extent: int | None = None) -> dict[Value, Shape]:
    """The shapes of the graph's values. `given` has those of the inputs that are already chosen, by position.

    `extent` replaces the usual first guess for every dynamic dimension but the batch.
    If no dimensions suit every layer, those that got furthest are used, and OpenVINO will report the error.
    """
    free = [
        (position, axis)
        for position, value in enumerate(graph.inputs)
        for axis, dim in enumerate(value.shape)
        if position not in given and not isinstance(dim, int)
    ]
    fixed = {(position, axis): size for position, shape in given.items() for axis, size in enumerate(shape)}
    best = _infer_shapes(graph, fixed | {axis: _first_guess(graph, axis, given, extent) for axis in free})
    trials = 0
    while best.suspects and trials < _MAX_TRIALS:
        for dims in itertools.islice(_neighbours(graph, best, free), _MAX_TRIALS - trials):
            trials += 1
            if (attempt := _infer_shapes(graph, dims)).score > best.score:
                best = attempt
                break
        else:
            break
    return best.shapes


def _first_guess(graph: Graph, input_axis: Axis, given: Mapping[int, Sequence[int]], wanted: int | None) -> int:
    """An axis is equal in all inputs, because layers in loops may need that without shape inference showing it."""
    (position, axis), inputs = input_axis, graph.inputs
    rank = inputs[position].rank
    others = [shape[axis] for shape in given.values() if len(shape) == rank or (shape and not axis)]
    ranks = [value.rank for value in inputs if not is_static(value.shape)]
    sequence, image = wanted or _SEQUENCE, wanted or _IMAGE
    if others:
        extent = others[0]
    elif 1 in ranks and max(ranks) <= 3:  # a vector may go with any axis of the others
        extent = sequence
    elif ranks == [3] and inputs[position].shape[2] == 3:  # an image without a batch
        extent = image
    else:
        extent = 1 if axis == 0 else image if rank > 3 else sequence
    return _within(inputs[position].shape[axis], extent)


def _within(dim: Dim, extent: int) -> int:
    minimum, maximum = bounds(dim)
    return int(min(max(extent, minimum), maximum))


def _neighbours(graph: Graph, attempt: _Attempt, free: Sequence[Axis]) -> Iterator[Dims]:
    """The same dimensions, with one group changed. Values from the failing layer's operands are tried first."""
    inputs, hints = graph.inputs, list[Dim]()
    for op in attempt.overruns[:1]:  # half leaves room for an offset, such as the length of a decoder's cache
        hints += [size // 2 for size in table_sizes(op)]
    for operand in (x for op in attempt.suspects for x in op.inputs):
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
    # 1 comes last, because it broadcasts with anything and so proves the least.
    for extent in dict.fromkeys([*(n for n in [*hints, *_USUAL] if isinstance(n, int) and n > 1), 1]):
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
    passed, failing_op, overruns = 0, None, []
    for op in graph.ordered():
        if op.inputs and op.outputs:
            try:
                copy = op.with_inputs([copies.get(x, x) for x in op.inputs])
                outputs = b.multi(copy)
            except ConversionError:
                failing_op = op
                break
            if overruns_table(copy):
                overruns.append(op)
            if any(0 in new.shape and 0 not in old.shape for old, new in zip(op.outputs, outputs, strict=True)):
                failing_op = op  # an empty tensor would prove nothing
                break
            copies.update(zip(op.outputs, outputs, strict=True))
        passed += 1
    return _Attempt(dims, {old: new.shape for old, new in copies.items()}, passed, failing_op, overruns)
