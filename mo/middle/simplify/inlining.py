"""Replaces an If or a Loop with the one body that it runs once."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ConversionError
from mo.ir.graph import Graph
from mo.ir.value import Value
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.const import Const
from mo.ops.control import If, Loop


@rule(If)
def inline_constant_branch(b: Builder, op: If) -> list[Value] | None:
    """If(Const, operands) -> the ops of the branch that is taken"""
    if op.condition.scalar is None:
        return None
    return _inlined(b, op.then_body if op.condition.scalar else op.else_body, op.operands)


@rule(Loop)
def inline_single_iteration(b: Builder, op: Loop) -> list[Value] | None:
    """Loop(trip_count=1, condition=true) -> the ops of its body. A sliced input is one row long, and so is a scan."""
    if op.trip_count.scalar != 1 or not op.condition.scalar:
        return None
    results = _inlined(b, op.body, op.operands)
    return results and results[1:]


def _inlined(b: Builder, body: Graph, operands: Sequence[Value]) -> list[Value] | None:
    """The body's results for these operands, or None if it has effects or does not fit them."""
    ports = {*body.parameters, *body.results}
    ops = [op for op in body.ordered() if op not in ports]
    if any(op.pinned for op in ops):
        return None
    copies = dict(zip(body.inputs, operands, strict=True))
    for op in ops:
        b.origin = op.origin
        try:
            copy = op if isinstance(op, Const) else op.with_inputs([copies[x] for x in op.inputs])
            outputs = b.multi(copy)
        except ConversionError:  # it may lie in a branch that never runs
            return None
        if [x.rank for x in outputs] != [x.rank for x in op.outputs]:
            return None
        copy.fused_origins = op.fused_origins
        copies.update(zip(op.outputs, outputs, strict=True))
    return [copies[x] for x in body.outputs]
