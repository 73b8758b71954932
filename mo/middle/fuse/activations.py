"""Fuses decomposed activations into one op, which the CPU plugin can then fuse into the preceding layer."""

from __future__ import annotations

import math

from mo.ir.types import is_float
from mo.ir.value import Value
from mo.middle.match.algebra import (
    as_affine_of,
    commuted_operands,
    factors,
    input_of,
    is_close,
    is_polynomial,
    scalar_operand,
)
from mo.middle.match.constants import always_fits
from mo.middle.rules import rule
from mo.ops.activation import Clamp, Gelu, HSigmoid, HSwish, PRelu, Relu, Sigmoid, Swish, Tanh
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Add, Divide, Erf, Maximum, Multiply, Negative, Subtract
from mo.ops.pseudo import Erfc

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


@rule(Maximum)
def fuse_leaky_relu(b: Builder, op: Maximum) -> Value | None:
    """Maximum(x, Multiply(x, slope)) -> PRelu(x, slope), for a scalar with 0 < slope <= 1."""
    for x, scaled in commuted_operands(op.output, Maximum) if is_float(op.x.dtype) else ():
        for data, slope in commuted_operands(scaled, Multiply):
            if data is x and 0 < (scalar_operand(slope, x) or 0) <= 1:
                return b(PRelu(x, b.scalar(slope)))
    return None


@rule(Add, Subtract)
def fuse_prelu(b: Builder, op: Add | Subtract) -> Value | None:
    """Relu(x) + slope * min(x, 0) -> PRelu(x, slope), where min(x, 0) is -Relu(-x) or (x - Abs(x)) / 2."""
    for positive, negative in [(op.x, op.y)] if isinstance(op, Subtract) else commuted_operands(op.output, Add):
        if not (x := input_of(positive, Relu)) or not is_float(x.dtype):
            continue
        coefficient, values = factors(negative)
        for slope, part in (
            (values, values[::-1]) if len(values) == 2 else [(None, values[0])] if values[1:] == [] else ()
        ):
            multiple = _multiple_of_minimum(part, x)
            if multiple and (slope is None or always_fits(slope, x)):
                scale = coefficient * multiple * (-1 if isinstance(op, Subtract) else 1)
                return b(PRelu(x, b.const(scale, x.dtype) if slope is None else b.to_rank(b.mul(slope, scale), x.rank)))
    return None


def _multiple_of_minimum(value: Value, x: Value) -> int | None:
    """k, if `value` is k * min(x, 0)."""
    match value.producer:
        case Relu(Value(Negative(inner))) if inner is x:
            return -1
        case Subtract(first, Value(Abs(second))) if first is x and second is x:
            return 2
    return None
