"""Work-arounds for recurrent layers, and faster forms of their loops for the CPU plugin."""

from __future__ import annotations

from mo.ir.dims import low
from mo.ir.types import f32, f64, is_static
from mo.ir.value import Value
from mo.middle.match.loop_parts import LoopParts
from mo.middle.match.row_functions import dense_width, sliced_operand
from mo.middle.rules import Rule, apply_rules, rules_of
from mo.middle.simplify import folding, loops
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.simplify.shapes import simplify_shapes
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.elementwise import Equal, Select
from mo.ops.movement import Split
from mo.ops.recurrent import AnySequence

_MOST_UNROLLED_OPS = 600  # they take about 0.3 s to compile
_WIDEST_UNROLLED_CELL = 256  # columns of a MatMul; beyond that, the arithmetic outweighs the Loop


@workaround(seen_in="2026.5", tuning=True)
def fuse_float64_sequences(b: Builder) -> None:
    """Loop(sliced x) { float64 cell } -> LSTMSequence(x), GRUSequence(x) or RNNSequence(x)

    The plugin computes float64 as float32, so its float32 kernels serve. The optimiser fuses only float32 cells.
    """
    before = [op for op in b.graph if isinstance(op, Loop) and any(x.dtype == f64 for x in op.operands)]
    if not before:
        return
    from mo.middle.fuse.rnn import sequences  # few models need it

    fuse = Rule((Loop,), lambda b, op: sequences.fuse_cell(b, op, f64))
    apply_rules(b, [fuse])
    if any(op not in b.graph for op in before):
        apply_rules(b, [*rules_of(folding, loops), fuse])
        simplify_shapes(b)
        apply_rules(b, rules_of(folding))
        eliminate_common_subexpressions(b)


@workaround(seen_in="2026.5")
def keep_state_of_empty_sequence(b: Builder) -> None:
    """A sequence op's final state -> Select(steps == 0, initial state, final state)

    After zero steps, the final state is uninitialised memory.
    """
    for op in [op for op in b.graph if isinstance(op, AnySequence) and low(op.x.shape[1]) < 1]:
        b.origin = op.origin
        for initial, final in zip(op.inputs[1:], op.outputs[1:], strict=False):
            uses = list(final.uses)
            if not all(isinstance(x, Select) and isinstance(x.condition.producer, Equal) for x, _ in uses):
                kept = b.select(b.equal(b.dim(op.x, 1), 0), initial, final)
                for consumer, port in uses:
                    b.graph.set_input(consumer, port, kept)


@workaround(Loop, seen_in="2026.5", tuning=True)
def unroll_short_recurrence(b: Builder, op: Loop) -> list[Value] | None:
    """Loop(constant steps, sliced x) { small cell } -> a cell for each step

    An iteration costs about as much as a small cell of static shapes.
    """
    loop = LoopParts(b, op)
    if not (steps := _steps_to_unroll(loop)):
        return None
    # Rows come out of the Split without their first axis, because the plugin would copy each to squeeze it.
    rows = {}
    for inner in op.body.ordered():
        if inner.outputs and (x := sliced_operand(loop, inner.outputs[0])):
            rows[inner.output] = b.multi(Split(b.reshape(x, [-1, b.dim(x, 2)]), b.const(0), steps))
    states, scans = [each.initial for each in loop.carried], list[list[Value]]()
    for step in range(steps):
        copies = loop.invariant | {row: pieces[step] for row, pieces in rows.items()}
        copies.update(zip(op.body.inputs[: op.carried], states, strict=True))
        for inner in op.body.ordered():
            if inner.inputs and inner.outputs and inner.outputs[0] not in rows:
                b.origin, copy = inner.origin, inner.with_inputs([copies.get(x, x) for x in inner.inputs])
                copy.fused_origins = inner.fused_origins
                copies.update(zip(inner.outputs, b.multi(copy), strict=True))
        results = [b.capture(copies.get(x, x)) for x in op.body.outputs[1:]]
        states = results[: op.carried]
        scans.append(results[op.carried :])
    b.origin = op.origin
    return states + [b.concat(pieces, 0) for pieces in zip(*scans, strict=True)]


def _steps_to_unroll(loop: LoopParts) -> int | None:
    steps = int(loop.trip_count.scalar or 0)
    if steps < 2 or not loop.is_counted or {(x.rank, x.shape[0]) for x in loop.sliced.values()} != {(3, steps)}:
        return None
    if not all(op.outputs and sliced_operand(loop, op.outputs[0]) for row in loop.sliced for op in row.consumers):
        return None
    if any(x.current.dtype != f32 or not is_static(x.current.shape) for x in loop.carried):
        return None
    ops = [op for op in loop.op.body if op.inputs and op.outputs]
    widths = [width for x in loop.carried for op in x.current.consumers if (width := dense_width(op))]
    if not widths or max(widths) > _WIDEST_UNROLLED_CELL or any(op.bodies() or not op.pure for op in ops):
        return None
    return steps if steps * len(ops) <= _MOST_UNROLLED_OPS else None
