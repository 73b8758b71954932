"""Follows values across the boundaries of bodies and state variables, where the graph has no edge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.control import Assign, If, Loop, ReadValue


class Dataflow:
    def __init__(self, graphs: Sequence[Graph]) -> None:
        """`graphs` is a graph and all the bodies in it."""
        self._sources: dict[Value, list[Value]] = {}
        self._targets: dict[tuple[Op, int], list[Value]] = {}
        for op, port, target in _crossings(graphs):
            self._sources.setdefault(target, []).append(op.inputs[port])
            self._targets.setdefault((op, port), []).append(target)

    def sources(self, value: Value) -> list[Value]:
        """The values that this one is copied from, or else the inputs of its producer."""
        return self._sources.get(value, value.producer.inputs)

    def targets(self, op: Op, port: int) -> list[Value]:
        """The values that this operand is copied to, if it crosses a boundary."""
        return self._targets.get((op, port), [])


def _crossings(graphs: Sequence[Graph]) -> Iterator[tuple[Op, int, Value]]:
    ops = [op for graph in graphs for op in graph if isinstance(op, If | Loop | ReadValue | Assign)]
    states = {op.variable_id: op.output for op in ops if isinstance(op, ReadValue)}
    for op in ops:
        if isinstance(op, ReadValue | Assign) and op.variable_id in states:
            yield op, 0, states[op.variable_id]
        first_operand, first_result, carried = (2, 1, op.carried) if isinstance(op, Loop) else (1, 0, 0)
        for body in op.bodies():
            parameters, results = body.inputs, body.results[first_result:]
            yield from ((op, port, parameter) for port, parameter in enumerate(parameters, first_operand))
            yield from ((result, 0, output) for result, output in zip(results, op.outputs, strict=True))
            for n in range(carried):
                yield results[n], 0, parameters[n]
                yield op, first_operand + n, op.outputs[n]  # after no iteration
