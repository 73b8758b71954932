"""Exact integer arithmetic.

The CPU plugin adds, multiplies and compares 32-bit integers exactly. It divides and reduces them as floats, and
saturates narrower ones where TensorFlow wraps. These formulas are not in the table of work-arounds, because they are
built from the ops that they replace, so a rewrite could not recognise its own result in IR that is read back.
ONNX gets the plain op instead.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from mo.ir import dims
from mo.ir.types import DType, boolean, i32, i64, is_integer, is_static, u64
from mo.ir.value import Value, common_dtype
from mo.ops.bitwise import BitwiseAnd, BitwiseOr
from mo.ops.builder import Builder
from mo.ops.elementwise import Convert, Divide, Mod
from mo.ops.formulas import signs_differ
from mo.ops.parameter import Parameter
from mo.ops.reduction import CumSum, ReduceMax, ReduceMin, ReduceProd, ReduceSum
from mo.ops.shape import ShapeOf
from mo.ops.shape_agnostic import shape_agnostic
from mo.ops.targets import ByTarget

_EXACT_AS_FLOAT = 2**24
_LONGEST_SHAPE = 32
_MOST_SHAPE_OPS = 256


def is_narrow(dtype: DType) -> bool:
    return is_integer(dtype) and dtype.itemsize < i32.itemsize


def widened(b: Builder, x: Value) -> Value:
    return b.cast(x, i32) if is_narrow(x.dtype) else x


def signed(b: Builder, x: Value) -> Value:
    """`x` in a signed type of 32 bits or more."""
    return b.cast(x, i64) if x.dtype.kind == "u" and not is_narrow(x.dtype) else widened(b, x)


def or_plain(b: Builder, formula: Value, plain: Value) -> Value:
    """An exact formula for OpenVINO, and for ONNX the op that it stands for."""
    return formula if formula.tensor is not None else b(ByTarget(formula, plain))


def narrowed(b: Builder, x: Value, dtype: DType) -> Value:
    """A cast that wraps. It masks the bits, because the CPU plugin drops a Convert to a type that it does not use."""
    if not (is_narrow(dtype) and is_integer(x.dtype)) or np.can_cast(x.dtype, dtype):
        return b.cast(x, dtype)
    wide, limits = signed(b, x), np.iinfo(dtype)
    low_bits = b.binary(BitwiseAnd, b.sub(wide, limits.min) if limits.min else wide, limits.max - limits.min)
    return or_plain(b, b.cast(b.add(low_bits, limits.min) if limits.min else low_bits, dtype), b.cast(x, dtype))


def wrapping(b: Builder, function: Callable[..., Value], *operands: Value) -> Value:
    """`function(*operands)`, for any type of number, wrapping around on overflow."""
    dtype = common_dtype(*operands)
    return narrowed(b, function(*(widened(b, x) for x in operands)), dtype)


def is_shape_value(x: Value) -> bool:
    """Whether `x` is a few small integers computed from shapes. Plain ops are exact for those, and keep them known."""
    pending, seen = [x], {x}
    while pending:
        value = pending.pop()
        op = value.producer
        if dims.high(dims.product(value.shape)) > _LONGEST_SHAPE or len(seen) > _MOST_SHAPE_OPS:
            return False
        if not is_static(value.shape):
            return False
        if is_integer(value.dtype) and any(_is_large(entry) for entry in value.entries()):
            return False
        if value.tensor is None and not isinstance(op, ShapeOf):
            if not op.inputs or not op.pure or op.bodies():
                return False
            pending += [operand for operand in op.inputs if operand not in seen]
            seen.update(op.inputs)
    return all(is_static(shape_agnostic(value).shape) for value in seen)  # or a reshape could add elements


def _is_large(number: dims.Dim) -> bool:
    return dims.low(number) >= _EXACT_AS_FLOAT or dims.high(number) <= -_EXACT_AS_FLOAT


def is_plain(*operands: Value) -> bool:
    """Whether OpenVINO's own op is exact, because the operands come from shapes or the op will be folded."""
    return all(x.tensor is not None for x in operands) or all(map(is_shape_value, operands))


def wide_input(x: Value) -> str | None:
    """Describes a 64-bit input that reaches `x` through 64-bit integers only."""
    pending, seen = [x], set()
    while pending:
        value = pending.pop()
        if value in seen or value.known is not None or not (is_integer(value.dtype) and value.dtype.itemsize == 8):
            continue
        seen.add(value)
        if isinstance(op := value.producer, Parameter):
            return f"the 64-bit input {op.names[0]!r}" if op.names else "a 64-bit loop variable"
        if op.type_name != "ShapeOf":
            pending += op.inputs
    return None


def is_mask(x: Value) -> bool:
    return isinstance(x.producer, Convert) and x.producer.x.dtype == boolean


def _near_divmod(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """`q, r` with `x == q * y + r` and `|r| < |y|`. A second division corrects the rounding error of the first."""
    estimate = b(Divide(x, y, m_pythondiv=False))
    rest = b.sub(x, b.mul(estimate, y))
    correction = b(Divide(rest, y, m_pythondiv=False))
    return b.add(estimate, correction), b.sub(rest, b.mul(correction, y))


def _floor_divmod(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    quotient, rest = _near_divmod(b, x, y)
    excess = b.cast(signs_differ(b, rest, y), x.dtype)
    return b.sub(quotient, excess), b.add(rest, b.mul(excess, y))


def floor_divmod(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """Python's `divmod`, for `signed` operands."""
    quotient, rest = _floor_divmod(b, x, y)
    return or_plain(b, quotient, b.div(x, y)), or_plain(b, rest, b.mod(x, y))


def truncating_divmod(b: Builder, x: Value, y: Value) -> tuple[Value, Value]:
    """C's `/` and `%`, for `signed` operands."""
    quotient, rest = _floor_divmod(b, x, y)
    lack = b.cast(signs_differ(b, rest, x), x.dtype)
    quotient, rest = b.add(quotient, lack), b.sub(rest, b.mul(lack, y))
    return or_plain(b, quotient, b(Divide(x, y, m_pythondiv=False))), or_plain(b, rest, b(Mod(x, y)))


def signed_word(number: int) -> int:
    """The low 32 bits of a number, as an int32."""
    return (number + 2**31) % 2**32 - 2**31


def top_bits(b: Builder, word: Value, count: int) -> Value:
    """The upper 1 to 31 bits of an int32, as an unsigned number.

    The CPU plugin has only a slow reference kernel for shifts. Its Divide is vectorised, and exact for a power of two
    if the dividend has no more significant bits than a float.
    """

    def shifted(mask: int) -> Value:
        divisor = b.const(signed_word(1 << (32 - count)), i32)
        return b(Divide(b.binary(BitwiseAnd, word, mask), divisor, m_pythondiv=False))

    kept = -1 << (32 - count)
    if count == 1:  # the divisor is negative too
        return shifted(kept)
    signed_bits = shifted(kept) if count <= 24 else b.add(shifted(~0xFFFF), shifted(kept & 0xFFFF))
    return b.binary(BitwiseAnd, signed_bits, (1 << count) - 1)


def upper_product(b: Builder, x: Value, y: Value) -> Value:
    """The upper word of the product of two unsigned words that are held as int32."""

    def lower(word: Value) -> Value:
        return b.binary(BitwiseAnd, word, 0xFFFF)

    def upper(word: Value) -> Value:
        return top_bits(b, word, 16)

    x_high, x_low, y_high, y_low = upper(x), lower(x), upper(y), lower(y)
    first = b.add(b.mul(x_high, y_low), upper(b.mul(x_low, y_low)))
    second = b.add(b.mul(x_low, y_high), lower(first))
    return b.add(b.add(b.mul(x_high, y_high), upper(first)), upper(second))


def integer_power(b: Builder, base: Value, exponent: Value) -> Value:
    """By repeated squaring, with a step for each bit that the exponent may have."""
    largest = math.inf if exponent.tensor is None else int(exponent.tensor.array().max(initial=0))
    result = b.const(1, base.dtype)
    for bit in range(8 * exponent.dtype.itemsize - 1):
        if bit == 31:
            of_32_bits = result
        is_set = b.not_equal(b.binary(BitwiseAnd, exponent, 1 << bit), 0)
        result = b.mul(result, b.select(is_set, base, 1))
        if largest < 2 << bit:
            break
        base = b.mul(base, base)
    return result if bit < 31 else b(ByTarget(of_32_bits, result))


def integer_sum(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
    """CumSum adds exactly. A leading zero gives an empty axis a last element."""
    plain = b.reduce(ReduceSum, x, axes, keep_dims)
    if is_mask(x) or is_plain(x):
        return plain
    for axis in axes:
        padded = b.pad(x, [int(other == axis) for other in range(x.rank)], [0] * x.rank)
        x = b.slice(b(CumSum(padded, b.const(axis))), axis, -1, None)
    return or_plain(b, x if keep_dims else b.squeeze(x, axes), plain)


def integer_product(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
    """ReduceProd is exact unless the CPU plugin fuses its consumer into it, which a BitwiseOr prevents."""
    product = b.reduce(ReduceProd, x, axes, keep_dims)
    return product if is_plain(x) else b.binary(BitwiseOr, product, 0)


def integer_extreme(
    b: Builder, kind: type[ReduceMax | ReduceMin], x: Value, axes: Sequence[int], keep_dims: bool
) -> Value:
    """The upper 24 bits fit in a float, and the lower 8 then break the ties among them."""
    if is_mask(x) or is_plain(x) or is_narrow(x.dtype):
        return b.reduce(kind, x, axes, keep_dims)
    wide = signed(b, x)
    upper = b.binary(BitwiseAnd, wide, ~0xFF)
    best = b.reduce(kind, upper, axes, keep_dims=True)
    lower = b.select(b.equal(upper, best), b.sub(wide, upper), 0 if kind is ReduceMax else 0xFF)
    best = b.cast(b.binary(BitwiseOr, best, b.reduce(kind, lower, axes, keep_dims=True)), x.dtype)
    if x.dtype == u64:  # ONNX Runtime cannot reduce it. With the top bit flipped, it has the order of an i64
        plain = b.cast(b.add(b.reduce(kind, b.add(wide, -(2**63)), axes, keep_dims), -(2**63)), u64)
    else:
        plain = b.reduce(kind, x, axes, keep_dims)
    return or_plain(b, best if keep_dims else b.squeeze(best, axes), plain)
