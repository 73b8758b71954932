"""Finds the integers that survive a round trip through float32."""

from __future__ import annotations

from mo.ir.types import INT_MAX, DType, is_integer
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.bitwise import BitwiseAnd
from mo.ops.indexing import NonZero
from mo.ops.movement import Concat, Gather, Slice, Split, Tile, VariadicSplit
from mo.ops.reduction import ReduceMax, ReduceMin
from mo.ops.shape import Broadcast, Range, ShapeOf, Transpose, View
from mo.ops.sorting import TopK

_EXACT_AS_FLOAT = 2**24
_MOST_STEPS = 64  # or the walks along a chain would take quadratic time
_LIKE_FIRST = (View, Transpose, Gather, Slice, Split, VariadicSplit, Tile, Broadcast, ReduceMax, ReduceMin, ew.Abs)


def may_be_large(x: Value) -> bool:
    """Whether `x` may hold an integer of 2^24 or more, however the IR is reshaped."""
    return is_integer(x.dtype) and _magnitude(x, [_MOST_STEPS]) >= _EXACT_AS_FLOAT


def holds_large_integers(x: Value) -> bool:
    """Whether `x` is a constant with an integer of 2^24 or more, other than the marks for the ends of a slice."""
    if x.tensor is None or not is_integer(x.dtype) or x.dtype.itemsize <= 2:
        return False
    magnitudes = (abs(x.tensor.read(block).astype(float)) for block in x.tensor.blocks())
    return any(((block >= _EXACT_AS_FLOAT) & (block < INT_MAX)).any() for block in magnitudes)


def fits_in(x: Value, unsigned: DType) -> bool:
    """Whether `x` is masked so that an unsigned type holds it."""
    mask = x.producer.inputs[1].scalar if isinstance(x.producer, BitwiseAnd) else None
    return mask is not None and 0 <= mask < 256**unsigned.itemsize


def _magnitude(x: Value, budget: list[int]) -> float:
    """A bound on `abs(x)`. A dimension, and so an index, is taken to be below 2^22."""
    budget[0] -= 1
    op = x.producer
    if x.dtype.kind != "f" and x.dtype.itemsize <= 2:
        return 256**x.dtype.itemsize
    if not is_integer(x.dtype) or budget[0] < 0:
        return _EXACT_AS_FLOAT
    if x.tensor is not None:
        array = x.tensor.array()
        return max(-int(array.min(initial=0)), int(array.max(initial=0)))
    if isinstance(op, ShapeOf | NonZero) or (isinstance(op, TopK) and x.index == 1):
        return _EXACT_AS_FLOAT / 4
    if isinstance(op, (*_LIKE_FIRST, ew.Convert, ew.Divide, ew.Negative)):
        return _magnitude(op.inputs[0], budget)
    if isinstance(op, ew.FloorMod | ew.Mod) or (isinstance(op, BitwiseAnd) and (op.inputs[1].scalar or -1) > 0):
        return _magnitude(op.inputs[1], budget)
    if isinstance(op, Concat | Range | ew.Maximum | ew.Minimum | ew.Select):
        return max(_magnitude(operand, budget) for operand in op.inputs)
    if isinstance(op, ew.Add | ew.Subtract):
        return sum(_magnitude(operand, budget) for operand in op.inputs)
    return _EXACT_AS_FLOAT
