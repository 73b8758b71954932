"""Finds sizes for a model's dynamic dimensions that its layers accept."""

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
Sizes = dict[Axis, int]

_SEQUENCE, _IMAGE = 16, 64
_USUAL = (1, 2, 3, 4, 8, 16, 32, 28, 64, 128, 224, 256, 299, 512, 1024, 4096, 16000)
_MOST_TRIALS = 400
_MOST_ELEMENTS = 1 << 26


class Trial(NamedTuple):
    """How far shape inference gets with some sizes."""

    sizes: Sizes
    shapes: dict[Value, Shape]
    passed: int
    obstacle: Op | None


def workable_shapes(graph: Graph, given: Mapping[int, Sequence[int]]) -> dict[Value, Shape]:
    """The shapes of the graph's values. `given` has those of the inputs that are settled, by position.

    If no sizes are found that every layer accepts, those that got furthest are used, and the runtime will say why not.
    """
    free = [
        (position, axis)
        for position, value in enumerate(graph.inputs)
        for axis, dim in enumerate(value.shape)
        if position not in given and not isinstance(dim, int)
    ]
    settled = {(position, axis): size for position, shape in given.items() for axis, size in enumerate(shape)}
    best = _tried(graph, settled | {axis: _first_guess(graph, axis, given) for axis in free})
    trials = 0
    while best.obstacle is not None and trials < _MOST_TRIALS:
        for sizes in itertools.islice(_neighbours(graph, best, free), _MOST_TRIALS - trials):
            trials += 1
            if (trial := _tried(graph, sizes)).passed > best.passed:
                best = trial
                break
        else:
            break
    return best.shapes


def _first_guess(graph: Graph, place: Axis, given: Mapping[int, Sequence[int]]) -> int:
    """Like axes of all inputs are equal, because layers inside loops may need that, where inference cannot tell."""
    (position, axis), inputs = place, graph.inputs
    rank = inputs[position].rank
    others = [shape[axis] for shape in given.values() if len(shape) == rank or (shape and not axis)]
    ranks = [value.rank for value in inputs if not is_static(value.shape)]
    if others:
        size = others[0]
    elif 1 in ranks and max(ranks) <= 3:  # a vector may go with any axis of the others
        size = _SEQUENCE
    elif ranks == [3] and inputs[position].shape[2] == 3:  # an image without a batch
        size = _IMAGE
    else:
        size = 1 if axis == 0 else _IMAGE if rank > 3 else _SEQUENCE
    return _within(inputs[position].shape[axis], size)


def _within(dim: Dim, size: int) -> int:
    least, most = bounds(dim)
    return int(min(max(size, least), most))


def _neighbours(graph: Graph, trial: Trial, free: Sequence[Axis]) -> Iterator[Sizes]:
    """The same sizes, with one group of axes changed. The numbers that the failing layer holds are tried first."""
    assert trial.obstacle is not None
    inputs, hints = graph.inputs, list[Dim]()
    for operand in trial.obstacle.inputs:
        numbers = [n for n in operand.ints or () if n > 0] if operand.rank == 1 else []
        hints += [*trial.shapes.get(operand, operand.shape), *numbers[:8], math.prod(numbers[:8])]
    groups = [
        [place for place in free if place[1]],
        *([place for place in free if place[0] == n and 0 < place[1] < x.rank - 1] for n, x in enumerate(inputs)),
        *([place for place in free if place[1] == axis] for axis in sorted({axis for _, axis in free})),
        *([place] for place in free),
    ]
    for size in dict.fromkeys(size for size in [*hints, *_USUAL] if isinstance(size, int) and size > 0):
        for group in dict.fromkeys(map(tuple, groups)):
            sizes = trial.sizes | {(n, axis): _within(inputs[n].shape[axis], size) for n, axis in group}
            counts = [math.prod(size for (owner, _), size in sizes.items() if owner == n) for n in range(len(inputs))]
            if sizes != trial.sizes and max(counts) <= _MOST_ELEMENTS:
                yield sizes


def _tried(graph: Graph, sizes: Sizes) -> Trial:
    b, copies = Builder(), dict[Value, Value]()
    for position, value in enumerate(graph.inputs):
        shape = [sizes.get((position, axis), dim) for axis, dim in enumerate(value.shape)]
        copies[value] = b.parameter("", value.dtype, shape)
    passed, obstacle = 0, None
    for op in graph.ordered():
        if op.inputs and op.outputs:
            try:
                outputs = b.multi(op.with_inputs([copies.get(x, x) for x in op.inputs]))
            except ConversionError:
                obstacle = op
                break
            if any(0 in new.shape and 0 not in old.shape for old, new in zip(op.outputs, outputs, strict=True)):
                obstacle = op  # an empty tensor would prove nothing
                break
            copies.update(zip(op.outputs, outputs, strict=True))
        passed += 1
    return Trial(sizes, {old: new.shape for old, new in copies.items()}, passed, obstacle)
