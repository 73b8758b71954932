"""While loops over translated values.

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


def iterate(
    scope: Scope, plan: Plan, cond: Function, body: Function, loop_vars: list[Any], as_boolean: Predicate
) -> list[Any]:
    """The loop variables once `cond` fails. `as_boolean` makes a boolean scalar of what `cond` gives."""
    return _Loop(scope, plan, cond, body, as_boolean).run(loop_vars)


class _Loop:
    def __init__(self, scope: Scope, plan: Plan, cond: Function, body: Function, as_boolean: Predicate) -> None:
        self.scope, self.plan, self.cond, self.body, self.as_boolean = scope, plan, cond, body, as_boolean
        self.origin = scope.builder.origin
        self.start: dict[Key, Any] = {}
        self.keys: list[Key] = []
        # From the last translation of the body:
        self.before: dict[Key, Any] = {}
        self.after: dict[Key, Any] = {}
        self.next_condition: Any = None

    def run(self, loop_vars: list[Any]) -> list[Any]:
        scope, b, self.count = self.scope, self.scope.builder, len(loop_vars)
        self.start = dict(enumerate(loop_vars))
        first = self._condition(scope, loop_vars)
        if isinstance(first, Value) and first.scalar is not None and not first.scalar:
            return loop_vars
        while True:
            warnings = len(b.warnings)
            self._lay_out()
            initial = [part for key in self.keys for part in parts(self.start[key])]
            condition = first if isinstance(first, Value) else b.const(True)
            outputs = iter(nesting.loop(b, condition, initial, self._step, self.plan.changing))
            if not self._revised():
                break
            del b.warnings[warnings:]
        failure = next((x for x in (first, self.next_condition) if isinstance(x, Failure)), None)
        finals = self.start | {key: failure or rebuilt(self.start[key], outputs) for key in self.keys}
        scope.state.update({key: value for key, value in finals.items() if isinstance(key, Resource)})
        return [finals[n] for n in range(self.count)]

    def _condition(self, scope: Scope, loop_vars: list[Any]) -> Value | Failure:
        (result,) = scope.call(self.cond, loop_vars, None)
        return result if isinstance(result, Failure) else self.as_boolean(scope.builder, scope.dereferenced(result))

    def _lay_out(self) -> None:
        scope, plan = self.scope, self.plan
        for key in plan.carried:
            if isinstance(key, Resource) and key not in self.start and (content := scope.read(key)) is not None:
                self.start[key] = content
        self.keys = [key for key in plan.carried if isinstance(self.start.get(key), Value | Composite)]
        nearby = [
            part for value in self.start.values() if isinstance(value, Value | Composite) for part in parts(value)
        ]
        for key in self.keys:
            self.start[key] = widened(scope.builder, self.start[key], plan.examples.get(key), nearby)
        layout = [(key, len(parts(self.start[key]))) for key in self.keys]
        if layout != plan.layout:
            plan.layout, plan.changing = layout, set()

    def _step(self, b: Builder, *carried: Value) -> list[Value]:
        fork, values = self.scope.fork(b), iter(carried)
        self.before = self.start | {key: rebuilt(self.start[key], values) for key in self.keys}
        fork.state.update({key: value for key, value in self.before.items() if isinstance(key, Resource)})
        results = fork.call(self.body, [self.before[n] for n in range(self.count)], "body")
        if len(results) != self.count:
            raise ModelError(f"its body gives {len(results)} results for {self.count} variables.")
        self.next_condition = self._condition(fork, results)
        self.after = dict(enumerate(results)) | {
            resource: fork.read(resource) for resource in written(self.scope, fork)
        }
        next_values = []
        for key in self.keys:
            before = self.before[key]
            after = self.after[key] = widened(b, self.after.get(key, before), before)
            # One that does not fit is left as it was, so that the shapes of the others can still be found.
            fits = widened(b, before, after) is before and mismatch(before, after, self.origin) is None
            next_values += parts(after if fits else before)
        return [self.next_condition if isinstance(self.next_condition, Value) else b.const(True), *next_values]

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
        if not revised:  # only then is a failure not merely the result of a wrong guess
            self.start |= failures
        return revised or bool(failures)
