"""Between floats and quantised integers, and from 32 bits down to eight."""

from __future__ import annotations

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Floor, Round
from mo.ops.reduction import ReduceMax, ReduceMin

from ._ranges import QuantizedRange, along, clamped, code_limits, quotient, rounded, side_scale, stored

_LIMITS = "Computed in float32, so a result that is almost halfway between two codes may go to the other one."
_FIXED_ONE = 2**16  # Requantize works in fixed point


def _mode(node: SourceNode) -> str:
    if (mode := node.text("mode")) not in ("MIN_COMBINED", "MIN_FIRST", "SCALED"):
        raise ModelError(f"{mode!r} is not a mode of quantisation.")
    return mode


@extractor("QuantizeV2", limits=_LIMITS)
def quantize(b: Builder, node: SourceNode, x: Value, given_low: Value, given_high: Value) -> list[Value]:
    dtype, axis, mode = node.dtype("T"), node.integer("axis"), _mode(node)
    lowest, highest = code_limits(dtype)
    low, high = along(b, given_low, x, axis), along(b, given_high, x, axis)
    least_span = b.mul(b.maximum(b.maximum(b(Abs(low)), b(Abs(high))), 1), node.real("ensure_minimum_range"))
    low = b.minimum(low, 0)
    high = b.maximum(b.maximum(high, b.add(low, least_span)), 0)
    grid = QuantizedRange(b, dtype, low, high)
    if mode == "MIN_FIRST":
        codes = grid.codes(x)
    elif mode == "MIN_COMBINED":
        steps = b.mul(b.sub(clamped(b, x, low, high), low), grid.inverse_step())
        codes = rounded(b, b.add(steps, lowest))
    else:
        first = lowest + node.flag("narrow_range")
        scale = b.minimum(side_scale(b, first, low), side_scale(b, highest, high))
        low, high = quotient(b, first, scale), quotient(b, highest, scale)
        steps = b.mul(clamped(b, x, low, high), scale)
        codes = b(Round(steps)) if node.text("round_mode") == "HALF_TO_EVEN" else rounded(b, steps)
    return [stored(b, codes, dtype), *(limit if axis == -1 else b.flatten(limit) for limit in (low, high))]


@extractor("Dequantize")
def dequantize(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> Value:
    axis, mode = node.integer("axis"), _mode(node)
    grid = QuantizedRange(b, x.dtype, along(b, low, x, axis), along(b, high, x, axis))
    lowest, highest = code_limits(x.dtype)
    if mode == "MIN_FIRST":
        y = grid.floats(x)
    elif mode == "MIN_COMBINED":
        codes = b.sub(b.cast(x, f32), lowest) if lowest else b.cast(x, f32)
        y = b.add(b.mul(codes, grid.step()), grid.low)
    else:
        step = quotient(b, grid.high, highest)
        if lowest:
            step = b.maximum(step, quotient(b, grid.low, lowest + node.flag("narrow_range")))
        y = b.mul(b.cast(x, f32), step)
    return b.cast(y, node.dtype("dtype"))


@extractor("RequantizationRange")
def requantization_range(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> list[Value]:
    grid, codes = QuantizedRange.of(b, x, low, high), b.cast(x, f32)
    # The middle of the range lies half a step below code 0. TensorFlow's float64 keeps that half.
    least, most = (grid.floats(b.add(b.reduce(kind, codes, range(x.rank)), 0.5)) for kind in (ReduceMin, ReduceMax))
    return [b.minimum(least, 0), most]


@extractor("Requantize", limits=_LIMITS)
def requantize(
    b: Builder, node: SourceNode, x: Value, low: Value, high: Value, new_low: Value, new_high: Value
) -> list[Value]:
    old = QuantizedRange.of(b, x, low, high)
    new = QuantizedRange(b, node.dtype("out_type"), b.scalar(new_low), b.scalar(new_high))
    scale = b.mul(new.inverse_step(), _FIXED_ONE)
    gain = b.mul(b(Floor(b.mul(old.span(), scale))), 2.0**-32)
    middle = b.mul(b.add(old.low, old.high), 0.5)
    offset = b.sub(b.mul(middle, scale), rounded(b, b.mul(new.low, scale)))
    fixed = b.add(b(Floor(b.mul(b.cast(x, f32), gain))), b.add(offset, _FIXED_ONE // 2))
    return new.outputs(b(Floor(b.mul(fixed, 1 / _FIXED_ONE))))


@extractor("QuantizeDownAndShrinkRange", limits=_LIMITS)
def quantize_down(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> list[Value]:
    used = node.scope.apply("RequantizationRange", x, low, high)
    return node.scope.apply("Requantize", x, low, high, *used, out_type=node.integer("out_type"))
