"""Constant folding for quantised tensors, which leaves weights as integers."""

from __future__ import annotations

import numpy as np

from mo.ir.graph import needed_by
from mo.ir.tensor import Elementwise
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.middle.match.constants import without_repeats
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear
from mo.ops.shape import Transpose, View


def dequantized_constant(b: Builder, op: DequantizeLinear) -> Value:
    """The real numbers of constant integers. They are rounded only once, however wide the integers are."""
    operands = [x.tensor for x in op.inputs if x.tensor is not None]
    return b.const(Elementwise(lambda x, scale, zero: (x.astype(np.float64) - zero) * scale, f32, operands))


@rule(Transpose, View)
def move_view_onto_integers(b: Builder, op: Transpose | View) -> Value | None:
    """Transpose(DequantizeLinear(W)) -> DequantizeLinear(Transpose(W)), and likewise for a View."""
    real, *others = op.inputs
    source = real.producer
    if not isinstance(source, DequantizeLinear) or any(x.tensor is None for x in [*source.inputs, *others]):
        return None
    if isinstance(op, View) and sum(dim != 1 for dim in source.scale.shape) > 1:
        return None  # merging blocks would take a scale for each element
    arguments = [x.require("a shape") for x in others]

    def arranged(operand: Value) -> Value:
        if operand.scalar is not None:
            return b.scalar(operand)
        spread = np.broadcast_to(operand.require("a scale"), static(real.shape))
        return b.const(without_repeats(op.evaluate(spread, *arguments)))

    integers = b(op.with_inputs([source.x, *others]))
    return b(DequantizeLinear(integers, arranged(source.scale), arranged(source.zero_point)))


def fold_quantized_constants(b: Builder) -> None:
    """QuantizeLinear(Op(DequantizeLinear(Const), ...)) -> Const, as after an input is frozen."""
    if not any(isinstance(op, QuantizeLinear) for op in b.graph):
        return
    ops, constant = b.graph.ordered(), set[Value]()
    for op in ops:
        if op.pure and not op.bodies() and constant.issuperset(op.inputs):
            constant.update(op.outputs)
    goals = [op.output for op in ops if isinstance(op, QuantizeLinear) and op.x in constant]
    needed, folded = needed_by(goals), dict[Value, Value]()
    for op in (op for op in ops if op in needed and op.inputs):
        b.origin, copy = op.origin, op.with_inputs([folded.get(x, x) for x in op.inputs])
        if all(x.tensor is not None for x in copy.inputs):
            results = (dequantized_constant(b, copy),) if isinstance(copy, DequantizeLinear) else b.multi(copy)
            folded.update(zip(op.outputs, results, strict=True))
    for value in goals:
        if value in folded and folded[value].tensor is not None:
            b.graph.replace(value, folded[value])
    b.graph.remove_dead()
