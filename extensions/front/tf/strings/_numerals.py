"""Integers as decimal text."""

from __future__ import annotations

import numpy as np

from mo.ir.types import i32, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceSum

from .._common.integers import truncating_divmod, wide_input
from ._bytes import Unpacked, with_spare

_DIGITS = 10
LONGEST_NUMERAL = _DIGITS + 1  # with a sign


def warn_if_wide(b: Builder, x: Value) -> None:
    if source := wide_input(x):
        b.warn(
            f"its numbers come from {source}, which the CPU plugin narrows to 32 bits, so one beyond that range gives "
            "another text or hash than in TensorFlow. If you have such ids, cut the model after this node with --input."
        )


def numerals(b: Builder, x: Value, width: int = 0, flag: str = "") -> Unpacked:
    """printf's `%{flag}{width}d`. Each number gets a row of characters, in which its last digit has a fixed column."""
    column = b.unsqueeze(b.cast(b.flatten(x), i32), [1])
    quotients, _ = truncating_divmod(b, column, b.const(10 ** np.arange(_DIGITS)[::-1], i32))
    negative = b.less(column, 0)
    signed_digits = b.sub(quotients, b.mul(b.pad(b.slice(quotients, 1, 0, -1), [0, 1], [0, 0]), 10))
    digits = b.add(b.maximum(signed_digits, b.sub(0, signed_digits)), ord("0"))
    count = b.maximum(b.reduce(ReduceSum, b.cast(b.not_equal(quotients, 0), i32), [1], keep_dims=True), 1)

    plus = flag if flag in ("+", " ") and x.dtype.kind == "i" else ""
    sign_length = b.const(1, i32) if plus else b.cast(negative, i32)
    if flag == "0":
        count = b.maximum(count, b.sub(width, sign_length))
    used = b.add(count, sign_length)
    before, after = max(width, LONGEST_NUMERAL), width if flag == "-" else 0
    distance = b.const(np.arange(before, -after, -1), i32)  # from the end of the digits
    sign = b.select(negative, b.const(ord("-"), i32), ord(plus or " "))
    rows = b.pad(b.pad(digits, [0, before - _DIGITS], [0, 0], ord("0")), [0, 0], [0, after], ord(" "))
    rows = b.select(b.less(count, distance), b.select(b.equal(distance, used), sign, ord(" ")), rows)

    length = b.maximum(used, width)
    last = b.add(b.mul(b.range(0, b.cast(b.size_of(x), i32)), before + after), before)
    begins = b.sub(b.unsqueeze(last, [1]), used if flag == "-" else length)
    begins, ends = (b.reshape(places, b.shape_of(x)) for places in (begins, b.add(begins, length)))
    return Unpacked(begins, ends, with_spare(b, b.cast(rows, u8), 0))
