"""A mutable view of a Loop, for rules that change its inputs and outputs."""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import Add


class Carried(NamedTuple):
    """A loop-carried value: its initial value, its Parameter and Result in the body, and the Loop's output."""

    initial: Value
    current: Value  # in the body
    result: Op
    final: Value

    @property
    def next_value(self) -> Value:
        return self.result.inputs[0]

    def counts_up(self) -> bool:
        match self.next_value:
            case Value(Add(x, y)) if not x.rank and x.dtype.kind == "i":
                return (x is self.current and y.scalar == 1) or (y is self.current and x.scalar == 1)
        return False


class LoopParts:
    """Edit the members, building in the body with `body`, which can read outer values; then call `rebuilt`."""

    def __init__(self, b: Builder, op: Loop) -> None:
        self.b, self.op = b, op
        self.trip_count, self.initial_condition = op.trip_count, op.condition
        self.condition, *results = op.body.results  # a Result that says whether another iteration runs
        pairs = list(zip(op.body.inputs, op.operands, strict=True))
        ports = zip(pairs[: op.carried], results, op.outputs, strict=False)
        self.carried = [Carried(initial, current, result, final) for (current, initial), result, final in ports]
        self.sliced = dict(pairs[op.carried : op.carried + op.sliced])  # body slice -> outer tensor
        self.invariant = dict(pairs[op.carried + op.sliced :])
        self.scanned: dict[Op, Value | None] = dict(zip(results[op.carried :], op.outputs[op.carried :], strict=True))
        self.replacements: dict[Value, Value] = {}  # for the outputs that the new Loop no longer has
        self.stacks: dict[Op, Value] = {}  # after `rebuilt`, the output for each of `scanned`

        self.body = Builder(op.body, b.warnings)
        self.body.outer, self.body.origin = b, op.origin
        self.body.captured = {operand: parameter for parameter, operand in self.invariant.items()}

    @property
    def is_counted(self) -> bool:
        """Whether the Loop runs exactly `trip_count` iterations."""
        return bool(self.initial_condition.scalar and self.condition.inputs[0].scalar) and self.trip_count.scalar != -1

    def outside(self, value: Value) -> Value | None:
        """The outer value that equals `value` of the body, if that is loop-invariant."""
        return self.b.capture(value) if value.tensor is not None else self.invariant.get(value)

    def iteration_counters(self) -> list[Value]:
        """The values in the body that count the iterations: 0, 1, 2, ..."""
        return [each.current for each in self.carried if each.initial.scalar == 0 and each.counts_up()]

    def row_of(self, tensor: Value) -> Value:
        """In the body, the current iteration's slice of an outer tensor that has one row per iteration."""
        row = next((row for row, operand in self.sliced.items() if operand is tensor), None)
        if row is None:
            row = self.body.parameter(tensor.producer.origin, tensor.dtype, (1, *tensor.shape[1:]))
            self.sliced[row] = tensor
        return self.body.squeeze(row, [0])

    def scan(self, row: Value) -> Op:
        """Stack a value of the body over all iterations. The returned key finds the output in `stacks`."""
        self.body.result(self.body.unsqueeze(row, [0]))
        self.scanned[self.op.body.results[-1]] = None
        return self.op.body.results[-1]

    def rebuilt(self) -> list[Value | None]:
        """What replaces each output of the old Loop."""
        graph = self.op.body
        results = [self.condition, *(each.result for each in self.carried), *self.scanned]
        for result in set(graph.results) - set(results):
            graph.remove(result)
        graph.remove_dead()
        invariant = self.invariant | {parameter: operand for operand, parameter in self.body.captured.items()}
        sliced, invariant = ({p: x for p, x in group.items() if p.uses} for group in (self.sliced, invariant))
        operands = {each.current: each.initial for each in self.carried} | sliced | invariant
        for parameter in [parameter for parameter in graph.inputs if parameter not in operands]:
            graph.remove(parameter.producer)
        graph.parameters, graph.results = [parameter.producer for parameter in operands], results
        loop = Loop(
            self.trip_count, self.initial_condition, tuple(operands.values()), graph, len(self.carried), len(sliced)
        )
        outputs = self.b.multi(loop)
        self.stacks = dict(zip(self.scanned, outputs[len(self.carried) :], strict=True))
        new = dict(zip([*(each.final for each in self.carried), *self.scanned.values()], outputs, strict=True))
        return [self.replacements.get(old) or new.get(old) for old in self.op.outputs]
