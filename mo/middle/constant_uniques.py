"""The CPU runtime cannot compile a Unique of what it finds to be constant, such as sizes. Those compare all pairs."""

from __future__ import annotations

from mo.ir.graph import Graph
from mo.ir.types import INT_MAX
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.reduction import CumSum, ReduceLogicalAnd, ReduceMin
from mo.ops.shape import ShapeOf
from mo.ops.unique import Unique

_LABELS = 2  # the only output that extractors read


def spell_out_constant_uniques(b: Builder) -> None:
    if any(isinstance(op, Unique) for graph in b.graph.nested() for op in graph):
        _spell_out(b.graph, set(b.graph.inputs))


def _spell_out(graph: Graph, data: set[Value]) -> None:
    b = Builder(graph)
    for op in graph.ordered():
        for body in op.bodies():
            operands = zip(body.inputs, op.inputs[len(op.inputs) - len(body.inputs) :], strict=True)
            changing = op.carried + op.sliced if isinstance(op, Loop) else 0
            _spell_out(body, {inner for n, (inner, outer) in enumerate(operands) if n < changing or outer in data})
        if not op.pure or (not isinstance(op, ShapeOf) and not data.isdisjoint(op.inputs)):
            data.update(op.outputs)
        elif isinstance(op, Unique) and [x.index for x in op.outputs if x.uses] == [_LABELS]:
            b.origin = op.origin
            graph.replace(op.outputs[_LABELS], _labels(b, op.x))
            graph.remove_dead([op])


def _labels(b: Builder, rows: Value) -> Value:
    same = b.reduce(ReduceLogicalAnd, b.equal(b.unsqueeze(rows, [1]), rows), range(2, rows.rank + 1))
    own = b.range(0, b.dim(rows, 0))
    first = b.minimum(b.reduce(ReduceMin, b.select(same, own, INT_MAX // 2), [1]), own)  # a NaN equals nothing
    return b.gather(b(CumSum(b.cast(b.equal(first, own), own.dtype), b.const(0), exclusive=True)), first)
