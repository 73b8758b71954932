"""Conditionals over translated values."""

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
    origin, then_scope, else_scope = b.origin, scope.fork(b.nested()), scope.fork(b.nested())
    then_values, else_values = then(then_scope), otherwise(else_scope)
    count = len(then_values)
    if len(else_values) != count:
        raise ModelError(f"its branches give {count} and {len(else_values)} results.")
    resources = list(dict.fromkeys(written(scope, then_scope) + written(scope, else_scope)))
    then_values, else_values = (
        [*then_values, *map(then_scope.read, resources)],
        [*else_values, *map(else_scope.read, resources)],
    )

    results, differing = list(then_values), []
    for n in range(len(results)):
        if then_values[n] is not else_values[n]:
            then_values[n] = widened(then_scope.builder, then_values[n], else_values[n])
            else_values[n] = widened(else_scope.builder, else_values[n], then_values[n])
            results[n] = mismatch(then_values[n], else_values[n], origin)
            differing += [n] if results[n] is None else []

    if condition.known is not None:
        taken = then_values if condition.known.item() else else_values
        if any(isinstance(x, Failure) and not isinstance(y, Failure) for x, y in zip(results, taken, strict=True)):
            b.warn("only the branch that the present input shapes take can be converted; do not reshape this IR.")
            return (then if condition.known.item() else otherwise)(scope)

    flat = [[part for n in differing for part in parts(side[n])] for side in (then_values, else_values)]
    outputs = iter(join_branches(b, condition, then_scope.builder, flat[0], else_scope.builder, flat[1]))
    for n in differing:
        results[n] = rebuilt(then_values[n], outputs)
    scope.state.update(zip(resources, results[count:], strict=True))
    return results[:count]
