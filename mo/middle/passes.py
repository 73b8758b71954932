"""The optimiser's passes, in order. What they do is true for any runtime: see legalize.py for the rest."""

from __future__ import annotations

import importlib
from collections.abc import Sequence
from types import ModuleType

from mo.ir.op import Op
from mo.middle.fuse import activations, convolutions, norms, prelu, scale_shift
from mo.middle.rules import Pass, Rule, in_every_graph, rule_pass, rules_of
from mo.middle.simplify import caches, concats, dropout, folding, loops, quantization, slice_updates
from mo.middle.simplify.bounds import simplify_bounds
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.simplify.refinement import refine_types
from mo.middle.simplify.shapes import simplify_shapes
from mo.middle.simplify.sorting import narrow_sorts
from mo.middle.simplify.transpose_sinking import sink_transposes
from mo.ops.activation import Tanh
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression
from mo.options import Options
from mo.progress import Progress


def _rules(*modules: ModuleType) -> Pass:
    return rule_pass(rules_of(*modules))


def _remove_dead(b: Builder) -> None:
    b.graph.remove_dead()


def _with_loop_rules(name: str, *modules: ModuleType) -> Pass:
    """The rules of `modules`, and of one more whose rules all need a Loop or an If, imported if there is one."""

    def run(b: Builder) -> None:
        more = [importlib.import_module(f"mo.middle.{name}")] if any(op.bodies() for op in b.graph) else []
        _rules(*modules, *more)(b)

    return run


def _roll_steps(b: Builder) -> None:
    if any(isinstance(op, Tanh) for op in b.graph):  # every cell has one
        from mo.middle.fuse.rnn.unrolled import roll_steps

        roll_steps(b)


def _prune_candidates(b: Builder) -> None:
    if any(isinstance(op, NonMaxSuppression) for op in b.graph):
        from mo.middle.fuse.nms.pruning import prune_candidates

        prune_candidates(b)


def _batch_suppressions(b: Builder) -> None:
    if sum(isinstance(op, NonMaxSuppression) for op in b.graph) > 1:
        from mo.middle.fuse.nms.batching import batch_suppressions  # only a detector needs it

        batch_suppressions(b)


def _control_flow(b: Builder) -> set[Op]:
    return {op for op in b.graph if op.bodies()}


def _flatten_control_flow(b: Builder) -> None:
    """Removes the Ifs and Loops that need not be, and simplifies their ops together with those around them."""
    while before := _control_flow(b):
        from mo.middle.simplify import inlining, vectorization

        _rules(inlining, vectorization)(b)
        if _control_flow(b) == before:
            return
        _simplify_again(b)


def _tidy_around_loops(b: Builder) -> None:
    """The loop rules leave arithmetic on trip counts, most of which cancels, and may show more loops to be needless."""
    if _control_flow(b):
        _simplify_again(b)
        _flatten_control_flow(b)


def _simplify_again(b: Builder) -> None:
    rules = _rules(folding, loops)
    for step in rules, refine_types, eliminate_common_subexpressions, simplify_shapes, rules, refine_types:
        step(b)
    simplify_bounds(b)


OPTIMISING: tuple[Pass, ...] = (
    _remove_dead,
    _rules(dropout),  # early too, because a dropout would keep its neighbours from fusing
    eliminate_common_subexpressions,
    quantization.fold_quantized_constants,
    _rules(slice_updates),  # before the shape subgraphs that it matches are simplified
    simplify_shapes,
    _rules(folding, concats, quantization, loops, activations, prelu, norms),
    simplify_bounds,
    _flatten_control_flow,
    eliminate_common_subexpressions,
    _with_loop_rules("fuse.rnn.sequences", folding, loops),
    _tidy_around_loops,
    _rules(caches),
    _roll_steps,
    _batch_suppressions,
    narrow_sorts,
    _prune_candidates,
    _with_loop_rules("fuse.rnn.projections", loops),
    sink_transposes,
    _rules(folding, quantization, scale_shift, convolutions),
)


def optimize(b: Builder, options: Options, progress: Progress, user_rules: Sequence[Rule] = ()) -> None:
    steps: list[Pass] = [
        *([_remove_dead, rule_pass(user_rules)] if user_rules else []),
        *([folding.fold_shapes] if options.static_shape else []),
        *(OPTIMISING if options.optimize else []),
        _remove_dead,
        _rules(dropout),
    ]
    for step in progress.over("Optimising", steps):
        in_every_graph(step)(b)
