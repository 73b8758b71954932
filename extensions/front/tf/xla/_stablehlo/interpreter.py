"""Walks the operations of a module, and calls the translator of each."""

from __future__ import annotations

import copy
from collections import ChainMap
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from mo.errors import ModelError, UnsupportedError, printable
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value
from mo.ops.builder import Builder

from .bytecode import Operation, Region, Variable

_MAX_DEPTH = 100  # of calls and bodies
_WAY_OUT = "Leave that operation out of the JAX function that you export, and compute it in your application."
_Translator = TypeVar("_Translator", bound=Callable[..., Value | Sequence[Value]])
TRANSLATORS: dict[str, Callable[..., Value | Sequence[Value]]] = {}


def translator(*names: str) -> Callable[[_Translator], _Translator]:
    """Registers `function(interpreter, operation, *operands)`, which returns the result or a list of them."""

    def register(function: _Translator) -> _Translator:
        TRANSLATORS.update(dict.fromkeys(names, function))
        return function

    return register


class _OperationError(UnsupportedError):
    """Its message names the operation already."""


class Interpreter:
    def __init__(self, scope: Scope, functions: dict[str, Region]) -> None:
        self.scope, self.functions, self.depth = scope, functions, 0
        self.values: ChainMap[Variable, Value] = ChainMap()
        # StableHLO broadcasts explicitly. For each such result, its source and its shape, so that IR can do without.
        self.broadcasts: dict[Value, tuple[Value, Value]] = {}

    @property
    def b(self) -> Builder:
        return self.scope.builder

    def apply(self, op: str, *arguments: Value, **attrs: Any) -> Any:
        return self.scope.apply(op, *arguments, **attrs)

    def broadcast(self, x: Value, shape: Value) -> Value:
        source = self.broadcasts[x][0] if x in self.broadcasts else x
        result = self.b.broadcast(source, shape)
        if result is not source:
            self.broadcasts[result] = source, shape
        return result

    def run(self, region: Region, arguments: Sequence[Value], body: Builder | None = None) -> list[Value]:
        """The results of `region`, built here or in `body`."""
        if self.depth >= _MAX_DEPTH:
            raise ModelError(f"its module is recursive, or nested deeper than the limit of {_MAX_DEPTH}.")
        inner = copy.copy(self)
        inner.scope, inner.depth = self.scope if body is None else self.scope.fork(body), self.depth + 1
        inner.values = self.values.new_child(dict(zip(region.arguments, arguments, strict=True)))
        for op in region.operations:
            inner.values.update(zip(op.results, inner._translated(op), strict=True))
        return [inner.values[result] for result in region.results]

    def _translated(self, op: Operation) -> Sequence[Value]:
        label = printable(f"the custom call {op.name[1:]}" if op.name[0] == "@" else f"StableHLO's {op.name}")
        if op.name not in TRANSLATORS:
            raise _OperationError(f"its module uses {label}, which is not supported.", _WAY_OUT)
        try:
            dtypes = [result.dtype for result in op.results]
            results = TRANSLATORS[op.name](self, op, *(self.values[operand] for operand in op.operands))
        except _OperationError:
            raise
        except UnsupportedError as error:
            raise _OperationError(f"in {label}, {error.cause}", error.way_out or _WAY_OUT) from error
        results = [results] if isinstance(results, Value) else results
        assert [x.dtype for x in results] == dtypes, op.name
        return results
