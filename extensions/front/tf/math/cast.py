"""Casts from real types."""

from __future__ import annotations

import math

from mo.errors import UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.complex import Complex, part_type
from mo.ir.types import DType, boolean, f16, f32, is_float, string, type_name
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.builder import Builder

from .._common.integers import narrowed, or_plain


@extractor(
    "Cast",
    limits="Refuses `Truncate` where it drops bits of a float. The CPU plugin computes 16-bit floats as float32, "
    "so a cast to them rounds only if it is an output or is cast again at once.",
)
def cast(b: Builder, node: SourceNode, x: Value) -> Value | Complex:
    dtype = node.dtype("DstT")
    if dtype == x.dtype:
        return x
    if string in (dtype, x.dtype):
        raise UnsupportedError(f"IR cannot cast {type_name(x.dtype)} to {type_name(dtype)}.")
    if dtype.kind == "c":
        real = b.cast(x, part_type(dtype))
        return Complex(real, b.full_like(real, 0))
    if node.flag("Truncate") and is_float(x.dtype) and is_float(dtype) and dtype.itemsize <= x.dtype.itemsize:
        raise UnsupportedError("IR rounds a float that it narrows, and cannot truncate it.", "Cast without Truncate.")
    is_half = is_float(x.dtype) and x.dtype.itemsize < f32.itemsize
    if is_half and isinstance(x.producer, ew.Convert) and x.producer.x.dtype.itemsize > 1:
        x = or_plain(b, _rounded(b, b.cast(x.producer.x, f32), x.dtype), b.cast(x, f32))
    return b.not_equal(x, 0) if dtype == boolean else narrowed(b, x, dtype)


def _rounded(b: Builder, x: Value, half: DType) -> Value:
    """The float32 `x`, rounded to a 16-bit type. OpenVINO would drop a pair of Converts."""
    digits, least, most = (10, -14, 15) if half == f16 else (7, -119, 127)
    # Near a power of two the exponent may be off by one, but there both steps round to that power.
    exponent = b(ew.Floor(b.mul(b(ew.Log(b(ew.Abs(x)))), 1 / math.log(2))))
    step = b.power(2, b.sub(b.minimum(b.maximum(exponent, least), most), digits))
    rounded = b.mul(b(ew.Round(b.div(x, step))), step)
    largest = (2 - 2.0**-digits) * 2.0**most
    return b.select(b.less(largest, b(ew.Abs(rounded))), b.mul(rounded, math.inf), rounded)
