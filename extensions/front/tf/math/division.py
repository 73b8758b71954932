"""Quotients and remainders."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir import dims
from mo.ir.types import f32, is_integer, u64
from mo.ir.value import Value, common_dtype
from mo.ops import elementwise as ew
from mo.ops.builder import Builder
from mo.ops.formulas import signs_differ
from mo.ops.shape_agnostic import shape_agnostic_entries
from mo.ops.targets import ByTarget

from .._common.float_math import exact_remainder
from .._common.integers import floor_divmod, is_plain, is_shape_value, narrowed, signed, truncating_divmod

_SHAPE_LIMIT = "Integers computed from shapes are exact up to 2^24 in the CPU plugin."


def _integer_division(b: Builder, x: Value, y: Value, floors: bool, remainder: bool) -> Value:
    dtype = common_dtype(x, y)
    if not is_plain(x, y):
        quotient, rest = (floor_divmod if floors else truncating_divmod)(b, signed(b, x), signed(b, y))
        result = narrowed(b, rest if remainder else quotient, dtype)
        return b(ByTarget(result, b.mod(x, y) if remainder else b.div(x, y))) if dtype == u64 else result
    unsigned = all(is_shape_value(v) and all(dims.low(size) >= 0 for size in shape_agnostic_entries(v)) for v in (x, y))
    if floors and not (remainder or unsigned) and (x.tensor is None or y.tensor is None):
        x = b.sub(x, b.mod(x, y))  # the CPU plugin truncates a quotient of dimensions, so make it exact
    floors = floors or unsigned
    return b.binary(ew.FloorMod if floors else ew.Mod, x, y) if remainder else b(ew.Divide(x, y, m_pythondiv=floors))


@extractor(
    "Div", "RealDiv", limits=f"{_SHAPE_LIMIT} It multiplies by the reciprocal, so a float may differ in its last bit."
)
def divide(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return _integer_division(b, x, y, floors=False, remainder=False) if is_integer(x.dtype) else b.div(x, y)


@extractor("Reciprocal", "Inv")
def reciprocal(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ew.Divide(b.const(1, x.dtype), x, m_pythondiv=not is_integer(x.dtype)))


@extractor("DivNoNan", "Xdivy")
def guarded_divide(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.select(b.equal(y if node.op == "DivNoNan" else x, 0), 0, b.div(x, y))


@extractor("FloorDiv", "TruncateDiv", limits=_SHAPE_LIMIT)
def rounded_quotient(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    floors = node.op == "FloorDiv"
    if is_integer(x.dtype):
        return _integer_division(b, x, y, floors, remainder=False)
    quotient = b.div(x, y)
    down = b(ew.Floor(quotient))
    return down if floors else b.select(b.less(quotient, 0), b(ew.Ceiling(quotient)), down)


@extractor(
    "FloorMod", "Mod", "TruncateMod", limits=f"{_SHAPE_LIMIT} There, floats are exact while the quotient is below 2^24."
)
def remainder(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    floors = node.op == "FloorMod"
    if is_integer(x.dtype):
        return _integer_division(b, x, y, floors, remainder=True)
    plain = b.binary(ew.FloorMod if floors else ew.Mod, x, y)
    if ew.is_power_of_two(y) or (x.tensor is not None and y.tensor is not None):
        return plain
    dtype = common_dtype(x, y)
    x, y = b.cast(x, f32), b.cast(y, f32)
    rest = b.mul(_positive_remainder(b, b(ew.Abs(x)), b(ew.Abs(y))), b(ew.Sign(x)))
    rest = b.select(signs_differ(b, rest, y), b.add(rest, y), rest) if floors else rest
    return b(ByTarget(b.cast(rest, dtype), plain))


def _positive_remainder(b: Builder, x: Value, y: Value) -> Value:
    """The CPU plugin's FloorMod rounds `floor(x / y) * y`, and finds 0 for 1 % 0.1."""
    rest = exact_remainder(b, x, b(ew.Round(b.div(x, y))), y)
    rest = b.select(b(ew.IsFinite(rest)), rest, x)  # the largest floats overflow when they are split
    return b.select(b.less(x, y), x, b.mod(rest, y))  # the quotient may have been rounded up
