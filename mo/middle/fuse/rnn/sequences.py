"""Fuses the recurrent cells in loops into sequence ops. Stacked cells in one loop are fused one at a time."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.types import DType, f32, static
from mo.ir.value import Value
from mo.middle.fuse.rnn import cells
from mo.middle.fuse.rnn.masks import Mask, Schedule, schedule
from mo.middle.match.constants import is_zeros
from mo.middle.match.loop_parts import Carried, LoopParts
from mo.middle.match.row_functions import for_all_rows, row_functions
from mo.middle.match.transposes import as_transpose
from mo.middle.provenance import absorb
from mo.middle.rules import rule
from mo.middle.simplify.folding import unreversed
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import Select
from mo.ops.recurrent import AnySequence, GRUSequence, LSTMSequence, RNNSequence, full_lengths
from mo.ops.shape import ShapeOf

_SATURATING = 3e4  # saturates any gate's Sigmoid, and fits in FP16


class _State(NamedTuple):
    carried: Carried
    computed: Value  # by the cell
    mask: Mask | None  # which lets some rows keep their state


def _state(carried: Carried) -> _State:
    match carried.next_value.producer:
        case Select(condition, kept, computed) if kept is carried.current:
            return _State(carried, computed, Mask(condition, active_when=False))
        case Select(condition, computed, kept) if kept is carried.current:
            return _State(carried, computed, Mask(condition, active_when=True))
    return _State(carried, carried.next_value, None)


@rule(Loop)
def fuse_rnn_sequence(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(sliced x) { cell } -> LSTMSequence(x), GRUSequence(x) or RNNSequence(x), and a Loop for the rest.

    Runtimes have kernels for these only in float32.
    """
    return fuse_cell(b, op, f32)


def fuse_cell(b: Builder, op: Loop, dtype: DType) -> list[Value | None] | None:
    loop = LoopParts(b, op)
    if not loop.is_counted or not loop.sliced:
        return None
    same_shape = [each for each in loop.carried if each.current.rank == 2 and each.current.shape == each.initial.shape]
    states = [_state(each) for each in same_shape if each.current.dtype == dtype]
    for hidden in states:
        own = [state for state in states if state.computed is cells.lstm_state(hidden.computed)][:1]
        if own:
            cell = cells.lstm_cell(b, hidden.carried.current, hidden.computed, own[0].carried.current)
        else:
            step = hidden.carried.current, hidden.computed
            cell = cells.gru_cell(b, *step) or cells.simple_cell(b, *step)
        # Keras carries its last output as a duplicate of the hidden state.
        duplicates = [x for x in states if x is not hidden and x.mask and x[1:] == hidden[1:]]
        if cell and _lift(b, loop, cell, [hidden, *own], duplicates):
            return loop.rebuilt()
    return None


def _lift(b: Builder, loop: LoopParts, cell: cells.Cell, states: list[_State], duplicates: list[_State]) -> bool:
    hidden = states[0]
    if cell.x not in row_functions(loop, widest=sum(static([gate.bias.shape[0] for gate in cell.gates]))):
        return False
    if any(x.mask != hidden.mask or x.carried.initial.shape[0] != cell.x.shape[0] for x in states + duplicates):
        return False
    if not _is_private(loop, states, duplicates):
        return False
    b.origin = loop.body.origin = hidden.computed.producer.origin
    cell_ops = needed_by(state.computed for state in states)
    x, backwards = _batch_first(b, for_all_rows(loop, [cell.x])[cell.x], may_unreverse=hidden.mask is None)
    if hidden.mask is None:
        outputs, *finals = _sequence(b, cell, x, states, "reverse" if backwards else "forward")
        rows = b.transpose(outputs, [1, 0, 2])
        loop.op.body.replace(hidden.computed, loop.row_of(b.slice(rows, 0, None, None, -1) if backwards else rows))
    elif steps := schedule(b, loop, hidden.mask, x):
        finals = _lift_masked(b, loop, cell, x, steps, states, duplicates)
    else:
        return False
    for state, final in zip(states + duplicates, finals, strict=True):
        loop.carried.remove(state.carried)
        loop.replacements[state.carried.final] = final
    sequence = next(op for op in reversed(b.added) if isinstance(op, AnySequence))
    for op in loop.op.body.ordered():
        if op in cell_ops:
            absorb(sequence, op)
    b.origin = loop.op.origin
    return True


def _lift_masked(
    b: Builder,
    loop: LoopParts,
    cell: cells.Cell,
    x: Value,
    steps: Schedule,
    states: list[_State],
    duplicates: list[_State],
) -> list[Value]:
    """The final values of `states` and of `duplicates`."""
    hidden, x, body = states[0], steps.packed(x), loop.op.body
    if any(state.carried.final.uses for state in states[1:]):
        cell, x = _with_hold_input(b, cell, x, steps.is_past_end())
    outputs, _, *cell_state = _sequence(b, cell, x, states, "forward")
    histories = [steps.states(state.carried.initial, outputs) for state in [hidden, *duplicates]]
    rows = histories[0][0]
    for consumer in hidden.computed.consumers:
        filler = hidden.mask and hidden.mask.filler(consumer, hidden.computed)
        if filler and (outer := loop.outside(filler) or _zero(b, filler)):
            body.replace(consumer.output, loop.row_of(steps.filled(rows, outer)))
    for state, (each, _) in zip([hidden, *duplicates], histories, strict=True):
        body.replace(state.carried.next_value, loop.row_of(each))
    body.replace(hidden.computed, loop.row_of(rows))
    return [histories[0][1], *cell_state, *(last for _, last in histories[1:])]


def _zero(b: Builder, filler: Value) -> Value | None:
    return b.const(0, filler.dtype) if is_zeros(filler) else None


def _with_hold_input(b: Builder, cell: cells.Cell, x: Value, is_idle: Value) -> tuple[cells.Cell, Value]:
    """An LSTM with one more input, which sets its forget gate to 1 and its input gate to 0 in the masked steps."""
    gates = []
    for gate, weight in zip(cell.gates, (_SATURATING, -_SATURATING, 0, 0), strict=True):
        row = b.const(np.full((1, *static(gate.bias.shape)), weight, x.dtype))
        gates.append(gate._replace(weights=gate.weights | {cell.x: b.concat([gate.weights[cell.x], row], 0)}))
    return cell._replace(gates=gates), b.concat([b.select(is_idle, 0, x), b.cast(is_idle, x.dtype)], 2)


def _batch_first(b: Builder, rows: Value, may_unreverse: bool) -> tuple[Value, bool]:
    """The input as [batch, steps, features], and whether the loop read it from its end."""
    source, order = as_transpose(rows) or (rows, (0, 1, 2))
    forward = unreversed(source, order[0]) if may_unreverse else None
    return b.transpose(forward or source, [order[1], order[0], order[2]]), forward is not None


def _is_private(loop: LoopParts, states: list[_State], duplicates: list[_State]) -> bool:
    """Whether the rest of the body needs nothing of the cell but its output, and that only for active rows."""
    hidden, own = states[0], {state.carried.result for state in states + duplicates}
    others = [result.inputs[0] for result in loop.op.body.results if result not in own]
    needed = needed_by(
        others, {hidden.computed.producer, *(x.carried.next_value.producer for x in [hidden, *duplicates])}
    )
    if any(state.carried.current.producer in needed for state in states + duplicates):
        return False
    consumers = [consumer for consumer in hidden.computed.consumers if not isinstance(consumer, ShapeOf)]
    return hidden.mask is None or all(hidden.mask.filler(consumer, hidden.computed) for consumer in consumers)


def _sequence(b: Builder, cell: cells.Cell, x: Value, states: list[_State], direction: str) -> list[Value]:
    return sequence_op(b, cell, states[0].carried.current, x, [state.carried.initial for state in states], direction)


def sequence_op(
    b: Builder, cell: cells.Cell, hidden: Value, x: Value, states: list[Value], direction: str
) -> list[Value]:
    """The outputs, [batch, steps, units], and the final states. `hidden` is the state as the cell's gates name it."""

    def stacked(operand: Value) -> Value:
        return b.unsqueeze(b.concat([b.transpose(gate.weights[operand], [1, 0]) for gate in cell.gates], 0), [0])

    lengths = full_lengths(b, x)
    biases = [gate.bias for gate in cell.gates] + ([cell.recurrent_bias] if cell.recurrent_bias else [])
    weights = stacked(cell.x), stacked(hidden), b.unsqueeze(b.concat(biases, 0), [0])
    initial = [b.unsqueeze(state, [1]) for state in states]
    hidden_size = biases[0].shape[0]
    assert isinstance(hidden_size, int)
    op: Op
    if len(states) == 2:
        op = LSTMSequence(x, initial[0], initial[1], lengths, *weights, hidden_size, direction)
    elif len(cell.gates) == 1:
        op = RNNSequence(x, initial[0], lengths, *weights, hidden_size, direction, (cell.activation,))
    else:
        op = GRUSequence(x, initial[0], lengths, *weights, hidden_size, direction, linear_before_reset=bool(biases[3:]))
    return [b.squeeze(y, [1]) for y in b.multi(op)]
