"""Elementwise addition, multiplication, power, maximum and minimum."""

from __future__ import annotations

import functools

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import is_float, is_integer, string
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.activation import Clamp
from mo.ops.builder import Builder

from .._common.integers import integer_power, wrapping

_BINARY = {
    "Add": ew.Add,
    "AddV2": ew.Add,
    "Sub": ew.Subtract,
    "Mul": ew.Multiply,
    "SquaredDifference": ew.SquaredDifference,
}
_UNARY = {"Neg": ew.Negative, "Abs": ew.Abs, "Sign": ew.Sign}
_DROPS_NAN = "The CPU plugin may drop a NaN."


@extractor(*_BINARY)
def binary(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    if x.dtype == string and _BINARY[node.op] is ew.Add:
        from ..strings.join import concatenated  # here, because most models have no strings

        return concatenated(b, [x, y])
    return wrapping(b, functools.partial(b.binary, _BINARY[node.op]), x, y)


@extractor(*_UNARY)
def unary(b: Builder, node: SourceNode, x: Value) -> Value:
    return wrapping(b, lambda wide: b(_UNARY[node.op](wide)), x)


@extractor("AddN", "AccumulateNV2")
def add_n(b: Builder, node: SourceNode, first: Value, *others: Value) -> Value:
    return wrapping(b, lambda *terms: functools.reduce(b.add, terms), first, *others)


@extractor("Square")
def square(b: Builder, node: SourceNode, x: Value) -> Value:
    return wrapping(b, lambda wide: b.mul(wide, wide), x)


@extractor("MulNoNan")
def mul_no_nan(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.select(b.equal(y, 0), 0, b.mul(x, y))


@extractor("Pow")
def power(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    if not is_integer(x.dtype):
        return b.power(x, y)
    if (y.known is not None or y.tensor is not None) and (y.require("the exponent") < 0).any():
        raise ModelError("an integer cannot be raised to a negative power.")
    if x.tensor is not None and y.tensor is not None:
        return b.power(x, y)
    return wrapping(b, functools.partial(integer_power, b), x, y)


@extractor("Maximum", "Minimum", limits=_DROPS_NAN)
def extreme(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.maximum(x, y) if node.op == "Maximum" else b.minimum(x, y)


@extractor("ClipByValue", limits=_DROPS_NAN)
def clip_by_value(b: Builder, node: SourceNode, x: Value, least: Value, most: Value) -> Value:
    low, high = least.scalar, most.scalar
    if is_float(x.dtype) and low is not None and high is not None and float("-inf") < low <= high < float("inf"):
        return b(Clamp(x, float(low), float(high)))
    return b.maximum(b.minimum(x, most), least)
