"""Norms."""

from __future__ import annotations

import math

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import f32, f64, is_static, static
from mo.ir.value import Value
from mo.ops.elementwise import Add, Divide, Multiply, Power, Sqrt
from mo.ops.normalization import LRN, MVN
from mo.ops.pooling import AvgPool
from mo.ops.reduction import ReduceMean
from mo.ops.shape import axes_of

_WIDEST_LAYER = 1 << 14  # a layer norm needs a scale for each element that it normalises


def _first_axis(op: MVN) -> int | None:
    """For a plain norm over trailing axes."""
    axes = sorted(axes_of(op.axes, op.x.rank))
    is_plain = op.normalize_variance and op.eps_mode == "inside_sqrt" and op.x.dtype != f64
    return axes[0] if is_plain and axes == list(range(axes[0], op.x.rank)) else None


@translates(MVN)
def norm(b: OnnxBuilder, op: MVN) -> Value:
    x, axis = op.x, _first_axis(op)
    if axis is None:
        return _spelt_out(b, op)
    shape = x.shape[axis:]
    is_layer = is_static(shape) and math.prod(static(shape)) <= _WIDEST_LAYER and (axis != 2 or x.rank == 3)
    if axis == 2 and isinstance(x.shape[1], int) and not is_layer:
        scale, shift = (b.full([x.shape[1]], fill, x.dtype) for fill in (1, 0))
        return b.node("InstanceNormalization", x, scale, shift, like=op.output, epsilon=float(op.eps))
    sizes = list(static(shape)) if is_static(shape) else b.dims(x, range(axis, x.rank))
    return _layer_norm(b, op, axis, b.full(sizes, 1, x.dtype), None)


def _layer_norm(b: OnnxBuilder, op: MVN, axis: int, scale: Value, shift: Value | None) -> Value:
    return b.node(
        "LayerNormalization", op.x, scale, shift, like=op.output, axis=axis - op.x.rank, epsilon=float(op.eps)
    )


def _spelt_out(b: OnnxBuilder, op: MVN) -> Value:
    centred = b.sub(op.x, b(ReduceMean(op.x, op.axes, True)))
    if not op.normalize_variance:
        return centred
    variance = b(ReduceMean(b.mul(centred, centred), op.axes, True))
    inside = op.eps_mode == "inside_sqrt"
    return b.div(centred, b(Sqrt(b.add(variance, op.eps))) if inside else b.add(b(Sqrt(variance)), op.eps))


@translates(Add, Multiply, fusion=True)
def layer_norm_with_weights(b: OnnxBuilder, op: Add | Multiply) -> Value | None:
    """MVN(x) * gamma + beta, over the last axis"""
    y, shift = _with_vector(op) if isinstance(op, Add) else (op.output, None)
    y, scale = _with_vector(y.producer) if y and isinstance(y.producer, Multiply) else (None, None)
    if y and scale and isinstance(y.producer, MVN) and _first_axis(y.producer) == y.rank - 1:
        return _layer_norm(b, y.producer, y.rank - 1, b.flatten(scale), shift and b.flatten(shift))
    return None


def _with_vector(op: Add | Multiply) -> tuple[Value | None, Value | None]:
    """The operand that only `op` reads, and a constant with an element for each of its columns."""
    for y, constant in (op.x, op.y), (op.y, op.x):
        fits = len(y.uses) == 1 and 0 < constant.rank <= y.rank
        if fits and constant.tensor and constant.tensor.size == constant.shape[-1] == y.shape[-1]:
            return y, constant
    return None, None


@translates(Multiply, fusion=True)
def rms_norm(b: OnnxBuilder, op: Multiply) -> Value | None:
    """x * (1 / Sqrt(ReduceMean(Power(x, 2), -1) + epsilon)) * gamma. ONNX Runtime fuses that in older opsets."""
    if b.opset < 23 or op.output.dtype != f32:
        return None
    for y, gamma in _with_vector(op), (op.output, None):
        if y and (found := _match_rms(y)) and isinstance(width := y.shape[-1], int) and 0 < width <= _WIDEST_LAYER:
            scale = b.flatten(gamma) if gamma else b.full([width], 1, f32)
            return b.node("RMSNormalization", found[0], scale, like=op.output, axis=-1, epsilon=found[1])
    return None


def _match_rms(y: Value) -> tuple[Value, float] | None:
    """The input and epsilon."""
    match y.producer:
        case Multiply(x, Value(Divide(Value(scalar=1), Value(Sqrt(Value(Add(mean, epsilon))))))) if x.rank == y.rank:
            match mean.producer:
                case ReduceMean(Value(Power(root, Value(scalar=2))), Value(ints=(axis,)), True) if root is x:
                    if axis in (-1, x.rank - 1) and epsilon.scalar is not None:
                        return x, float(epsilon.scalar)
    return None


@translates(Add, fusion=True)
def batch_norm(b: OnnxBuilder, op: Add) -> Value | None:
    """x * scale + shift, per channel. ONNX Runtime runs this op, and a Relu, in the blocked layout of convolutions."""
    y, shift = _per_channel(op)
    x, scale = _per_channel(y.producer) if y and len(y.uses) == 1 and isinstance(y.producer, Multiply) else (None, None)
    if not (x and scale and shift and np.isfinite(scale.require("a scale")).all()):  # it is multiplied by the mean
        return None
    mean, variance = (b.full(list(static(x.shape[1:2])), fill, f32) for fill in (0, 1))
    operands = x, b.flatten(scale), b.flatten(shift), mean, variance
    return b.node("BatchNormalization", *operands, like=op.output, epsilon=0.0)


def _per_channel(op: Add | Multiply) -> tuple[Value | None, Value | None]:
    """A channels-first image, and a constant with an element for each of several channels."""
    for x, constant in (op.x, op.y), (op.y, op.x):
        is_image = x.rank == 4 and x.dtype == f32 and isinstance(x.shape[1], int) and x.shape[1] > 1
        if is_image and constant.tensor and constant.shape in ((x.shape[1], 1, 1), (1, x.shape[1], 1, 1)):
            return x, constant
    return None, None


@translates(LRN)
def local_response(b: OnnxBuilder, op: LRN) -> Value | None:
    if op.axes.ints != (1,) or op.x.rank != 4 or op.size % 2 == 0:
        return None
    if op.alpha > 0 and op.beta > 0:  # ONNX Runtime takes no others
        attrs = {"alpha": float(op.alpha), "beta": float(op.beta), "bias": float(op.bias), "size": op.size}
        return b.node("LRN", op.x, like=op.output, **attrs)
    squares, pads = b.unsqueeze(b.mul(op.x, op.x), [1]), (op.size // 2, 0, 0)
    means = b.squeeze(b(AvgPool(squares, (op.size, 1, 1), (1, 1, 1), pads, pads, exclude_pad=False)), [1])
    return b.mul(op.x, b.power(b.add(b.mul(means, op.alpha), op.bias), -op.beta))
