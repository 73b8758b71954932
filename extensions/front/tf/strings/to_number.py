"""Text as numbers."""

from __future__ import annotations

import re
from decimal import Decimal

import numpy as np

from mo.errors import CUT_IT_OFF, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import DType, i32, is_integer, type_name
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import CumSum
from mo.ops.targets import warn_for_openvino
from mo.ops.whole_strings import ParseInteger

from .._common.integers import signed_word
from ._bytes import compacted, cumulative, either, spread, unpacked

_INTEGER = re.compile(rb"\s*[-+]?\d{1,99}\s*")
_REAL = re.compile(rb"\s*[-+]?((\d{1,99}(\.\d{0,99})?|\.\d{1,99})(e[-+]?\d{1,4})?|inf|infinity|nan)\s*", re.IGNORECASE)


@extractor(
    "StringToNumber",
    limits="Floats only from constants, because IR cannot round a long decimal exactly. Other integers than constants "
    "must fit in 32 bits in IR. Text that is no number may give an arbitrary one, where TensorFlow reports an error.",
)
def string_to_number(b: Builder, node: SourceNode, x: Value) -> Value:
    dtype = node.dtype("out_type")
    if x.tensor is not None:
        strings = x.tensor.array()
        return b.const(np.array([_parsed(text, dtype) for text in strings.flat], dtype).reshape(strings.shape))
    if not is_integer(dtype):
        raise UnsupportedError(
            f"only constant text can be rounded to {type_name(dtype)} exactly as TensorFlow does.",
            "Parse the numbers in your application, and cut the model after this node with --input.",
        )
    if dtype != i32:
        warn_for_openvino(
            b, f"the CPU plugin computes {type_name(dtype)} as i32, so a number beyond that range wraps around."
        )
    numbers = b.cast(b.reshape(b.slice(_integers(b, x), 0, 0, -1), b.shape_of(x)), dtype)
    return either(b, numbers, ParseInteger(x, dtype))


def _integers(b: Builder, x: Value) -> Value:
    """Sums each string's digits times their powers of ten, as a difference of running totals that wrap around."""
    begins, ends, symbols = compacted(b, unpacked(b, x))
    codes = b.cast(symbols, i32)

    def totals(terms: Value) -> Value:
        return b(CumSum(b.pad(b.cast(terms, i32), [1], [0]), b.const(0)))

    def by_string(running: Value) -> Value:
        return b.sub(b.gather(running, ends), b.gather(running, begins))

    is_digit = b.logical_and(b.less(ord("0") - 1, codes), b.less(codes, ord("9") + 1))
    at_end = spread(b, b.gather(totals(is_digit), ends), begins, b.dim(codes, 0))
    later_digits = b.minimum(b.sub(at_end, cumulative(b, is_digit)), 32)  # 10^32 is 0 in 32 bits
    powers = b.gather(b.const([signed_word(10**n) for n in range(33)], i32), later_digits)
    magnitudes = by_string(totals(b.select(is_digit, b.mul(b.sub(codes, ord("0")), powers), 0)))
    return b.mul(magnitudes, b.sub(1, b.mul(by_string(totals(b.equal(codes, ord("-")))), 2)))


def _parsed(text: bytes, dtype: DType) -> float:
    if is_integer(dtype):
        if _INTEGER.fullmatch(text) and np.iinfo(dtype).min <= int(text) <= np.iinfo(dtype).max:
            return int(text)
    elif _REAL.fullmatch(text):
        return _rounded_once(text, dtype)
    raise UnsupportedError(f"the constant {text[:40]!r} is not a decimal {type_name(dtype)}.", CUT_IT_OFF)


def _rounded_once(text: bytes, dtype: DType) -> float:
    """Rounding to f64 and then to f32 would be wrong for a number just beside the midpoint of two f32."""
    number = float(text)
    if dtype.itemsize < 8 and np.isfinite(number) and not np.float64(number).view(np.int64) & 1:
        exact = Decimal(text.decode().strip())
        if exact != Decimal(number):  # round to odd, which keeps the side of every midpoint
            number = float(np.nextafter(number, np.inf if exact > Decimal(number) else -np.inf))
    with np.errstate(over="ignore"):
        return float(dtype.type(number))
