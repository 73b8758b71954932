"""Fuses decomposed activations into one op, which the CPU plugin can then fuse into the preceding layer."""

from __future__ import annotations

import math

from mo.ir.types import is_float
from mo.ir.value import Value
from mo.middle.match.algebra import (
    as_affine_of,
    commuted_operands,
    factors,
    is_close,
    is_polynomial,
    scalar_operand,
)
from mo.middle.rules import rule
from mo.ops.activation import Clamp, Gelu, HSigmoid, HSwish, Sigmoid, Softmax, Swish, Tanh
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Divide, Erf, Exp, Multiply, NotEqual, Select, Subtract
from mo.ops.pseudo import Erfc
from mo.ops.reduction import ReduceLogicalOr, ReduceMax, ReduceSum, Reduction
from mo.ops.targets import ByTarget

_ROOT_HALF = math.sqrt(0.5)
_TANH_SCALE = math.sqrt(2 / math.pi)


@rule(Multiply, Divide)
def fuse_gated_activation(b: Builder, op: Multiply | Divide) -> Value | None:
    """Fuse x * gate(x), wherever the constant factors are.

    x * 0.5 * (1 + Erf(x / sqrt(2))), x * 0.5 * Erfc(-x / sqrt(2)) -> Gelu(x)
    x * 0.5 * (1 + Tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) -> Gelu(x, TANH)
    x * Sigmoid(x) -> Swish(x)
    x * HSigmoid(x), x * Clamp(x + 3, 0, 6) / 6 -> HSwish(x)
    """
    coefficient, values = factors(op.output) if is_float(op.x.dtype) else (0, [])
    for x, gate in (values, values[::-1]) if len(values) == 2 else ():
        if not (found := as_affine_of(gate, (Erf, Erfc, Tanh, Sigmoid, Clamp, HSigmoid))):
            continue
        scale, shift = coefficient * found[0], coefficient * found[1]
        halves = is_close(scale, 0.5) and is_close(shift, 0.5)
        match found[2]:
            case Erf(t) if halves and is_polynomial(t, x, _ROOT_HALF, 0):
                return b(Gelu(x))
            case Erfc(t) if is_close(scale, 0.5) and not shift and is_polynomial(t, x, -_ROOT_HALF, 0):
                return b(Gelu(x))
            case Tanh(t) if halves and is_polynomial(t, x, 0.044715 * _TANH_SCALE, 0, _TANH_SCALE, 0):
                return b(Gelu(x, "TANH"))
            case Sigmoid(t) if (scale, shift) == (1, 0) and t is x:
                return b(Swish(x))
            case HSigmoid(t) if (scale, shift) == (1, 0) and t is x:
                return b(HSwish(x))
            case Clamp(t, 0, 6) if is_close(scale, 1 / 6) and not shift and is_polynomial(t, x, 1, 3):
                return b(HSwish(x))
    return None


@rule(Multiply, Divide)
def fuse_hard_sigmoid(b: Builder, op: Multiply | Divide) -> Value | None:
    """Clamp(Add(x, 3), 0, 6) / 6 -> HSigmoid(x)"""
    coefficient, values = factors(op.output) if is_float(op.x.dtype) else (0, [])
    match values:
        case [Value(Clamp(shifted, 0, 6))] if is_close(coefficient, 1 / 6):
            return next(
                (b(HSigmoid(x)) for x, three in commuted_operands(shifted, Add) if scalar_operand(three, x) == 3), None
            )
    return None


@rule(Divide)
def fuse_softmax(b: Builder, op: Divide) -> Value | None:
    """e / ReduceSum(e), where e = Exp(x - ReduceMax(x)) -> Softmax(x)"""
    match op:
        case Divide(Value(Exp(Value(Subtract(x, peak)))) as powers, Value(ReduceSum() as total)) if total.x is powers:
            axis = _kept_axis(total)
            if axis is not None and axis == _axis_of_maximum(peak, x):
                return b(Softmax(x, axis))
    return None


def _axis_of_maximum(peak: Value, x: Value) -> int | None:
    """The axis, if `peak` is the maximum of `x` along one. A Select may spell out that of -inf alone."""
    match peak.producer:
        case ReduceMax(source) as op if source is x:
            return _kept_axis(op)
        case ByTarget(
            Value(Select(Value(ReduceLogicalOr(Value(NotEqual(source, lowest))) as test), inner, otherwise))
        ) if source is x:
            if scalar_operand(lowest, x) == scalar_operand(otherwise, x) == -math.inf:
                return axis if (axis := _axis_of_maximum(inner, x)) == _kept_axis(test) else None
    return None


def _kept_axis(op: Reduction) -> int | None:
    """The axis of a reduction over just one, if the result keeps it."""
    axes = op.axes.ints or ()
    return axes[0] % op.x.rank if op.keep_dims and len(axes) == 1 and op.x.rank else None
