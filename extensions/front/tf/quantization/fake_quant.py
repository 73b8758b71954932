"""Ops that round floats as quantising would, and leave them floats."""

from __future__ import annotations

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, normal_axis
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Floor, Round
from mo.ops.pseudo import QuantizeDequantize
from mo.ops.reduction import ReduceMax, ReduceMin

from ._ranges import along, clamped, quotient, rounded, side_scale

_LIMITS = (
    "With `--fast_int8`, or weights of under eight bits, it becomes FakeQuantize before a convolution or a MatMul. "
    "There, a number within 0.0001 steps of halfway between two levels may go to the other one."
)


@extractor("FakeQuantWithMinMaxArgs", limits=_LIMITS)
def fake_quant_args(b: Builder, node: SourceNode, x: Value) -> Value:
    return _nudged(b, node, x, b.const(node.real("min"), f32), b.const(node.real("max"), f32))


@extractor("FakeQuantWithMinMaxVars", limits=_LIMITS)
def fake_quant_vars(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> Value:
    return _nudged(b, node, x, b.scalar(low), b.scalar(high))


@extractor("FakeQuantWithMinMaxVarsPerChannel", limits=_LIMITS)
def fake_quant_per_channel(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> Value:
    return _nudged(b, node, x, low, high)


def _bits(bits: int, most: int) -> int:
    if not 0 < bits <= most:
        raise ModelError(f"'num_bits' must be from 1 to {most}, but is {bits}.")
    return bits


def _nudged(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> Value:
    """The range is shifted so that zero is one of the levels. A range from 0 to 0 gives zeros."""
    first, last = int(node.flag("narrow_range")), 2 ** _bits(node.integer("num_bits"), 16) - 1
    span = b.sub(high, low)
    empty = b.equal(span, 0)
    step = quotient(b, span, last - first)
    inverse_step = b.select(empty, 0, quotient(b, last - first, span))
    zero = rounded(b, clamped(b, b.sub(first, b.select(empty, 0, quotient(b, low, step))), first, last))
    low, high = b.mul(b.sub(first, zero), step), b.mul(b.sub(last, zero), step)
    above_low = b.sub(clamped(b, x, low, high), low)
    if node.op == "FakeQuantWithMinMaxVars":  # this one divides, which sends some near ties the other way
        steps = quotient(b, above_low, b.select(empty, 1, step))
    else:
        steps = b.mul(above_low, inverse_step)
    result = b.mul(_nearest(b, b.sub(steps, b.sub(zero, first)), "up"), step)
    return b(QuantizeDequantize(x, result, low, high, step, last - first + 1))


def _nearest(b: Builder, x: Value, ties: str) -> Value:
    return b(Round(x)) if ties == "even" else b(Floor(b.add(x, 0.5)))


@extractor("QuantizeAndDequantize", limits=_LIMITS)
def quantize_and_dequantize(b: Builder, node: SourceNode, x: Value) -> Value:
    low, high = (b.const(node.real(name), x.dtype) for name in ("input_min", "input_max"))
    return _symmetric(b, node, x, low, high, b.const(node.integer("num_bits")))


@extractor("QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4", limits=_LIMITS)
def quantize_and_dequantize_v2(
    b: Builder, node: SourceNode, x: Value, low: Value, high: Value, bits: Value | None = None
) -> Value:
    return _symmetric(b, node, x, low, high, b.scalar(bits) if bits else b.const(node.integer("num_bits")))


def _symmetric(b: Builder, node: SourceNode, x: Value, low: Value, high: Value, bits: Value) -> Value:
    """Zero stays in place, and the end of the range that needs the larger step sets it."""
    axis, signed, narrow = node.integer("axis", -1), node.flag("signed_input"), node.flag("narrow_range", False)
    data = b.cast(x, f32) if x.dtype.itemsize < f32.itemsize else x
    if node.flag("range_given"):
        low, high = (along(b, b.cast(limit, data.dtype), x, axis) for limit in (low, high))
    else:
        others = [i for i in range(x.rank) if axis == -1 or i != normal_axis(axis, x.rank)]
        low, high = (b.reduce(kind, data, others, keep_dims=True) for kind in (ReduceMin, ReduceMax))
    count = b.gather(
        b.const([2.0**n for n in range(64)], data.dtype), bits if bits.ints is None else _bits(bits.ints[0], 63)
    )
    first = b.sub(int(narrow), b.mul(count, 0.5)) if signed else b.const(0, data.dtype)
    last = b.sub(b.mul(count, 0.5) if signed else count, 1)

    low_scale, high_scale = side_scale(b, first, low), side_scale(b, last, high)
    by_low = b.less(low_scale, high_scale)
    step = quotient(b, b.select(by_low, low, high), b.select(by_low, first, last))
    if node.flag("range_given"):
        low, high = b.select(by_low, low, b.mul(first, step)), b.select(by_low, b.mul(last, step), high)
    levels = int(last.scalar - first.scalar + 1) if first.scalar is not None and last.scalar is not None else 0
    ties = "up" if node.text("round_mode", "HALF_TO_EVEN") == "HALF_UP" else "even"
    steps = b.mul(clamped(b, data, low, high), b.minimum(low_scale, high_scale))
    return b.cast(
        b(QuantizeDequantize(data, b.mul(_nearest(b, steps, ties), step), low, high, step, levels, ties)), x.dtype
    )
