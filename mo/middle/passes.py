"""The passes, in order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from types import ModuleType

from mo.ir.graph import Graph
from mo.middle.fuse import activations, convolutions, norms
from mo.middle.fuse import scale_shift as affine
from mo.middle.fuse.rnn import sequences as recurrent
from mo.middle.io import ports as finishing
from mo.middle.lower import pseudo_ops as lowering
from mo.middle.lower.fake_quantize import lower_fake_quantization
from mo.middle.rules import Rule, apply_rules, rules_of
from mo.middle.simplify import dropout, folding
from mo.middle.simplify import loops as control
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.simplify.shapes import simplify_shapes
from mo.middle.simplify.transpose_sinking import sink_transposes
from mo.middle.workarounds import attention as attention_faults
from mo.middle.workarounds import cpu_kernels as runtime_faults
from mo.middle.workarounds import cpu_speed
from mo.middle.workarounds import fusions as rewrite_faults
from mo.middle.workarounds import loops as loop_faults
from mo.middle.workarounds import scale_factors as scale_faults
from mo.middle.workarounds import shape_inference as size_faults
from mo.middle.workarounds import strings as string_faults
from mo.middle.workarounds.constant_folding import block_constant_folding
from mo.middle.workarounds.tails import refine_tails
from mo.ops.builder import Builder
from mo.ops.shape_agnostic import rely_on_input_shapes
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
    eliminate_common_subexpressions,
    simplify_shapes,
    _rules(folding, control, activations, norms),
    eliminate_common_subexpressions,
    _rules(folding, control, recurrent),
    sink_transposes,
    _rules(folding, affine, convolutions),
)
# These run when converting and after every reshape, so each must recognise its own work and add nothing to it.
WORKAROUNDS: tuple[Pass, ...] = (
    _rules(cpu_speed, runtime_faults, rewrite_faults, size_faults, attention_faults, scale_faults, string_faults),
    loop_faults.refuse_strings,
    loop_faults.copy_swapped_carried_values,
    loop_faults.copy_loop_invariants,
    loop_faults.make_carried_dims_dynamic,
    loop_faults.read_every_carried_value,
    runtime_faults.keep_if_outputs_alive,
    block_constant_folding,
)
_WHOLE_MODEL = (refine_tails, finishing.separate_ports, block_constant_folding)  # the others also run on each body


def run_passes(b: Builder, options: Options, progress: Progress, user_rules: Sequence[Rule] = ()) -> None:
    for graph in reversed(b.graph.nested()) if user_rules else ():
        graph.remove_dead()
        apply_rules(Builder(graph, b.warnings), user_rules)
    steps: list[Pass] = [
        *([folding.fold_shapes] if options.static_shape else []),
        *(OPTIMISING if options.optimize else []),
        _remove_dead,
        _rules(dropout),
        lambda inner: lower_fake_quantization(inner, options.fast_int8),
        refine_tails,
        _rules(lowering),
        finishing.separate_ports,
        *WORKAROUNDS,
        runtime_faults.warn_of_wide_integers,
    ]
    _run(b, progress.over("Optimising", steps))


def reapply_workarounds(graph: Graph) -> None:
    """After a reshape, apply the work-arounds that the new shapes need."""
    if "static_shape" in graph.conversion_parameters:
        rely_on_input_shapes(graph)
    _run(Builder(graph), WORKAROUNDS)


def _run(b: Builder, steps: Iterable[Pass]) -> None:
    for step in steps:
        for graph in reversed(b.graph.nested()):
            if graph is b.graph or step not in _WHOLE_MODEL:
                step(Builder(graph, b.warnings))
