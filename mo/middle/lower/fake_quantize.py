"""Lowers each QuantizeDequantize: to FakeQuantize for a layer that runs in integers, and elsewhere to arithmetic."""

from __future__ import annotations

import numpy as np

from mo.ir.op import Op
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.middle.rules import apply_rules, rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Pointwise
from mo.ops.pooling import AvgPool
from mo.ops.pseudo import QuantizeDequantize
from mo.ops.quantization import FakeQuantize
from mo.ops.reduction import ReduceMean
from mo.ops.shape import ShapeOf, Transpose, View

_MOST_LEVELS = 256
_MOST_SAFE_LEVELS = 128  # of weights: two products with eight-bit data then fit in 16 bits
_IN_FLOATS = (
    "layers with eight-bit weights will run in floats, which is exact. --fast_int8 makes them run in integers, whose "
    "sums saturate on an x86 processor without VNNI."
)


def lower_fake_quantization(b: Builder, fast_int8: bool) -> None:
    if not any(isinstance(op, QuantizeDequantize) for op in b.graph):
        return
    apply_rules(b, [arrange_weights_first])
    ops = b.graph.ordered()
    before_layer: set[Value] = set()
    before_average: set[Value] = set()  # which the runtime would round to the levels too
    for op in reversed(ops):
        is_layer = len(op.inputs) > 1 and op.weight_axes(1) is not None
        if is_layer or not before_layer.isdisjoint(op.outputs):
            before_layer.update(op.inputs)
        passes_on = (
            not is_layer
            and not isinstance(op, QuantizeDequantize | ShapeOf)
            and not before_average.isdisjoint(op.outputs)
        )
        if passes_on or isinstance(op, AvgPool | ReduceMean):
            before_average.update(op.inputs)
    before_layer -= before_average
    snaps = [op for op in ops if isinstance(op, QuantizeDequantize)]
    # Of two FakeQuantize layers in a row, OpenVINO may drop the one that matters.
    before_layer -= _feeding_snaps(ops)
    risky = [op for op in snaps if op.output in before_layer and _may_saturate(op) and not fast_int8]
    if not any(op.x.tensor is not None and op.output in before_layer and op not in risky for op in snaps):
        before_layer.clear()  # no layer will run in integers
    for op in snaps:
        b.origin = op.origin
        if risky and op is risky[0]:
            b.warn(_IN_FLOATS)
        fast = _fake_quantized(b, op) if op.output in before_layer and op not in risky else None
        b.graph.replace(op.output, fast or op.result)
    b.graph.remove_dead()


def _feeding_snaps(ops: list[Op]) -> set[Value]:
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
    return op.x.tensor is not None and _MOST_SAFE_LEVELS < op.levels <= _MOST_LEVELS


@rule(Transpose, View)
def arrange_weights_first(b: Builder, op: Transpose | View) -> Value | None:
    """A layer runs in eight bits only if its weights come straight from the FakeQuantize."""
    snap, *others = op.inputs
    if not isinstance(snap.producer, QuantizeDequantize) or any(
        x.tensor is None for x in [*snap.producer.inputs, *others]
    ):
        return None
    _, weights, *grid = snap.producer.inputs
    for i, operand in enumerate(grid):
        if operand.scalar is None:
            spread = np.broadcast_to(operand.require("a range"), static(weights.shape))
            arranged = op.evaluate(spread, *(x.require("a shape") for x in others))
            grid[i] = b.const(_without_repeats(arranged))
        else:
            grid[i] = b.scalar(operand)
    weights = b(op.with_inputs([weights, *others]))
    return b(snap.producer.with_inputs([weights, weights, *grid]))


def _without_repeats(array: np.ndarray) -> np.ndarray:
    """The smallest array that broadcasts to this one."""
    for axis in range(array.ndim):
        if array.size and (array == (first := array.take([0], axis))).all():
            array = first
    return array


def _fake_quantized(b: Builder, op: QuantizeDequantize) -> Value | None:
    if (
        op.x.dtype != f32
        or not 1 < op.levels <= _MOST_LEVELS
        or any(x.tensor is None for x in (op.low, op.high, op.step))
    ):
        return None
    low, high, step = (x.require("a range") for x in (op.low, op.high, op.step))
    if not (low < high).all() or not np.allclose(high - low, step * (op.levels - 1), 1e-5, 0):
        return None
    x, lift = op.x, np.zeros_like(step)
    if x.tensor is not None:
        x = op.result  # on the levels already, so the runtime has nothing to decide
    elif op.ties == "up":
        lift = step * op.levels * np.finfo(f32).eps  # the runtime sends a tie to the even level
    elif (np.rint(low / step) % 2).any():
        return None  # it counts from `low`, so its even levels would be the odd multiples
    limits = [b.const(limit, f32) for limit in (low - lift, high - lift, low, high)]
    input_low, input_high, output_low, output_high = (b.to_rank(v, x.rank) if v.rank else v for v in limits)
    return b(FakeQuantize(x, input_low, input_high, output_low, output_high, op.levels))
