"""Decomposes ops that TensorFlow cannot run on a CPU into ops that it can."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mo.errors import UnsupportedError
from mo.front.tf.extractors.utils import tf_dtype_extractor
from mo.tools.reference.nodes import REFERENCE, RESOURCE, Edge, NodeWriter, constant_attrs

Attrs = Mapping[str, Any]

# Checks that a conversion drops, and ops that would print or send what passes through them.
_PASS_THROUGH = ("EnsureShape", "CheckNumerics", "CheckNumericsV2", "Print", "DebugIdentity", "DebugIdentityV2")
_FUSED = {
    "_FusedConv2D": "Conv2D",
    "_FusedConv3D": "Conv3D",
    "_FusedDepthwiseConv2dNative": "DepthwiseConv2dNative",
    "FusedDepthwiseConv2dNative": "DepthwiseConv2dNative",
    "_FusedMatMul": "MatMul",
}
# Ops whose CPU kernels want channels last, with the port of their data.
_CHANNELS_LAST = {
    **dict.fromkeys(["Conv2D", "Conv3D", "DepthwiseConv2dNative", "DepthToSpace", "SpaceToDepth"], 0),
    **dict.fromkeys(["MaxPool", "MaxPoolV2", "MaxPool3D", "AvgPool", "AvgPool3D"], 0),
    **dict.fromkeys(["Conv2DBackpropInput", "Conv3DBackpropInputV2", "DepthwiseConv2dNativeBackpropInput"], 2),
}
# Freezing can leave a constant where these expect a variable.
_WITHOUT_VARIABLE = {
    **{f"Ref{op}": op for op in ("Switch", "Enter", "Exit", "Merge", "NextIteration", "Identity")},
    **{f"Assign{op}{form}": op for op in ("Add", "Sub") for form in ("", "VariableOp")},
    "ReadVariableOp": "Identity",
    "ResourceGatherNd": "GatherNd",
    "VariableShape": "Shape",
}


class Site:
    """Where the nodes that stand for one source node are written."""

    def __init__(self, writer: NodeWriter, label: str, inputs: Sequence[Edge], controls: Sequence[str]) -> None:
        self._writer, self._label, self.inputs, self._controls = writer, label, inputs, controls

    def add(self, op: str, inputs: Sequence[Edge], attrs: Attrs, after: Sequence[Edge] = ()) -> list[Edge]:
        # Through an Identity, because a control edge from a Switch would not say which branch it means.
        waits = [self.op("Identity", edge).node for edge in after]
        return self._writer.add(self._label, op, inputs, attrs, [*self._controls, *waits])

    def op(self, op: str, *inputs: Edge, **attrs: Any) -> Edge:
        return self.add(op, inputs, attrs)[0]

    def const(self, value: Any, like: Edge | None = None) -> Edge:
        """A Const with a control edge from an input, which puts it in the same loop frame and branch."""
        array = np.array(value, tf_dtype_extractor(like.base) if like else np.int32)
        return self.add("Const", [], constant_attrs(array), self.inputs[:1])[0]


def write(site: Site, op: str, inputs: Sequence[Edge], attrs: Attrs) -> list[Edge]:
    """Write the op, or its equivalent."""
    if op in _PASS_THROUGH:
        return [site.op("Identity", inputs[0])]
    if op in _FUSED:
        return [_fused(site, _FUSED[op], inputs, attrs)]
    if op == "Prelu":
        return [_prelu(site, *inputs)]
    if op == "_FusedBatchNormEx":
        y, *statistics = site.add("FusedBatchNormV3", inputs[:5], attrs)
        for side_input in inputs[5:]:
            y = site.op("AddV2", y, side_input)
        return [_activated(site, attrs.get("activation_mode", "Identity"), y, attrs), *statistics]
    if op in _CHANNELS_LAST and attrs.get("data_format") in ("NCHW", "NCDHW"):
        return [_channels_last(site, op, list(inputs), dict(attrs))]
    if inputs and inputs[0].dtype != RESOURCE and inputs[0].dtype < REFERENCE:
        if op in ("Assign", "AssignVariableOp"):
            return [site.op("Identity", inputs[1])]
        if op == "ResourceGather":
            return site.add("GatherV2", [*inputs, site.const(attrs.get("batch_dims", 0))], attrs)
        op = _WITHOUT_VARIABLE.get(op, op)
    return site.add(op, inputs, attrs)


def _channels_last(site: Site, op: str, inputs: list[Edge], attrs: dict[str, Any]) -> Edge:
    rank, data = len(attrs["data_format"]), _CHANNELS_LAST[op]
    order = [0, *range(2, rank), 1]
    attrs["data_format"] = "".join(attrs["data_format"][axis] for axis in order)
    for name in "strides", "dilations", "ksize", "explicit_paddings":
        if attrs.get(name):
            attrs[name] = np.reshape(attrs[name], (rank, -1))[order].ravel().tolist()
    inputs[data] = site.op("Transpose", inputs[data], site.const(order))
    for port in [0] if data else [1, 2] if op == "MaxPoolV2" else []:  # those with an entry for each axis
        inputs[port] = site.op("Gather", inputs[port], site.const(order))
    return site.op("Transpose", site.add(op, inputs, attrs)[0], site.const(np.argsort(order)))


def _fused(site: Site, op: str, inputs: Sequence[Edge], attrs: Attrs) -> Edge:
    if pads := attrs.get("padding_list"):
        inputs = [site.op("Pad", inputs[0], site.const(np.reshape(pads, (-1, 2)))), *inputs[1:]]
        attrs = {**attrs, "padding": "VALID", "explicit_paddings": []}
    y, operands = write(site, op, inputs[:2], attrs)[0], iter(inputs[2:])
    layout = attrs.get("data_format", "NHWC")

    def per_channel() -> Edge:
        operand = next(operands)
        ones = [1] * (len(layout) - 2)
        return site.op("Reshape", operand, site.const([-1, *ones])) if layout.startswith("NC") else operand

    for step in attrs.get("fused_ops", ()):
        if step in ("BiasAdd", "Add"):
            y = site.op("AddV2", y, per_channel() if step == "BiasAdd" else next(operands))
        elif step == "Prelu":
            y = _prelu(site, y, per_channel())
        elif step == "FusedBatchNorm":
            scale, offset, mean, variance = (site.op("Cast", per_channel(), DstT=y.base) for _ in range(4))
            stddev = site.op("Sqrt", site.op("AddV2", variance, site.const(attrs.get("epsilon", 1e-4), y)))
            y = site.op("AddV2", site.op("Mul", site.op("Sub", y, mean), site.op("RealDiv", scale, stddev)), offset)
        else:
            y = _activated(site, step, y, attrs)
    return y


def _prelu(site: Site, x: Edge, slope: Edge) -> Edge:
    negative = site.op("Minimum", x, site.const(0, x))
    return site.op("AddV2", site.op("Relu", x), site.op("Mul", slope, negative))


def _activated(site: Site, name: str, x: Edge, attrs: Attrs) -> Edge:
    def affine(y: Edge, factor: float, offset: float = 0) -> Edge:
        return site.op("AddV2", site.op("Mul", y, site.const(factor, y)), site.const(offset, y))

    match name:
        case "Identity" | "NoOp":
            return x
        case "Relu" | "Relu6" | "Elu" | "LeakyRelu" | "Sigmoid" | "Tanh":
            return site.op(name, x, alpha=attrs.get("leakyrelu_alpha", 0.2))
        case "_MklSwish":
            gate = site.op("Sigmoid", x)
        case "_FusedHardSwish":
            gate = affine(site.op("Relu6", affine(x, 1, 3)), 1 / 6)
        case "GeluExact":
            gate = affine(site.op("Erf", affine(x, math.sqrt(0.5))), 0.5, 0.5)
        case "GeluApproximate":
            cubic = site.op("Mul", x, affine(site.op("Square", x), 0.044715, 1))
            gate = affine(site.op("Tanh", affine(cubic, math.sqrt(2 / math.pi))), 0.5, 0.5)
        case _:
            raise UnsupportedError(f"TensorFlow cannot run the fused op {name!r}.")
    return site.op("Mul", x, gate)
