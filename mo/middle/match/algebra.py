"""Matches small elementwise expressions algebraically, so that a rule need not list every way to write them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.elementwise import Add, Divide, Multiply, Negative, Power, Subtract

_MAX_DEPTH = 6
# Models write constants such as sqrt(2) to five digits or more, which changes a result by less than f32 tests resolve.
_REL_TOLERANCE = 2e-5


def commuted_operands(value: Value, kind: type[Op]) -> Iterator[tuple[Value, Value]]:
    """Both orders of the operands, if `value` comes from this commutative op."""
    if isinstance(value.producer, kind):
        x, y = value.producer.inputs
        yield from ((x, y), (y, x))


def input_of(value: Value, kind: type[Op]) -> Value | None:
    """The first operand, if `value` comes from this op."""
    return value.producer.inputs[0] if isinstance(value.producer, kind) else None


def scalar_operand(constant: Value, other_operand: Value) -> float | None:
    """The value of a scalar constant, unless broadcasting with it would raise the other operand's rank."""
    return constant.scalar if constant.rank <= other_operand.rank else None


def factors(value: Value, depth: int = 3) -> tuple[float, list[Value]]:
    """`value` as a scalar coefficient times other values. It looks only into ops that have a single consumer."""

    def inner(x: Value) -> tuple[float, list[Value]]:
        return factors(x, depth - 1) if depth and len(x.uses) == 1 else (1.0, [x])

    match value.producer:
        case Multiply(x, y):
            for data, other in (x, y), (y, x):
                if (scale := scalar_operand(other, data)) is not None:
                    coefficient, values = inner(data)
                    return coefficient * scale, values
            (first, ours), (second, theirs) = inner(x), inner(y)
            return first * second, ours + theirs
        case Divide(x, y) if divisor := scalar_operand(y, x):
            coefficient, values = inner(x)
            return coefficient / divisor, values
    return 1.0, [value]


def polynomial(value: Value, x: Value, depth: int = _MAX_DEPTH) -> np.ndarray | None:
    """The coefficients of `value` as a polynomial in `x`, the highest power first."""
    if value is x:
        return np.array([0.0, 0.0, 0.0, 1.0, 0.0])
    if (constant := scalar_operand(value, x)) is not None:
        return np.array([0.0, 0.0, 0.0, 0.0, constant])
    op = value.producer
    if not depth or not isinstance(op, Add | Subtract | Multiply | Divide | Power | Negative):
        return None
    terms = [term for operand in op.inputs if (term := polynomial(operand, x, depth - 1)) is not None]
    if len(terms) < len(op.inputs):
        return None
    match op:
        case Negative():
            return -terms[0]
        case Add() | Subtract():
            return terms[0] + terms[1] if isinstance(op, Add) else terms[0] - terms[1]
        case Divide(_, Value(scalar=divisor)) if divisor:
            return terms[0] / divisor
        case Multiply():
            return _polynomial_product(terms)
        case Power(_, Value(scalar=2 | 3 as power)):
            return _polynomial_product([terms[0]] * int(power))
    return None


def _polynomial_product(terms: Sequence[np.ndarray]) -> np.ndarray | None:
    result = terms[0]
    for term in terms[1:]:
        result = np.convolve(result, term)
    return None if result[:-5].any() else result[-5:]


def is_polynomial(value: Value, x: Value, *coefficients: float) -> bool:
    """Whether `value` is this polynomial in `x`, given from the highest power down."""
    found = polynomial(value, x)
    wanted = [0.0] * (5 - len(coefficients)) + list(coefficients)
    return found is not None and all(map(is_close, found, wanted))


def is_close(found: float, wanted: float) -> bool:
    return math.isclose(found, wanted, rel_tol=_REL_TOLERANCE)


def as_affine_of(value: Value, kind: type[Op] | tuple[type[Op], ...]) -> tuple[float, float, Op] | None:
    """`value` as `scale * inner + shift`, where `inner` comes from an op of this kind."""
    inner = value
    for _ in range(3):
        if isinstance(inner.producer, kind):
            found = polynomial(value, inner)
            return None if found is None or found[:3].any() else (found[3], found[4], inner.producer)
        operands = [x for x in inner.producer.inputs if x.tensor is None]
        if len(operands) != 1:
            return None
        inner = operands[0]
    return None
