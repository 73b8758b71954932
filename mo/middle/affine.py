"""Batch-norm folding: scales and shifts that follow a layer of weights become part of that layer."""

from __future__ import annotations

import math

import numpy as np

from mo.ir.op import Op
from mo.ir.types import f32, f64, static
from mo.ir.value import Value
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Binary, Ceiling, Convert, Divide, Floor, Multiply, Negative, Round, Subtract
from mo.ops.matmul import MatMul

_WIDEST_EXPONENT = 110  # of f32's 126, which leaves room for the smaller elements of a constant
_HARMLESS_EXPONENT = 24  # a factor within this is not worth reading large weights for


def exponents(constant: Value, inverted: bool = False) -> tuple[int, int]:
    """The least and the greatest binary exponent of a constant's elements, or of their reciprocals."""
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
    return max(-low, high) <= _WIDEST_EXPONENT


def with_constant(op: Op) -> tuple[Value, Value] | None:
    """The data and the constant of `x + c`, `x - c`, `x * c` or `x / c`."""
    if not isinstance(op, Binary) or (op.x.tensor is None) == (op.y.tensor is None):
        return None
    if op.y.tensor is not None:
        return op.x, op.y
    return (op.y, op.x) if isinstance(op, Add | Multiply) else None


def weight_layer(value: Value) -> tuple[Op, int] | None:
    """The convolution or product with constant weights that gives `value` to one reader, and its channel axis."""
    op = value.producer
    # In f16, scaled weights could overflow where the scaled result does not.
    if len(value.uses) != 1 or value.dtype not in (f32, f64) or len(op.inputs) < 2 or op.inputs[1].tensor is None:
        return None
    if isinstance(op, MatMul):
        return op, value.rank - 1
    return (op, 1) if op.weight_axes(1) is not None else None


def along_channels(constant: Value, value: Value, axis: int) -> bool:
    """Whether a constant varies only along `axis` of `value`, and stretches nothing."""
    if constant.rank > value.rank:
        return False
    sizes = (1,) * (value.rank - constant.rank) + constant.shape
    return all(size == 1 or (i == axis and size == value.shape[i]) for i, size in enumerate(sizes))


def _biased_layer(value: Value) -> tuple[Value, Value | None, int] | None:
    """For `layer + bias` or a bare layer: the layer's output, the bias, and the channel axis."""
    if layer := weight_layer(value):
        return value, None, layer[1]
    if isinstance(value.producer, Add) and len(value.uses) == 1 and (operands := with_constant(value.producer)):
        output, bias = operands
        if (layer := weight_layer(output)) and along_channels(bias, output, layer[1]):
            return output, bias, layer[1]
    return None


@rule(Multiply, Divide)
def scale_into_weights(b: Builder, op: Multiply | Divide) -> Value | None:
    if not (operands := with_constant(op)) or not (found := _biased_layer(operands[0])):
        return None
    (output, bias, axis), scale = found, operands[1]
    if scale.tensor is None or not along_channels(scale, output, axis):
        return None
    if any(isinstance(reader, Floor | Ceiling | Round | Convert) for reader in op.output.readers):
        return None  # scaled weights round differently, and a whole number must stay whole
    factors = scale.tensor.array()
    if not np.isfinite(factors).all() or (isinstance(op, Divide) and not factors.all()):
        return None
    layer = output.producer
    weights, channel_axes = layer.inputs[1], layer.weight_axes(1) or ()
    sizes = [size if i in channel_axes and factors.size > 1 else 1 for i, size in enumerate(static(weights.shape))]
    if np.prod(sizes) != factors.size or not product_fits(exponents(scale, isinstance(op, Divide)), weights):
        return None
    scaled = b(op.replace(x=weights, y=b.const(factors.reshape(sizes))))
    result = b(layer.with_inputs([layer.inputs[0], scaled, *layer.inputs[2:]]))
    return result if bias is None else b.add(result, b(op.replace(x=bias, y=scale)))


@rule(Add, Subtract)
def shift_into_bias(b: Builder, op: Add | Subtract) -> Value | None:
    if not (operands := with_constant(op)) or not (found := _biased_layer(operands[0])):
        return None
    (output, bias, axis), shift = found, operands[1]
    if not along_channels(shift, output, axis) or (bias is None and isinstance(op, Add)):
        return None
    return b.add(output, b(Negative(shift)) if bias is None else b(op.replace(x=bias, y=shift)))
