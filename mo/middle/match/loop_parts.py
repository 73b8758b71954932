"""A Loop taken apart, for rules that change what crosses its boundary."""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import Add


class Carried(NamedTuple):
    initial: Value
    current: Value  # in the body
    result: Op
    final: Value

    @property
    def following(self) -> Value:
        return self.result.inputs[0]

    def counts_up(self) -> bool:
        match self.following:
            case Value(Add(x, y)) if not x.rank and x.dtype.kind == "i":
                return (x is self.current and y.scalar == 1) or (y is self.current and x.scalar == 1)
        return False


class LoopParts:
    """Edit the members, building in the body with `body`, which can read outer values; then call `rebuilt`."""

    def __init__(self, b: Builder, op: Loop) -> None:
        self.b, self.op = b, op
        self.trip_count, self.condition = op.trip_count, op.condition
        self.again, *results = op.body.results
        pairs = list(zip(op.body.inputs, op.operands, strict=True))
        ends = zip(pairs[: op.carried], results, op.outputs, strict=False)
        self.carried = [Carried(initial, current, result, final) for (current, initial), result, final in ends]
        self.sliced = dict(pairs[op.carried : op.carried + op.sliced])  # a row in the body, and the whole outside
        self.invariant = dict(pairs[op.carried + op.sliced :])
        self.scanned: dict[Op, Value | None] = dict(zip(results[op.carried :], op.outputs[op.carried :], strict=True))
        self.replacements: dict[Value, Value] = {}  # for the outputs that the new Loop does not give
        self.stacks: dict[Op, Value] = {}  # after `rebuilt`, the output for each of `scanned`

        self.body = Builder(op.body, b.warnings)
        self.body.outer, self.body.origin = b, op.origin
        self.body.captured = {operand: parameter for parameter, operand in self.invariant.items()}

    @property
    def is_counted(self) -> bool:
        """Whether it makes exactly `trip_count` trips."""
        return bool(self.condition.scalar and self.again.inputs[0].scalar) and self.trip_count.scalar != -1

    def outside(self, value: Value) -> Value | None:
        """The outer value for one of the body that is the same on every trip."""
        return self.b.capture(value) if value.tensor is not None else self.invariant.get(value)

    def trip_numbers(self) -> list[Value]:
        """The values in the body that are 0 on the first trip, 1 on the second, and so on."""
        return [each.current for each in self.carried if each.initial.scalar == 0 and each.counts_up()]

    def row_of(self, whole: Value) -> Value:
        """In the body, this trip's row of an outer value that has one for each trip."""
        row = next((row for row, operand in self.sliced.items() if operand is whole), None)
        if row is None:
            row = self.body.parameter(whole.producer.origin, whole.dtype, (1, *whole.shape[1:]))
            self.sliced[row] = whole
        return self.body.squeeze(row, [0])

    def scan(self, row: Value) -> Op:
        """Collect a value of the body from every trip. The returned key finds the output in `stacks`."""
        self.body.result(self.body.unsqueeze(row, [0]))
        self.scanned[self.op.body.results[-1]] = None
        return self.op.body.results[-1]

    def rebuilt(self) -> list[Value | None]:
        """What replaces each output of the old Loop."""
        graph = self.op.body
        results = [self.again, *(each.result for each in self.carried), *self.scanned]
        for result in set(graph.results) - set(results):
            graph.remove(result)
        graph.remove_dead()
        invariant = self.invariant | {parameter: operand for operand, parameter in self.body.captured.items()}
        sliced, invariant = ({p: x for p, x in group.items() if p.uses} for group in (self.sliced, invariant))
        operands = {each.current: each.initial for each in self.carried} | sliced | invariant
        for parameter in [parameter for parameter in graph.inputs if parameter not in operands]:
            graph.remove(parameter.producer)
        graph.parameters, graph.results = [parameter.producer for parameter in operands], results
        loop = Loop(self.trip_count, self.condition, tuple(operands.values()), graph, len(self.carried), len(sliced))
        outputs = self.b.multi(loop)
        self.stacks = dict(zip(self.scanned, outputs[len(self.carried) :], strict=True))
        new = dict(zip([*(each.final for each in self.carried), *self.scanned.values()], outputs, strict=True))
        return [self.replacements.get(old) or new.get(old) for old in self.op.outputs]
