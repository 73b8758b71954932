"""Recognises constant operands."""

from __future__ import annotations

import math

import numpy as np

from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.elementwise import Add, Binary, Multiply
from mo.ops.shape import Broadcast
from mo.ops.shape_agnostic import shape_agnostic

_MAX_EXPONENT = 110  # of f32's 126, which leaves room for the smaller elements of a constant
_HARMLESS_EXPONENT = 24  # a factor within this is not worth reading large weights for


def is_all(value: Value, number: float) -> bool:
    """Whether `value` is a small constant that holds only this number."""
    return value.tensor is not None and value.known is not None and bool(np.all(value.known == number))


def is_zeros(value: Value) -> bool:
    if isinstance(value.producer, Broadcast):
        return is_all(value.producer.x, 0)
    return value.tensor is not None and not any(value.tensor.read(block).any() for block in value.tensor.blocks())


def without_repeats(array: np.ndarray) -> np.ndarray:
    """The smallest array that broadcasts to this one."""
    for axis in range(array.ndim):
        first = array[(slice(None),) * axis + (slice(1),)]
        if not array.strides[axis] or (array == first).all():  # a broadcast axis need not be read
            array = first
    return array.copy()


def always_fits(constant: Value, x: Value) -> bool:
    """Whether broadcasting with a constant leaves the shape of `x` as it is, however the IR is reshaped."""
    if constant.tensor is None or constant.rank > x.rank:
        return False
    return all(
        dim == 1 or dim == shape_agnostic(x).shape[axis] for axis, dim in enumerate(constant.shape, -constant.rank)
    )


def exponents(constant: Value, inverted: bool = False) -> tuple[int, int]:
    """The minimum and maximum binary exponent of a constant's elements, or of their reciprocals."""
    found = np.frexp(np.float64(constant.require("a factor")))[1]
    low, high = (int(found.min()), int(found.max())) if found.size else (0, 0)
    return (-high, -low) if inverted else (low, high)


def product_fits(factor: tuple[int, int], weights: Value | None) -> bool:
    """Whether a factor with these exponents, multiplied into the weights if any, stays a normal f32."""
    low, high = factor
    if weights and weights.tensor and (weights.known is not None or max(-low, high) > _HARMLESS_EXPONENT):
        blocks = map(weights.tensor.read, weights.tensor.blocks())
        largest = math.frexp(max(float(np.abs(block).max(initial=0)) for block in blocks))[1]
        low, high = min(low, low + largest), max(high, high + largest)
    return max(-low, high) <= _MAX_EXPONENT


def with_constant(op: Op) -> tuple[Value, Value] | None:
    """The data and the constant of `x + c`, `x - c`, `x * c` or `x / c`."""
    if not isinstance(op, Binary) or (op.x.tensor is None) == (op.y.tensor is None):
        return None
    if op.y.tensor is not None:
        return op.x, op.y
    return (op.y, op.x) if isinstance(op, Add | Multiply) else None


def along_channels(constant: Value, value: Value, axis: int) -> bool:
    """Whether a constant varies only along `axis` of `value`, and broadcasting leaves the shape of `value` as it is."""
    if constant.rank > value.rank:
        return False
    shape = (1,) * (value.rank - constant.rank) + constant.shape
    return all(dim == 1 or (i == axis and dim == value.shape[i]) for i, dim in enumerate(shape))
