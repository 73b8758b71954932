"""Batch-norm folding: a scale or shift after a Conv/MatMul is folded into its weights and bias."""

from __future__ import annotations

import numpy as np

from mo.ir.op import Op
from mo.ir.types import f32, f64, static
from mo.ir.value import Value
from mo.middle.match.constants import (
    along_channels,
    exponents,
    product_fits,
    with_constant,
)
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Ceiling, Convert, Divide, Floor, Multiply, Negative, Round, Subtract
from mo.ops.matmul import MatMul


def _conv_or_matmul(value: Value) -> tuple[Op, int] | None:
    """The Conv/MatMul with constant weights that produces `value` for a single consumer, and its channel axis."""
    op = value.producer
    # In f16, scaled weights could overflow where the scaled result does not.
    if len(value.uses) != 1 or value.dtype not in (f32, f64) or len(op.inputs) < 2 or op.inputs[1].tensor is None:
        return None
    if isinstance(op, MatMul):
        return op, value.rank - 1
    return (op, 1) if op.weight_axes(1) is not None else None


def _conv_or_matmul_with_bias(value: Value) -> tuple[Value, Value | None, int] | None:
    """Match a Conv/MatMul with an optional Add(bias). Returns its output, the bias and the channel axis."""
    if layer := _conv_or_matmul(value):
        return value, None, layer[1]
    if isinstance(value.producer, Add) and len(value.uses) == 1 and (operands := with_constant(value.producer)):
        output, bias = operands
        if (layer := _conv_or_matmul(output)) and along_channels(bias, output, layer[1]):
            return output, bias, layer[1]
    return None


@rule(Multiply, Divide)
def scale_into_weights(b: Builder, op: Multiply | Divide) -> Value | None:
    """Multiply(Conv/MatMul(x, W) + bias, scale) -> Conv/MatMul(x, W * scale) + bias * scale. Likewise for Divide."""
    if not (operands := with_constant(op)) or not (found := _conv_or_matmul_with_bias(operands[0])):
        return None
    (output, bias, axis), scale = found, operands[1]
    if scale.tensor is None or not along_channels(scale, output, axis):
        return None
    if any(isinstance(consumer, Floor | Ceiling | Round | Convert) for consumer in op.output.consumers):
        return None  # scaled weights round differently, and an integer result must stay exact
    factors = scale.tensor.array()
    if not np.isfinite(factors).all() or (isinstance(op, Divide) and not factors.all()):
        return None
    layer = output.producer
    weights, channel_axes = layer.inputs[1], layer.weight_axes(1) or ()
    shape = [size if i in channel_axes and factors.size > 1 else 1 for i, size in enumerate(static(weights.shape))]
    if np.prod(shape) != factors.size or not product_fits(exponents(scale, isinstance(op, Divide)), weights):
        return None
    scaled = b(op.replace(x=weights, y=b.const(factors.reshape(shape))))
    result = b(layer.with_inputs([layer.inputs[0], scaled, *layer.inputs[2:]]))
    return result if bias is None else b.add(result, b(op.replace(x=bias, y=scale)))


@rule(Add, Subtract)
def shift_into_bias(b: Builder, op: Add | Subtract) -> Value | None:
    """Add(Add(Conv/MatMul(x, W), bias), shift) -> Add(Conv/MatMul(x, W), bias + shift), and likewise for Subtract.

    Subtract(Conv/MatMul(x, W), shift) -> Add(Conv/MatMul(x, W), -shift)
    """
    if not (operands := with_constant(op)) or not (found := _conv_or_matmul_with_bias(operands[0])):
        return None
    (output, bias, axis), shift = found, operands[1]
    if not along_channels(shift, output, axis) or (bias is None and isinstance(op, Add)):
        return None
    return b.add(output, b(Negative(shift)) if bias is None else b(op.replace(x=bias, y=shift)))
