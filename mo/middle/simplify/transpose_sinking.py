"""Moves Transposes forward through the ops that can work in any order of axes, until they cancel or must stay.

Extractors wrap each channels-first op in Transposes of its own, and the runtime would execute most of them.
"""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.op import Op
from mo.ir.types import Permutation, inverse, normal_axis
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import Reduction
from mo.ops.shape import ShapeOf, Transpose


def _data_inputs(op: Op) -> list[Value]:
    return [x for port, x in enumerate(op.inputs) if port in op.layout_ports]


def _leading_to(ops: Sequence[Op], goal: type[Op] | tuple[type[Op], ...]) -> set[Value]:
    """The values from which a Transpose could move on as far as an op of the kind `goal`."""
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
    """One pass in graph order. It is also the `Permuter` of the op that it is at."""

    def __init__(self, b: Builder) -> None:
        self.b = b
        self.order: Permutation = ()
        self.ops = b.graph.ordered()
        self.held: dict[Value, tuple[Value, Permutation]] = {}  # the stored data of a value, and the pending order
        self.views: dict[tuple[Value, Permutation], Value] = {}  # so that no Transpose is made twice
        self.before_transpose = _leading_to(self.ops, Transpose)
        self.before_end = _leading_to(self.ops, (Transpose, Reduction))

    def run(self) -> None:
        for op in self.ops:
            self.b.origin = op.origin
            self._visit(op)
        for value, (stored, order) in self.held.items():
            if self.views.get((stored, order)) is not value:
                stored.permuted_names += tuple((name, order) for name in value.names)
        self.b.graph.remove_dead()
        for (stored, order), view in self.views.items():
            if view.producer not in self.b.graph:
                stored.permuted_names += tuple((name, order) for name in view.names)

    def _visit(self, op: Op) -> None:
        """An op that moves past a Transpose stays where it is, unread, until the end."""
        if isinstance(op, Transpose) and (order := op.order.ints) is not None:
            if op.x not in self.held:
                self.views.setdefault((op.x, order), op.output)
            self._hold(op.output, *self._composed(op.x, order))
        elif isinstance(op, ShapeOf) and (held := self.held.get(op.x)):
            self.b.graph.replace(op.output, self.b.gather(self.b.shape_of(held[0], op.output_type), held[1]))
        elif not self.held.keys().isdisjoint(op.inputs) and not self._moved_past(op):
            self._materialise(op.inputs)

    def _moved_past(self, op: Op) -> bool:
        if not op.layout_ports or not self._choose_order(op):
            return False
        self._materialise([x for port, x in enumerate(op.inputs) if port not in op.layout_ports])
        if (permuted := op.permuted(self)) is None:
            return False
        order = op.permuted_order(self.order)
        for old, new in zip(op.outputs, self.b.multi(permuted), strict=True):
            self._hold(old, new, order)
        return True

    def _hold(self, value: Value, stored: Value, order: Permutation) -> None:
        if stored.tensor is not None or order == tuple(range(len(order))):
            self.b.graph.replace(value, self.b.transpose(stored, order))
        else:
            self.held[value] = stored, order

    def _materialise(self, values: Sequence[Value]) -> None:
        for value in [x for x in values if x in self.held]:
            self.b.origin, origin = value.producer.origin, self.b.origin
            self.b.graph.replace(value, self._transposed(*self.held[value]))
            self.b.origin = origin

    def _composed(self, x: Value, order: Permutation) -> tuple[Value, Permutation]:
        held = self.held.get(x)
        return (held[0], tuple([held[1][axis] for axis in order])) if held else (x, order)

    def _choose_order(self, op: Op) -> bool:
        """Whether moving a Transpose past `op` is worth it, and if so which."""
        inputs = _data_inputs(op)
        rank = max(x.rank for x in inputs)
        orders = [held[1] for x in inputs if x.rank == rank and (held := self.held.get(x))]
        if not orders:
            return False
        self.order = max(dict.fromkeys(orders), key=orders.count)
        if not all(map(self._comes_free, inputs)):
            return not self.before_transpose.isdisjoint(op.outputs)
        if isinstance(op, Reduction) or not self.before_end.isdisjoint(op.outputs):
            return True
        # Nothing ahead will cancel it, so move it only if that does not make more of them.
        return len(op.outputs) == 1 and all(len(x.consumers) == 1 for x in inputs if self.held.get(x))

    def _comes_free(self, x: Value) -> bool:
        held = self.held.get(x)
        return (
            x.tensor is not None
            or (held is not None and held[1] == self.order)
            or self._keeps_its_order(x)
            or (x, inverse(self.order)) in self.views
        )

    def _stored_axes(self, x: Value) -> Permutation:
        return self.order[len(self.order) - x.rank :]

    def _keeps_its_order(self, x: Value) -> bool:
        return list(self._stored_axes(x)) == sorted(self._stored_axes(x))

    def _transposed(self, x: Value, order: Permutation) -> Value:
        x, order = self._composed(x, order)
        if x.tensor is not None or order == tuple(range(x.rank)):
            return self.b.transpose(x, order)
        if (x, order) not in self.views:
            self.views[x, order] = view = self.b.transpose(x, order)
            self.held[view] = x, order
        return self.views[x, order]

    def data(self, value: Value) -> Value:
        rank = len(self.order)
        if not value.rank:
            return value
        if value.rank < rank and value in self.held:
            value = self._transposed(*self.held[value])
        if value.rank < rank and self._keeps_its_order(value):
            return self.b.unsqueeze(value, set(range(rank)) - set(self._stored_axes(value)))
        return self._transposed(self.b.to_rank(value, rank), inverse(self.order))

    def axes(self, value: Value) -> Value:
        if value.ints is None:
            return self.b.gather(self.ints(self.order), self.b.mod(value, len(self.order)))
        stored = [self.order[normal_axis(axis, len(self.order))] for axis in value.ints]
        return self.ints(stored) if value.rank else self.b.const(stored[0])

    def per_axis(self, value: Value) -> Value:
        return self.b.gather(value, inverse(self.order))

    def ints(self, numbers: Sequence[int]) -> Value:
        return self.b.ints(numbers)
