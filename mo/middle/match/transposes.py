"""Recognises a Transpose with a constant permutation."""

from __future__ import annotations

from mo.ir.types import Permutation
from mo.ir.value import Value
from mo.ops.shape import Transpose


def as_transpose(value: Value) -> tuple[Value, Permutation] | None:
    """The data and the order, if `value` is a Transpose by a constant order."""
    match value:
        case Value(Transpose(stored, Value(ints=tuple(order)))):
            return stored, order
    return None
