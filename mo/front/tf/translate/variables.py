"""Variables. One that inference only reads is a constant; one that it writes becomes ReadValue and Assign."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

from mo.errors import ShapeError, UnsupportedError
from mo.front.tf.graph.sharing import ResourceKey
from mo.front.tf.translate.complex import Complex
from mo.front.tf.translate.failure import Failure, refusal
from mo.front.tf.translate.handles import Resource, Table, Variable
from mo.ir.dims import provably_different, unknown
from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.control import Assign, ReadValue


class VariableState:
    """The variables of one translation. Which are written shows only at its end, so it is then made again."""

    def __init__(
        self, builder: Builder, stateful: Mapping[str, Collection[int]] | None = None, tracks_unwritten: bool = False
    ) -> None:
        self.builder = builder
        # Whether lists record which of their elements were never written, and whether an op has asked for that.
        self.tracks_unwritten = self.needs_unwritten = tracks_unwritten
        self.stateful = stateful or {}  # by name, with the axes whose dimensions change
        self.variables: dict[str, Variable] = {}
        self.tables: dict[ResourceKey, Table] = {}
        self.numerals: dict[Value, Value] = {}  # the integers behind strings that are their plain decimal text
        self.running = False

    def variable(self, name: str, create: Callable[[], Variable]) -> Variable:
        if name not in self.variables:
            self.variables[name] = create()
            if self.running:
                self._open(self.variables[name])
        return self.variables[name]

    def start(self, state: dict[Resource, Any]) -> None:
        """What the initialisers left in `state` is where every inference starts."""
        for resource, content in state.items():
            resource.initial = content
        state.clear()
        self.running = True
        for variable in self.variables.values():
            self._open(variable)

    def _open(self, variable: Variable) -> None:
        if variable.name in self.stateful and isinstance(initial := variable.initial, Value):
            changing = self.stateful[variable.name]
            shape = tuple(unknown() if axis in changing else dim for axis, dim in enumerate(initial.shape))
            origin, self.builder.origin = self.builder.origin, variable.name
            variable.initial = self.builder(ReadValue(initial, variable.name, initial.dtype, shape))
            self.builder.origin = origin

    def written(self, state: Mapping[Resource, Any]) -> dict[str, Collection[int]]:
        """What `stateful` should have been."""
        found = dict(self.stateful)
        for name, variable in self.variables.items():
            first, last = variable.initial, state.get(variable, variable.initial)
            if last is not first and isinstance(first, Complex):
                cause = "inference writes this complex variable, and IR keeps only real state."
                raise UnsupportedError(cause, "Keep its real and imaginary parts in two variables.").at(name)
            if last is not first and isinstance(first, Value):
                dims = zip(first.shape, last.shape if isinstance(last, Value) else (), strict=False)
                changing = {axis for axis, pair in enumerate(dims) if provably_different(*pair)}
                found[name] = changing | set(found.get(name, ()))
        return found

    def store(self, state: Mapping[Resource, Any]) -> None:
        """Assign the written variables on which the graph's results depend, now or in a later inference."""
        for table in self.tables.values():
            if table in state and any(content is not state[table] for content in table.observed):
                raise UnsupportedError(
                    "each inference reads what the last one wrote to this table, and IR cannot keep a table.",
                    "Cut the model after the lookup with --input.",
                ).at(table.name)
        b, waiting = self.builder, [self.variables[name] for name in self.stateful if name in self.variables]
        sinks: list[Op] = list(b.graph.results)
        while waiting and sinks:
            needed = needed_by(x for sink in sinks for x in sink.inputs)
            live = [variable for variable in waiting if variable.initial.producer in needed]
            waiting = [variable for variable in waiting if variable not in live]
            sinks = [self._assign(variable, state.get(variable, variable.initial)) for variable in live]

    def _assign(self, variable: Variable, content: Value | Failure) -> Op:
        if isinstance(content, Failure):
            raise refusal([content])
        first = variable.initial
        if (content.dtype, content.rank) != (first.dtype, first.rank):
            raise ShapeError(f"the variable is {first.type}, but is assigned {content.type}.").at(variable.name)
        self.builder.origin = variable.name
        return self.builder(Assign(content, variable.name)).producer
