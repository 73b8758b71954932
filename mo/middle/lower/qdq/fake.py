"""Fake quantisation keeps its own rounding, and gains a QuantizeLinear and DequantizeLinear that change nothing."""

from __future__ import annotations

import numpy as np

from mo.ir.types import f32, u8, u16
from mo.ir.value import Value
from mo.middle.match.constants import without_repeats
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Round
from mo.ops.pseudo import DequantizeLinear, QuantizeDequantize, QuantizeLinear
from mo.ops.quantization import FakeQuantize

_EPSILON = float(np.finfo(f32).eps)


@rule(FakeQuantize)
def expand_fake_quantize(b: Builder, op: FakeQuantize) -> Value:
    x, low, high, last = op.x, op.input_low, op.input_high, op.levels - 1
    level = b.mul(b.div(b.sub(x, low), b.sub(high, low)), last)
    if low.known is not None and high.known is not None and (low.known < high.known).all():
        level = b.minimum(b.maximum(level, 0), last)
    else:
        level = b.select(b.greater(x, b.maximum(low, high)), last, level)
        level = b.select(b.less_equal(x, b.minimum(low, high)), 0, level)
    step = b.div(b.sub(op.output_high, op.output_low), last)
    result = b.add(b.mul(b(Round(level)), step), op.output_low)
    return b(QuantizeDequantize(x, result, op.output_low, op.output_high, step, op.levels))


@rule(QuantizeDequantize)
def split_quantize_dequantize(b: Builder, op: QuantizeDequantize) -> Value:
    """QuantizeLinear alone would send near ties to other levels, and knows no range but that of its type."""
    first = _first_level(op)
    if first is None or (op.result.tensor is None and op.step.scalar is None):
        return op.result
    dtype = u8 if op.levels <= 256 else u16
    middle = np.iinfo(dtype).max // 2 + 1
    is_symmetric = (first >= -middle).all() and (first + op.levels <= middle).all()
    zero_point = b.const(middle if is_symmetric else without_repeats(-first), f32)
    integers = b(QuantizeLinear(op.result, op.step, zero_point, dtype, "even"))
    return b(DequantizeLinear(integers, op.step, zero_point))


def _first_level(op: QuantizeDequantize) -> np.ndarray | None:
    """`low` in steps, if the levels are constant multiples of the step, and zero is one of them."""
    if (
        op.result.dtype != f32
        or not 1 < op.levels <= 2**16
        or not (op.low.tensor and op.high.tensor and op.step.tensor)
    ):
        return None
    low, high, step = (x.require("a range").astype(np.float64) for x in (op.low, op.high, op.step))
    if not (np.isfinite([*low.flat, *high.flat, *step.flat]).all() and (step >= np.finfo(f32).tiny).all()):
        return None
    first = np.rint(low / step)
    last = first + op.levels - 1
    is_on_grid = all(np.allclose(x / step, n, 4 * _EPSILON, 0) for x, n in ((low, first), (high, last)))
    return np.asarray(first) if is_on_grid and (first <= 0).all() and (last >= 0).all() else None
