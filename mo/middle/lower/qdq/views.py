"""Reshapes and Transposes move onto the integers, so that a layer is next to its quantisers."""

from __future__ import annotations

from mo.ir.value import Value
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Maximum
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear
from mo.ops.shape import Transpose, View


def is_per_tensor(op: QuantizeLinear | DequantizeLinear) -> bool:
    return op.scale.scalar is not None and op.zero_point.scalar is not None and op.output.rank == op.x.rank


@rule(Maximum)
def remove_barrier(b: Builder, op: Maximum) -> Value | None:
    """An IR that is read back has Maximum(x, x) where OpenVINO must not fuse."""
    return op.x if op.x is op.y else None


@rule(Transpose, View)
def move_view_before_dequantize(b: Builder, op: Transpose | View) -> Value | None:
    real, *others = op.inputs
    if not isinstance(source := real.producer, DequantizeLinear) or not is_per_tensor(source):
        return None
    integers = b(op.with_inputs([source.x, *others]))
    return b(DequantizeLinear(integers, b.scalar(source.scale), b.scalar(source.zero_point)))


@rule(QuantizeLinear)
def move_view_after_quantize(b: Builder, op: QuantizeLinear) -> Value | None:
    if not isinstance(view := op.x.producer, Transpose | View) or not is_per_tensor(op):
        return None
    real, *others = view.inputs
    integers = b(op.with_inputs([real, b.scalar(op.scale), b.scalar(op.zero_point)]))
    return b(view.with_inputs([integers, *others]))
