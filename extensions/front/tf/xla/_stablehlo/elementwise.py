"""StableHLO's elementwise operations. Most are an op of TensorFlow's under another name."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mo.errors import UnsupportedError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.ir.types import DType, bfloat16, boolean, f16, f32, i32, is_float, is_integer
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.bitwise import BitwiseOr
from mo.ops.builder import Builder
from mo.ops.targets import refuse_for_openvino

from ..._common.integers import is_narrow, is_shape_value, narrowed
from .bytecode import Operation
from .interpreter import Interpreter, translator

_OPS = {
    "abs": "Abs",
    "add": "AddV2",
    "and": "BitwiseAnd",
    "atan2": "Atan2",
    "ceil": "Ceil",
    "cosine": "Cos",
    "divide": "Div",
    "exponential": "Exp",
    "exponential_minus_one": "Expm1",
    "floor": "Floor",
    "is_finite": "IsFinite",
    "log": "Log",
    "log_plus_one": "Log1p",
    "logistic": "Sigmoid",
    "maximum": "Maximum",
    "minimum": "Minimum",
    "multiply": "Mul",
    "negate": "Neg",
    "not": "Invert",
    "or": "BitwiseOr",
    "power": "Pow",
    "remainder": "TruncateMod",
    "round_nearest_even": "Round",
    "rsqrt": "Rsqrt",
    "sign": "Sign",
    "sine": "Sin",
    "sqrt": "Sqrt",
    "subtract": "Sub",
    "tan": "Tan",
    "tanh": "Tanh",
    "xor": "BitwiseXor",
    "@mhlo.erf": "Erf",
    "@mhlo.tan": "Tan",
}
_BOOLEAN_OPS = {
    **dict.fromkeys(["and", "multiply", "minimum"], "LogicalAnd"),
    **dict.fromkeys(["or", "add", "maximum"], "LogicalOr"),
    "not": "LogicalNot",
    "xor": "NotEqual",
}
_COMPARISONS = {"EQ": "Equal", "NE": "NotEqual", "LT": "Less", "LE": "LessEqual", "GT": "Greater", "GE": "GreaterEqual"}


def tensorflow_op(op: Operation) -> str | None:
    """The op of TensorFlow's that computes the same."""
    return (_BOOLEAN_OPS if op.operands and op.operands[0].element == "i1" else _OPS).get(op.name)


def _elementwise(*names: str) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """A translator that gets its operands as they were before a broadcast, because IR's ops broadcast by themselves."""

    def register(function: Callable[..., Value]) -> Callable[..., Value]:
        @translator(*names)
        def translate(it: Interpreter, op: Operation, *operands: Value) -> Value:
            result = function(it, op, *(it.broadcasts[x][0] if x in it.broadcasts else x for x in operands))
            shaped = [x for x in operands if x.rank]
            if shaped and all(x in it.broadcasts for x in shaped):
                return it.broadcast(result, it.broadcasts[shaped[0]][1])
            return result

        return function

    return register


@_elementwise(*_OPS)
def _renamed(it: Interpreter, op: Operation, *operands: Value) -> Value:
    if (name := tensorflow_op(op)) is None:
        raise UnsupportedError("booleans are not supported.")
    if name == "Maximum" and is_float(operands[0].dtype) and operands[1].scalar == 0:
        return it.apply("Relu", operands[0]) if operands[1].rank <= operands[0].rank else it.apply(name, *operands)
    if name in ("Div", "TruncateMod") and operands[0].dtype.kind in "iu":
        return _integer_division(it, name, *operands)
    return it.apply(name, *operands)


def _integer_division(it: Interpreter, name: str, x: Value, y: Value) -> Value:
    """XLA does not fail on a zero divisor: the quotient has every bit set, and the remainder is `x`."""
    if is_shape_value(y) if y.tensor is None else y.tensor.array().all():
        return it.apply(name, x, y)
    is_zero = it.apply("Equal", y, it.b.const(0, y.dtype))
    result = it.apply(name, x, it.apply("SelectV2", is_zero, it.b.const(1, y.dtype), y))
    return it.apply("SelectV2", is_zero, it.b.const(~np.zeros((), x.dtype)) if name == "Div" else x, result)


@_elementwise("select")
def _select(it: Interpreter, op: Operation, condition: Value, then: Value, otherwise: Value) -> Value:
    return it.apply("SelectV2", condition, then, otherwise)


@_elementwise("clamp")
def _clamp(it: Interpreter, op: Operation, low: Value, x: Value, high: Value) -> Value:
    return it.apply("Minimum", it.apply("Maximum", x, low), high)


@_elementwise("compare")
def _compare(it: Interpreter, op: Operation, x: Value, y: Value) -> Value:
    if x.dtype == boolean:
        x, y = it.b.cast(x, i32), it.b.cast(y, i32)
    elif op.attrs.get("compare_type") == "TOTALORDER":
        x, y = it.b.cast(_precedes(it.b, y, x), i32), it.b.cast(_precedes(it.b, x, y), i32)
    return it.apply(_COMPARISONS[op.attrs["comparison_direction"]], x, y)


def _precedes(b: Builder, x: Value, y: Value) -> Value:
    """IEEE 754's total order, in which -0 is below 0. IR cannot see the sign of a NaN, so each comes last."""
    zeros = b.logical_and(b.logical_and(b.equal(x, 0), b.equal(y, 0)), b.less(b.div(1, x), b.div(1, y)))
    return b.logical_and(b.logical_not(b(ew.IsNaN(x))), b.logical_or(b.logical_or(b.less(x, y), zeros), b(ew.IsNaN(y))))


def _cast(it: Interpreter, x: Value, dtype: DType) -> Value:
    return it.apply("Cast", x, DstT=tf_dtype_number(dtype))


@_elementwise("convert")
def _convert(it: Interpreter, op: Operation, x: Value) -> Value:
    b, dtype = it.b, op.results[0].dtype
    if is_float(x.dtype) and is_integer(dtype):  # XLA saturates, and turns NaN into 0
        x = b.cast(x, f32) if x.dtype.itemsize < f32.itemsize else x
        limits = np.iinfo(dtype)
        top = x.dtype.type(limits.max)
        is_exact = int(top) == limits.max
        top = top if is_exact else np.nextafter(top, x.dtype.type(0))
        y = b.cast(b.minimum(b.maximum(b.select(b(ew.IsNaN(x)), 0, x), float(limits.min)), float(top)), dtype)
        return y if is_exact else b.binary(BitwiseOr, y, b.mul(b.cast(b.greater(x, top), dtype), limits.max - int(top)))
    return _cast(it, x, dtype)


@_elementwise("bitcast_convert")
def _bitcast(it: Interpreter, op: Operation, x: Value) -> Value:
    dtype = op.results[0].dtype
    if dtype != x.dtype and not (is_narrow(dtype) and is_narrow(x.dtype) and dtype.itemsize == x.dtype.itemsize):
        refuse_for_openvino(it.b, f"IR cannot reinterpret the bits of {op.operands[0].element}.")
        return it.apply("Bitcast", x, type=tf_dtype_number(dtype))
    return narrowed(it.b, x, dtype)


@_elementwise("reduce_precision")
def _reduce_precision(it: Interpreter, op: Operation, x: Value) -> Value:
    own = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}[op.operands[0].element]
    bits = min(op.attrs["exponent_bits"], own[0]), min(op.attrs["mantissa_bits"], own[1])
    if bits == own:
        return x
    if bits != (8, 7) or x.dtype == f16:
        raise UnsupportedError("only the precision of bfloat16 is supported.")
    return _cast(it, _cast(it, x, bfloat16()), x.dtype)


@_elementwise("round_nearest_afz")
def _round_away_from_zero(it: Interpreter, op: Operation, x: Value) -> Value:
    b = it.b
    magnitude = b(ew.Abs(x))
    down = b(ew.Floor(magnitude))
    return b.mul(b(ew.Sign(x)), b.select(b.less(b.sub(magnitude, down), 0.5), down, b(ew.Ceiling(magnitude))))


@_elementwise("cbrt")
def _cube_root(it: Interpreter, op: Operation, x: Value) -> Value:
    return it.b.mul(it.b(ew.Sign(x)), it.b.power(it.b(ew.Abs(x)), 1 / 3))


@_elementwise("popcnt")
def _population_count(it: Interpreter, op: Operation, x: Value) -> Value:
    return it.b.cast(it.apply("PopulationCount", x), x.dtype)


@_elementwise("shift_left", "shift_right_arithmetic", "shift_right_logical")
def _shift(it: Interpreter, op: Operation, x: Value, distance: Value) -> Value:
    """A distance outside the type's width shifts every bit out, whereas TensorFlow clamps it."""
    b, dtype, bits = it.b, x.dtype, 8 * x.dtype.itemsize
    if dtype != i32 and not is_narrow(dtype):
        refuse_for_openvino(b, f"the CPU plugin does not keep all the bits of {op.operands[0].element}.")
        return _wide_shift(it, op.name, x, distance)
    if is_narrow(dtype):
        x = narrowed(b, x, np.dtype(f"{'i' if op.name == 'shift_right_arithmetic' else 'u'}{dtype.itemsize}"))
    x, distance = b.cast(x, i32), b.cast(distance, i32)
    is_inside = b.logical_and(b.greater_equal(distance, 0), b.less(distance, bits))
    distance = b.select(is_inside, distance, bits)
    if op.name == "shift_right_arithmetic":
        return narrowed(b, it.apply("RightShift", x, distance), dtype)
    if op.name == "shift_left":
        return narrowed(b, b.select(is_inside, it.apply("LeftShift", x, distance), 0), dtype)
    masks = b.const([-1, *((1 << 32 - n) - 1 for n in range(1, 33))], i32)
    return narrowed(b, it.apply("BitwiseAnd", it.apply("RightShift", x, distance), b.gather(masks, distance)), dtype)


def _wide_shift(it: Interpreter, name: str, x: Value, distance: Value) -> Value:
    b, size, is_arithmetic = it.b, x.dtype.itemsize, name == "shift_right_arithmetic"
    unsigned = np.dtype(f"u{size}")
    dtype, distance = np.dtype(f"i{size}") if is_arithmetic else unsigned, b.cast(distance, unsigned)
    operands = b.cast(x, dtype), b.cast(b.minimum(distance, 8 * size - 1), dtype)
    shifted = it.apply("LeftShift" if name == "shift_left" else "RightShift", *operands)
    return b.cast(shifted if is_arithmetic else b.select(b.less(distance, 8 * size), shifted, 0), x.dtype)
