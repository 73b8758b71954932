"""Lifts LSTM and GRU cells out of loops, as sequence ops. A loop of stacked cells loses them one by one."""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.graph import needed_by
from mo.ir.types import f32, i32, i64
from mo.ir.value import Value
from mo.middle import cells
from mo.middle.folding import unreversed
from mo.middle.layout import pending
from mo.middle.loop_parts import Carried, LoopParts
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import GreaterEqual, LessEqual, Select
from mo.ops.recurrent import GRUSequence, LSTMSequence
from mo.ops.shape import Squeeze, Unsqueeze


class _State(NamedTuple):
    carried: Carried
    computed: Value  # by the cell
    finished: Value | None  # true for the rows that have reached their length, and keep their state


def _state(carried: Carried) -> _State:
    match carried.following.producer:
        case Select(finished, kept, computed) if kept is carried.current:
            return _State(carried, computed, finished)
    return _State(carried, carried.following, None)


def _lengths(loop: LoopParts, finished: Value) -> Value | None:
    """The outer vector of lengths, if `finished` is the column `trip >= lengths`."""
    match finished:
        case Value(Unsqueeze(Value(GreaterEqual(trip, lengths) | LessEqual(lengths, trip)), Value(ints=(1,)))):
            return loop.outside(lengths) if trip in loop.trip_numbers() and lengths.rank == 1 else None
    return None


@rule(Loop)
def lift_cell(b: Builder, op: Loop) -> list[Value | None] | None:
    loop = LoopParts(b, op)
    if not loop.is_counted or not loop.sliced:
        return None
    steady = [each for each in loop.carried if each.current.rank == 2 and each.current.shape == each.initial.shape]
    states = [_state(each) for each in steady if each.current.dtype == f32]
    for hidden in states:
        own = [state for state in states if state.computed is cells.lstm_state(hidden.computed)][:1]
        if own:
            cell = cells.lstm_cell(b, hidden.carried.current, hidden.computed, own[0].carried.current)
        else:
            cell = cells.gru_cell(b, hidden.carried.current, hidden.computed)
        if cell and _lift(b, loop, cell, [hidden, *own]):
            return loop.rebuilt()
    return None


def _lift(b: Builder, loop: LoopParts, cell: cells.Cell, states: list[_State]) -> bool:
    hidden, source = states[0], cell.x.producer
    if not (isinstance(source, Squeeze) and source.x in loop.sliced and source.axes.ints == (0,)):
        return False
    lengths = _lengths(loop, hidden.finished) if hidden.finished else None
    if any(state.finished is not hidden.finished for state in states) or (hidden.finished and not lengths):
        return False
    if any(state.carried.initial.shape[0] != cell.x.shape[0] for state in states) or not _is_private(loop, states):
        return False
    b.origin = loop.body.origin = hidden.computed.producer.origin
    x, backwards = _batch_first(b, loop.sliced[source.x], may_unreverse=lengths is None)
    outputs, *finals = (b.squeeze(y, [1]) for y in _sequence(b, cell, x, states, "reverse" if backwards else "forward"))
    rows = b.transpose(outputs, [1, 0, 2])
    if lengths is None:
        loop.op.body.replace(hidden.computed, loop.row_of(b.slice(rows, 0, None, None, -1) if backwards else rows))
    else:
        # The runtime is slow, and wrong, with rows that end early. So all run to the end, and the excess is ignored.
        _mask_outputs(b, loop, hidden, rows, lengths)
        history = b.concat([b.unsqueeze(hidden.carried.initial, [1]), outputs], 1)
        finals[0] = b.gather(history, b.minimum(b.maximum(b.cast(lengths, i64), 0), b.dim(x, 1)), 1, batch_dims=1)
    for state, final in zip(states, finals, strict=True):
        loop.carried.remove(state.carried)
        loop.replacements[state.carried.final] = final
    b.origin = loop.op.origin
    return True


def _mask_outputs(b: Builder, loop: LoopParts, hidden: _State, rows: Value, lengths: Value) -> None:
    trips = b.unsqueeze(b.cast(b.range(0, b.dim(rows, 0)), lengths.dtype), [1, 2])
    finished = b.less_equal(b.unsqueeze(lengths, [1]), trips)
    for reader in hidden.computed.readers:
        if filler := loop.outside(reader.inputs[1]):
            loop.op.body.replace(reader.output, loop.row_of(b(Select(finished, filler, rows))))


def _batch_first(b: Builder, rows: Value, may_unreverse: bool) -> tuple[Value, bool]:
    """The input as [batch, steps, features], and whether the loop read it from its end."""
    stored, order = pending(rows) or (rows, (0, 1, 2))
    plain = unreversed(stored, order[0]) if may_unreverse else None
    return b.transpose(plain or stored, [order[1], order[0], order[2]]), plain is not None


def _is_private(loop: LoopParts, states: list[_State]) -> bool:
    """Whether the rest of the body needs nothing of the cell but its output, and that only for unfinished rows."""
    hidden, own = states[0], {state.carried.result for state in states}
    others = [result.inputs[0] for result in loop.op.body.results if result not in own]
    needed = needed_by(others, {hidden.computed.producer})
    if any(state.carried.current.producer in needed for state in states):
        return False
    if hidden.finished is None:
        return True
    masks = [reader for reader in hidden.computed.readers if reader is not hidden.carried.following.producer]
    masked = all(isinstance(x, Select) and x.condition is hidden.finished and loop.outside(x.then) for x in masks)
    return masked and not any(state.carried.final.uses for state in states[1:])  # an LSTM's cell state is lost


def _sequence(b: Builder, cell: cells.Cell, x: Value, states: list[_State], direction: str) -> tuple[Value, ...]:
    def stacked(operand: Value) -> Value:
        return b.unsqueeze(b.concat([b.transpose(gate.weights[operand], [1, 0]) for gate in cell.gates], 0), [0])

    # The CPU runtime has a fast kernel only if it can see, in just this form, that every row is of full length.
    shape = b.shape_of(x, i32)
    lengths = b.broadcast(b.gather(shape, [1]), b.gather(shape, [0]))
    biases = [gate.bias for gate in cell.gates] + ([cell.recurrent_bias] if cell.recurrent_bias else [])
    weights = stacked(cell.x), stacked(states[0].carried.current), b.unsqueeze(b.concat(biases, 0), [0])
    initial = [b.unsqueeze(state.carried.initial, [1]) for state in states]
    size = biases[0].shape[0]
    assert isinstance(size, int)
    if len(states) == 2:
        return b.multi(LSTMSequence(x, initial[0], initial[1], lengths, *weights, size, direction))
    return b.multi(
        GRUSequence(x, initial[0], lengths, *weights, size, direction, linear_before_reset=bool(cell.recurrent_bias))
    )
