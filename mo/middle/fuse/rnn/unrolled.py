"""Rolls the steps of an unrolled LSTM or GRU into a sequence op."""

from __future__ import annotations

from collections.abc import Iterator

from mo.ir.dims import Dim
from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.fuse.rnn.sequences import sequence_op
from mo.middle.fuse.rnn.stacking import join_steps, stacked, unpack_states
from mo.middle.fuse.rnn.steps import Chain, Step, find_chains
from mo.middle.provenance import absorb
from mo.middle.rules import apply_rules
from mo.middle.simplify import folding
from mo.ops.builder import Builder
from mo.ops.movement import Concat, Split
from mo.ops.recurrent import GRUSequence, LSTMSequence
from mo.ops.shape import Broadcast
from mo.ops.shape_agnostic import shape_agnostic


def roll_steps(b: Builder) -> None:
    """Cell(x[n], ... Cell(x[1], Cell(x[0], state))) -> LSTMSequence(x, state) or GRUSequence(x, state)

    A lone step stays as it is: its MatMuls run faster than a cell op or a sequence op.
    """
    apply_rules(b, [unpack_states])
    replaced: dict[Value, Value] = {}  # one chain's results are another's inputs
    for chain in find_chains(b):
        for run in list(_runs(chain.steps, replaced)):
            if len(run) > 1:
                _roll(b, chain, run, replaced)
    if b.added:
        b.graph.remove_dead()
    if replaced:
        apply_rules(b, [join_steps, folding.merge_transposes, folding.cancel_reversals])


def _runs(steps: list[Step], replaced: dict[Value, Value]) -> Iterator[list[Step]]:
    """Cuts a chain where an input depends on the steps before, as in a decoder, and where a cell state is read."""
    run, needed = steps[:1], set[Op]()
    for step in steps[1:]:
        needed_by([replaced.get(step.x, step.x)], needed)
        last = run[-1]
        is_state_read = any(op not in last.ops + step.ops for state in last.new[1:] for op in state.consumers)
        if is_state_read or run[0].new[-1].producer in needed:
            yield run
            run = []
        run.append(step)
    yield run


def _roll(b: Builder, chain: Chain, run: list[Step], replaced: dict[Value, Value]) -> None:
    b.origin = run[-1].new[0].producer.origin
    inputs, states = ([replaced.get(x, x) for x in values] for values in ([step.x for step in run], run[0].old))
    may_broadcast = not any(isinstance(op, Concat) for op in chain.model.ops)
    x = stacked(b, inputs)
    backwards = None if x else stacked(b, inputs[::-1])
    if not (x := x or backwards):
        if any(x.shape[1] != inputs[0].shape[1] or (may_broadcast and _batch(x) != _batch(inputs[0])) for x in inputs):
            return
        x = b.stack(inputs, 1)
    for state in states if may_broadcast else ():
        if _batch(state) not in (1, _batch(x)):
            x = b(Broadcast(x, b.vector([b.dims(state, [0]), 1, 1]), "bidirectional"))
    shape = [b.dims(x, [0]), b.dims(chain.cell.gates[0].bias, [0])]
    states = [state if _batch(state) == _batch(x) else b.broadcast(state, shape) for state in states]
    direction = "reverse" if backwards else "forward"
    outputs, *finals = sequence_op(b, chain.cell, chain.model.old[0], x, states, direction)
    sequence = next(op for op in reversed(b.added) if isinstance(op, LSTMSequence | GRUSequence))

    ops = dict.fromkeys(op for step in run for op in step.ops)
    results = dict(zip(run[-1].new, finals, strict=True))
    if any(op not in ops for step in run[:-1] for op in step.new[0].consumers):
        rows = b.multi(Split(outputs, b.const(1), len(run)))
        for step, row in zip(run, rows[::-1] if backwards else rows, strict=True):
            results[step.new[0]] = b.squeeze(row, [1])
    for old, new in results.items():
        b.graph.replace(old, new)
    replaced.update(results)
    for op in ops:
        absorb(sequence, op)


def _batch(x: Value) -> Dim:
    return shape_agnostic(x).shape[0]
