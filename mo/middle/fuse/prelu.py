"""Fuses any decomposition of PReLU or leaky ReLU, by what it computes.

If f(c * x) = c * f(x) for every c > 0, then f is linear on each side of zero, and f(1) and f(-1) give its slopes.
"""

from __future__ import annotations

import numpy as np

from mo.ir.types import f32, f64, is_float
from mo.ir.value import Value
from mo.middle.match.constants import always_fits, is_all, without_repeats
from mo.middle.rules import rule
from mo.ops.activation import PRelu, Relu
from mo.ops.builder import Builder
from mo.ops.elementwise import (
    Abs,
    Add,
    Convert,
    Divide,
    Greater,
    GreaterEqual,
    Less,
    LessEqual,
    Maximum,
    Minimum,
    Multiply,
    Negative,
    Select,
    Subtract,
)
from mo.ops.shape import Broadcast, ShapeOf

_COMPARISONS = (Greater, GreaterEqual, Less, LessEqual)
_NONLINEAR = (Relu, Abs, Maximum, Minimum, PRelu, *_COMPARISONS)
_PARTS = (Add, Subtract, Multiply, Divide, Negative, Select, Convert, *_NONLINEAR)
_MAX_DEPTH = 6
_MAX_GROWTH = 4
_EITHER = frozenset({0, 1})


@rule(Add, Subtract, Multiply, Divide, Maximum, Minimum, Select)
def fuse_prelu(b: Builder, op: Add | Subtract | Multiply | Divide | Maximum | Minimum | Select) -> Value | None:
    """Relu(x) - slope * Relu(-x), Maximum(x, slope * x), Select(x > 0, x, slope * x) and the like -> PRelu(x, slope)"""
    result = op.output
    for x in _candidates(result) if is_float(result.dtype) else ():
        if 1 in _degrees(result, x, _MAX_DEPTH) and (slope := _slope(result, x)) is not None:
            return b(PRelu(x, b.const(slope.reshape(()) if slope.size == 1 else slope, x.dtype)))
    return None


def _candidates(result: Value) -> list[Value]:
    """The values that reach `result` along two paths, nearest first, if any op on the way is nonlinear."""
    level, seen, shared, is_nonlinear = [result], set[Value](), dict[Value, None](), False
    for _ in range(_MAX_DEPTH):
        ops = [value.producer for value in level if isinstance(value.producer, _PARTS)]
        if not ops:
            break
        level = []
        for op in ops:
            is_nonlinear = is_nonlinear or isinstance(op, _NONLINEAR)
            for x in op.inputs:
                if x.tensor is None and x not in seen:
                    seen.add(x)
                    level.append(x)
                elif x.tensor is None and x.dtype == result.dtype:
                    shared[x] = None
    return list(shared) if is_nonlinear else []


def _constant(value: Value, x: Value) -> Value | None:
    """The constant that `value` holds, if it leaves the shape of `x` as it is."""
    match value.producer:
        case Broadcast(fill, Value(ShapeOf(like))) if like is x:
            value = fill
    return value if always_fits(value, x) else None


def _degrees(value: Value, x: Value, depth: int) -> frozenset[int]:
    """Each d of 0 and 1 for which scaling `x` by any c > 0 scales `value` by c^d. Zero has both."""
    if value is x:
        return frozenset({1})
    if constant := _constant(value, x):
        return _EITHER if is_all(constant, 0) else frozenset({0})
    op, none = value.producer, frozenset[int]()
    if not depth or not isinstance(op, _PARTS):
        return none
    operands = []
    for operand in op.inputs:
        operands.append(_degrees(operand, x, depth - 1))
        if not operands[-1]:
            return none
    match op:
        case Multiply():
            return _EITHER & {first + second for first in operands[0] for second in operands[1]}
        case Divide() | PRelu():
            return operands[0] if op.inputs[1].tensor is not None else none
        case Convert():
            return operands[0] & {0}
        case Select():
            return operands[1] & operands[2] if 0 in operands[0] else none
    common = _EITHER.intersection(*operands)
    return frozenset({0}) if common and isinstance(op, _COMPARISONS) else common


def _evaluated(value: Value, x: Value, number: float, steps: list[np.ndarray]) -> np.ndarray:
    """`value` where `x` is this number. The result of each op on the way is appended to `steps`."""
    if value is x:
        return np.full((1,) * x.rank, number, x.dtype)
    if constant := _constant(value, x):
        return constant.require("a slope")
    operands = [_evaluated(operand, x, number, steps) for operand in value.producer.inputs]
    steps.append(np.asarray(value.producer.evaluate(*operands), value.dtype))
    return steps[-1]


def _slope(result: Value, x: Value) -> np.ndarray | None:
    """The slope below zero, if the slope above it is 1."""
    steps: list[np.ndarray] = []
    with np.errstate(all="ignore"):
        above, below, at_zero = (_evaluated(result, x, n, steps).astype(f64) for n in (1, -1, 0))
        at_infinity = _evaluated(result, x, -np.inf, [])
        # Where Select(x > 0, x, 0) gives 0, a slope of 0 would give NaN.
        is_prelu = (np.isnan(at_infinity) | (at_infinity == below * np.inf)) & np.isfinite(below) & (at_zero == 0)
    is_prelu &= np.abs(above - 1) <= np.finfo(f64 if x.dtype == f64 else f32).eps  # as (1 + a) / 2 + (1 - a) / 2 is
    for step in steps:  # large terms that cancel are there for their rounding, as in Veltkamp's splitting
        is_prelu &= np.abs(step) <= _MAX_GROWTH * np.maximum(np.abs(below), 1)
    return without_repeats(-below) if is_prelu.all() and (below != -1).any() else None
