"""The CPU plugin's variables."""

from __future__ import annotations

from mo.ir.graph import needed_by
from mo.ir.types import is_static
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import Assign, ReadValue
from mo.ops.movement import Slice


@workaround(Assign, seen_in="2026.5")
def assign_dynamic_tensor(b: Builder, op: Assign) -> Value | None:
    """Assign(x) -> Assign(Slice(x, from d - d)), where d is a dynamic dimension of the variable

    Inference fails if a dynamic variable is assigned a static tensor, which a reshape can make of any tensor.
    """
    read = next((x for x in b.graph if isinstance(x, ReadValue) and x.variable_id == op.variable_id), None)
    if read is None or is_static(read.variable_shape):
        return None
    if isinstance(last := op.x.producer, Slice) and read in needed_by([last.start]):
        return None
    axis = next(n for n, dim in enumerate(read.variable_shape) if not isinstance(dim, int))
    size = b.dims(read.output, [axis])
    b.graph.set_input(op, 0, b.slice(op.x, axis, b.sub(size, size), None))
    return op.output
