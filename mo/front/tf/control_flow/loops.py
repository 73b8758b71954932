"""While loops over items.

What a loop carries is found by trying: the body is translated, and again if it changed something that was taken for
invariant, gave a list its first element, or failed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from mo.errors import ModelError
from mo.front.tf.control_flow.carrying import mismatch, parts, rebuilt, widened, written
from mo.front.tf.graph.graph import Function
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Composite, Resource
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder

Key: TypeAlias = int | Resource  # a loop variable, or a resource that the loop writes
Predicate: TypeAlias = Callable[[Builder, Value], Value]

_FORWARDING = ("Identity", "Switch", "RefSwitch", "NextIteration", "RefNextIteration")


class Plan:
    """What translating a loop has shown. An outer loop translates it again, and starting from here keeps that cheap."""

    def __init__(self, body: Function) -> None:
        self.carried: dict[Key, None] = dict.fromkeys(_replaced(body))
        self.proven: set[Key] = set()  # seen to change, so never again taken for invariant
        self.examples: dict[Key, Any] = {}  # for a Composite, one that has all the parts that it comes to need
        self.layout: list[tuple[Key, int]] = []
        self.changing: set[tuple[int, int]] = set()


def _replaced(body: Function) -> Iterator[int]:
    """The positions of the loop variables that the body does not merely pass through."""
    arguments = set(body.arguments)
    for position, ref in enumerate(body.results):
        seen = set()
        while ref not in arguments and ref not in seen and (node := body.graph.nodes.get(ref.node)):
            seen.add(ref)
            if node.op in _FORWARDING and node.inputs:
                ref = node.inputs[0]
        if ref != body.arguments[position]:
            yield position


def iterate(scope: Scope, plan: Plan, cond: Function, body: Function, items: list[Any], truth: Predicate) -> list[Any]:
    """The loop variables once `cond` fails. `truth` makes a boolean scalar of what `cond` gives."""
    return _Loop(scope, plan, cond, body, truth).run(items)


class _Loop:
    def __init__(self, scope: Scope, plan: Plan, cond: Function, body: Function, truth: Predicate) -> None:
        self.scope, self.plan, self.cond, self.body, self.truth = scope, plan, cond, body, truth
        self.origin = scope.builder.origin
        self.start: dict[Key, Any] = {}
        self.keys: list[Key] = []
        # From the last translation of the body:
        self.before: dict[Key, Any] = {}
        self.after: dict[Key, Any] = {}
        self.again: Any = None

    def run(self, items: list[Any]) -> list[Any]:
        scope, b, self.count = self.scope, self.scope.builder, len(items)
        self.start = dict(enumerate(items))
        first = self._condition(scope, items)
        if isinstance(first, Value) and first.scalar is not None and not first.scalar:
            return items
        while True:
            warnings = len(b.warnings)
            self._lay_out()
            initial = [part for key in self.keys for part in parts(self.start[key])]
            condition = first if isinstance(first, Value) else b.const(True)
            outputs = iter(nesting.loop(b, condition, initial, self._step, self.plan.changing))
            if not self._revised():
                break
            del b.warnings[warnings:]
        failure = next((x for x in (first, self.again) if isinstance(x, Failure)), None)
        finals = self.start | {key: failure or rebuilt(self.start[key], outputs) for key in self.keys}
        scope.state.update({key: item for key, item in finals.items() if isinstance(key, Resource)})
        return [finals[n] for n in range(self.count)]

    def _condition(self, scope: Scope, items: list[Any]) -> Value | Failure:
        (result,) = scope.call(self.cond, items, None)
        return result if isinstance(result, Failure) else self.truth(scope.builder, scope.dereferenced(result))

    def _lay_out(self) -> None:
        scope, plan = self.scope, self.plan
        for key in plan.carried:
            if isinstance(key, Resource) and key not in self.start and (content := scope.read(key)) is not None:
                self.start[key] = content
        self.keys = [key for key in plan.carried if isinstance(self.start.get(key), Value | Composite)]
        nearby = [part for item in self.start.values() if isinstance(item, Value | Composite) for part in parts(item)]
        for key in self.keys:
            self.start[key] = widened(scope.builder, self.start[key], plan.examples.get(key), nearby)
        layout = [(key, len(parts(self.start[key]))) for key in self.keys]
        if layout != plan.layout:
            plan.layout, plan.changing = layout, set()

    def _step(self, b: Builder, *carried: Value) -> list[Value]:
        fork, values = self.scope.fork(b), iter(carried)
        self.before = self.start | {key: rebuilt(self.start[key], values) for key in self.keys}
        fork.state.update({key: item for key, item in self.before.items() if isinstance(key, Resource)})
        results = fork.call(self.body, [self.before[n] for n in range(self.count)], "body")
        if len(results) != self.count:
            raise ModelError(f"its body gives {len(results)} results for {self.count} variables.")
        self.again = self._condition(fork, results)
        self.after = dict(enumerate(results)) | {
            resource: fork.read(resource) for resource in written(self.scope, fork)
        }
        following = []
        for key in self.keys:
            before = self.before[key]
            after = self.after[key] = widened(b, self.after.get(key, before), before)
            # One that does not fit is left as it was, so that the sizes of the others can still be found.
            fits = widened(b, before, after) is before and mismatch(before, after, self.origin) is None
            following += parts(after if fits else before)
        return [self.again if isinstance(self.again, Value) else b.const(True), *following]

    def _revised(self) -> bool:
        """Learn from the last translation. Returns whether it must be repeated."""
        plan, revised, failures = self.plan, False, {}
        for key, after in self.after.items():
            before = self.before[key] if key in self.before else self.scope.read(key)  # type: ignore[arg-type]
            if isinstance(before, Failure):
                continue
            if after is before:
                if key in self.keys and key not in plan.proven:
                    del plan.carried[key]
                    revised = True
                continue
            plan.proven.add(key)
            if key not in self.keys and isinstance(before, Value | Composite):
                plan.carried[key], revised = None, True
            elif widened(self.scope.builder, self.start.get(key), after) is not self.start.get(key):
                plan.examples[key], revised = after, True
            elif failure := mismatch(before, after, self.origin):
                failures[key] = failure
        if not revised:  # only then is a failure not merely the fault of a wrong guess
            self.start |= failures
        return revised or bool(failures)
