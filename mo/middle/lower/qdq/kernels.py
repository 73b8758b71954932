"""Decides which layers ONNX Runtime may fuse with their quantisers, and keeps it from fusing the rest.

Left alone, it would merge two quantisers into one of another scale, quantise the float weights and biases of a layer
between two quantisers, and quantise the float input of a MatMul whose weights come from a DequantizeLinear.
"""

from __future__ import annotations

import math

import numpy as np

from mo.ir.op import Op
from mo.ir.tensor import SMALL
from mo.ir.types import i8, i32, u8
from mo.ir.value import Value
from mo.middle.lower.linear_quantization import NOISE, before_activation, unfolded_cast
from mo.middle.lower.qdq.ties import is_odd_average, is_rounded, makes_ties, rounded_first
from mo.middle.lower.qdq.unsigned import unsigned_weights
from mo.middle.lower.qdq.views import is_per_tensor
from mo.middle.match.constants import along_channels, is_all
from mo.middle.simplify.quantization import dequantized_constant
from mo.ops.activation import Clamp, HSwish, Sigmoid, Softmax, Tanh
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.elementwise import Add, Multiply
from mo.ops.matmul import MatMul
from mo.ops.parameter import Parameter
from mo.ops.pooling import MaxPool
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear


def choose_kernels(b: Builder) -> None:
    choice = _Choice(b)
    for op in b.graph.ordered():
        b.origin = op.origin
        if isinstance(op, Convolution | GroupConvolution | MatMul):
            choice.layer(op)
        elif isinstance(op, QuantizeLinear):
            b.graph.replace(op.output, choice.quantized(op))
    b.graph.remove_dead()
    for op in b.graph.ordered():
        if isinstance(op, DequantizeLinear) and op.x.tensor is not None and op.output not in choice.constants:
            b.origin = op.origin
            b.graph.replace(op.output, _folded_on_loading(b, op))
    b.graph.remove_dead()


def _folded_on_loading(b: Builder, op: DequantizeLinear) -> Value:
    """Weights of a float layer. ONNX Runtime would compute a DequantizeLinear anew in every inference."""
    if op.x.dtype.itemsize > 2 or (op.x.tensor is not None and op.x.tensor.size <= SMALL):
        return dequantized_constant(b, op)
    steps = unfolded_cast(b, op.x)
    return b.mul(steps if is_all(op.zero_point, 0) else b.sub(steps, op.zero_point), op.scale)


def _eight_bits(x: Value) -> DequantizeLinear | None:
    op = x.producer
    return op if isinstance(op, DequantizeLinear) and op.x.dtype in (i8, u8) and is_per_tensor(op) else None


def _is_activation(x: Value) -> bool:
    return (op := _eight_bits(x)) is not None and op.x.tensor is None


def _stored(x: Value) -> DequantizeLinear | None:
    """The DequantizeLinear of a constant with one zero point."""
    if not isinstance(op := x.producer, DequantizeLinear) or op.x.tensor is None or op.x.shape != x.shape:
        return None
    return op if op.zero_point.scalar is not None else None


def _scale(op: QuantizeLinear | DequantizeLinear) -> float:
    return op.scale.require("a scale").item()


def _grid(op: QuantizeLinear | DequantizeLinear) -> tuple[float, float, float]:
    """The scale, and the lowest and highest multiple of it."""
    limits = np.iinfo(op.destination_type if isinstance(op, QuantizeLinear) else op.x.dtype)
    zero_point = op.zero_point.require("a zero point").item()
    return _scale(op), limits.min - zero_point, limits.max - zero_point


class _Choice:
    def __init__(self, b: Builder) -> None:
        self.b = b
        self.constants: set[Value] = set()  # that stay behind a DequantizeLinear
        self.sums: set[Value] = set()  # of products of integers, with an integer bias if any

    def layer(self, op: Convolution | GroupConvolution | MatMul) -> None:
        data, weights = _eight_bits(op.inputs[0]), _stored(op.inputs[1])
        if data is None or data.x.tensor is not None:
            return
        if isinstance(op, MatMul) and _is_activation(op.b):
            self.sums.add(op.output)
        if weights is None or weights.x.dtype not in (i8, u8) or (axes := _channel_axes(op)) is None:
            return
        scales = weights.scale.require("a scale")
        if any(dim != 1 for axis, dim in enumerate(scales.shape, weights.x.rank - scales.ndim) if axis not in axes):
            return
        # Without VNNI, sums of uint8 times int8 saturate at 16 bits, except in the depthwise kernel.
        is_depthwise = isinstance(op, GroupConvolution) and op.weights.shape[1:3] == (1, 1)
        kept = self.b(weights.with_inputs(weights.inputs)) if is_depthwise else unsigned_weights(self.b, weights)
        self._keep(op, 1, kept)
        self.sums.add(op.output)
        self._bias(op, _scale(data) * scales.ravel())

    def _bias(self, layer: Op, scales: np.ndarray) -> None:
        """The integer kernels take a bias to have the scale of the sums."""
        y, (add, port) = layer.output, next(iter(layer.output.uses))
        if len(y.uses) > 1 or not isinstance(add, Add) or (bias := _stored(add.inputs[1 - port])) is None:
            return
        axis, own = y.rank - 1 if isinstance(layer, MatMul) else 1, bias.scale.require("a scale").ravel()
        fits = (
            along_channels(bias.x, y, axis)
            and math.prod(bias.x.shape) == y.shape[axis]
            and scales.size in (1, y.shape[axis])
        )
        if fits and bias.x.dtype == i32 and is_all(bias.zero_point, 0) and np.allclose(own, scales, 2 * NOISE, 0):
            self._keep(add, 1 - port, self.b(bias.with_inputs(bias.inputs)))
            self.sums.add(add.output)

    def _keep(self, op: Op, port: int, constant: Value) -> None:
        self.constants.add(constant)
        self.b.graph.set_input(op, port, constant)

    def quantized(self, op: QuantizeLinear) -> Value:
        b, source = self.b, op.x.producer
        if is_per_tensor(op):
            if isinstance(source, DequantizeLinear) and is_per_tensor(source) and _grid(source) == _grid(op):
                return source.x if source.x.dtype == op.destination_type else b(op.replace(ties="even"))
            x, bounds = before_activation(op.x)
            if op.destination_type == u8 and self._fuses(x.producer, op):
                return _clamped(b, b(op.replace(x=x, ties="even")), op, bounds)
        if op.ties == "even" and (isinstance(source, Parameter) or is_rounded(op.x)):
            return op.output
        return b(op.replace(x=rounded_first(b, op), ties="even"))

    def _fuses(self, source: Op, op: QuantizeLinear) -> bool:
        """Whether an integer kernel computes `source`, and meets a tie only by accident."""
        if source.outputs[0] in self.sums:
            return True
        operands = [found for x in source.inputs if (found := _eight_bits(x))]
        if len(operands) < len(source.inputs) or not any(map(_is_activation, source.inputs)):
            return False
        if isinstance(source, Add | Multiply):
            scales = [_scale(x) for x in operands]
            if any(makes_ties(x / _scale(op)) for x in (scales if isinstance(source, Add) else [math.prod(scales)])):
                return False
            for port, operand in enumerate(operands):
                if operand.x.tensor is not None:
                    self._keep(source, port, unsigned_weights(self.b, operand))
            return True
        if isinstance(source, Softmax):  # its kernel truncates the reciprocal of the scale
            return _grid(op) == (1 / 256, 0, 255)
        if isinstance(source, MaxPool) or is_odd_average(source):
            return _grid(operands[0]) == _grid(op)
        return isinstance(source, Sigmoid | Tanh | HSwish)


def _channel_axes(op: Convolution | GroupConvolution | MatMul) -> tuple[int, ...] | None:
    """The axes of the weights along which an integer kernel lets the scale vary, or None if there is no kernel."""
    if not isinstance(op, MatMul):
        return op.output_channel_axes
    return (0 if op.transpose_b else 1,) if op.b.rank == 2 <= op.a.rank and not op.transpose_a else None


def _clamped(b: Builder, integers: Value, op: QuantizeLinear, bounds: tuple[float, float]) -> Value:
    """Applies an activation, unless saturation has."""
    scale, first, last = _grid(op)
    low, high = np.clip(np.rint(np.multiply(bounds, (1 + NOISE) / scale)), first, last) - first
    return integers if high - low == last - first else b(Clamp(integers, float(low), float(high)))
