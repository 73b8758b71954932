"""Convolutions and their transposes."""

from __future__ import annotations

import math

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.ops.windows import padded_same, padding_attrs
from mo.ir.dims import unknown
from mo.ir.types import TensorType, is_static, static
from mo.ir.value import Value
from mo.ops.convolution import AnyConvolution, TransposedConvolution
from mo.ops.elementwise import Add


@translates(AnyConvolution)
def convolution(b: OnnxBuilder, op: AnyConvolution, bias: Value | None = None) -> Value:
    weights, groups = op.weights, 1
    if weights.rank > op.x.rank:
        groups, size, *rest = static(weights.shape)
        weights = b.reshape(weights, [groups * size, *rest])
    attrs = {"strides": op.strides, "dilations": op.dilations, "group": groups, "kernel_shape": weights.shape[2:]}
    if isinstance(op, TransposedConvolution):
        return _transposed(b, op, weights, bias, attrs)
    padding = padding_attrs(op, op.window(), dilated=max(op.dilations) > 1)
    x = op.x if padding else padded_same(b, op.x, op.window(), op.strides, op.auto_pad)
    return b.node("Conv", x, weights, bias, like=op.output, **attrs, **padding or {})


@translates(Add, fusion=True)
def convolution_with_bias(b: OnnxBuilder, op: Add) -> Value | None:
    for y, bias in (op.x, op.y), (op.y, op.x):
        if isinstance(y.producer, AnyConvolution) and len(y.uses) == 1 and is_channel_vector(bias, y):
            return convolution(b, y.producer, b.flatten(bias))
    return None


def is_channel_vector(x: Value, y: Value) -> bool:
    """Whether `x` is a constant with one element for each channel of `y`."""
    if x.tensor is None or x.rank > y.rank:
        return False
    shape = (1,) * (y.rank - x.rank) + x.tensor.shape
    return math.prod(shape) == shape[1] == y.shape[1]


def _transposed(b: OnnxBuilder, op: TransposedConvolution, weights: Value, bias: Value | None, attrs: dict) -> Value:
    zeros = (0,) * len(op.strides)
    begin, end = (op.pads_begin, op.pads_end) if op.auto_pad == "explicit" else (zeros, zeros)
    extra = op.output_padding or zeros
    if op.output_shape is not None:
        axes = zip(op.x.shape[2:], op.strides, op.window(), op.output.shape[2:], strict=True)
        excess = [(count - 1) * stride + span - size for count, stride, span, size in axes]
        if not is_static(excess):
            return _cropped(b, op, op.output_shape, weights, bias, attrs)
        if op.auto_pad.startswith("same"):
            begin = tuple((max(total, 0) + (op.auto_pad == "same_upper")) // 2 for total in static(excess))
        rest = [total - first for total, first in zip(static(excess), begin, strict=True)]
        end, extra = (tuple(max(sign * amount, 0) for amount in rest) for sign in (1, -1))
    attrs |= {"pads": begin + end, "output_padding": extra}
    return b.node("ConvTranspose", op.x, weights, bias, like=op.output, **attrs)


def _cropped(
    b: OnnxBuilder, op: TransposedConvolution, sizes: Value, weights: Value, bias: Value | None, attrs: dict
) -> Value:
    """The largest result that the strides allow, cropped to `sizes`."""
    slack, axes, wanted = [stride - 1 for stride in op.strides], range(2, op.x.rank), b.vector(sizes)
    kind = TensorType(op.output.dtype, (*op.output.shape[:2], *(unknown() for _ in axes)))
    largest = b.node("ConvTranspose", op.x, weights, bias, like=kind, output_padding=slack, **attrs)
    start = b.ints(op.pads_begin if op.auto_pad == "explicit" else [0] * len(axes))
    if op.auto_pad.startswith("same"):
        excess = b.maximum(b.sub(b.sub(b.dims(largest, axes), b.ints(slack)), wanted), 0)
        start = b.div(b.add(excess, int(op.auto_pad == "same_upper")), 2)
    return b.slices(largest, axes, start, b.add(start, wanted))
