"""Recognises a Transpose with a constant permutation."""

from __future__ import annotations

from mo.ir.types import Permutation
from mo.ir.value import Value
from mo.ops.shape import Transpose


def as_transpose(value: Value) -> tuple[Value, Permutation] | None:
    """The input and the permutation, if `value` comes from a Transpose with a constant permutation."""
    match value:
        case Value(Transpose(x, Value(ints=tuple(order)))):
            return x, order
    return None
