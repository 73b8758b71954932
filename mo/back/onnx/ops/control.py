"""Loops and branches."""

from __future__ import annotations

from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.node import Node
from mo.ir.types import boolean, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import If, Loop
from mo.ops.shape import Squeeze, Unsqueeze


@translates(If)
def branch(b: OnnxBuilder, op: If) -> Sequence[Value]:
    bodies = {"then_branch": op.then_body, "else_branch": op.else_body}
    return b.multi(Node(tuple(op.inputs), "If", bodies, [x.type for x in op.outputs], captured=len(op.operands)))


@translates(Loop)
def loop(b: OnnxBuilder, op: Loop) -> Sequence[Value]:
    """An ONNX body also takes the iteration's number and the condition, and its scanned rows have no leading axis."""
    graph, inner, first_invariant = op.body, Builder(op.body), op.carried + op.sliced
    inner.origin, before = op.origin, list(graph.parameters)
    iteration, going = inner.parameter(op.origin, i64, ()), inner.parameter(op.origin, boolean, ())
    wholes = [inner.parameter(op.origin, x.dtype, x.shape) for x in op.operands[op.carried : first_invariant]]
    for row, whole in zip(before[op.carried : first_invariant], wholes, strict=True):
        item = inner.gather(whole, iteration)
        for squeeze in [x for x in row.output.consumers if isinstance(x, Squeeze) and x.axes.ints == (0,)]:
            graph.replace(squeeze.output, item)
        graph.replace(row.output, inner.unsqueeze(item, [0]))
        graph.remove(row)
    own = [x.producer for x in (iteration, going)]
    graph.parameters = [*own, *before[: op.carried], *(x.producer for x in wholes), *before[first_invariant:]]
    graph.set_input(graph.results[0], 0, inner.scalar(graph.outputs[0]))
    for result in graph.results[1 + op.carried :]:
        match row_op := result.inputs[0].producer:
            case Unsqueeze(item, Value(ints=(0,))):
                graph.set_input(result, 0, item)
            case _:
                graph.set_input(result, 0, inner.squeeze(result.inputs[0], [0]))
        graph.remove_dead([row_op])

    is_limited = op.trip_count.scalar != -1
    count = [b.scalar(b.cast(op.trip_count, i64))] if is_limited else []
    operands, types = (*count, b.scalar(op.condition), *op.operands), [x.type for x in op.outputs]
    captured = len(op.operands) - op.carried
    return b.multi(Node(operands, "Loop", {"body": graph}, types, () if is_limited else (0,), captured))
