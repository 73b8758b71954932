"""Lowers QuantizeLinear and DequantizeLinear: to float arithmetic, or to the forms that OpenVINO runs in int8.

Any eight-bit FakeQuantize starts OpenVINO's low-precision transformations, so only --fast_int8 writes one.
"""

from __future__ import annotations

import math
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from mo.ir.op import Op
from mo.ir.tensor import SMALL
from mo.ir.types import f32, i8
from mo.ir.value import Value
from mo.middle.match.constants import is_all
from mo.middle.rules import apply_rules
from mo.middle.simplify.quantization import dequantized_constant, move_view_onto_integers
from mo.middle.workarounds.barriers import fusion_barrier, start_of_chain
from mo.ops import inference
from mo.ops.activation import Clamp, Relu
from mo.ops.blocks import DepthBlocks
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution
from mo.ops.elementwise import Convert, Pointwise, Round
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.pooling import MaxPool
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear
from mo.ops.quantization import FakeQuantize
from mo.ops.shape import ShapeOf, Transpose, View

REAL_SUFFIX = "/dequantized"
_MOVEMENTS = (View, Transpose, Slice, Split, VariadicSplit, Gather, Tile, DepthBlocks, MaxPool, Concat, Pad)
NOISE = 4 * float(np.finfo(f32).eps)  # relative, of a few float operations


class _Real(NamedTuple):
    """The real numbers that some integers stand for."""

    value: Value
    scale: float
    zero_point: float


def lower_linear_quantization(b: Builder, fast_int8: bool) -> None:
    if not any(isinstance(op, QuantizeLinear | DequantizeLinear) for op in b.graph):
        return
    apply_rules(b, [move_view_onto_integers])
    ops = b.graph.ordered()
    lowering = _Lowering(b, fast_int8 and _gains_from_int8([op for op in ops if isinstance(op, DequantizeLinear)]))
    for op in ops:
        b.origin = op.origin
        lowering.visit(op)
    b.graph.remove_dead()


def _gains_from_int8(ops: list[DequantizeLinear]) -> bool:
    """The CPU plugin has no integer kernels for 16-bit activations, nor for convolutions of asymmetric weights."""
    if {op.x.dtype.itemsize for op in ops if op.x.tensor is None} == {2}:
        return False
    weights = (op for op in ops if op.x.tensor is not None and op.x.dtype == i8 and op.x.rank > 1)
    return any(is_all(op.zero_point, 0) for op in weights)


class _Lowering:
    """Builds each quantised tensor both as integers and as real numbers. The form that nothing reads is dead code."""

    def __init__(self, b: Builder, in_integers: bool) -> None:
        self.b, self.in_integers = b, in_integers
        self.reals: dict[Value, _Real] = {}

    def visit(self, op: Op) -> None:
        if isinstance(op, QuantizeLinear):
            integers, real = self._quantized(op)
            self.b.graph.replace(op.output, integers)
            if op.scale.scalar is not None and op.zero_point.scalar is not None:
                self.reals[integers] = _Real(real, op.scale.scalar, op.zero_point.scalar)
                name_after(real, integers)
        elif isinstance(op, DequantizeLinear):
            self.b.graph.replace(op.output, self._dequantized(op) if op.x.tensor is None else self._constant(op))
        elif isinstance(op, ShapeOf) and op.x in self.reals:
            self.b.graph.set_input(op, 0, self.reals[op.x].value)
        elif isinstance(op, _MOVEMENTS):
            self._move(op)

    def _move(self, op: Op) -> None:
        """DequantizeLinear(Op(QuantizeLinear(x))) -> Op(rounded x), for an Op that only moves or selects elements."""
        ports = moved_ports(op)
        found = next((self.reals[x] for port, x in enumerate(op.inputs) if port in ports and x in self.reals), None)
        if found is None:
            return
        if isinstance(op, Gather) and op.indices.tensor is None:  # an index out of range gives the integer 0
            return
        scale, zero_point = self.b.const(found.scale, f32), self.b.const(found.zero_point, f32)
        inputs = [self._real(x, scale, zero_point) if port in ports else x for port, x in enumerate(op.inputs)]
        for integers, real in zip(op.outputs, self.b.multi(op.with_inputs(inputs)), strict=True):
            self.reals[integers] = found._replace(value=real)
            name_after(real, integers)

    def _real(self, x: Value, scale: Value, zero_point: Value) -> Value:
        b, found = self.b, self.reals.get(x)
        if found and (found.scale, found.zero_point) == (scale.scalar, zero_point.scalar):
            return found.value
        steps = b.cast(x, f32)
        if not is_all(zero_point, 0):
            steps = b.sub(steps, zero_point)
            if not self.in_integers:  # OpenVINO would scale before it subtracts, which is inexact near zero
                steps = fusion_barrier(b, steps)
        return b.mul(steps, scale)

    def _dequantized(self, op: DequantizeLinear) -> Value:
        real = self._real(*op.inputs)
        if op.x in self.reals or not self._has_kernels(op, op.x):
            return real
        return self._fake_quantized(real, op, op.x)[1]  # changes nothing, but lets OpenVINO choose uint8

    def _has_kernels(self, op: QuantizeLinear | DequantizeLinear, integers: Value) -> bool:
        is_per_tensor = bool(op.scale.scalar) and op.zero_point.scalar is not None
        return self.in_integers and integers.dtype.itemsize == 1 and is_per_tensor

    def _quantized(self, op: QuantizeLinear) -> tuple[Value, Value]:
        """QuantizeLinear(x) -> Clamp(Round(Multiply(x))), which the CPU plugin fuses into the producer of `x`."""
        b, limits = self.b, np.iinfo(op.destination_type)
        if self._has_kernels(op, op.output):
            source = start_of_chain(op.x, View, Transpose)
            is_second = source is None or isinstance(source.producer, FakeQuantize)  # OpenVINO may drop one of two
            return self._fake_quantized(fusion_barrier(b, op.x) if is_second else op.x, op, op.output)
        x, activation = before_activation(op.x) if op.scale.scalar else (op.x, (-math.inf, math.inf))
        scale, zero_point = op.scale.require("a scale").astype(np.float64), op.zero_point.require("a zero point")
        stretch, shift = tie_breakers(op, zero_point)
        low, high = (
            np.clip(np.rint(bound * (1 + NOISE) / scale), limits.min - zero_point, limits.max - zero_point)
            for bound in activation
        )
        steps = b.mul(x, b.const((1 + stretch) / scale, f32))
        steps = b(Round(b.add(steps, b.const(shift, f32)) if np.any(shift) else steps))
        if low.size == 1:
            steps = b(Clamp(steps, low.item(), high.item()))
        else:
            steps = b.minimum(b.maximum(steps, b.const(low, f32)), b.const(high, f32))
        return b.cast(b.add(steps, op.zero_point), op.destination_type), b.mul(steps, op.scale)

    def _fake_quantized(self, x: Value, op: QuantizeLinear | DequantizeLinear, like: Value) -> tuple[Value, Value]:
        b, limits = self.b, np.iinfo(like.dtype)
        ends = np.array([limits.min, limits.max], f32)
        reals = (ends - op.zero_point.require("a zero point").item()) * op.scale.require("a scale").item()
        low, high, first, last = (b.const(n, f32) for n in (*reals, *ends))
        steps = b(FakeQuantize(x, low, high, first, last, 256))
        return b.cast(steps, like.dtype), b(FakeQuantize(x, low, high, low, high, 256))

    def _constant(self, op: DequantizeLinear) -> Value:
        """Weights stay integers in the file. Biases and other small operands of elementwise ops become floats."""
        b, uses = self.b, [(consumer, port) for consumer, port in op.output.uses if not isinstance(consumer, ShapeOf)]
        is_small = op.x.tensor is not None and op.x.tensor.size <= SMALL
        if op.x.dtype.itemsize > 2 or (is_small and all(isinstance(x, Pointwise | QuantizeLinear) for x, _ in uses)):
            return dequantized_constant(b, op)
        steps = unfolded_cast(b, op.x)
        if all(isinstance(consumer, Gather) for consumer, _ in uses):
            pass  # the CPU plugin dequantises only the rows that are looked up
        elif not (self.in_integers and all(isinstance(x, AnyConvolution | MatMul) and n == 1 for x, n in uses)):
            steps = fusion_barrier(b, steps)  # OpenVINO folds this to floats, and so cannot quantise the activations
        if not is_all(op.zero_point, 0):
            steps = b.sub(steps, unfolded_cast(b, b.cast(op.zero_point, op.x.dtype)) if _fits(op) else op.zero_point)
        return b.mul(steps, op.scale)


def unfolded_cast(b: Builder, x: Value) -> Value:
    convert = Convert(x, f32)
    convert.origin, convert.graph = b.origin, b.graph
    inference.infer(convert)
    b.graph.add(convert)
    return convert.output


def tie_breakers(op: QuantizeLinear, zero_point: np.ndarray) -> tuple[float, float | np.ndarray]:
    """A relative and an absolute nudge of the steps, so that float noise does not decide which way a tie goes."""
    if op.ties == "even":
        return 0, 0
    if op.ties == "away" or op.destination_type.itemsize > 1:  # f32 has no room for a shift beside 16 bits
        return NOISE, 0
    return (0, 256 * NOISE) if op.ties == "up" else (32 * NOISE, 32 * NOISE * zero_point)


def moved_ports(op: Op) -> Container[int]:
    """The operands whose elements a movement copies. A Pad whose zeros come from no operand has none."""
    if isinstance(op, Pad):
        return () if op.fill is None and op.pad_mode == "constant" else (0, 3)
    return range(len(op.inputs)) if isinstance(op, Concat) else (0,)


def name_after(real: Value, integers: Value) -> None:
    """Most integers are dead code, so `mo check` finds a layer by its real numbers."""
    real.names += [name + REAL_SUFFIX for name in integers.names]
    real.permuted_names += tuple((name + REAL_SUFFIX, order) for name, order in integers.permuted_names)


def _fits(op: DequantizeLinear) -> bool:
    """Whether the zero points can have the type of the integers, as OpenVINO's int8 kernels need."""
    limits, zero_point = np.iinfo(op.x.dtype), op.zero_point.require("a zero point")
    return bool(((limits.min <= zero_point) & (zero_point <= limits.max)).all())


def before_activation(x: Value) -> tuple[Value, tuple[float, float]]:
    """The input and the bounds of a ReLU or a Clamp, which saturation can apply for free."""
    match x.producer:
        case Relu(source):
            return source, (0, math.inf)
        case Clamp(source, low, high):
            return source, (low, high)
    return x, (-math.inf, math.inf)
