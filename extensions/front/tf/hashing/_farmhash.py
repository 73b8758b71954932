"""FarmHash's Fingerprint64, which has a formula for each range of lengths.

Most formulas end in the same mixing of two numbers, so those are selected first and mixed once. The formulas for more
than 16 and more than 64 bytes are in Ifs, and run only if the batch has such a string.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.bitwise import BitwiseAnd, BitwiseRightShift
from mo.ops.builder import Builder

from ._message import Messages
from ._uint64 import UInt64, from_words, to_words

_K0, _K1, _K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
_SEED = 81
MURMUR_FACTOR = 0xC6A4A7935BD1E995


def fingerprint(text: Messages) -> UInt64:
    b, lengths = text.b, text.lengths
    factor = UInt64.of(b, _K2)
    factor.low = b.add(factor.low, b.mul(lengths, 2))  # which cannot carry
    operands = [*_from_4_to_16(text, factor), factor]
    operands = _if_longer(text, 16, operands, lambda inner: _from_17(inner, UInt64.of(inner.b, factor)))
    return _mix(*operands).where(b.less(3, lengths), _up_to_3(text))


def concatenated(first: UInt64, second: UInt64) -> UInt64:
    """TensorFlow's FingerprintCat64."""
    result = (first ^ MURMUR_FACTOR ^ (second * MURMUR_FACTOR).mixed() * MURMUR_FACTOR) * MURMUR_FACTOR
    return (result.mixed() * MURMUR_FACTOR).mixed()


def _if_longer(
    text: Messages, length: int, others: Sequence[UInt64], formula: Callable[[Messages], Sequence[UInt64]]
) -> list[UInt64]:
    """`formula` for the strings of more than `length` bytes, and `others` for the rest."""

    def some(body: Builder) -> list[Value]:
        longer = body.less(length, text.lengths)
        return to_words([x.where(longer, y) for x, y in zip(formula(text.within(body)), others, strict=True)])

    def none(body: Builder) -> list[Value]:
        return text.within(body).for_each(others)

    return from_words(text.b, nesting.branch(text.b, text.b.less(length, text.longest), some, none))


def _mix(u: UInt64, v: UInt64, factor: UInt64) -> UInt64:
    return ((((u ^ v) * factor).mixed() ^ v) * factor).mixed() * factor


def _up_to_3(text: Messages) -> UInt64:
    b = text.b
    middle = text.byte(b.add(text.begins, b.cast(b.less(1, text.lengths), i32)))
    y = UInt64.of(b, b.add(text.byte(text.begins), b.mul(middle, 256)))
    z = UInt64.of(b, b.add(text.lengths, b.mul(text.byte(text.ends, -1), 4)))
    return ((y * _K2 ^ z * _K0).mixed() * _K2).where(b.less(0, text.lengths), _K2)


def _from_4_to_16(text: Messages, factor: UInt64) -> list[UInt64]:
    b, first, last = text.b, text.read(text.begins), text.read(text.ends, -8)
    head, has_8 = first + _K2, b.less(7, text.lengths)
    small = UInt64.of(b, first.low).rotated(61)
    small.low = b.add(small.low, text.lengths)  # into the three bits that the rotation cleared
    u, v = last.rotated(37) * factor + head, (head.rotated(25) + last) * factor
    return [u.where(has_8, small), v.where(has_8, last.high)]


def _from_17(text: Messages, factor: UInt64) -> list[UInt64]:
    b, begins, ends = text.b, text.begins, text.ends
    has_33 = b.less(32, text.lengths)

    def combined(p: UInt64, q: UInt64, r: UInt64, s: UInt64, offset: UInt64 | int) -> list[UInt64]:
        return [(p + q).rotated(43) + r.rotated(30) + s, p + (q + offset).rotated(18) + r]

    head = text.read(begins) * UInt64.of(b, _K2).where(has_33, _K1)
    y, v = combined(head, text.read(begins, 8), text.read(ends, -8) * factor, text.read(ends, -16) * _K2, _K2)
    tail = (y + text.read(ends, -32)) * factor, (_mix(y, v, factor) + text.read(ends, -24)) * factor
    second = combined(text.read(begins, 16) * factor, text.read(begins, 24), *tail, head)
    return _if_longer(text, 64, [second[0].where(has_33, y), second[1].where(has_33, v), factor], _from_65)


def _from_65(text: Messages) -> list[UInt64]:
    """A Loop over blocks of 64 bytes. A string's last block ends where it ends, and has other factors."""
    b = text.b
    y = UInt64.of(b, _SEED * _K1 + 113)
    initial = text.for_each([text.read(text.begins) + _SEED * _K2, y, (y * _K2 + 113).mixed() * _K2, 0, 0, 0, 0, _K1])

    def step(body: Builder, index: Value, *words: Value) -> list[Value]:
        before = from_words(body, words)
        remaining = body.sub(text.lengths, body.mul(index, 64))
        after, active = _next_state(text.within(body), remaining, before), body.less(0, remaining)
        return to_words([new.where(active, old) for new, old in zip(after, before, strict=True)])

    count = b.binary(BitwiseRightShift, b.add(text.longest, 63), 6)
    x, y, z, v0, v1, w0, w1, factor = from_words(b, nesting.repeat(b, count, initial, step))
    return [_mix(v0, w0, factor) + y.mixed() * _K0 + z, _mix(v1, w1, factor) + x, factor]


def _next_state(text: Messages, remaining: Value, state: Sequence[UInt64]) -> list[UInt64]:
    b, (x, y, z, v0, v1, w0, w1, _) = text.b, state
    is_last, start = b.less(remaining, 65), b.sub(text.ends, b.maximum(remaining, 64))
    block = [text.read(start, offset) for offset in range(0, 64, 8)]
    factor = UInt64.of(b, _K1)
    factor.low = b.add(factor.low, b.select(is_last, b.mul(b.binary(BitwiseAnd, z.low, 0xFF), 2), 0))
    weight = b.select(is_last, b.const(9, remaining.dtype), 1)
    w0 += b.select(is_last, b.sub(remaining, 1), 0)
    v0 += w0.where(is_last, 0)
    w0 += v0.where(is_last, 0)
    x = (x + y + v0 + block[1]).rotated(37) * factor ^ w1 * weight
    y = (y + v1 + block[6]).rotated(42) * factor + v0 * weight + block[5]
    z = (z + w0).rotated(33) * factor
    return [z, y, x, *_absorb(block[:4], v1 * factor, x + w0), *_absorb(block[4:], z + w1, y + block[2]), factor]


def _absorb(block: Sequence[UInt64], first: UInt64, second: UInt64) -> tuple[UInt64, UInt64]:
    first += block[0]
    total = first + block[1] + block[2]
    return total + block[3], (second + first + block[3]).rotated(21) + total.rotated(44) + first
