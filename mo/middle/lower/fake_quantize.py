"""Lowers each QuantizeDequantize: to FakeQuantize before a Conv/MatMul that runs in int8, elsewhere to arithmetic."""

from __future__ import annotations

import numpy as np

from mo.ir.op import Op
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.middle.lower.level_rounding import rounded_to_levels
from mo.middle.match.constants import without_repeats
from mo.middle.rules import apply_rules, rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Pointwise
from mo.ops.pooling import AvgPool
from mo.ops.pseudo import QuantizeDequantize
from mo.ops.quantization import FakeQuantize
from mo.ops.reduction import ReduceMean
from mo.ops.shape import ShapeOf, Transpose, View

_MAX_LEVELS = 256
_MAX_SAFE_LEVELS = 128  # for weights: the sum of two products with 8-bit data then fits in 16 bits
_IN_FLOATS = (
    "layers with eight-bit weights will run in floats, which is exact. --fast_int8 makes them run in integers, whose "
    "sums saturate on an x86 processor without VNNI."
)


def lower_fake_quantization(b: Builder, fast_int8: bool) -> None:
    if not any(isinstance(op, QuantizeDequantize) for op in b.graph):
        return
    apply_rules(b, [move_view_before_quantization])
    ops = b.graph.ordered()
    feeds_conv_or_matmul: set[Value] = set()
    feeds_average: set[Value] = set()  # OpenVINO would quantise the average too
    for op in reversed(ops):
        is_conv_or_matmul = len(op.inputs) > 1 and op.weight_axes(1) is not None
        if is_conv_or_matmul or not feeds_conv_or_matmul.isdisjoint(op.outputs):
            feeds_conv_or_matmul.update(op.inputs)
        passes_on = (
            not is_conv_or_matmul
            and not isinstance(op, QuantizeDequantize | ShapeOf)
            and not feeds_average.isdisjoint(op.outputs)
        )
        if passes_on or isinstance(op, AvgPool | ReduceMean):
            feeds_average.update(op.inputs)
    feeds_conv_or_matmul -= feeds_average
    quantizers = [op for op in ops if isinstance(op, QuantizeDequantize)]
    # Of two FakeQuantize layers in a row, OpenVINO may drop the one that matters.
    feeds_conv_or_matmul -= _feeding_quantizers(ops)
    risky = [op for op in quantizers if op.output in feeds_conv_or_matmul and _may_saturate(op) and not fast_int8]
    if not any(op.x.tensor is not None and op.output in feeds_conv_or_matmul and op not in risky for op in quantizers):
        feeds_conv_or_matmul.clear()  # no Conv/MatMul will run in int8
    for op in quantizers:
        b.origin = op.origin
        if risky and op is risky[0]:
            b.warn(_IN_FLOATS)
        fast = _fake_quantized(b, op) if op.output in feeds_conv_or_matmul and op not in risky else None
        b.graph.replace(op.output, fast or rounded_to_levels(b, op))
    b.graph.remove_dead()


def _feeding_quantizers(ops: list[Op]) -> set[Value]:
    """The values that reach a QuantizeDequantize through any number of views and elementwise ops with constants."""
    found: set[Value] = set()
    for op in reversed(ops):
        if isinstance(op, QuantizeDequantize):
            found.add(op.x)
        elif isinstance(op, Pointwise | Transpose | View) and op.output in found:
            data = [x for x in op.inputs if x.tensor is None]
            found.update(data if len(data) == 1 else ())
    return found


def _may_saturate(op: QuantizeDequantize) -> bool:
    return op.x.tensor is not None and _MAX_SAFE_LEVELS < op.levels <= _MAX_LEVELS


@rule(Transpose, View)
def move_view_before_quantization(b: Builder, op: Transpose | View) -> Value | None:
    """Transpose(QuantizeDequantize(W)) -> QuantizeDequantize(Transpose(W)), and likewise for a View.

    A Conv/MatMul runs in int8 only if its weights come directly from the FakeQuantize.
    """
    quantized, *others = op.inputs
    if not isinstance(quantized.producer, QuantizeDequantize) or any(
        x.tensor is None for x in [*quantized.producer.inputs, *others]
    ):
        return None
    _, weights, *range_inputs = quantized.producer.inputs
    for i, operand in enumerate(range_inputs):
        if operand.scalar is None:
            broadcast = np.broadcast_to(operand.require("a range"), static(weights.shape))
            arranged = op.evaluate(broadcast, *(x.require("a shape") for x in others))
            range_inputs[i] = b.const(without_repeats(arranged))
        else:
            range_inputs[i] = b.scalar(operand)
    weights = b(op.with_inputs([weights, *others]))
    return b(quantized.producer.with_inputs([weights, weights, *range_inputs]))


def _fake_quantized(b: Builder, op: QuantizeDequantize) -> Value | None:
    if (
        op.x.dtype != f32
        or not 1 < op.levels <= _MAX_LEVELS
        or any(x.tensor is None for x in (op.low, op.high, op.step))
    ):
        return None
    low, high, step = (x.require("a range") for x in (op.low, op.high, op.step))
    if not (low < high).all() or not np.allclose(high - low, step * (op.levels - 1), 1e-5, 0):
        return None
    x, nudge = op.x, np.zeros_like(step)
    if x.tensor is not None:
        x = op.result  # already quantised, so OpenVINO's rounding does not matter
    elif op.ties == "up":
        nudge = step * op.levels * np.finfo(f32).eps  # the CPU plugin rounds ties to even
    elif (np.rint(low / step) % 2).any():
        return None  # FakeQuantize counts levels from `low`, so its even levels would be odd multiples of `step`
    limits = [b.const(limit, f32) for limit in (low - nudge, high - nudge, low, high)]
    input_low, input_high, output_low, output_high = (b.to_rank(v, x.rank) if v.rank else v for v in limits)
    return b(FakeQuantize(x, input_low, input_high, output_low, output_high, op.levels))
