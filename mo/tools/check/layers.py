"""Probes, which are the IR's values that TensorFlow also has, and the segments of ops between them."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mo.back.compression import fp16
from mo.ir.dims import bounds
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import Widened
from mo.ir.types import Permutation, is_float, string, type_name
from mo.ir.value import Value
from mo.ops.random import RandomUniform
from mo.ops.shape import ShapeOf, Transpose
from mo.tools.check.metrics import BY_PRECISION, EXACT, HALF_WEIGHTS


class Probe(NamedTuple):
    value: Value
    tensors: tuple[tuple[str, Permutation], ...]  # each equals the value, transposed; the layer's own name is first
    replaceable: bool  # its consumers can be fed another tensor without hiding a shape that OpenVINO needs

    def can_be_fed(self, array: np.ndarray) -> bool:
        if not (self.replaceable and array.size and (array.dtype, array.ndim) == (self.value.dtype, self.value.rank)):
            return False
        return all(low <= n <= high for (low, high), n in zip(map(bounds, self.value.shape), array.shape, strict=True))


class Segment(NamedTuple):
    """The numerical properties of the ops that compute a value from the nearest probes."""

    sources: frozenset[int] = frozenset()  # those probes
    tolerance: float = EXACT  # for the lowest precision among the ops
    is_discontinuous: bool = False  # a tiny change of a float can change the result a lot, as in ArgMax
    random: bool = False

    def joined(self, other: Segment) -> Segment:
        return Segment(
            self.sources | other.sources,
            max(self.tolerance, other.tolerance),
            self.is_discontinuous or other.is_discontinuous,
            self.random or other.random,
        )


class OpaqueLayer(Op):
    """A node of an .onnx file, of which only these properties are known."""

    operands: tuple[Value, ...]

    segment = Segment()
    ranks = False  # it orders rows by their scores


def find_probes(graph: Graph) -> list[Probe]:
    """The outputs and the named values that are computed, in graph order."""
    probes, data, outputs = [], set(graph.inputs), set(graph.outputs)
    for op in graph.ordered():
        if not op.pure or (not isinstance(op, ShapeOf) and not data.isdisjoint(op.inputs)):
            data.update(op.outputs)
        for value in op.outputs:
            tensors = _source_tensors(value)
            if value in outputs or (tensors and value.tensor is None and (value.uses or not op.bodies())):
                named = sorted(tensors.items(), key=lambda item: item[0].rpartition(":")[0] != op.origin)
                plain = value.known is None and value.partial is None and value.dtype != string
                probes.append(Probe(value, tuple(named), plain and value in data))
    return probes


def _source_tensors(value: Value) -> dict[str, Permutation]:
    """A Transpose that only restores TensorFlow's layout has the names, but the layer before it gets the row."""
    if isinstance(op := value.producer, Transpose) and _restoring_transpose(op.x) is op:
        return {}
    if (transpose := _restoring_transpose(value)) and (order := transpose.order.ints):
        return dict(transpose.output.names_before_transpose(order))
    return dict(value.permuted_names) | dict.fromkeys(value.names, tuple(range(value.rank)))


def _restoring_transpose(value: Value) -> Transpose | None:
    """The Transpose that gives a computed value without names of its own a source tensor."""
    if value.names or value.permuted_names or not value.producer.inputs or isinstance(value.producer, Transpose):
        return None
    transposes = (op for op in value.consumers if isinstance(op, Transpose) and op.x is value and op.order.ints)
    return next((op for op in transposes if op.output.names), None)


class Segments:
    def __init__(self, graph: Graph, compressed: bool) -> None:
        fp16_weights = fp16.compressible(graph.nested()) if compressed else {}
        self._own = {op: _segment_of(op, fp16_weights) for op in graph.ordered()}
        self.tolerance = max((segment.tolerance for segment in self._own.values()), default=EXACT)
        self.rounds_weights = compressed and self.tolerance > EXACT
        self.is_continuous_and_deterministic = not any(
            segment.is_discontinuous or segment.random for segment in self._own.values()
        )

    def up_to(self, probes: Sequence[Probe], measured: Container[int], fed: Container[int]) -> list[Segment]:
        """A segment for each probe. It extends back to the `fed` probes, and lists the nearest `measured` ones."""
        numbers = {probe.value: n for n, probe in enumerate(probes) if n in measured}
        computed: dict[Op, Segment] = {}
        propagated: dict[Value, Segment] = {}
        for op, segment in self._own.items():
            for value in op.inputs:
                segment = segment.joined(propagated[value])
            computed[op] = segment
            for value in op.outputs:
                propagated[value] = segment
                if (n := numbers.get(value)) is not None:
                    propagated[value] = (Segment() if n in fed else segment)._replace(sources=frozenset([n]))
        return [computed[probe.value.producer] for probe in probes]


def _with_bodies(op: Op) -> Iterator[Op]:
    yield op
    for body in op.bodies():
        for graph in body.nested():
            yield from graph


def _is_discontinuous(op: Op) -> bool:
    floats = [port for port, x in enumerate(op.inputs) if is_float(x.dtype) and x.tensor is None]
    if not floats or op.bodies() or isinstance(op, ShapeOf):
        return False
    return any(port in op.exact_ports for port in floats) or any(y.uses and not is_float(y.dtype) for y in op.outputs)


def _segment_of(outer: Op, fp16_weights: Container[Op]) -> Segment:
    """`fp16_weights` holds the weights that are compressed to FP16."""
    if isinstance(outer, OpaqueLayer):
        return outer.segment
    tolerance, is_discontinuous, random = EXACT, False, False
    for op in _with_bodies(outer):
        is_discontinuous |= _is_discontinuous(op)
        random |= isinstance(op, RandomUniform)
        for value in op.outputs:
            tolerance = max(tolerance, BY_PRECISION.get(type_name(value.dtype), EXACT))
            if isinstance(value.tensor, Widened) or op in fp16_weights:
                tolerance = max(tolerance, HALF_WEIGHTS)
    return Segment(frozenset(), tolerance, is_discontinuous, random)
