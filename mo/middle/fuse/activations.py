"""Activations that a model spells out become one op, which the runtime can fuse into the layer before."""

from __future__ import annotations

import math

from mo.ir.types import is_float
from mo.ir.value import Value
from mo.middle.match.algebra import either_way, factors, is_close, is_polynomial, number, under, unwrapped
from mo.middle.match.constants import always_fits
from mo.middle.rules import rule
from mo.ops.activation import Clamp, Gelu, HSigmoid, HSwish, PRelu, Relu, Sigmoid, Swish, Tanh
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Add, Divide, Erf, Maximum, Multiply, Negative, Subtract
from mo.ops.pseudo import Erfc

_ROOT_HALF = math.sqrt(0.5)
_TANH_SCALE = math.sqrt(2 / math.pi)


@rule(Multiply, Divide)
def fuse_gate(b: Builder, op: Multiply | Divide) -> Value | None:
    """`x * gate(x)`, wherever the constant factors stand."""
    coefficient, values = factors(op.output) if is_float(op.x.dtype) else (0, [])
    for x, gate in (values, values[::-1]) if len(values) == 2 else ():
        if not (found := unwrapped(gate, (Erf, Erfc, Tanh, Sigmoid, Clamp, HSigmoid))):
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
    coefficient, values = factors(op.output) if is_float(op.x.dtype) else (0, [])
    match values:
        case [Value(Clamp(shifted, 0, 6))] if is_close(coefficient, 1 / 6):
            return next((b(HSigmoid(x)) for x, three in either_way(shifted, Add) if number(three, x) == 3), None)
    return None


@rule(Maximum)
def fuse_leaky_relu(b: Builder, op: Maximum) -> Value | None:
    for x, scaled in either_way(op.output, Maximum) if is_float(op.x.dtype) else ():
        for data, slope in either_way(scaled, Multiply):
            if data is x and 0 < (number(slope, x) or 0) <= 1:
                return b(PRelu(x, b.scalar(slope)))
    return None


@rule(Add, Subtract)
def fuse_prelu(b: Builder, op: Add | Subtract) -> Value | None:
    """`relu(x) + slope * min(x, 0)`, where the minimum is spelt `-relu(-x)` or `(x - |x|) / 2`."""
    for positive, negative in [(op.x, op.y)] if isinstance(op, Subtract) else either_way(op.output, Add):
        if not (x := under(positive, Relu)) or not is_float(x.dtype):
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
    match value.producer:
        case Relu(Value(Negative(inner))) if inner is x:
            return -1
        case Subtract(first, Value(Abs(second))) if first is x and second is x:
            return 2
    return None
