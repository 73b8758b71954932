"""The values of a graph that TensorFlow also has, and what lies between them."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mo.back.compression import fp16
from mo.ir.dims import bounds
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import Permutation, is_float, string, type_name
from mo.ir.value import Value
from mo.ops.random import RandomUniform
from mo.ops.shape import ShapeOf
from mo.tools.check.metrics import BY_PRECISION, EXACT, HALF_WEIGHTS


class Probe(NamedTuple):
    value: Value
    tensors: tuple[tuple[str, Permutation], ...]  # each equals the value, transposed; the layer's own name is first
    replaceable: bool  # its readers can be fed another tensor, and the runtime still knows the shapes that it needs

    def can_be_fed(self, array: np.ndarray) -> bool:
        if not (self.replaceable and array.size and (array.dtype, array.ndim) == (self.value.dtype, self.value.rank)):
            return False
        return all(low <= n <= high for (low, high), n in zip(map(bounds, self.value.shape), array.shape, strict=True))


class Span(NamedTuple):
    """What the ops that compute a value from the nearest probes can do to it."""

    sources: frozenset[int] = frozenset()  # those probes
    tolerance: float = EXACT  # that their numbers call for
    jumps: bool = False  # the least change of a float can change the result by much
    random: bool = False

    def joined(self, other: Span) -> Span:
        return Span(
            self.sources | other.sources,
            max(self.tolerance, other.tolerance),
            self.jumps or other.jumps,
            self.random or other.random,
        )


def find_probes(graph: Graph) -> list[Probe]:
    """The outputs and the named values that are computed, in graph order."""
    probes, data, outputs = [], set(graph.inputs), set(graph.outputs)
    for op in graph.ordered():
        if not op.pure or (not isinstance(op, ShapeOf) and not data.isdisjoint(op.inputs)):
            data.update(op.outputs)
        for value in op.outputs:
            tensors = dict(value.permuted_names) | dict.fromkeys(value.names, tuple(range(value.rank)))
            if value in outputs or (tensors and value.tensor is None and (value.uses or not op.bodies())):
                named = sorted(tensors.items(), key=lambda item: item[0].rpartition(":")[0] != op.origin)
                plain = value.known is None and value.partial is None and value.dtype != string
                probes.append(Probe(value, tuple(named), plain and value in data))
    return probes


class Spans:
    def __init__(self, graph: Graph, compressed: bool) -> None:
        halved = fp16.compressible(graph.nested()) if compressed else {}
        self._own = {op: _span_of(op, halved) for op in graph.ordered()}
        self.tolerance = max((span.tolerance for span in self._own.values()), default=EXACT)
        self.rounds_weights = compressed and self.tolerance > EXACT
        self.is_smooth = not any(span.jumps or span.random for span in self._own.values())

    def up_to(self, probes: Sequence[Probe], measured: Container[int], fed: Container[int]) -> list[Span]:
        """A span for each probe. It reaches back to those that are `fed`, and lists the nearest that are `measured`."""
        numbers = {probe.value: n for n, probe in enumerate(probes) if n in measured}
        computed: dict[Op, Span] = {}
        passed_on: dict[Value, Span] = {}
        for op, span in self._own.items():
            for value in op.inputs:
                span = span.joined(passed_on[value])
            computed[op] = span
            for value in op.outputs:
                passed_on[value] = span
                if (n := numbers.get(value)) is not None:
                    passed_on[value] = (Span() if n in fed else span)._replace(sources=frozenset([n]))
        return [computed[probe.value.producer] for probe in probes]


def _with_bodies(op: Op) -> Iterator[Op]:
    yield op
    for body in op.bodies():
        for graph in body.nested():
            yield from graph


def _jumps(op: Op) -> bool:
    floats = [port for port, x in enumerate(op.inputs) if is_float(x.dtype) and x.tensor is None]
    if not floats or op.bodies() or isinstance(op, ShapeOf):
        return False
    return any(port in op.exact_ports for port in floats) or any(y.uses and not is_float(y.dtype) for y in op.outputs)


def _span_of(outer: Op, halved: Container[Op]) -> Span:
    """`halved` holds the weights that are compressed to FP16."""
    tolerance, jumps, random = EXACT, False, False
    for op in _with_bodies(outer):
        jumps |= _jumps(op)
        random |= isinstance(op, RandomUniform)
        for value in op.outputs:
            tolerance = max(tolerance, BY_PRECISION.get(type_name(value.dtype), EXACT))
            if isinstance(value.tensor, fp16.Widened) or op in halved:
                tolerance = max(tolerance, HALF_WEIGHTS)
    return Span(frozenset(), tolerance, jumps, random)
