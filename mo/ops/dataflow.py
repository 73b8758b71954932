"""Follows values back across the borders of bodies and state variables, where the graph has no edge."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.graph import Graph
from mo.ir.value import Value
from mo.ops.control import Assign, If, Loop, ReadValue


class Dataflow:
    def __init__(self, graphs: Sequence[Graph]) -> None:
        """`graphs` is a graph and all the bodies in it."""
        self._links: dict[Value, list[Value]] = {}
        ops = [op for graph in graphs for op in graph if isinstance(op, If | Loop | ReadValue | Assign)]
        assigned = {op.variable_id: [op.x] for op in ops if isinstance(op, Assign)}
        for op in ops:
            if isinstance(op, ReadValue):
                self._links[op.output] = [op.initial, *assigned.get(op.variable_id, ())]
            elif isinstance(op, If):
                for body in op.bodies():
                    self._link(body.inputs, op.operands)
                    self._link(op.outputs, body.outputs)
            elif isinstance(op, Loop):
                results = op.body.outputs[1:]
                self._link(op.body.inputs, op.operands)
                self._link(op.body.inputs, results[: op.carried])
                self._link(op.outputs, results)
                self._link(op.outputs, op.operands[: op.carried])

    def sources(self, value: Value) -> list[Value]:
        """The values that this one is copied from, or else the inputs of its producer."""
        return self._links.get(value, value.producer.inputs)

    def _link(self, targets: Sequence[Value], sources: Sequence[Value]) -> None:
        for target, source in zip(targets, sources, strict=False):
            self._links.setdefault(target, []).append(source)
