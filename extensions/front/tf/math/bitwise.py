"""Ops on the bits of integers."""

from __future__ import annotations

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, u8
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseOr, BitwiseRightShift, BitwiseXor
from mo.ops.builder import Builder

from .._common.integers import signed, widened, wrapping

_LOGIC = {"BitwiseAnd": BitwiseAnd, "BitwiseOr": BitwiseOr, "BitwiseXor": BitwiseXor}
_RUNTIME_BITS = 32


@extractor(*_LOGIC)
def logic(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.cast(b.binary(_LOGIC[node.op], widened(b, x), widened(b, y)), x.dtype)


@extractor("Invert")
def invert(b: Builder, node: SourceNode, x: Value) -> Value:
    if x.dtype.kind == "u" and x.dtype.itemsize >= i32.itemsize:
        b.warn("the result needs more than the 31 bits in which the CPU plugin computes unsigned integers.")
    ones = np.iinfo(x.dtype).max if x.dtype.kind == "u" else -1
    return b.cast(b.binary(BitwiseXor, widened(b, x), ones), x.dtype)


def _distance(b: Builder, y: Value) -> Value:
    """TensorFlow clamps a shift to the type's width."""
    return b.minimum(b.maximum(signed(b, y), 0), 8 * y.dtype.itemsize - 1)


@extractor("LeftShift")
def left_shift(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    def shifted(wide: Value) -> Value:
        constant = y.tensor is not None and x.tensor is not None
        bits = 8 * wide.dtype.itemsize if constant else _RUNTIME_BITS
        powers = (np.uint64(1) << np.arange(bits, dtype=np.uint64)).astype(f"i{bits // 8}")
        return b.mul(wide, b.gather(b.const(powers, wide.dtype), b.minimum(_distance(b, y), bits - 1)))

    return wrapping(b, shifted, x)


@extractor("RightShift")
def right_shift(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    distance = _distance(b, y) if x.tensor is not None else b.minimum(_distance(b, y), _RUNTIME_BITS - 1)
    return b.cast(b.binary(BitwiseRightShift, signed(b, x), distance), x.dtype)


@extractor("PopulationCount")
def population_count(b: Builder, node: SourceNode, x: Value) -> Value:
    wide, bits = signed(b, x), 8 * x.dtype.itemsize
    ones = b.const([number.bit_count() for number in range(256)], i32)
    total = b.const(0, i32)
    for shift in range(0, bits, 8):
        distance = shift if x.tensor is not None else min(shift, _RUNTIME_BITS - 1)  # beyond, every bit is the sign
        total = b.add(total, b.gather(ones, b.binary(BitwiseAnd, b.binary(BitwiseRightShift, wide, distance), 0xFF)))
    return b.cast(total, u8)
