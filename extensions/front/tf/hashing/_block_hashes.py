"""Hashes that take eight bytes at a time. Each is a Loop, in which a string that has ended keeps its state."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ModelError
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.bitwise import BitwiseRightShift, BitwiseXor
from mo.ops.builder import Builder

from ._farmhash import MURMUR_FACTOR
from ._message import Messages
from ._uint64 import UInt64, from_words, to_words

_SIP_STATE = b"somepseu", b"dorandom", b"lygenera", b"tedbytes"
_MURMUR_SEED = 0xDECAFCAFFE


def sip_hash(text: Messages, key: Sequence[int]) -> UInt64:
    """SipHash-2-4. Its four final rounds are two more iterations, on blocks of zeros."""
    if len(key) != 2:
        raise ModelError(f"the key must have 2 numbers, but has {len(key)}.")
    b = text.b
    last = b.binary(BitwiseRightShift, text.lengths, 3)

    def step(body: Builder, index: Value, *words: Value) -> list[Value]:
        before, beyond = from_words(body, words), body.sub(index, last)
        block = text.within(body).block(index)
        length = body.select(body.equal(beyond, 0), body.mul(text.lengths, 2**24), 0)
        block.high = body.binary(BitwiseXor, block.high, length)
        v0, v1, v2, v3 = before
        v2 ^= body.select(body.equal(beyond, 1), body.const(0xFF, beyond.dtype), 0)
        v0, v1, v2, v3 = _sip_round(*_sip_round(v0, v1, v2, v3 ^ block))
        active = body.less(beyond, 3)
        return to_words([new.where(active, old) for new, old in zip([v0 ^ block, v1, v2, v3], before, strict=True)])

    initial = text.for_each([int.from_bytes(part, "big") ^ key[i % 2] for i, part in enumerate(_SIP_STATE)])
    count = b.add(b.binary(BitwiseRightShift, text.longest, 3), 3)
    v0, v1, v2, v3 = from_words(b, nesting.repeat(b, count, initial, step))
    return v0 ^ v1 ^ v2 ^ v3


def _sip_round(v0: UInt64, v1: UInt64, v2: UInt64, v3: UInt64) -> tuple[UInt64, UInt64, UInt64, UInt64]:
    for first, second in (13, 16), (17, 21):  # rotations to the left
        v0, v2 = v0 + v1, v2 + v3
        v0, v1, v2, v3 = v2, v1.rotated(64 - first) ^ v0, v0.rotated(32), v3.rotated(64 - second) ^ v2
    return v0, v1, v2, v3


def murmur_hash(text: Messages) -> UInt64:
    """MurmurHash64A, which is TensorFlow's Hash64."""
    b = text.b

    def step(body: Builder, index: Value, high: Value, low: Value) -> list[Value]:
        state, block = UInt64(body, high, low), text.within(body).block(index)
        remaining = body.sub(text.lengths, body.mul(index, 8))
        block = ((block * MURMUR_FACTOR).mixed() * MURMUR_FACTOR).where(body.less(7, remaining), block)
        return to_words([((state ^ block) * MURMUR_FACTOR).where(body.less(0, remaining), state)])

    initial = text.for_each([UInt64.of(b, text.lengths) * MURMUR_FACTOR ^ _MURMUR_SEED])
    count = b.add(b.binary(BitwiseRightShift, text.longest, 3), 1)
    return (UInt64(b, *nesting.repeat(b, count, initial, step)).mixed() * MURMUR_FACTOR).mixed()
