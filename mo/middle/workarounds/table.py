"""Every work-around, in the order in which it runs. Within a module, that is the order in which they are written."""

from __future__ import annotations

from types import ModuleType

from mo.middle.workarounds import (
    attention,
    column_layout,
    constant_folding,
    cpu_kernels,
    cpu_speed,
    fusions,
    loops,
    narrow_layers,
    old_control_flow,
    old_opsets,
    old_releases,
    op_semantics,
    recurrent,
    recurrent_speed,
    region_yolo,
    scale_factors,
    shape_inference,
    shared_weights,
    sorting,
    state,
    string_encoding,
    strings,
    tails,
)
from mo.middle.workarounds.entry import Workaround


def _entries(*modules: ModuleType) -> tuple[Workaround, ...]:
    members = ((module, x) for module in modules for x in vars(module).values() if isinstance(x, Workaround))
    return tuple(x for module, x in members if x.rewrite.__module__ == module.__name__)


BEFORE_DEQUANTIZING = _entries(shared_weights)  # once lowered, quantised weights no longer look constant
BEFORE_LOWERING = _entries(
    column_layout, recurrent, state, tails, string_encoding
)  # these may match or emit pseudo-ops
AFTER_LOWERING = _entries(
    op_semantics,
    cpu_speed,
    sorting,
    narrow_layers,
    recurrent_speed,
    cpu_kernels,
    region_yolo,
    fusions,
    shape_inference,
    attention,
    scale_factors,
    shared_weights,
    strings,
    old_opsets,
    loops,
    constant_folding,
)
LAST = _entries(old_control_flow, old_releases)  # these also apply to the layers that the others add
AGAIN_AFTER_LAST = (loops.copy_loop_invariants,)  # the layers that those add may read an invariant
WORKAROUNDS = BEFORE_LOWERING + AFTER_LOWERING + LAST
