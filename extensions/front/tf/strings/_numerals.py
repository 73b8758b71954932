"""Integers as decimal text."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import i32, i64, u8, u64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Divide
from mo.ops.reduction import ReduceSum
from mo.ops.targets import ByTarget, warn_for_onnx, warn_for_openvino

from .._common.integers import truncating_divmod, wide_input
from ._bytes import Unpacked, with_spare

_DIGITS, _WIDE_DIGITS = 10, 20


def keeps_all_bits(b: Builder, x: Value) -> bool:
    """Whether `x` is read beyond 32 bits. The longer rows would slow IR down, so only in a conversion for ONNX."""
    return b._for_onnx and x.dtype.kind in "iu" and not np.can_cast(x.dtype, i32)


def longest_numeral(b: Builder, x: Value) -> int:
    """With a sign."""
    return 1 + (_WIDE_DIGITS if keeps_all_bits(b, x) else _DIGITS)


def warn_if_wide(b: Builder, x: Value) -> None:
    if source := wide_input(x):
        warn_for_openvino(
            b,
            f"its numbers come from {source}, which the CPU plugin narrows to 32 bits, so one beyond that range gives "
            "another text or hash than in TensorFlow. If you have such ids, cut the model after this node with "
            "--input.",
        )
        if not keeps_all_bits(b, x):
            warn_for_onnx(
                b,
                f"its numbers come from {source}, and the model was converted for IR, so one beyond 32 bits may give "
                "another text or hash than in TensorFlow. Convert it with onnx=True, which keeps all 64 bits.",
            )


class _Digits(NamedTuple):
    """A row for each number."""

    codes: Value  # with leading zeros
    length: Value  # without them
    negative: Value


def _digits(b: Builder, column: Value, quotients: Value) -> _Digits:
    """`quotients` are by descending powers of ten, and rounded toward zero."""
    negative = b.less(column, 0)
    signed = b.cast(b.sub(quotients, b.mul(b.pad(b.slice(quotients, 1, 0, -1), [0, 1], [0, 0]), 10)), i32)
    codes = b.add(b.maximum(signed, b.sub(0, signed)), ord("0"))
    count = b.maximum(b.reduce(ReduceSum, b.cast(b.not_equal(quotients, 0), i32), [1], keep_dims=True), 1)
    return _Digits(codes, count, negative)


def _digits_of(b: Builder, x: Value) -> _Digits:
    column = b.unsqueeze(b.cast(b.flatten(x), i32), [1])
    narrow = _digits(b, column, truncating_divmod(b, column, b.const(10 ** np.arange(_DIGITS)[::-1], i32))[0])
    if not keeps_all_bits(b, x):
        return narrow
    dtype, places = (u64, _WIDE_DIGITS) if x.dtype == u64 else (i64, _WIDE_DIGITS - 1)
    column = b.unsqueeze(b.cast(b.flatten(x), dtype), [1])
    powers = b.const(np.array([10**n for n in reversed(range(places))], dtype))
    wide = _digits(b, column, b(Divide(column, powers, m_pythondiv=False)))
    narrow, wide = (
        side._replace(codes=b.pad(side.codes, [0, _WIDE_DIGITS - width], [0, 0], ord("0")))
        for side, width in ((narrow, _DIGITS), (wide, places))
    )
    return wide if x.tensor is not None else _Digits(*(b(ByTarget(*sides)) for sides in zip(narrow, wide, strict=True)))


def numerals(b: Builder, x: Value, width: int = 0, flag: str = "") -> Unpacked:
    """printf's `%{flag}{width}d`. Each number gets a row of characters, in which its last digit has a fixed column."""
    (digits, count, negative), longest = _digits_of(b, x), longest_numeral(b, x)
    plus = flag if flag in ("+", " ") and x.dtype.kind == "i" else ""
    sign_length = b.const(1, i32) if plus else b.cast(negative, i32)
    if flag == "0":
        count = b.maximum(count, b.sub(width, sign_length))
    used = b.add(count, sign_length)
    before, after = max(width, longest), width if flag == "-" else 0
    distance = b.const(np.arange(before, -after, -1), i32)  # from the end of the digits
    sign = b.select(negative, b.const(ord("-"), i32), ord(plus or " "))
    rows = b.pad(b.pad(digits, [0, before - longest + 1], [0, 0], ord("0")), [0, 0], [0, after], ord(" "))
    rows = b.select(b.less(count, distance), b.select(b.equal(distance, used), sign, ord(" ")), rows)

    length = b.maximum(used, width)
    last = b.add(b.mul(b.range(0, b.cast(b.size_of(x), i32)), before + after), before)
    begins = b.sub(b.unsqueeze(last, [1]), used if flag == "-" else length)
    begins, ends = (b.reshape(places, b.shape_of(x)) for places in (begins, b.add(begins, length)))
    return Unpacked(begins, ends, with_spare(b, b.cast(rows, u8), 0))
