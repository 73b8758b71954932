"""Removes dropout with a rate of 0, by interval analysis of its random numbers."""

from __future__ import annotations

import numpy as np

from mo.ir.op import Op
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.middle.match.constants import always_fits, is_all
from mo.middle.rules import rule
from mo.ops import elementwise as ew
from mo.ops.builder import Builder
from mo.ops.random import RandomUniform
from mo.ops.shape import Broadcast, ShapeOf

_Ordering = ew.Less | ew.LessEqual | ew.Greater | ew.GreaterEqual
_Monotonic = ew.Add | ew.Subtract | ew.Multiply | ew.Floor | ew.Convert | _Ordering
_MAX_DEPTH = 10


def _extremes(op: Op, depth: int = _MAX_DEPTH) -> tuple[np.ndarray, Value] | None:
    """The values of a monotonic function of one RandomUniform at both bounds of its range, and the random shape.

    Each step is rounded to its own type, as it would be at inference time.
    """
    if isinstance(op, RandomUniform):
        is_unit = is_float(op.output_type) and op.low.scalar == 0 and op.high.scalar == 1
        return (np.array([0, 1 - 2.0**-23], op.output_type), op.shape) if is_unit else None
    if not depth or not isinstance(op, _Monotonic) or (isinstance(op, ew.Convert) and not is_float(op.output.dtype)):
        return None
    varying = [x for x in op.inputs if x.scalar is None]
    if len(varying) != 1 or not all(x is varying[0] or always_fits(x, varying[0]) for x in op.inputs):
        return None
    if (found := _extremes(varying[0].producer, depth - 1)) is None:
        return None
    with np.errstate(all="ignore"):
        extremes = op.evaluate(*(found[0] if x.scalar is None else np.array(x.scalar, x.dtype) for x in op.inputs))
    return (extremes, found[1]) if np.isfinite(extremes).all() else None


@rule(ew.Floor, ew.Less, ew.LessEqual, ew.Greater, ew.GreaterEqual)
def fold_dropout_mask(b: Builder, op: Op) -> Value | None:
    """Floor(f(RandomUniform)) or a comparison of f(RandomUniform) -> Broadcast(c), if it is c over the whole range."""
    if (found := _extremes(op)) is None:
        return None
    (first, last), shape = found
    return b(Broadcast(b.const(first, op.output.dtype), shape)) if first == last else None


def _all_ones_shape(mask: Value) -> Value | None:
    """The shape of a mask that is all ones or all true."""
    match mask.producer:
        case ew.Convert(Value(Broadcast(fill, shape, "numpy"))) | Broadcast(fill, shape, "numpy") if is_all(fill, 1):
            return shape
    return None


def _broadcast_to_mask(b: Builder, x: Value, shape: Value) -> Value:
    """`x`, broadcast against a mask of this shape."""
    match shape.producer:
        case ShapeOf(source) | ew.Convert(Value(ShapeOf(source))) if _shaped_like(source) is _shaped_like(x):
            return x
    return b(Broadcast(x, shape, "bidirectional"))


def _shaped_like(x: Value) -> Value:
    """`x` without a Multiply or Divide by a constant that keeps its shape."""
    match x.producer:
        case ew.Multiply(data, factor) | ew.Divide(data, factor) if factor.tensor and always_fits(factor, data):
            return data
    return x


@rule(ew.Multiply)
def eliminate_mask_of_ones(b: Builder, op: ew.Multiply) -> Value | None:
    """Multiply(x, Broadcast(1, shape)) -> x, or Broadcast(x, shape) if the shapes may differ."""
    for x, mask in (op.x, op.y), (op.y, op.x):
        if shape := _all_ones_shape(mask):
            return _broadcast_to_mask(b, x, shape)
        # A mask with a static shape has been folded to a constant.
        if is_all(mask, 1) and always_fits(mask, x):
            return x
    return None


@rule(ew.Select)
def eliminate_select_of_all_true(b: Builder, op: ew.Select) -> Value | None:
    """Select(Broadcast(true, shape), x, y) -> x, with a Broadcast if the shapes may differ."""
    if not (shape := _all_ones_shape(op.condition)):
        return None
    match op.otherwise:
        case Value(Broadcast(fill, other)) if not fill.rank:
            return _broadcast_to_mask(b, _broadcast_to_mask(b, op.then, shape), other)
        case other if always_fits(other, op.then) and (other.tensor or not other.rank):
            return _broadcast_to_mask(b, op.then, shape)
    return None
