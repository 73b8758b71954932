"""Keeps the CPU plugin from confusing two uses of the same weights."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.rules import apply_rules, rule
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.matmul import MatMul


@workaround(seen_in="2026.5", whole_model=True)
def transpose_shared_square_weights(b: Builder) -> None:
    """MatMul(x, W), MatMul(y, W, transpose_b) -> MatMul(x, W), MatMul(y, transposed W), for a square constant W

    The cache of repacked weights ignores the flag, so both layers compute with the matrix of whichever is prepared
    first. Tied weights and gradients have this pattern. Equal constants share their bytes in the .bin, also across
    bodies, so any two of one shape are taken to be the same.
    """
    ops = [op for graph in b.graph.nested() for op in graph if isinstance(op, MatMul) and _has_square_weights(op)]
    plain = {op.b.shape[-1] for op in ops if not op.transpose_b}
    clashing: dict[Op, None] = dict.fromkeys(op for op in ops if op.transpose_b and op.b.shape[-1] in plain)

    @rule(MatMul)
    def transpose(inner: Builder, op: MatMul) -> Value | None:
        return inner(op.replace(b=inner.move_axis(op.b, -1, -2), transpose_b=False)) if op in clashing else None

    for graph in dict.fromkeys(op.graph for op in clashing):
        apply_rules(Builder(graph, b.warnings), [transpose])


def _has_square_weights(op: MatMul) -> bool:
    *batch, rows, columns = op.b.shape
    return op.b.tensor is not None and rows == columns != 1 and all(dim == 1 for dim in batch)
