"""Faster forms of recurrent loops for the CPU plugin. They are tuning: the answer is right without them."""

from __future__ import annotations

from mo.ir.types import f64
from mo.middle.rules import Rule, apply_rules, rules_of
from mo.middle.simplify import folding, loops
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.simplify.shapes import simplify_shapes
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import Loop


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
