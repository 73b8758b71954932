"""The passes, in order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import ModuleType

from mo.ir.graph import Graph
from mo.middle import (
    activations,
    affine,
    attention_faults,
    control,
    convolutions,
    dropout,
    finishing,
    folding,
    loop_faults,
    lowering,
    norms,
    recurrent,
    rewrite_faults,
    runtime_faults,
    size_faults,
)
from mo.middle.hiding import hide_constants
from mo.middle.layout import sweep_layout
from mo.middle.merging import merge_duplicates
from mo.middle.quantization import lower_snaps
from mo.middle.rules import Rule, apply_rules, rules_of
from mo.middle.shapes import simplify_shapes
from mo.middle.tails import refine_tails
from mo.ops.builder import Builder
from mo.options import Options
from mo.progress import Progress

Pass = Callable[[Builder], None]


def _rules(*modules: ModuleType) -> Pass:
    rules = rules_of(*modules)
    return lambda b: apply_rules(b, rules)


def _remove_dead(b: Builder) -> None:
    b.graph.remove_dead()


OPTIMISING: tuple[Pass, ...] = (
    _remove_dead,
    _rules(dropout),  # early too, for a dropout would keep its neighbours from fusing
    merge_duplicates,
    simplify_shapes,
    _rules(folding, control, activations, norms),
    merge_duplicates,
    _rules(folding, control, recurrent),
    sweep_layout,
    _rules(folding, affine, convolutions),
)
LOWERING: tuple[Pass, ...] = (
    _rules(lowering, runtime_faults, rewrite_faults, size_faults, attention_faults),
    loop_faults.refuse_strings,
    loop_faults.copy_handed_over_values,
    loop_faults.protect_invariants,
    loop_faults.loosen_carried_sizes,
    loop_faults.read_every_initial,
    finishing.hold_branch_outputs,
    finishing.warn_of_wide_integers,
)


def run_passes(b: Builder, options: Options, progress: Progress, user_rules: Sequence[Rule] = ()) -> None:
    for graph in reversed(b.graph.nested()) if user_rules else ():
        graph.remove_dead()
        apply_rules(Builder(graph, b.warnings), user_rules)
    steps: list[Pass] = [
        *([folding.fold_shapes] if options.static_shape else []),
        *(OPTIMISING if options.optimize else []),
        _remove_dead,
        _rules(dropout),
        lambda inner: lower_snaps(inner, options.fast_int8),
        lambda inner: refine_tails(inner) if inner.graph is b.graph else None,
        *LOWERING,
    ]
    for step in progress.over("Optimising", steps):
        for graph in reversed(b.graph.nested()):
            step(Builder(graph, b.warnings))
    hide_constants(b.graph)
    finishing.separate_ports(b)


def refit(graph: Graph) -> None:
    """After a reshape, the work-arounds that only some shapes need. None of them applies twice."""
    rules = (
        rewrite_faults.part_divisor_from_reduction,
        attention_faults.isolate_attention,
        size_faults.join_empty_parts,
        rewrite_faults.part_pad_from_window,
        rewrite_faults.part_vector_from_product,
        size_faults.keep_broadcast_empty,
        runtime_faults.turn_single_channel,
        runtime_faults.part_sum_from_narrow_convolution,
        size_faults.transpose_nothing,
        size_faults.reshape_nothing,
        size_faults.narrow_open_end,
        rewrite_faults.part_single_channel_from_readers,
        runtime_faults.multiply_nothing,
        runtime_faults.gather_nothing,
        runtime_faults.tile_single_channel,
        runtime_faults.gather_rows_beside_state,
    )
    for inner in reversed(graph.nested()):
        apply_rules(Builder(inner), rules)
        loop_faults.loosen_carried_sizes(Builder(inner))
    hide_constants(graph)
