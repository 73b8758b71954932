"""Ops that Grappler and the TensorFlow.js converter fuse, decomposed into the original ops."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mo.errors import ModelError, ShapeError, UnsupportedError
from mo.front.extractor import FrontExtractorOp, extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.ops import activation as ops
from mo.ops.builder import Builder

from .._common.data_format import DataFormat
from ..math import matmul
from . import activation, convolution, normalization

_PLAIN_ACTIVATIONS = {
    "Relu": activation.relu,
    "Relu6": activation.relu6,
    "Elu": activation.elu,
    "LeakyRelu": activation.leaky_relu,
    "Sigmoid": activation.direct,
    "Tanh": activation.direct,
}
_COMPOUND_ACTIVATIONS: dict[str, Callable[[Value], Any]] = {
    "GeluApproximate": lambda x: ops.Gelu(x, "TANH"),
    "GeluExact": ops.Gelu,
    "_FusedHardSwish": ops.HSwish,
    "_MklSwish": ops.Swish,
}
# How many of the node's extra inputs each step takes. `num_args` is no guide: some converters count activations in it.
_OPERANDS = {"BiasAdd": 1, "Add": 1, "Prelu": 1, "FusedBatchNorm": 4, "NoOp": 0, "Identity": 0}
_STEPS = _OPERANDS | dict.fromkeys([*_PLAIN_ACTIVATIONS, *_COMPOUND_ACTIVATIONS], 0)
_LIMITS = f"Floats only. The fused steps may be {', '.join(_STEPS)}."
_UNFUSE = "Export the model without Grappler's remapping."


@extractor("_FusedConv2D", "_FusedConv3D", "_FusedDepthwiseConv2dNative", "FusedDepthwiseConv2dNative", limits=_LIMITS)
def fused_convolution(b: Builder, node: SourceNode, x: Value, filters: Value, *operands: Value) -> Value:
    if (order := node.text("filter_format", "HWIO")) != "HWIO":
        raise UnsupportedError(f"the filter format {order!r} is not supported.", _UNFUSE)
    layout, plain = DataFormat.of(node), node
    if pads := node.ints("padding_list", ()):  # of a Pad that came before
        if node.text("padding") == "SAME":
            raise UnsupportedError("it has both SAME padding and a 'padding_list'.", _UNFUSE)
        plain = _recast(node, node.op, padding="EXPLICIT", explicit_paddings=pads)
    return _fused_steps(b, node, layout, convolution.convolve(b, plain, layout, x, filters), operands)


@extractor("_FusedMatMul", limits=_LIMITS)
def fused_matmul(b: Builder, node: SourceNode, x: Value, y: Value, *operands: Value) -> Value:
    (product,) = _extracted(matmul.matmul, _recast(node, "MatMul"), x, y)
    return _fused_steps(b, node, DataFormat(2), product, operands)


@extractor("_FusedBatchNormEx", limits="The reserve spaces, which only the gradient reads, may differ.")
def fused_batch_norm_ex(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    y, *statistics = _extracted(normalization.fused_batch_norm, _recast(node, "FusedBatchNormV3"), *inputs[:5])
    for side_input in inputs[5:]:
        y = b.add(y, side_input)
    return [_activated(b, node, node.text("activation_mode"), y), *statistics]


@extractor("Prelu")
def prelu(b: Builder, node: SourceNode, x: Value, slope: Value) -> Value:
    return _prelu(b, x, slope)


def _prelu(b: Builder, x: Value, slope: Value) -> Value:
    if slope.rank > x.rank:
        raise ShapeError(f"the slope {slope.type} has more axes than the input {x.type}.")
    return b(ops.PRelu(x, b.unsqueeze(slope, range(x.rank - slope.rank))))


def _fused_steps(b: Builder, node: SourceNode, layout: DataFormat, y: Value, operands: tuple[Value, ...]) -> Value:
    steps = node.texts("fused_ops", ())
    if not is_float(y.dtype):
        raise UnsupportedError(f"it is supported on floats only, not on {y.type}.", _UNFUSE)
    if unknown := [step for step in steps if step not in _STEPS]:
        raise _unknown_step(unknown[0])
    if (needed := sum(_STEPS[step] for step in steps)) != len(operands):
        raise ModelError(f"the fused ops {list(steps)} take {needed} extra inputs, but the node has {len(operands)}.")
    for step in steps:
        own, operands = operands[: _STEPS[step]], operands[_STEPS[step] :]
        match step, own:
            case "BiasAdd", [bias]:  # an Add of [1, ..., channels] is fused as a bias too
                y = b.add(y, layout.per_channel(b, bias) if bias.rank == 1 else bias)
            case "Add", [addend]:
                y = b.add(y, addend)
            case "Prelu", [slope]:
                y = _prelu(b, y, layout.per_channel(b, slope) if slope.rank == 1 else slope)
            case "FusedBatchNorm", [scale, offset, mean, variance]:
                data, epsilon = b.cast(y, scale.dtype), node.real("epsilon", 1e-4)
                y = b.cast(normalization.normalize(b, layout, data, scale, offset, mean, variance, epsilon), y.dtype)
            case _:
                y = _activated(b, node, step, y)
    return y


def _activated(b: Builder, node: SourceNode, name: str, x: Value) -> Value:
    if name in ("Identity", "NoOp"):
        return x
    if name in _COMPOUND_ACTIVATIONS:
        return b(_COMPOUND_ACTIVATIONS[name](x))
    if name not in _PLAIN_ACTIVATIONS:
        raise _unknown_step(name)
    return _extracted(_PLAIN_ACTIVATIONS[name], _recast(node, name, alpha=node.real("leakyrelu_alpha", 0.2)), x)[0]


def _unknown_step(name: str) -> UnsupportedError:
    return UnsupportedError(f"the fused op {name!r} is not supported.", _UNFUSE)


def _recast(node: SourceNode, op: str, **attrs: Any) -> SourceNode:
    """`node` as another op, with its own attributes and these."""
    part = node.copy(node.name, node.inputs, node.controls)
    part.op, part.attrs, part.scope = op, {**node.attrs, **attrs}, node.scope
    return part


def _extracted(plain: type[FrontExtractorOp], part: SourceNode, *inputs: Value) -> list[Value]:
    part.arguments = list(inputs)
    plain.extract(part)
    return part.results or []
