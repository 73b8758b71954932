"""How TensorFlow maps a range of floats onto integers. The integers, or codes, are held as floats."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.errors import ModelError
from mo.ir.types import DType, f32, f64, is_integer, normal_axis, type_name
from mo.ir.value import Value
from mo.ops.builder import Builder, Operand
from mo.ops.elementwise import Round

from .._common.float_math import nearest_quotient

_HIGHEST_I32_AS_FLOAT = 2**31 - 128


def quotient(b: Builder, x: Operand, y: Operand) -> Value:
    """For the scales of ranges, whose last bit decides where zero falls in a symmetric one."""
    return nearest_quotient(b, *b.alike(x, y))


def rounded(b: Builder, x: Value) -> Value:
    return b(Round(x, "half_away_from_zero"))


def clamped(b: Builder, x: Value, low: Operand, high: Operand) -> Value:
    return b.maximum(b.minimum(x, high), low)


def side_scale(b: Builder, code: Operand, limit: Value) -> Value:
    """The factor that takes one end of a range to its code. An end on the wrong side of zero allows any."""
    return b.select(b.less(0, b.mul(code, limit)), quotient(b, code, limit), float(np.finfo(f32).max))


def along(b: Builder, limit: Value, x: Value, axis: int) -> Value:
    """One end of a range, shaped to broadcast with `x`. An axis of -1 means one range for all of it."""
    if axis == -1:
        return b.scalar(limit)
    limit.expect_rank(1, "a range for each channel")
    return b.unsqueeze(limit, range(1, x.rank - normal_axis(axis, x.rank)))


def code_limits(dtype: DType) -> tuple[int, int]:
    if not is_integer(dtype):
        raise ModelError(f"{type_name(dtype)} is not a quantised type.")
    return int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)


def stored(b: Builder, codes: Value, dtype: DType) -> Value:
    lowest, highest = code_limits(dtype)
    return b.cast(clamped(b, codes, lowest, min(highest, _HIGHEST_I32_AS_FLOAT)), dtype)


class QuantizedRange(NamedTuple):
    """The MIN_FIRST mapping, which all the eight-bit ops use: `low` is first rounded to a multiple of the step."""

    b: Builder
    dtype: DType
    low: Value
    high: Value

    @classmethod
    def of(cls, b: Builder, x: Value, low: Value, high: Value) -> QuantizedRange:
        return cls(b, x.dtype, b.scalar(low), b.scalar(high))

    @property
    def lowest(self) -> int:
        return code_limits(self.dtype)[0]

    @property
    def steps(self) -> int:
        return code_limits(self.dtype)[1] - self.lowest

    def span(self) -> Value:
        return self.b.sub(self.high, self.low)

    def step(self) -> Value:
        return quotient(self.b, self.span(), self.steps)

    def inverse_step(self) -> Value:
        b, span = self.b, self.span()
        return b.select(b.equal(span, 0), 0, quotient(b, self.steps, span))

    def codes(self, x: Value) -> Value:
        """Not yet clamped."""
        b, scale = self.b, self.inverse_step()
        return b.sub(rounded(b, b.mul(x, scale)), b.sub(rounded(b, b.mul(self.low, scale)), self.lowest))

    def code_of(self, number: float) -> Value:
        """`codes` for one number, which TensorFlow computes in float64. We can if the range is constant."""
        b, span = self.b, self.span()
        if not span.scalar:
            return self.codes(b.const(number, f32))
        count = self.steps + 1
        scale = count / (span.scalar * (count / self.steps))
        shift = b.sub(rounded(b, b.const(number * scale, f64)), rounded(b, b.mul(b.cast(self.low, f64), scale)))
        return b.cast(b.add(shift, self.lowest), f32)

    def floats(self, codes: Value) -> Value:
        b, step = self.b, self.step()
        start = b.select(b.equal(step, 0), self.low, b.mul(rounded(b, quotient(b, self.low, step)), step))
        return b.add(b.mul(b.cast(codes, f32), step), b.sub(start, b.mul(step, self.lowest)))

    def outputs(self, codes: Value) -> list[Value]:
        """A quantised tensor as the ops pass it on."""
        return [stored(self.b, codes, self.dtype), self.low, self.high]
