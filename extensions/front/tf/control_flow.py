"""Loops and conditionals. TensorFlow 1's have been made functional by the time they get here."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mo.errors import ModelError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.control_flow.branches import Branch, choose
from mo.front.tf.control_flow.loops import Plan, iterate
from mo.front.tf.graph.graph import Function
from mo.front.tf.graph.node import FunctionRef, SourceNode
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import RefVariable
from mo.front.tf.translate.scope import Scope
from mo.ir.types import boolean, i32, string
from mo.ir.value import Value
from mo.ops.builder import Builder

_ANYTHING = (RefVariable, object)
_ONE_RANK = "Each result must have one rank, whichever branch is taken."


def _functions(node: SourceNode, *attributes: str) -> list[Function]:
    """Instantiated once, because a node inside a loop is translated several times."""
    if node.memo is None:
        values = [node.attr(name) for name in attributes]
        callees = [callee for value in values for callee in (value if isinstance(value, list) else [value])]
        if not callees or not all(isinstance(callee, Function | FunctionRef) for callee in callees):
            raise ModelError(f"the attributes {' and '.join(attributes)} must name functions.")
        library = node.scope.graph.library
        node.memo = {"functions": [f if isinstance(f, Function) else library.instantiate(f) for f in callees]}
    return node.memo["functions"]


def _as_boolean(b: Builder, x: Value) -> Value:
    """A scalar is true unless it is zero or empty, and any other tensor if it has elements."""
    if x.rank:
        return b.greater(b.size_of(x), 0)
    if x.dtype == string:
        return b.const(bool(x.require("a string that is used as a condition").item()))
    return x if x.dtype == boolean else b.not_equal(x, 0)


def _caller(function: Function, items: Sequence[Any], label: str) -> Branch:
    return lambda scope: scope.call(function, items, label)


@extractor("ToBool")
def to_bool(b: Builder, node: SourceNode, x: Value) -> Value:
    return _as_boolean(b, x)


@extractor("If", "StatelessIf", accepts=_ANYTHING, limits=_ONE_RANK)
def conditional(b: Builder, node: SourceNode, condition: Any, *items: Any) -> list[Any]:
    then, otherwise = _functions(node, "then_branch", "else_branch")
    branches = _caller(then, items, "then"), _caller(otherwise, items, "else")
    condition = node.scope.dereferenced(condition)
    if isinstance(condition, Failure):
        return _undecided(node.scope, condition, branches, len(then.results))
    return choose(node.scope, _as_boolean(b, condition), *branches)


@extractor("Case", "StatelessCase", accepts=_ANYTHING, limits=_ONE_RANK)
def case(b: Builder, node: SourceNode, index: Any, *items: Any) -> list[Any]:
    functions = _functions(node, "branches")
    branches = [_caller(function, items, f"branch_{n}") for n, function in enumerate(functions)]
    index = node.scope.dereferenced(index)
    if isinstance(index, Failure):
        return _undecided(node.scope, index, branches, len(functions[0].results))
    last = len(branches) - 1
    chosen = b.select(b.less(index, 0), last, b.minimum(index, last))  # an index out of range picks the last

    def among(start: int, stop: int) -> Branch:
        if stop - start == 1:
            return branches[start]
        middle = (start + stop) // 2
        return lambda scope: choose(
            scope, scope.builder.less(chosen, middle), among(start, middle), among(middle, stop)
        )

    return among(0, len(branches))(node.scope)


def _undecided(scope: Scope, failure: Failure, branches: Sequence[Branch], count: int) -> list[Failure]:
    """With a predicate that failed, whatever a branch gives or writes has failed too."""
    found = []
    for branch in branches:
        fork = scope.fork(scope.builder.nested())
        found += [item for item in branch(fork) if isinstance(item, Failure)]
        scope.state.update({key: failure for key, item in fork.state.items() if item is not scope.read(key)})
    return [Failure(None, [failure, *found])] * count


@extractor(
    "While", "StatelessWhile", accepts=_ANYTHING, limits="A loop variable may change its dimensions, but not its rank."
)
def while_loop(b: Builder, node: SourceNode, *items: Any) -> list[Any]:
    cond, body = _functions(node, "cond", "body")
    if not len(items) == len(body.arguments) == len(body.results):
        raise ModelError(f"it has {len(items)} inputs, but its body gives {len(body.results)} results.")
    plan = node.memo.setdefault("plan", Plan(body))
    # A loop does not carry a failure, so the body must not compute with the initial value that one may hold.
    loop_vars = [Failure(None, [item]) if isinstance(item, Failure) else item for item in items]
    return iterate(node.scope, plan, cond, body, loop_vars, _as_boolean)


@extractor("Enter", "NextIteration", "LoopCond", accepts=(object,))
def pass_on(b: Builder, node: SourceNode, item: Any) -> Any:
    return item


@extractor("Switch", "_SwitchN", accepts=(object,))
def switch(b: Builder, node: SourceNode, item: Any, predicate: Any) -> list[Any]:
    """Only the branch that is taken reads it."""
    return [item] * node.integer("num_outs", 2)


@extractor("RefSwitch", accepts=_ANYTHING)
def switch_reference(b: Builder, node: SourceNode, item: Any, predicate: Any) -> list[Any]:
    return [item, item]


@extractor(
    "Merge", "RefMerge", "Exit", "RefExit", accepts=(object,), limits="Only as tf.cond and tf.while_loop use them."
)
def unstructured(b: Builder, node: SourceNode, *items: Any) -> list[Any]:
    if "Merge" in node.op and len(items) == 1:
        return [items[0], b.const(0, i32)]
    raise UnsupportedError(
        "it is not the end of a complete conditional or loop.",
        "Choose --input and --output tensors outside loops, and outside the branches of conditionals.",
    )
