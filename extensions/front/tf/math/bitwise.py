"""Ops on the bits of integers."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, u8, u64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseOr, BitwiseRightShift, BitwiseXor
from mo.ops.builder import Builder
from mo.ops.targets import ByTarget, warn_for_openvino

from .._common.integers import signed, widened, wrapping

_LOGIC = {"BitwiseAnd": BitwiseAnd, "BitwiseOr": BitwiseOr, "BitwiseXor": BitwiseXor}
_RUNTIME_BITS = 32


@extractor(*_LOGIC)
def logic(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.cast(b.binary(_LOGIC[node.op], widened(b, x), widened(b, y)), x.dtype)


@extractor("Invert")
def invert(b: Builder, node: SourceNode, x: Value) -> Value:
    if x.dtype.kind == "u" and x.dtype.itemsize >= i32.itemsize:
        warn_for_openvino(
            b, "the result needs more than the 31 bits in which the CPU plugin computes unsigned integers."
        )
    ones = np.iinfo(x.dtype).max if x.dtype.kind == "u" else -1
    return b.cast(b.binary(BitwiseXor, widened(b, x), ones), x.dtype)


def _by_width(b: Builder, compute: Callable[[int], Value], x: Value, folds: bool) -> Value:
    """`compute(bits)`, with the number of bits in which each target computes `x`."""
    if x.dtype.itemsize <= i32.itemsize:
        return compute(_RUNTIME_BITS)
    return compute(64) if folds else b(ByTarget(compute(_RUNTIME_BITS), compute(64)))


def _distance(b: Builder, y: Value, bits: int) -> Value:
    """TensorFlow clamps a shift to the type's width."""
    y = b.minimum(y, bits - 1) if y.dtype == u64 and bits > _RUNTIME_BITS else y
    return b.minimum(b.maximum(signed(b, y), 0), min(8 * y.dtype.itemsize, bits) - 1)


@extractor("LeftShift")
def left_shift(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    def shifted(wide: Value, bits: int) -> Value:
        powers = (np.uint64(1) << np.arange(bits, dtype=np.uint64)).astype(f"i{bits // 8}")
        return b.mul(wide, b.gather(b.const(powers, wide.dtype), _distance(b, y, bits)))

    folds = y.tensor is not None and x.tensor is not None
    return _by_width(b, lambda bits: wrapping(b, lambda wide: shifted(wide, bits), x), x, folds)


@extractor("RightShift")
def right_shift(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    def shifted(bits: int) -> Value:
        wide = x if bits > _RUNTIME_BITS else signed(b, x)
        return b.cast(b.binary(BitwiseRightShift, wide, b.cast(_distance(b, y, bits), wide.dtype)), x.dtype)

    return _by_width(b, shifted, x, folds=x.tensor is not None and (x.dtype != u64 or y.tensor is not None))


@extractor("PopulationCount")
def population_count(b: Builder, node: SourceNode, x: Value) -> Value:
    wide, ones = signed(b, x), b.const([number.bit_count() for number in range(256)], i32)

    def counted(bits: int) -> Value:
        total = b.const(0, i32)
        for shift in range(0, 8 * x.dtype.itemsize, 8):
            shifted = b.binary(BitwiseRightShift, wide, min(shift, bits - 1))  # beyond, every bit is the sign
            total = b.add(total, b.gather(ones, b.binary(BitwiseAnd, shifted, 0xFF)))
        return b.cast(total, u8)

    return _by_width(b, counted, x, folds=x.tensor is not None)
