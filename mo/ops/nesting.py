"""Builds Loop and If from Python functions. A body may read any outer value, which becomes an operand by itself."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mo.ir import dims
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import If, Loop, either


def branch(
    b: Builder,
    condition: Value,
    then: Callable[[Builder], Sequence[Value]],
    otherwise: Callable[[Builder], Sequence[Value]],
) -> Sequence[Value]:
    """The results of `then` or of `otherwise`, each of which builds with the builder that it is given."""
    if condition.scalar is not None:
        return (then if condition.scalar else otherwise)(b)
    first, second = b.nested(), b.nested()
    return join_branches(b, condition, first, then(first), second, otherwise(second))


def join_branches(
    b: Builder, condition: Value, first: Builder, results: Sequence[Value], second: Builder, others: Sequence[Value]
) -> Sequence[Value]:
    """An If of two bodies that were built with `b.nested()`."""
    if not results:
        return ()
    for body, values in (first, results), (second, others):
        for value in values:
            body.result(value)
        body.graph.remove_dead()
    operands = tuple(first.captured | second.captured)
    for body in first, second:
        body.graph.parameters = [body.capture(operand).producer for operand in operands]
    return b.multi(If(b.scalar(condition), operands, first.graph, second.graph))


def loop(
    b: Builder,
    condition: Value,
    initial: Sequence[Value],
    step: Callable[..., Sequence[Value]],
    changing: set[tuple[int, int]] | None = None,
) -> Sequence[Value]:
    """The carried values once the condition fails. `step(body_builder, *carried)` gives `[condition, *next carried]`.

    `step` is called again, with fewer static dimensions, until the shapes hold in every iteration. `changing` collects
    the (value, axis) pairs that do not; a caller that builds the same loop again can pass it in to skip the search.
    """
    if condition.scalar is not None and not condition.scalar:
        return initial
    changing = set() if changing is None else changing
    while True:
        body, warnings = b.nested(), len(b.warnings)
        carried = [
            body.parameter(b.origin, x.dtype, [None if (n, i) in changing else dim for i, dim in enumerate(x.shape)])
            for n, x in enumerate(initial)
        ]
        next_condition, *results = step(body, *carried)
        found = len(changing)
        for n, (before, after) in enumerate(zip(carried, results, strict=True)):
            either(before, after)
            pairs = enumerate(zip(before.shape, after.shape, strict=True))
            changing.update((n, axis) for axis, pair in pairs if not dims.provably_equal(*pair))
        if len(changing) == found:
            break
        del b.warnings[warnings:]
    for value in [body.scalar(next_condition), *results]:
        body.result(value)
    body.graph.remove_dead()
    operands = (*initial, *body.captured)
    return b.multi(Loop(b.const(-1), b.scalar(condition), operands, body.graph, len(initial)))


def repeat(b: Builder, count: Value, initial: Sequence[Value], step: Callable[..., Sequence[Value]]) -> Sequence[Value]:
    """The carried values after `count` iterations. `step(body_builder, index, *carried)` gives the next ones."""

    def counted(body: Builder, index: Value, *carried: Value) -> list[Value]:
        next_index = body.add(index, 1)
        return [body.less(next_index, count), next_index, *step(body, index, *carried)]

    start = b.const(0, count.dtype)
    return loop(b, b.less(start, count), [start, *initial], counted)[1:]
