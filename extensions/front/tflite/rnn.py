"""Simple recurrent layers, and SVDF."""

from __future__ import annotations

from typing import Any

from mo.errors import ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import static
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import activated, operator, output_tensors, quantized
from ._recurrence import LIMITS, OPERANDS, Operands, activated_in, merged, rounded, scan, swapped


def _run(given: Operands, x: Value, first: int, aux_port: int | None = None, reverse: bool = False) -> Value:
    """From `first` on, the inputs are the kernel, the recurrent kernel, the bias and the state."""
    b, node, recurrent = given.b, given.node, given.required(first + 1)
    batch_major = x.rank == 3 and not node.flag("time_major", False)
    sums = b.add(b.matmul(x, given.kernel(first, aux_port), transpose_b=True), given.required(first + 2))
    sums = swapped(b, sums, True) if batch_major else sums
    state = given.state(first + 3, sums, x.rank - 2, *static(recurrent.shape[:1]))

    def step(body: Builder, total: Value, hidden: Value) -> list[Value]:
        return [activated_in(body, node, body.add(total, body.matmul(hidden, recurrent, transpose_b=True)))]

    outputs, last = step(b, sums, state) * 2 if x.rank == 2 else scan(b, sums, [state], step, reverse)
    given.store(first + 3, last)
    return swapped(b, outputs, True) if batch_major else outputs


@operator("RNN", "UNIDIRECTIONAL_SEQUENCE_RNN", raw=True, accepts=OPERANDS, limits=LIMITS)
def rnn(b: Builder, node: SourceNode, *items: Any) -> Value:
    given = Operands(b, node, items)
    return _run(given, given.x, 1)


@operator("BIDIRECTIONAL_SEQUENCE_RNN", raw=True, accepts=OPERANDS, limits=LIMITS)
def bidirectional_rnn(b: Builder, node: SourceNode, *items: Any) -> list[Value]:
    given = Operands(b, node, items)
    forward, backward = given.directions(9, 10)
    return merged(b, node, [_run(given, forward, 1, 10), _run(given, backward, 5, 11, reverse=True)])


@operator("SVDF", raw=True, accepts=OPERANDS, limits=LIMITS)
def svdf(b: Builder, node: SourceNode, *items: Any) -> Value:
    """The state holds each filter's latest responses, oldest first. A unit is the sum of `rank` filters."""
    given, rank = Operands(b, node, items), node.integer("rank")
    time_weights, bias = given.required(2), given.optional(3)
    filters, memory = static(time_weights.expect_rank(2), "the shape of the time weights")
    if rank <= 0 or filters % rank:
        raise ShapeError(f"its {filters} filters cannot form units of rank {rank}.")
    newest = rounded(b, b.matmul(given.x, given.required(1), transpose_b=True), given.info(4))
    older = b.slice(given.state(4, given.x, 0, filters, memory), 2, 1, None)
    state = b.concat([older, b.unsqueeze(newest, [2])], 2)
    given.store(4, state)
    products = b.reshape(b.mul(state, time_weights), [-1, filters // rank, rank * memory])
    y = node.scope.apply("Sum", products, b.const(2))
    y = y if bias is None else b.add(y, bias)
    # LiteRT's integer kernel ignores the activation.
    return quantized(b, y if given.is_integer else activated(b, node, y), output_tensors(node)[0])
