"""Finds the chains of equal LSTM or GRU steps in an unrolled RNN.

A cell is recognised once for each chain. The other steps are only compared with that one, op by op.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mo.ir.op import Op
from mo.ir.types import f32, is_static, static
from mo.ir.value import Value
from mo.middle.fuse.rnn import cells
from mo.middle.match.algebra import commuted_operands, input_of
from mo.middle.match.constants import is_zeros
from mo.ops.activation import Tanh
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Multiply

_MAX_DEPTH = 30  # ops from a step's inputs to its output


class Step(NamedTuple):
    x: Value
    old: list[Value]  # the hidden state, and an LSTM's cell state
    new: list[Value]
    ops: list[Op]


class Chain(NamedTuple):
    cell: cells.Cell
    model: Step  # in which the cell was recognised
    steps: list[Step]


def find_chains(b: Builder) -> list[Chain]:
    """Each step of a chain has the same weights, and takes its states from the step before."""
    chains: list[Chain] = []
    ending_in: dict[Value, Chain] = {}
    taken: set[Value] = set()
    for old, new in _links(b):
        if new[0] in taken:
            continue
        chain = ending_in.get(old[0])
        if chain and (step := _like(chain.model, new[0], {})) and step.old == chain.steps[-1].new:
            del ending_in[old[0]]
            chain.steps.append(step)
        elif chain := _recognised(b, old, new):
            if old[0] not in taken and (first := _step_before(b, chain.model)):
                chain.steps.insert(0, first)
                taken.add(old[0])
            chains.append(chain)
        else:
            continue
        ending_in[new[0]] = chain
        taken.add(new[0])
    return chains


def _links(b: Builder) -> Iterator[tuple[list[Value], list[Value]]]:
    """The old and new states of what may be a step that follows another, in topological order."""
    lstm_outputs: dict[Value, Value] = {}  # by their cell states
    gru_outputs: set[Value] = set()
    for op in b.graph.ordered():
        if not isinstance(op, Add | Multiply) or op.output.rank != 2 or op.output.dtype != f32:
            continue
        y = op.output
        if state := cells.lstm_state(y):
            lstm_outputs[state] = y
            yield from (([lstm_outputs[x], x], [y, state]) for x in _blended(state) if x in lstm_outputs)
        elif any(input_of(x, Tanh) for x in _blended(y)):
            gru_outputs.add(y)
            yield from (([x], [y]) for x in _blended(y) if x in gru_outputs)


def _blended(value: Value) -> list[Value]:
    """The factors in `p * q + r * s`."""
    return [x for term, _ in commuted_operands(value, Add) for x, _ in commuted_operands(term, Multiply)]


def _recognised(b: Builder, old: list[Value], new: list[Value]) -> Chain | None:
    cell = cells.lstm_cell(b, old[0], new[0], old[1]) if old[1:] else cells.gru_cell(b, old[0], new[0])
    if not cell or cell.x in old or any(x.shape[1] != cell.gates[0].bias.shape[0] for x in old + new):
        return None
    ops: dict[Op, None] = {}

    def visit(value: Value, depth: int) -> bool:
        op = value.producer
        if value.tensor is not None or value is cell.x or value in old or op in ops:
            return True
        if not op.inputs or not depth or not all(visit(x, depth - 1) for x in op.inputs):
            return False
        ops[op] = None
        return True

    if not visit(new[0], _MAX_DEPTH):
        return None
    model = Step(cell.x, old, new, list(ops))
    return Chain(cell, model, [model])


def _step_before(b: Builder, model: Step) -> Step | None:
    hidden = model.old[0]
    step = _like(model, hidden, {})
    if not step and is_static(hidden.shape):
        # With static shapes, a first state of zeros has been folded into the ops that read nothing else.
        folded = {hidden: b.const(np.zeros(static(hidden.shape), f32))}
        for op in model.ops:
            inputs = [folded.get(x, x) for x in op.inputs]
            if all(x.tensor is not None for x in inputs):
                folded.update(zip(op.outputs, b.multi(op.with_inputs(inputs)), strict=True))
        step = _like(model, hidden, {x: y for x, y in folded.items() if y.tensor is not None})
    return step if step and step.new == model.old else None


def _like(model: Step, new_hidden: Value, constants: dict[Value, Value]) -> Step | None:
    """The step that ends in `new_hidden`, if it computes what `model` does when some values of that are constants."""
    twins = dict(constants)
    leaves = [model.x, *model.old]
    pending = [(model.new[0], new_hidden)]
    while pending:
        ours, theirs = pending.pop()
        op, other = ours.producer, theirs.producer
        if ours.tensor is not None or ours in twins:
            if not is_equal(twins.get(ours, ours), theirs):
                return None
            continue
        twins[ours] = theirs
        if ours in leaves:
            if ours.rank != theirs.rank or (ours is not model.x and ours.shape[1] != theirs.shape[1]):
                return None
        elif (rest := _beside_zeros(op, constants)) and not _has_zeros(other):
            pending.append((rest, theirs))  # adding them has been eliminated
        elif type(op) is type(other) and _signature(ours) == _signature(theirs):
            pending += zip(op.inputs, other.inputs, strict=True)
        else:
            return None
    if any(x not in twins for x in leaves + model.new):
        return None
    ops = dict.fromkeys(y.producer for x, y in twins.items() if x not in leaves and x not in constants)
    return Step(twins[model.x], [twins[x] for x in model.old], [twins[x] for x in model.new], list(ops))


def _signature(value: Value) -> tuple[object, ...]:
    return value.index, len(value.producer.inputs), value.producer.attributes()


def _beside_zeros(op: Op, constants: dict[Value, Value]) -> Value | None:
    """The `x` of Add(x, zeros)."""
    pairs = commuted_operands(op.outputs[0], Add)
    return next((x for x, zeros in pairs if zeros in constants and is_zeros(constants[zeros])), None)


def _has_zeros(op: Op) -> bool:
    return isinstance(op, Add) and any(map(is_zeros, op.inputs))


def is_equal(x: Value, y: Value) -> bool:
    """Whether two values are the same, or are constants with the same elements."""
    first, second = x.tensor, y.tensor
    if first is None or second is None:
        return x is y
    if first is second:
        return True
    return x.type == y.type and all(np.array_equal(first.read(block), second.read(block)) for block in first.blocks())
