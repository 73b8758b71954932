"""Arithmetic that both extractors and passes build formulas from."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.value import Value
from mo.ops.builder import Builder


def evaluate_polynomial(b: Builder, coefficients: Sequence[float], x: Value) -> Value:
    """By Horner's method, highest power first."""
    total = b.const(coefficients[0], x.dtype)
    for coefficient in coefficients[1:]:
        total = b.add(b.mul(total, x), coefficient)
    return total
