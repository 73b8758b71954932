"""Arithmetic, comparisons, logic and casts."""

from __future__ import annotations

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import boolean, i32, i64, is_float, string
from mo.ir.value import Value
from mo.ops import bitwise, trigonometry
from mo.ops import elementwise as ew
from mo.ops.builder import Builder
from mo.ops.formulas import signs_differ
from mo.ops.nesting import loop
from mo.ops.pseudo import FusionBarrier
from mo.ops.reduction import ReduceLogicalOr

_SAME_NAME = (
    *(ew.Abs, ew.Sign, ew.Exp, ew.Log, ew.Sqrt, ew.Erf, ew.Floor, ew.IsNaN, ew.IsInf, ew.Add, ew.Less, ew.Greater),
    *(trigonometry.Sin, trigonometry.Cos, trigonometry.Tan, trigonometry.Asin, trigonometry.Acos, trigonometry.Atan),
    *(trigonometry.Sinh, trigonometry.Cosh, trigonometry.Asinh, trigonometry.Acosh, trigonometry.Atanh),
)
_NAMES: dict[type[Op], str] = {kind: kind.__name__ for kind in _SAME_NAME} | {
    ew.Negative: "Neg",
    ew.Ceiling: "Ceil",
    ew.Subtract: "Sub",
    ew.Multiply: "Mul",
    ew.Maximum: "Max",
    ew.Minimum: "Min",
    ew.LessEqual: "LessOrEqual",
    ew.GreaterEqual: "GreaterOrEqual",
    ew.LogicalNot: "Not",
    ew.LogicalAnd: "And",
    ew.LogicalOr: "Or",
    ew.LogicalXor: "Xor",
    ew.Select: "Where",
}


@translates(*_NAMES)
def renamed(b: OnnxBuilder, op: Op) -> Value:
    return b.node(_NAMES[type(op)], *op.inputs, like=op.output)


@translates(ew.Convert)
def convert(b: OnnxBuilder, op: ew.Convert) -> Value:
    return op.x if op.x.dtype == op.destination_type else b.node("Cast", op.x, like=op.output, to=op.destination_type)


@translates(FusionBarrier)
def fusion_barrier(b: OnnxBuilder, op: FusionBarrier) -> Value:
    """Every ONNX node rounds its result."""
    return op.x


@translates(ew.Equal)
def equal(b: OnnxBuilder, op: ew.Equal) -> Value:
    if op.x.dtype == string:
        b.needs(19)
    return b.node("Equal", op.x, op.y, like=op.output)


@translates(ew.NotEqual)
def not_equal(b: OnnxBuilder, op: ew.NotEqual) -> Value:
    return b.logical_not(b.equal(op.x, op.y))


@translates(ew.IsFinite)
def is_finite(b: OnnxBuilder, op: ew.IsFinite) -> Value:
    return b.logical_not(b.logical_or(b(ew.IsNaN(op.x)), b(ew.IsInf(op.x))))


@translates(ew.Round)
def round_(b: OnnxBuilder, op: ew.Round) -> Value:
    even = b.node("Round", op.x, like=op.output)
    if op.mode == "half_to_even":
        return even
    is_tie = b.equal(b(ew.Abs(b.sub(op.x, even))), 0.5)
    return b.select(is_tie, b.add(op.x, b.mul(b(ew.Sign(op.x)), 0.5)), even)


@translates(ew.Divide)
def divide(b: OnnxBuilder, op: ew.Divide) -> Value:
    """Div rounds integers toward zero."""
    if op.x.dtype in (i32, i64) and not is_natural(op.x) and _may_be_minus_one(op.y):
        negates = b.equal(op.y, -1)  # the least integer over -1 kills ONNX Runtime's process
        quotient = b.node("Div", op.x, b.select(negates, 1, op.y), like=op.output)
        quotient = b.mul(quotient, b.select(negates, op.y, 1))
    else:
        quotient = b.node("Div", op.x, op.y, like=op.output)
    if op.x.dtype.kind != "i" or not op.m_pythondiv or (is_natural(op.x) and is_natural(op.y)):
        return quotient
    return b.sub(quotient, b.cast(signs_differ(b, b.sub(op.x, b.mul(quotient, op.y)), op.y), op.x.dtype))


def is_natural(x: Value) -> bool:
    return (x.known is not None or x.partial is not None) and all(dims.low(n) >= 0 for n in x.entries())


def _may_be_minus_one(x: Value) -> bool:
    return not is_natural(x) if x.tensor is None else bool((x.tensor.array() == -1).any())


@translates(ew.Mod)
def mod(b: OnnxBuilder, op: ew.Mod) -> Value:
    if is_float(op.x.dtype):
        return b.node("Mod", op.x, op.y, like=op.output, fmod=1)
    return b.sub(op.x, b.mul(b(ew.Divide(op.x, op.y, m_pythondiv=False)), op.y))  # fmod would go through floats


@translates(ew.FloorMod)
def floor_mod(b: OnnxBuilder, op: ew.FloorMod) -> Value:
    if not is_float(op.x.dtype):
        return b.node("Mod", op.x, op.y, like=op.output)
    rest = b.binary(ew.Mod, op.x, op.y)
    return b.select(signs_differ(b, rest, op.y), b.add(rest, op.y), rest)


@translates(ew.Power)
def power(b: OnnxBuilder, op: ew.Power) -> Value:
    if not is_float(op.x.dtype):
        return _integer_power(b, op.x, op.y)
    if not op.y.rank and op.y.scalar == -0.5:
        return b.node("Reciprocal", b(ew.Sqrt(op.x)), like=op.output)
    return b.node("Pow", op.x, op.y, like=op.output)


def _integer_power(b: OnnxBuilder, x: Value, exponent: Value) -> Value:
    """By squaring, because ONNX Runtime's Pow goes through f64."""

    def step(b: Builder, y: Value, square: Value, rest: Value) -> list[Value]:
        y, rest = b.mul(y, b.select(b.equal(b.mod(rest, 2), 1), square, 1)), b.div(rest, 2)
        return [b.reduce(ReduceLogicalOr, b.greater(rest, 0), range(rest.rank)), y, b.mul(square, square), rest]

    return loop(b, b.const(True), [b.full_like(b.add(x, exponent), 1), x, exponent], step)[0]


@translates(ew.SquaredDifference)
def squared_difference(b: OnnxBuilder, op: ew.SquaredDifference) -> Value:
    difference = b.sub(op.x, op.y)
    return b.mul(difference, difference)


@translates(bitwise.BitwiseAnd, bitwise.BitwiseOr, bitwise.BitwiseXor)
def bitwise_logic(b: OnnxBuilder, op: ew.Binary) -> Value:
    if op.x.dtype == boolean:
        return b.node(op.type_name.removeprefix("Bitwise"), op.x, op.y, like=op.output)
    if isinstance(op, bitwise.BitwiseOr) and not op.y.rank and op.y.scalar == 0:
        return op.x
    b.needs(18)
    return b.node(op.type_name, op.x, op.y, like=op.output)


@translates(bitwise.BitwiseRightShift)
def right_shift(b: OnnxBuilder, op: bitwise.BitwiseRightShift) -> Value:
    """BitShift takes only unsigned integers, so a negative one is inverted before and after."""
    dtype = op.x.dtype
    if dtype.kind == "u":
        return b.node("BitShift", op.x, op.y, like=op.output, direction="RIGHT")
    is_negative, unsigned = b.less(op.x, 0), np.dtype(f"u{dtype.itemsize}")
    natural = b.cast(b.maximum(op.x, b.sub(-1, op.x)), unsigned)
    shifted = b.cast(b(bitwise.BitwiseRightShift(natural, b.cast(op.y, unsigned))), dtype)
    return b.select(is_negative, b.sub(-1, shifted), shifted)
