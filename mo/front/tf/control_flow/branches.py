"""Conditionals over items."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mo.errors import ModelError
from mo.front.tf.control_flow.carrying import mismatch, parts, rebuilt, widened, written
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value
from mo.ops.nesting import join_branches

Branch = Callable[[Scope], list[Any]]


def choose(scope: Scope, condition: Value, then: Branch, otherwise: Branch) -> list[Any]:
    """The results of one branch or the other. With a constant condition, the dead one is never translated."""
    if condition.scalar is not None:
        return (then if condition.scalar else otherwise)(scope)
    b = scope.builder
    origin, first, second = b.origin, scope.fork(b.nested()), scope.fork(b.nested())
    ours, theirs = then(first), otherwise(second)
    count = len(ours)
    if len(theirs) != count:
        raise ModelError(f"its branches give {count} and {len(theirs)} results.")
    resources = list(dict.fromkeys(written(scope, first) + written(scope, second)))
    ours, theirs = [*ours, *map(first.read, resources)], [*theirs, *map(second.read, resources)]

    results, differing = list(ours), []
    for n in range(len(results)):
        if ours[n] is not theirs[n]:
            ours[n] = widened(first.builder, ours[n], theirs[n])
            theirs[n] = widened(second.builder, theirs[n], ours[n])
            results[n] = mismatch(ours[n], theirs[n], origin)
            differing += [n] if results[n] is None else []

    if condition.known is not None:
        taken = ours if condition.known.item() else theirs
        if any(isinstance(x, Failure) and not isinstance(y, Failure) for x, y in zip(results, taken, strict=True)):
            b.warn("only the branch that the present input shapes take can be converted; do not reshape this IR.")
            return (then if condition.known.item() else otherwise)(scope)

    flat = [[part for n in differing for part in parts(side[n])] for side in (ours, theirs)]
    outputs = iter(join_branches(b, condition, first.builder, flat[0], second.builder, flat[1]))
    for n in differing:
        results[n] = rebuilt(ours[n], outputs)
    scope.state.update(zip(resources, results[count:], strict=True))
    return results[:count]
