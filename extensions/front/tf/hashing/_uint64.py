"""Unsigned 64-bit arithmetic on pairs of 32-bit words, because the CPU plugin computes int64 as int32."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import CUT_IT_OFF
from mo.ir.types import i32, i64, u32, u64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseOr, BitwiseXor
from mo.ops.builder import Builder
from mo.ops.targets import ByTarget, refuse_for_openvino

from .._common.integers import signed_word, top_bits, upper_product
from ..strings._numerals import keeps_all_bits

BUCKET_LIMIT = "In IR, at most 2^31 buckets."


class UInt64:
    """A tensor of numbers that wrap around at 2^64. Its operators add ops to `b`."""

    def __init__(self, b: Builder, high: Value, low: Value) -> None:
        self.b, self.high, self.low = b, high, low

    @classmethod
    def of(cls, b: Builder, x: UInt64 | Value | int) -> UInt64:
        """A Value is taken as an unsigned 32-bit word."""
        if isinstance(x, UInt64):
            return cls(b, x.high, x.low)
        if isinstance(x, Value):
            return cls(b, b.const(0, i32), x)
        return cls(b, b.const(signed_word(x >> 32), i32), b.const(signed_word(x), i32))

    @classmethod
    def sign_extended(cls, b: Builder, x: Value) -> UInt64:
        if x.tensor is not None:
            numbers = x.tensor.array().astype(i64)
            return cls(b, b.const((numbers >> 32).astype(i32)), b.const(numbers.astype(i32)))
        low = b.cast(x, i32)
        high = b.sub(0, top_bits(b, low, 1))
        return cls(b, b(ByTarget(high, b.cast(b.div(x, 2**32), i32))) if keeps_all_bits(b, x) else high, low)

    def __add__(self, other: UInt64 | Value | int) -> UInt64:
        b, y = self.b, UInt64.of(self.b, other)
        low = b.add(self.low, y.low)
        absorbed = b.binary(BitwiseAnd, b.binary(BitwiseXor, self.low, y.low), low)
        carries = b.binary(BitwiseXor, b.binary(BitwiseOr, self.low, y.low), absorbed)
        return UInt64(b, b.add(b.add(self.high, y.high), top_bits(b, carries, 1)), low)

    def __mul__(self, other: UInt64 | Value | int) -> UInt64:
        b, y = self.b, UInt64.of(self.b, other)
        high = upper_product(b, self.low, y.low)
        for upper, lower in (self.high, y.low), (y.high, self.low):
            if upper.scalar != 0:
                high = b.add(high, b.mul(upper, lower))
        return UInt64(b, high, b.mul(self.low, y.low))

    def __xor__(self, other: UInt64 | Value | int) -> UInt64:
        b, y = self.b, UInt64.of(self.b, other)
        return UInt64(b, b.binary(BitwiseXor, self.high, y.high), b.binary(BitwiseXor, self.low, y.low))

    def rotated(self, bits: int) -> UInt64:
        """Rotated to the right, by 1 to 63 bits."""
        b = self.b
        high, low = (self.low, self.high) if bits >= 32 else (self.high, self.low)
        if not (bits := bits % 32):
            return UInt64(b, high, low)

        def funnel(upper: Value, lower: Value) -> Value:
            return b.binary(BitwiseOr, b.mul(upper, signed_word(1 << (32 - bits))), top_bits(b, lower, 32 - bits))

        return UInt64(b, funnel(low, high), funnel(high, low))

    def mixed(self) -> UInt64:
        """`x ^ (x >> 47)`"""
        return UInt64(self.b, self.high, self.b.binary(BitwiseXor, self.low, top_bits(self.b, self.high, 17)))

    def where(self, condition: Value, otherwise: UInt64 | Value | int) -> UInt64:
        b, y = self.b, UInt64.of(self.b, otherwise)
        return UInt64(b, b.select(condition, self.high, y.high), b.select(condition, self.low, y.low))

    def gathered(self, indices: Value) -> UInt64:
        return UInt64(self.b, self.b.gather(self.high, indices), self.b.gather(self.low, indices))

    def bucket(self, count: int) -> Value:
        """`x % count` as i64, without a division, which the CPU plugin would round."""
        b, modulus = self.b, signed_word(count)
        if not 0 < count <= 2**31:
            refuse_for_openvino(
                b,
                f"num_buckets is {count}, so the hashes may not fit in 32 bits, which the CPU plugin computes in.",
                f"Export the model with 1 to 2^31 buckets, or convert to ONNX. Or: {CUT_IT_OFF}",
            )
            high, low = (b.cast(b.cast(word, u32), u64) for word in (self.high, self.low))
            return b.cast(b.mod(b.add(b.mul(high, 2**32), low), count if count > 0 else 2**63 - 1), i64)

        def reduced(x: Value) -> Value:  # from below twice the count
            excess = b.sub(x, modulus)
            return b.add(excess, b.mul(top_bits(b, excess, 1), modulus))

        def times(word: Value, factor: int) -> Value:  # Shoup's method, whose quotient is at most 1 too small
            quotient = upper_product(b, word, b.const(signed_word((factor << 32) // count), i32))
            return reduced(b.sub(b.mul(word, factor), b.mul(quotient, modulus)))

        return b.cast(reduced(b.add(times(self.high, 2**32 % count), times(self.low, 1 % count))), i64)


def to_words(numbers: Sequence[UInt64]) -> list[Value]:
    """The Values that a Loop or an If carries for these numbers."""
    return [word for x in numbers for word in (x.high, x.low)]


def from_words(b: Builder, words: Sequence[Value]) -> list[UInt64]:
    return [UInt64(b, high, low) for high, low in zip(words[::2], words[1::2], strict=True)]
