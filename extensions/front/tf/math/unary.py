"""Roots, exponentials, logarithms, trigonometry and rounding."""

from __future__ import annotations

import math

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import is_integer
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops import trigonometry as trig
from mo.ops.activation import Tanh
from mo.ops.builder import Builder
from mo.ops.pseudo import Erfc

from .._common.float_math import warn_of_single_precision

_DIRECT: dict[str, type[ew.Unary]] = {
    "Sqrt": ew.Sqrt, "Log": ew.Log, "Erf": ew.Erf, "Erfc": Erfc,
    "Sin": trig.Sin, "Cos": trig.Cos, "Tan": trig.Tan, "Asin": trig.Asin, "Acos": trig.Acos, "Atan": trig.Atan,
    "Sinh": trig.Sinh, "Cosh": trig.Cosh, "Asinh": trig.Asinh, "Acosh": trig.Acosh, "Atanh": trig.Atanh,
    "IsNan": ew.IsNaN, "IsInf": ew.IsInf, "IsFinite": ew.IsFinite,
}  # fmt: skip
_ROUNDINGS = {"Floor": ew.Floor, "Ceil": ew.Ceiling, "Round": ew.Round, "Rint": ew.Round}


@extractor(*_DIRECT)
def direct(b: Builder, node: SourceNode, x: Value) -> Value:
    if node.op == "Erfc":
        warn_of_single_precision(b, x)
    return b(_DIRECT[node.op](x))


@extractor(*_ROUNDINGS)
def rounding(b: Builder, node: SourceNode, x: Value) -> Value:
    return x if is_integer(x.dtype) else b(_ROUNDINGS[node.op](x))


@extractor("Rsqrt")
def rsqrt(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.power(x, -0.5)


@extractor("Exp", limits="The CPU plugin gives infinity for NaN, and from about 88.4 on.")
def exp(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ew.Exp(x))


@extractor("Expm1")
def expm1(b: Builder, node: SourceNode, x: Value) -> Value:
    """Nothing cancels in this form, however near 0 `x` is."""
    return b.mul(b(Tanh(b.mul(x, 0.5))), b.add(b(ew.Exp(x)), 1))


def log_of_one_plus(b: Builder, x: Value) -> Value:
    """Near 0, adding 1 would round `x` away."""
    near_zero = b.mul(b(trig.Atanh(b.div(x, b.add(x, 2)))), 2)
    return b.select(b.less(b(ew.Abs(x)), 0.5), near_zero, b(ew.Log(b.add(x, 1))))


@extractor("Log1p")
def log1p(b: Builder, node: SourceNode, x: Value) -> Value:
    return log_of_one_plus(b, x)


@extractor("Xlogy", "Xlog1py")
def times_logarithm(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    logarithm = b(ew.Log(y)) if node.op == "Xlogy" else log_of_one_plus(b, y)
    return b.select(b.equal(x, 0), 0, b.mul(x, logarithm))


def angle_of(b: Builder, y: Value, x: Value) -> Value:
    """C's `atan2`."""
    height, width = b(ew.Abs(y)), b(ew.Abs(x))
    diagonal = b.mul(b(ew.Sign(height)), math.pi / 4)  # for 0 / 0 and inf / inf too
    angle = b.select(b.equal(height, width), diagonal, b(trig.Atan(b.div(height, width))))
    angle = b.select(has_minus_sign(b, x), b.sub(math.pi, angle), angle)
    return b.select(has_minus_sign(b, y), b(ew.Negative(angle)), angle)


def has_minus_sign(b: Builder, x: Value) -> Value:
    """Only its reciprocal distinguishes -0 from 0."""
    return b.less(b.add(x, b.div(1, x)), 0)


@extractor("Atan2")
def atan2(b: Builder, node: SourceNode, y: Value, x: Value) -> Value:
    return angle_of(b, y, x)
