"""Decodes and encodes UTF-8."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import i32, u8
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseOr
from mo.ops.builder import Builder

from ._bytes import Unpacked
from ._stream import END, indices_of, shifted, where

LAST_CODE_POINT = 0x10FFFF
_FIRST_OF_LENGTH = (0, 0, 0x80, 0x800, 0x10000)
# After these first bytes, other second bytes would give an overlong form, a surrogate, or too large a code point.
_SECOND_BYTES = {0xE0: (0xA0, 0xBF), 0xED: (0x80, 0x9F), 0xF0: (0x90, 0xBF), 0xF4: (0x80, 0x8F)}


class Characters(NamedTuple):
    """An element for each character of a stream, for each malformed sequence, and for each END."""

    offsets: Value
    code_points: Value
    is_complete: Value  # False for END and for a malformed sequence, whose code points mean nothing
    is_shortest: Value  # False for an overlong form


def _is_between(b: Builder, x: Value, low: Value | int, high: Value | int) -> Value:
    return b.logical_and(b.greater_equal(x, low), b.less_equal(x, high))


def decoded(b: Builder, codes: Value, strict: bool) -> Characters:
    """A malformed sequence is the longest prefix of a valid one, as in ICU. RE2 is not `strict` about ranges."""
    lengths = np.repeat(np.array([1, 0, 2, 3, 4, 0], i32), np.diff([0, 0x80, 0xC2, 0xE0, 0xF0, 0xF5, END + 1]))
    payloads = np.arange(END + 1, dtype=i32) & np.array([0, 0x7F, 0x1F, 0x0F, 0x07], i32)[lengths]
    bounds = np.array([_SECOND_BYTES.get(first if strict else 0, (0x80, 0xBF)) for first in range(END + 1)], i32)
    length, points, low, high = (b.gather(b.const(table), codes) for table in (lengths, payloads, *bounds.T))
    found, continues, inside = b.const(1, i32), b.const(True), b.const(0, i32)
    for distance in (1, 2, 3):
        byte = shifted(b, codes, distance, END)
        fits = _is_between(b, byte, low, high) if distance == 1 else _is_between(b, byte, 0x80, 0xBF)
        continues = b.logical_and(continues, b.logical_and(fits, b.greater(length, distance)))
        step = b.cast(continues, i32)
        points = b.add(points, b.mul(step, b.add(b.mul(points, 63), b.sub(byte, 0x80))))
        found, inside = b.add(found, step), b.add(inside, shifted(b, step, -distance, 0))
    offsets = where(b, b.equal(inside, 0))
    length, points, found = (b.gather(x, offsets) for x in (length, points, found))
    is_shortest = b.greater_equal(points, b.gather(b.const(_FIRST_OF_LENGTH, i32), length))
    return Characters(offsets, points, b.equal(found, length), is_shortest)


def encoded(b: Builder, points: Value) -> Unpacked:
    """A string for each element of a vector of valid code points, which is not empty."""
    extra = b.const(0, i32)
    for first in _FIRST_OF_LENGTH[2:]:
        extra = b.add(extra, b.cast(b.greater_equal(points, first), i32))
    # Four bytes for each, of which the last `extra + 1` are used. The fifth is the spare byte.
    divisors = np.array([1 << 18, 1 << 12, 1 << 6, 1, 1], i32)
    masks = np.array([[0, 0, 0, 0x7F, 0], *[[0x3F] * 5] * 3], i32)
    marks = np.array([[0] * 5, [0, 0, 0xC0, 0x80, 0], [0, 0xE0, 0x80, 0x80, 0], [0xF0, 0x80, 0x80, 0x80, 0]], i32)
    groups = b.div(b.binary(BitwiseAnd, b.unsqueeze(points, [1]), -divisors), divisors)
    payloads = b.binary(BitwiseAnd, groups, b.gather(b.const(masks), extra))
    symbols = b.flatten(b.cast(b.binary(BitwiseOr, payloads, b.gather(b.const(marks), extra)), u8))
    ends = b.add(b.mul(indices_of(b, points), 5), 4)
    return Unpacked(b.sub(b.sub(ends, extra), 1), ends, symbols)
