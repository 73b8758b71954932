"""Pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.ops.windows import padded_same, padding_attrs
from mo.ir.dims import low
from mo.ir.types import TensorType, i64
from mo.ir.value import Value
from mo.ops.activation import Relu
from mo.ops.movement import Pad
from mo.ops.pooling import AvgPool, MaxPool, MaxPoolWithIndices, Pool
from mo.ops.reduction import ReduceProd


def _attrs(op: Pool) -> dict[str, Any] | None:
    geometry = {"kernel_shape": op.kernel, "strides": op.strides, "ceil_mode": int(op.rounding_type == "ceil")}
    padding = padding_attrs(op, op.kernel)
    return padding and geometry | padding


def _after_padding(b: OnnxBuilder, op: Pool, x: Value, fill: float) -> Value:
    return b(op.replace(x=padded_same(b, x, op.kernel, op.strides, op.auto_pad, fill), auto_pad="valid"))


@translates(MaxPool)
def max_pool(b: OnnxBuilder, op: MaxPool) -> Value:
    attrs = _attrs(op)
    return b.node("MaxPool", op.x, like=op.output, **attrs) if attrs else _after_padding(b, op, op.x, -math.inf)


@translates(MaxPool, fusion=True)
def max_pool_with_padding(b: OnnxBuilder, op: MaxPool) -> Value | None:
    """MaxPool(Pad(Relu(x))): zeros change no maximum, if each window has an element of the image."""
    match op.x.producer:
        case Pad(Value(Relu()) as x, Value(ints=(0, 0, *begin)), Value(ints=(0, 0, *end)), fill, "constant"):
            is_plain = op.auto_pad == "valid" or (op.auto_pad == "explicit" and not any(op.pads_begin + op.pads_end))
            is_narrow = all(0 <= pad < size for pad, size in zip(begin + end, op.kernel * 2, strict=True))
            is_zero = fill is None or fill.scalar == 0
            if is_plain and is_narrow and is_zero and op.rounding_type == "floor" and all(map(low, x.shape[2:])):
                return b(op.replace(x=x, auto_pad="explicit", pads_begin=tuple(begin), pads_end=tuple(end)))
    return None


@translates(AvgPool)
def average_pool(b: OnnxBuilder, op: AvgPool) -> Value:
    if attrs := _attrs(op):
        return b.node("AveragePool", op.x, like=op.output, count_include_pad=int(not op.exclude_pad), **attrs)
    means = _after_padding(b, op, op.x, 0)
    return b.div(means, _after_padding(b, op, b.full_like(op.x, 1), 0)) if op.exclude_pad else means


@translates(MaxPoolWithIndices)
def max_pool_with_indices(b: OnnxBuilder, op: MaxPoolWithIndices) -> Sequence[Value] | None:
    """ONNX counts the indices through all the axes."""
    if not (attrs := _attrs(op)):
        return None
    maxima, indices = b.nodes("MaxPool", op.x, like=[op.output, TensorType(i64, op.output.shape)], **attrs)
    indices = b.mod(indices, b.reduce(ReduceProd, b.dims(op.x, range(op.axis, op.x.rank)), [0]))
    return maxima, b.cast(indices, op.index_element_type)
