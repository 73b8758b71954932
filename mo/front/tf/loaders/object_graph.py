"""The Python objects that TensorFlow 2 saves beside the graph, and the functions among them."""

from __future__ import annotations

import functools
from typing import Any

from mo.errors import OptionError, suggestion
from mo.front.tf.loaders.structures import damaged
from mo.front.tf.loaders.traces import Trace, choose_trace, listed, traces_of
from mo.front.tf.proto.messages import parse_message
from mo.front.tf.proto.wire import Payloads
from mo.options import Options

_CALL = "__call__"
_KERAS = "keras_api"  # a child of every Keras 2 layer
_INTERNAL = ("signatures", _KERAS, "call_and_return_all_conditional_losses")
_MAX_LISTED_DEPTH = 8


def object_graphs(saved_model: memoryview) -> list[ObjectGraph]:
    """One for each MetaGraph in the file's content."""
    meta_graphs = parse_message("SavedModelObjects", saved_model, Payloads()).meta_graphs
    return [ObjectGraph(meta_graph.object_graph_def) for meta_graph in meta_graphs]


class ObjectGraph:
    """Objects go by their numbers, and the root is 0."""

    def __init__(self, message: Any) -> None:
        self._nodes, self.concrete_functions = message.nodes, message.concrete_functions

    def __getitem__(self, number: int) -> Any:
        if not 0 <= number < len(self._nodes):
            raise damaged(f"it refers to object {number}, but has {len(self._nodes)}")
        return self._nodes[number]

    def children(self, number: int) -> dict[str, int]:
        return {child.local_name: child.node_id for child in self[number].children}

    @functools.cached_property
    def _parents(self) -> dict[int, tuple[int, str]]:
        """For each object, its parent and its name there, in TensorFlow's breadth-first order."""
        parents: dict[int, tuple[int, str]] = {}
        queue = [0]
        for parent in queue:
            for name, child in self.children(parent).items():
                if child and child not in parents:
                    parents[child] = parent, name
                    queue.append(child)
        return parents

    def path(self, number: int) -> list[str]:
        """The attributes that lead to an object, as the checkpoint's keys have them."""
        names = []
        while number in self._parents:
            number, name = self._parents[number]
            names.append(name)
        return names[::-1]

    def _is_function(self, number: int) -> bool:
        return bool(self[number].function.concrete_functions) or self[number].HasField("bare_concrete_function")

    def traces(self, number: int, path: str) -> list[Trace]:
        return traces_of(self[number], path, self.concrete_functions)

    def functions(self) -> dict[str, int]:
        """By attribute path, `__call__` first. Private ones and those of Keras layers are left out."""
        found: dict[str, int] = {}
        queue: list[tuple[int, tuple[str, ...]]] = [(0, ())] if self._nodes else []
        seen = {0}
        for number, path in queue:
            children = self.children(number)
            for name in sorted(children, key=lambda name: (name != _CALL, name)):
                if name in _INTERNAL or (name.startswith("_") and name != _CALL):
                    continue
                if self._is_function(child := children[name]):
                    found[".".join((*path, name))] = child
                elif child not in seen and len(path) < _MAX_LISTED_DEPTH and not {_KERAS, _CALL} <= children.keys():
                    seen.add(child)
                    queue.append((child, (*path, name)))
        return found

    def _find(self, path: str) -> int | None:
        """The function at an attribute path, or the `__call__` of the object there. A dict's key may have dots."""
        number, rest = 0, f"{path}."
        while rest and self._nodes:
            children = self.children(number)
            name = max((name for name in children if rest.startswith(f"{name}.")), key=len, default=None)
            if name is None:
                return None
            number, rest = children[name], rest[len(name) + 1 :]
        if rest:
            return None
        return next((n for n in (number, self.children(number).get(_CALL, number)) if self._is_function(n)), None)

    def choose(self, options: Options, signatures: list[str]) -> Trace | None:
        """The trace that --signature and --input mean. None if there is no function to choose from."""
        wanted = options.signature
        if wanted is not None:
            if (number := self._find(wanted)) is not None:
                return choose_trace(self.traces(number, wanted), wanted, options)
            path, _, serial = wanted.rpartition("@")
            if (number := self._find(path)) is not None:
                traces = self.traces(number, path)
                if trace := {str(n): trace for n, trace in enumerate(traces, 1)}.get(serial):
                    return trace
                raise OptionError(f"The function {path!r} has no trace {serial!r}. It has:{listed(traces)}")
        if not (functions := self.functions()):
            return None
        if wanted is not None:
            names = [*signatures, *functions]
            raise OptionError(
                f"The model has no signature {wanted!r}, and no function of that name. It has:{listed(names)}",
                suggestion(wanted, names),
            )
        path = next(iter(functions))
        if path != _CALL and len(functions) > 1:
            raise OptionError(
                f"The SavedModel has no signature and no {_CALL}, but several functions:{listed(list(functions))}",
                "Choose one with --signature.",
            )
        return choose_trace(self.traces(functions[path], path), path, options)
