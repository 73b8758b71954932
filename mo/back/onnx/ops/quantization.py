"""QuantizeLinear, DequantizeLinear and the layers that read integer weights, as `mo.middle.lower.qdq` leaves them."""

from __future__ import annotations

import math

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.ops.convolution import is_channel_vector
from mo.back.onnx.ops.windows import padded_same, padding_attrs
from mo.ir.op import Op
from mo.ir.types import DType, TensorType, f32, f64, i8, i16, i32, is_static, static, u8, u16
from mo.ir.value import Value
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.elementwise import Add, Round
from mo.ops.matmul import MatMul
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear

_Layer = Convolution | GroupConvolution | MatMul


@translates(QuantizeLinear)
def quantize(b: OnnxBuilder, op: QuantizeLinear) -> Value | None:
    if op.ties != "even":
        return None
    dtype, limits = op.destination_type, np.iinfo(op.destination_type)
    if dtype != i32 and (node := _node(b, op, dtype)):
        return node
    steps = b.cast(b(Round(b.div(op.x, op.scale))), f64 if dtype.itemsize > 2 else f32)
    steps = b.add(steps, b.cast(op.zero_point, steps.dtype))
    highest = np.nextafter(float(limits.max), 0) if dtype.itemsize > 4 else limits.max
    return b.cast(b.minimum(b.maximum(steps, limits.min), highest), dtype)


@translates(DequantizeLinear)
def dequantize(b: OnnxBuilder, op: DequantizeLinear) -> Value:
    """ONNX Runtime would fuse activations with a scale for each channel into kernels that take only one."""
    if (op.x.tensor is not None or op.scale.scalar is not None) and (node := _node(b, op, op.x.dtype)):
        return node
    return b.mul(b.sub(b.cast(op.x, f32), op.zero_point), op.scale)


def _node(b: OnnxBuilder, op: QuantizeLinear | DequantizeLinear, dtype: DType) -> Value | None:
    """None if ONNX's op cannot take these integers, or these scales and zero points."""
    scale, zero_point = np.broadcast_arrays(op.scale.require("a scale"), op.zero_point.require("a zero point"))
    axes = [axis for axis, dim in enumerate(scale.shape, op.x.rank - scale.ndim) if dim != 1]
    if dtype not in (i8, u8, i16, u16, i32) or len(axes) > 1 or op.x.shape != op.output.shape:
        return None
    fits = not zero_point.any() if dtype == i32 else (zero_point.astype(np.int64).astype(dtype) == zero_point).all()
    if not fits or (dtype.itemsize == 2 and not b.prefers(21)):
        return None
    shape, attrs = ((-1,), {"axis": axes[0]}) if axes else ((), {})
    parameters = b.const(scale.reshape(shape), f32), b.const(zero_point.reshape(shape).astype(dtype), dtype)
    return b.node(type(op).__name__, op.x, *parameters, like=op.output, **attrs)


def _stored(x: Value) -> DequantizeLinear | None:
    return x.producer if isinstance(x.producer, DequantizeLinear) and x.producer.x.tensor is not None else None


def _merged(b: OnnxBuilder, op: DequantizeLinear, count: int) -> Value:
    """The constant with its first `count` axes as one. Its scale varies along no others."""
    leading, rest = static(op.x.shape[:count]), static(op.x.shape[count:])
    scale, ones = b.to_rank(op.scale, op.x.rank).require("a scale"), (1,) * len(rest)
    scale = scale.reshape(()) if scale.size == 1 else np.broadcast_to(scale, leading + ones).reshape(-1, *ones)
    integers = b.reshape(op.x, [math.prod(leading), *rest]) if count > 1 else op.x
    return b(DequantizeLinear(integers, b.const(scale, f32), b.scalar(op.zero_point)))


@translates(Convolution, GroupConvolution, MatMul, fusion=True)
def integer_layer(b: OnnxBuilder, op: _Layer, bias: Value | None = None) -> Value | None:
    """Nothing may come between the layer and its DequantizeLinears."""
    if (weights := _stored(op.inputs[1])) is None:
        return None
    if isinstance(op, MatMul):
        return _gemm(b, op, bias)
    is_grouped = isinstance(op, GroupConvolution)
    filters = _merged(b, weights, 1 + is_grouped)
    attrs = {"strides": op.strides, "dilations": op.dilations, "kernel_shape": filters.shape[2:]}
    padding = padding_attrs(op, op.window(), dilated=max(op.dilations) > 1)
    x = op.x if padding else padded_same(b, op.x, op.window(), op.strides, op.auto_pad)
    groups = op.weights.shape[0] if is_grouped else 1
    return b.node("Conv", x, filters, bias, like=op.output, group=groups, **attrs, **padding or {})


@translates(Add, fusion=True)
def integer_layer_with_bias(b: OnnxBuilder, op: Add) -> Value | None:
    for y, other in (op.x, op.y), (op.y, op.x):
        layer: Op = y.producer
        if not isinstance(layer, _Layer) or _stored(layer.inputs[1]) is None or len(y.uses) > 1:
            continue
        if bias := _stored(other):
            return integer_layer(b, layer, _merged(b, bias, other.rank) if other.rank else b.flatten(other))
        if not isinstance(layer, MatMul) and is_channel_vector(other, y):
            return integer_layer(b, layer, b.flatten(other))
        return b.node("Add", op.x, op.y, like=op.output)  # other fusions would rearrange the weights as floats
    return None


def _gemm(b: OnnxBuilder, op: MatMul, bias: Value | None) -> Value:
    """Only Gemm has an integer kernel with a bias, and it takes only matrices."""
    attrs = {"transB": int(op.transpose_b)}
    if op.a.rank == 2:
        return b.node("Gemm", op.a, op.b, bias, like=op.output, **attrs)
    source, (depth, width) = op.a.producer, static(op.b.shape)[:: -1 if op.transpose_b else 1]
    assert isinstance(source, DequantizeLinear)
    rows = b(DequantizeLinear(b.reshape(source.x, [-1, depth]), b.scalar(source.scale), b.scalar(source.zero_point)))
    product = b.node("Gemm", rows, op.b, bias, like=TensorType(f32, (rows.shape[0], width)), **attrs)
    leading = op.a.shape[:-1]
    return b.reshape(
        product, [*(static(leading) if is_static(leading) else [b.dims(source.x, range(len(leading)))]), width]
    )
