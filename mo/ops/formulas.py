"""Arithmetic that both extractors and passes build formulas from."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import LogicalXor


def evaluate_polynomial(b: Builder, coefficients: Sequence[float], x: Value) -> Value:
    """By Horner's method, highest power first."""
    total = b.const(coefficients[0], x.dtype)
    for coefficient in coefficients[1:]:
        total = b.add(b.mul(total, x), coefficient)
    return total


def signs_differ(b: Builder, x: Value, y: Value) -> Value:
    """Where `x` is not zero and has another sign than `y`."""
    if y.scalar is not None and y.scalar > 0:
        return b.less(x, 0)
    return b.logical_and(b.not_equal(x, 0), b.binary(LogicalXor, b.less(x, 0), b.less(y, 0)))
