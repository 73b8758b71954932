"""Transpose sinking: moves Transposes down through layout-agnostic ops, until they cancel or can go no further.

Op(Transpose(x, order)) -> Transpose(Op'(x), order), where Op' has its axes permuted.

Extractors wrap each channels-first op in its own pair of Transposes, and the CPU plugin would execute most of them.
"""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.op import Op
from mo.ir.types import Permutation, inverse, normal_axis
from mo.ir.value import Value
from mo.middle.provenance import absorb
from mo.ops.builder import Builder
from mo.ops.reduction import Reduction
from mo.ops.shape import ShapeOf, Transpose


def _data_inputs(op: Op) -> list[Value]:
    return [x for port, x in enumerate(op.inputs) if port in op.layout_ports]


def _values_reaching(ops: Sequence[Op], goal: type[Op] | tuple[type[Op], ...]) -> set[Value]:
    """The values from which a Transpose could sink as far as an op of the type `goal`."""
    found: set[Value] = set()
    for op in reversed(ops):
        if isinstance(op, goal):
            found.add(op.inputs[0])
        elif op.layout_ports and not found.isdisjoint(op.outputs):
            found.update(_data_inputs(op))
    return found


def sink_transposes(b: Builder) -> None:
    if any(isinstance(op, Transpose) for op in b.graph):
        _Sweep(b).run()


class _Sweep:
    """One pass in topological order. It is also the `Permuter` for the op that it is visiting."""

    def __init__(self, b: Builder) -> None:
        self.b = b
        self.order: Permutation = ()
        self.ops = b.graph.ordered()
        # For a value that equals Transpose(source, order): the Transpose's input and its deferred permutation.
        self.deferred: dict[Value, tuple[Value, Permutation]] = {}
        self.transposes: dict[tuple[Value, Permutation], Value] = {}  # so that no Transpose is built twice
        self.sunk: list[tuple[Op, Op]] = []  # each Transpose, and the op that gives its data
        self.before_transpose = _values_reaching(self.ops, Transpose)
        self.before_transpose_or_reduction = _values_reaching(self.ops, (Transpose, Reduction))

    def run(self) -> None:
        for op in self.ops:
            self.b.origin = op.origin
            self._visit(op)
        for value, (source, order) in self.deferred.items():
            if self.transposes.get((source, order)) is not value:
                source.permuted_names += value.names_before_transpose(order)
        self.b.graph.remove_dead()
        for op, producer in self.sunk:
            if op not in self.b.graph:
                absorb(producer, op)
        for (source, order), transposed in self.transposes.items():
            if transposed.producer not in self.b.graph:
                source.permuted_names += transposed.names_before_transpose(order)

    def _visit(self, op: Op) -> None:
        """An op that is replaced by its permuted form stays in the graph, unused, until the sweep ends."""
        if isinstance(op, Transpose) and (order := op.order.ints) is not None:
            if op.x not in self.deferred:
                self.transposes.setdefault((op.x, order), op.output)
            source, order = self._composed(op.x, order)
            self._defer(op.output, source, order)
            self.sunk.append((op, source.producer))
        elif isinstance(op, ShapeOf) and (deferred := self.deferred.get(op.x)):
            self.b.graph.replace(op.output, self.b.gather(self.b.shape_of(deferred[0], op.output_type), deferred[1]))
        elif not self.deferred.keys().isdisjoint(op.inputs) and not self._sink_through(op):
            self._materialise(op.inputs)

    def _sink_through(self, op: Op) -> bool:
        if not op.layout_ports or not self._choose_order(op):
            return False
        self._materialise([x for port, x in enumerate(op.inputs) if port not in op.layout_ports])
        if (permuted := op.permuted(self)) is None:
            return False
        order = op.permuted_order(self.order)
        for old, new in zip(op.outputs, self.b.multi(permuted), strict=True):
            self._defer(old, new, order)
        absorb(permuted, op)
        return True

    def _defer(self, value: Value, source: Value, order: Permutation) -> None:
        if source.tensor is not None or order == tuple(range(len(order))):
            self.b.graph.replace(value, self.b.transpose(source, order))
        else:
            self.deferred[value] = source, order

    def _materialise(self, values: Sequence[Value]) -> None:
        for value in [x for x in values if x in self.deferred]:
            self.b.origin, origin = value.producer.origin, self.b.origin
            self.b.graph.replace(value, self._transposed(*self.deferred[value]))
            self.b.origin = origin

    def _composed(self, x: Value, order: Permutation) -> tuple[Value, Permutation]:
        deferred = self.deferred.get(x)
        return (deferred[0], tuple([deferred[1][axis] for axis in order])) if deferred else (x, order)

    def _choose_order(self, op: Op) -> bool:
        """Whether sinking a Transpose through `op` pays off. Sets `order` to the permutation to sink."""
        inputs = _data_inputs(op)
        rank = max(x.rank for x in inputs)
        orders = [deferred[1] for x in inputs if x.rank == rank and (deferred := self.deferred.get(x))]
        if not orders:
            return False
        self.order = max(dict.fromkeys(orders), key=orders.count)
        if not all(map(self._needs_no_transpose, inputs)):
            return not self.before_transpose.isdisjoint(op.outputs)
        if isinstance(op, Reduction) or not self.before_transpose_or_reduction.isdisjoint(op.outputs):
            return True
        # Nothing downstream will cancel it, so sink it only if that adds no Transposes.
        return len(op.outputs) == 1 and all(len(x.consumers) == 1 for x in inputs if self.deferred.get(x))

    def _needs_no_transpose(self, x: Value) -> bool:
        deferred = self.deferred.get(x)
        return (
            x.tensor is not None
            or (deferred is not None and deferred[1] == self.order)
            or self._keeps_its_order(x)
            or (x, inverse(self.order)) in self.transposes
        )

    def _source_axes(self, x: Value) -> Permutation:
        return self.order[len(self.order) - x.rank :]

    def _keeps_its_order(self, x: Value) -> bool:
        return list(self._source_axes(x)) == sorted(self._source_axes(x))

    def _transposed(self, x: Value, order: Permutation) -> Value:
        x, order = self._composed(x, order)
        if x.tensor is not None or order == tuple(range(x.rank)):
            return self.b.transpose(x, order)
        if (x, order) not in self.transposes:
            self.transposes[x, order] = transposed = self.b.transpose(x, order)
            self.deferred[transposed] = x, order
        return self.transposes[x, order]

    def data(self, value: Value) -> Value:
        rank = len(self.order)
        if not value.rank:
            return value
        if value.rank < rank and value in self.deferred:
            value = self._transposed(*self.deferred[value])
        if value.rank < rank and self._keeps_its_order(value):
            return self.b.unsqueeze(value, set(range(rank)) - set(self._source_axes(value)))
        return self._transposed(self.b.to_rank(value, rank), inverse(self.order))

    def axes(self, value: Value) -> Value:
        if value.ints is None:
            return self.b.gather(self.ints(self.order), self.b.mod(value, len(self.order)))
        source = [self.order[normal_axis(axis, len(self.order))] for axis in value.ints]
        return self.ints(source) if value.rank else self.b.const(source[0])

    def per_axis(self, value: Value) -> Value:
        return self.b.gather(value, inverse(self.order))

    def ints(self, numbers: Sequence[int]) -> Value:
        return self.b.ints(numbers)
