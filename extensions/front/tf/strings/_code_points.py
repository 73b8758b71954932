"""Reads UTF-8 at every byte of a text at once, and replaces bytes by other sequences."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._bytes import Unpacked, compacted, spread

_BYTES = np.arange(256)
_LENGTHS = np.select([limit > _BYTES for limit in (0x80, 0xC2, 0xE0, 0xF0, 0xF5)], [1, 0, 2, 3, 4])  # 0: no lead byte
_PAYLOADS = _BYTES & np.array([0, 0x7F, 0x1F, 0x0F, 0x07])[_LENGTHS]
# The second byte's range rules out overlong forms, surrogates and what lies beyond U+10FFFF.
_LOWEST_SECOND = np.select([_BYTES == 0xE0, _BYTES == 0xF0], [0xA0, 0x90], 0x80)
_HIGHEST_SECOND = np.select([_BYTES == 0xED, _BYTES == 0xF4], [0x9F, 0x8F], 0xBF)


class Decoded(NamedTuple):
    """Vectors of i32, with an element for each byte."""

    codes: Value  # the code point, where `is_valid`
    lengths: Value  # of the character that starts here, or of as much of one as there is
    is_valid: Value  # 1 where a whole character starts


def looked_up(b: Builder, table: np.ndarray, indices: Value) -> Value:
    return b.gather(b.const(table, i32), indices)


def shifted(b: Builder, x: Value, distance: int) -> Value:
    """`x[i + distance]`, and 0 beyond the ends."""
    zeros = b.const([0] * abs(distance), i32)
    if distance > 0:
        return b.slice(b.concat([x, zeros], 0), 0, distance, None)
    return b.slice(b.concat([zeros, x], 0), 0, 0, distance)


def byte_positions(b: Builder, text: Unpacked) -> Value:
    return b.cast(b.range(0, b.size_of(text.symbols)), i32)


def decoded(b: Builder, text: Unpacked) -> Decoded:
    """`text` is compacted."""
    first = b.cast(text.symbols, i32)
    remaining = b.sub(spread(b, text.ends, text.begins, b.size_of(first)), byte_positions(b, text))
    needed, codes = looked_up(b, _LENGTHS, first), looked_up(b, _PAYLOADS, first)
    available = b.minimum(needed, remaining)
    lengths = continues = b.const(1, i32)
    for distance in 1, 2, 3:
        byte = shifted(b, first, distance)
        lowest = looked_up(b, _LOWEST_SECOND, first) if distance == 1 else 0x80
        highest = looked_up(b, _HIGHEST_SECOND, first) if distance == 1 else 0xBF
        fits = b.logical_and(b.greater_equal(byte, lowest), b.less_equal(byte, highest))
        continues = b.mul(continues, b.cast(b.logical_and(fits, b.greater(available, distance)), i32))
        codes = b.add(codes, b.mul(continues, b.add(b.mul(codes, 63), b.sub(byte, 0x80))))
        lengths = b.add(lengths, continues)
    return Decoded(codes, lengths, b.cast(b.equal(lengths, needed), i32))


def continuations(b: Builder, lengths: Value) -> Value:
    """1 at the bytes after the first of each sequence. The sequences do not overlap."""
    second, third, fourth = (shifted(b, b.cast(b.greater(lengths, n), i32), -n) for n in (1, 2, 3))
    return b.add(b.add(second, third), fourth)


def substituted(b: Builder, text: Unpacked, choices: Value, pieces: list[bytes]) -> Unpacked:
    """`text` with each byte replaced by `pieces[choice]`."""
    lengths = np.array([len(piece) for piece in pieces])
    ends = np.cumsum(lengths)
    pool = b.const(np.frombuffer(b"".join(pieces), np.uint8))
    result = compacted(b, Unpacked(looked_up(b, ends - lengths, choices), looked_up(b, ends, choices), pool))
    return Unpacked(b.gather(result.begins, text.begins), b.gather(result.begins, text.ends), result.symbols)
