"""StableHLO's calls, loops, branches and assertions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mo.errors import ShapeError, printable
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.nesting import branch, loop

from .bytecode import Operation
from .interpreter import Interpreter, translator

# Composites that TensorFlow has an op for. Any other is translated through its decomposition, which defines it.
_COMPOSITES = {f"chlo.{op.lower()}": op for op in ("Acos", "Acosh", "Asin", "Asinh", "Atanh", "Cosh", "Erf", "Sinh")}


@translator("func.call")
def _call(it: Interpreter, op: Operation, *operands: Value) -> list[Value]:
    return it.run(it.functions[op.attrs["callee"]], operands)


@translator("composite")
def _composite(it: Interpreter, op: Operation, *operands: Value) -> Value | list[Value]:
    name = op.attrs["name"]
    if name in _COMPOSITES:
        return it.apply(_COMPOSITES[name], *operands)
    if name == "chlo.top_k":
        return it.apply("TopKV2", *operands, it.b.const(op.attrs["composite_attributes"]["k"]))
    return it.run(it.functions[op.attrs["decomposition"]], operands)


@translator("optimization_barrier", "@Sharding", "sdy.sharding_constraint")
def _identity(it: Interpreter, op: Operation, *operands: Value) -> Sequence[Value]:
    return operands


@translator("@shape_assertion")
def _shape_assertion(it: Interpreter, op: Operation, holds: Value, *numbers: Value) -> list[Value]:
    if holds.known is not None and not holds.known.all():
        texts = {f"{{{n}}}": "?" if x.known is None else str(x.known.item()) for n, x in enumerate(numbers)}
        message = re.sub(r"\{\d+\}", lambda match: texts.get(match[0], "?"), op.attrs["error_message"])
        raise ShapeError(
            f"an assertion of its module fails: {printable(message)}", "Give input shapes that satisfy it."
        )
    return []


@translator("while")
def _while(it: Interpreter, op: Operation, *initial: Value) -> list[Value]:
    """JAX carries the weights through the loop. They are used from outside instead, so that they stay constants."""
    condition, step = op.regions
    changing = [n for n, result in enumerate(step.results) if result is not step.arguments[n]]

    def state(carried: Sequence[Value]) -> list[Value]:
        values = dict(zip(changing, carried, strict=True))
        return [values.get(n, x) for n, x in enumerate(initial)]

    def iteration(body: Builder, *carried: Value) -> list[Value]:
        results = it.run(step, state(carried), body)
        return [*it.run(condition, results, body), *(results[n] for n in changing)]

    return state(loop(it.b, it.run(condition, initial)[0], [initial[n] for n in changing], iteration))


@translator("if")
def _if(it: Interpreter, op: Operation, condition: Value) -> Sequence[Value]:
    then, otherwise = op.regions
    return branch(it.b, condition, lambda body: it.run(then, [], body), lambda body: it.run(otherwise, [], body))


@translator("case")
def _case(it: Interpreter, op: Operation, index: Value) -> Sequence[Value]:
    """An index out of range selects the last branch. A binary search keeps the nesting shallow."""

    def among(b: Builder, first: int, stop: int) -> Sequence[Value]:
        if stop - first == 1:
            return it.run(op.regions[first], [], b)
        middle = (first + stop) // 2
        is_early = b.logical_and(b.greater_equal(index, 0), b.less(index, middle))
        return branch(b, is_early, lambda body: among(body, first, middle), lambda body: among(body, middle, stop))

    return among(it.b, 0, len(op.regions))
