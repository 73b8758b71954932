"""Rewrite rules, and the driver that applies them until none matches."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterable, Sequence
from types import ModuleType
from typing import Any

from mo.errors import ConversionError
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.provenance import absorb_removed
from mo.ops.builder import Builder

Rewrite = Callable[[Builder, Any], Value | Sequence[Value | None] | None]
Pass = Callable[[Builder], None]
_MAX_REWRITES_PER_OP = 100


class Rule:
    def __init__(self, roots: tuple[type[Op], ...], rewrite: Rewrite) -> None:
        self.roots, self.rewrite = roots, rewrite


def rule(*roots: type[Op]) -> Callable[[Rewrite], Rule]:
    """Make a rule of `function(builder, op)`, which returns what replaces the op's outputs, or None to decline."""
    return lambda rewrite: Rule(roots, rewrite)


def rules_of(*modules: ModuleType) -> list[Rule]:
    """The rules that these modules define, in the order written."""
    members = ((module, member) for module in modules for member in vars(module).values())
    return [x for module, x in members if isinstance(x, Rule) and x.rewrite.__module__ == module.__name__]


def rule_pass(rules: Sequence[Rule]) -> Pass:
    return lambda b: apply_rules(b, rules)


def in_every_graph(step: Pass) -> Pass:
    """Runs a pass on each body, innermost first, and then on the outer graph."""

    def run(b: Builder) -> None:
        for graph in reversed(b.graph.nested()):
            step(Builder(graph, b.warnings))

    return run


def apply_rules(b: Builder, rules: Iterable[Rule]) -> None:
    """After each rewrite, rewire the consumers, carry tensor names over, remove dead ops and requeue the neighbours."""
    graph, rules = b.graph, list(rules)
    by_root: dict[type, list[Rule]] = {}
    roots = tuple(root for candidate in rules for root in candidate.roots)
    queue = collections.deque([op for op in graph.ordered() if op.inputs and isinstance(op, roots)])
    queued = set(queue)
    budget = _MAX_REWRITES_PER_OP * (len(graph) + 1)
    while queue:
        op = queue.popleft()
        queued.remove(op)
        if type(op) not in by_root:
            by_root[type(op)] = [candidate for candidate in rules if isinstance(op, candidate.roots)]
        for candidate in by_root[type(op)] if op in graph else ():
            if (touched := _apply(b, candidate, op)) is None:
                continue
            budget -= 1
            if budget < 0:
                raise ConversionError(f"the rule {candidate.rewrite.__name__} rewrites without end.").at(op.origin)
            for neighbour in reversed(touched):
                if neighbour not in queued:
                    queued.add(neighbour)
                    queue.appendleft(neighbour)
            break


def _apply(b: Builder, candidate: Rule, op: Op) -> list[Op] | None:
    """The ops to requeue, or None if the rule does not match."""
    b.origin = op.origin
    b.added.clear()
    try:
        result = candidate.rewrite(b, op)
    except ConversionError as error:
        raise error.at(op.origin) from None
    if result is None:
        if b.added:
            b.graph.remove_dead(b.added)
        return None
    consumers = [consumer for value in op.outputs for consumer, _ in value.uses]
    replacements = [result] if isinstance(result, Value) else result
    for old, new in zip(op.outputs, replacements, strict=True):
        assert new is not None or not old.uses, "only an output without consumers can be left out"
        b.graph.replace(old, new or old)
    released = b.graph.remove_dead([*b.added, op])
    if replacement := next(filter(None, replacements), None):
        absorb_removed(op, released, replacement.producer, b.added)
    # A value that is down to one consumer may now fuse into it.
    sole_consumers = [consumer for value in released if len(value.uses) == 1 for consumer, _ in value.uses]
    return [*b.added, *consumers, *sole_consumers]
