"""Work-arounds for the CPU plugin's handling of string tensors."""

from __future__ import annotations

from mo.ir.types import string
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.movement import Gather, WrappingGather
from mo.ops.shape import Reshape, Transpose, View


@workaround(Gather, seen_in="2026.5")
def pad_single_row_string_table(b: Builder, op: Gather) -> Value | None:
    """Gather(one row of strings) -> Gather(two rows)

    OpenVINO folds a Gather from one row to a constant. What follows from it is then constant too, and the CPU plugin
    cannot compile a constant layer that gives strings, or whose shape is dynamic.
    """
    if op.x.dtype != string or op.x.tensor is None or op.x.shape[op.along()] != 1:
        return None
    return b(op.replace(x=b.concat([op.x, op.x], op.along())))


@workaround(View, Transpose, seen_in="2026.5")
def rearrange_strings_by_gather(b: Builder, op: View | Transpose) -> Value | None:
    """View(strings) -> Gather(flattened strings, View(positions))

    The CPU plugin views a tensor in place. For strings that fails if there are two views, or one of a dynamic shape
    that is an output.
    """
    x, *others = op.inputs
    if x.dtype != string or x.tensor is not None or 0 in x.shape:
        return None
    match x.producer, op:
        case Gather(table, positions, _, 0), _ if table.rank == 1 and not isinstance(x.producer, WrappingGather):
            pass
        case _, Reshape(_, Value(ints=(-1,))):
            return None
        case _:
            table, positions = b.flatten(x), b.reshape(b.range(0, b.size_of(x)), b.shape_of(x))
    return b.gather(table, b(op.with_inputs([positions, *others])))
