"""Recognises ops that treat each row alone, so that rows may as well be chosen after them as before."""

from __future__ import annotations

from mo.ir.dims import Dim
from mo.ir.op import Op
from mo.ir.types import is_integer
from mo.ir.value import Value
from mo.ops.elementwise import Divide, FloorMod, Mod, Pointwise
from mo.ops.movement import Concat, Gather, Slice, Split, VariadicSplit
from mo.ops.reduction import Reduction
from mo.ops.shape import Reshape, Squeeze, Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic


def row_count(x: Value) -> Dim:
    """Equal for values that have the same number of rows however the IR is reshaped."""
    return shape_agnostic(x).shape[0]


def row_ports(op: Op) -> list[int]:
    """The operands whose row n alone decides row n of the outputs. Empty for an op that mixes rows."""
    if not op.pure or not op.inputs or not op.outputs or not op.output.rank:
        return []
    match op:
        case Divide() | Mod() | FloorMod() if is_integer(op.output.dtype):
            return []  # a row that is left out may hold a zero
        case Pointwise():
            return [n for n, x in enumerate(op.inputs) if x.rank == op.output.rank and row_count(x) != 1]
        case Concat(parts, axis) if axis:
            return list(range(len(parts)))
        case Reshape(x, Value(ints=(first, *rest)), special_zero) if x.rank:
            follows = first == -1 or (first == 0 and special_zero)
            return [0] if follows and -1 not in rest and row_count(x) == row_count(op.output) else []
        case Split() | VariadicSplit() | Gather():
            return [0] if not getattr(op, "batch_dims", 0) and _spares_rows(op.axis) else []
        case Squeeze() | Unsqueeze() | Slice() | Reduction():
            return [0] if _spares_rows(op.axes) else []
    return []


def follower_ports(op: Op) -> list[int]:
    """`row_ports`, or the indices of a Gather of rows, which its output follows row by row too."""
    return [1] if isinstance(op, Gather) and op.axis.ints == (0,) and not op.batch_dims else row_ports(op)


def _spares_rows(axes: Value) -> bool:
    return axes.ints is not None and all(axis > 0 for axis in axes.ints)
