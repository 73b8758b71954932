"""Reads strings four bytes at a time."""

from __future__ import annotations

from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder


def words_at_each_byte(b: Builder, symbols: Value, before: int, after: int) -> Value:
    """The little-endian i32 that starts at each of the symbols, once they are padded with so many zeros.

    `before` is at least 3. The bytes are aligned by Pad, because the CPU plugin slices a vector element by element.
    """
    single = b.cast(symbols, i32)
    pairs = b.add(b.pad(single, [1], [0]), b.mul(b.pad(single, [0], [1]), 2**8))
    return b.add(b.pad(pairs, [before - 1], [after]), b.mul(b.pad(pairs, [before - 3], [after + 2]), 2**16))
