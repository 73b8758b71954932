"""Keeps the CPU plugin's fused attention kernel from the neighbours that it mishandles."""

from __future__ import annotations

from typing import TypeVar

from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.match.transposes import as_transpose
from mo.middle.workarounds.barriers import fusion_barrier, has_barrier, start_of_chain
from mo.middle.workarounds.entry import workaround
from mo.ops.activation import Softmax
from mo.ops.builder import Builder
from mo.ops.elementwise import Exp, Pointwise
from mo.ops.matmul import MatMul
from mo.ops.shape import Transpose, View

Kind = TypeVar("Kind", bound=Op)

_MOST_VISITED = 32  # more than the kernel has registers for


def _nearest_ancestor(x: Value, *kinds: type[Kind]) -> Kind | None:
    """The nearest such op from which arithmetic and views lead to `x`."""
    values = [x]
    for value in values:
        op = value.producer
        if isinstance(op, kinds):
            return op
        if isinstance(op, Pointwise | View) and len(values) < _MOST_VISITED:
            values += [y for y in dict.fromkeys(op.inputs) if y.tensor is None]
    return None


def _scores(op: MatMul) -> MatMul | None:
    """The MatMul of queries and keys, if `op` is the MatMul of attention weights and values."""
    if op.b.tensor is not None and op.b.rank <= 2:  # a dense layer, which has a kernel of its own
        return None
    softmax: Op | None = _nearest_ancestor(op.a, Softmax, Exp)
    return _nearest_ancestor(softmax.inputs[0], MatMul) if softmax else None


def _with_noop_views(x: Value) -> list[Value]:
    """`x`, and the views of it that OpenVINO may remove."""
    views = [x]
    for view in views:
        views += [op.output for op in view.consumers if isinstance(op, View) and op.inputs[0] is view]
    return [view for view in views if view.rank == x.rank]


def _swaps_heads(x: Value) -> bool:
    transpose = as_transpose(x)
    return transpose is not None and transpose[1] == (*range(x.rank - 3), x.rank - 2, x.rank - 3, x.rank - 1)


def _may_swap_heads(queries: Value) -> bool:
    """Also once OpenVINO has moved their scale ahead of the Transpose."""
    start = start_of_chain(queries, Pointwise, View)
    return start is None or (start.rank == queries.rank and _swaps_heads(start))


@workaround(MatMul, seen_in="2026.5")
def isolate_attention(b: Builder, op: MatMul) -> Value | None:
    """MatMul(Softmax(MatMul(q, k)), v) -> barrier(MatMul(Softmax(MatMul(barrier(q), k)), v))

    The fused attention kernel absorbs the Transposes of its queries and of its result, and any elementwise op after it.
    It crashes if those ops continue outside it. With as many queries as heads it writes its result over the
    queries, which is wrong unless both or neither are transposed.
    """
    if not (scores := _scores(op)):
        return None
    result, transposes_queries = op.output, _may_swap_heads(scores.a)
    if has_barrier(result) and not transposes_queries:
        return None
    results = _with_noop_views(result)
    transposed = [consumer.output for x in results for consumer in x.consumers if isinstance(consumer, Transpose)]
    results += [x for value in transposed for x in _with_noop_views(value)]
    feeds_arithmetic = any(isinstance(consumer, Pointwise) for x in results for consumer in x.consumers)
    transposes_result = any(map(_swaps_heads, transposed))
    transposes_both = _swaps_heads(scores.a) and transposes_result and len(result.uses) == 1
    is_square = result.rank > 2 and isinstance(result.shape[-2], int) and result.shape[-2] == result.shape[-3]
    if not feeds_arithmetic and (not (transposes_queries or transposes_result) or (transposes_both and not is_square)):
        return None
    if transposes_queries:
        b.graph.set_input(scores, 0, fusion_barrier(b, scores.a))
    return fusion_barrier(b, b(op.replace()))
