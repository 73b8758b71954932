"""Arithmetic, comparisons, logic and casts."""

from __future__ import annotations

import functools

import numpy as np

from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.complex import Complex
from mo.ir.types import f32, i16, i32, u8
from mo.ir.value import Value, common_dtype
from mo.ops.activation import Clamp
from mo.ops.builder import Builder

from ._operator import builtin_name, operator
from ._same_scale import at_output_scale

_UNARY = {
    "ABS": "Abs", "SIGN": "Sign", "SQUARE": "Square", "SQRT": "Sqrt", "RSQRT": "Rsqrt", "EXP": "Exp",
    "LOG": "Log", "SIN": "Sin", "COS": "Cos", "FLOOR": "Floor", "CEIL": "Ceil", "ROUND": "Round",
    "LOGICAL_NOT": "LogicalNot",
}  # fmt: skip
_BINARY = {
    "ADD": "AddV2", "SUB": "Sub", "DIV": "Div", "POW": "Pow",
    "SQUARED_DIFFERENCE": "SquaredDifference", "ATAN2": "Atan2", "EQUAL": "Equal", "NOT_EQUAL": "NotEqual",
    "LESS": "Less", "LESS_EQUAL": "LessEqual", "GREATER": "Greater", "GREATER_EQUAL": "GreaterEqual",
    "LOGICAL_AND": "LogicalAnd", "LOGICAL_OR": "LogicalOr", "BITWISE_XOR": "BitwiseXor", "RIGHT_SHIFT": "RightShift",
}  # fmt: skip
_FLOORING = {"FLOOR_DIV": "FloorDiv", "FLOOR_MOD": "FloorMod"}
_EXTREMES = {"MAXIMUM": "Maximum", "MINIMUM": "Minimum"}
_SELECTS = {"SELECT": "Select", "SELECT_V2": "SelectV2"}
_LARGEST_FLOAT_IN_I32 = 2.0**31 - 128


@operator(*_UNARY)
def unary(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply(_UNARY[builtin_name(node)], x)


@operator(*_BINARY)
def binary(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    common_dtype(x, y)
    return node.scope.apply(_BINARY[builtin_name(node)], x, y)


@operator("NEG", raw=True)
def negate(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply("Neg", x)


@operator(*_FLOORING, raw=True)
def flooring(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    """Like NEG, these compute on the stored integers of a quantised tensor."""
    return node.scope.apply(_FLOORING[builtin_name(node)], x, y)


@operator("MUL", accepts=(Value, Complex))
def multiply(b: Builder, node: SourceNode, x: Value | Complex, y: Value | Complex) -> Value | Complex:
    return node.scope.apply("Mul", x, y)


@operator("ADD_N")
def add_n(b: Builder, node: SourceNode, first: Value, *others: Value) -> Value:
    return node.scope.apply("AddN", first, *others)


@operator(*_EXTREMES, raw=True)
def extreme(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return at_output_scale(b, node, functools.partial(node.scope.apply, _EXTREMES[builtin_name(node)]), x, y)


@operator(*_SELECTS, raw=True)
def select(b: Builder, node: SourceNode, condition: Value, then: Value, otherwise: Value) -> Value:
    return node.scope.apply(_SELECTS[builtin_name(node)], condition, then, otherwise)


@operator("CAST", raw=True, accepts=(Value, Complex))
def cast(b: Builder, node: SourceNode, x: Value | Complex) -> Value | Complex:
    """Unlike TensorFlow, LiteRT saturates a float32 that it casts to uint8, int16 or int32."""
    dtype = node.dtype("dtype")
    if not isinstance(x, Value) or x.dtype != f32 or dtype not in (u8, i16, i32):
        return node.scope.apply("Cast", x, DstT=node.attr("dtype"))
    limits = np.iinfo(dtype)
    y = b.cast(b(Clamp(x, float(limits.min), min(float(limits.max), _LARGEST_FLOAT_IN_I32))), dtype)
    return b.select(b.less_equal(x, _LARGEST_FLOAT_IN_I32), y, limits.max) if dtype == i32 else y


@operator("FAKE_QUANT")
def fake_quant(b: Builder, node: SourceNode, x: Value) -> Value:
    attrs = {name: node.attr(name) for name in ("min", "max", "num_bits", "narrow_range")}
    return node.scope.apply("FakeQuantWithMinMaxArgs", x, **attrs)
