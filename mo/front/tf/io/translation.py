"""A translated model, and which of its nodes failed."""

from __future__ import annotations

from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.io import boundary
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value


class Translation(NamedTuple):
    """A model whose nodes have been translated, each to values or to a Failure."""

    model: SourceModel
    inputs: list[boundary.Input]
    outputs: list[boundary.Output]
    needed: list[SourceNode]  # as the model has them, before its loops and branches are functionalised
    feeds: dict[TensorRef, Value | Failure]
    scope: Scope

    def failures(self) -> list[Failure]:
        """Those that matter: of an input that the user names, or of an output."""
        refs = [*(entry.ref for entry in self.inputs if entry.spec.name), *(output.ref for output in self.outputs)]
        values = (self.scope.dereferenced(self.scope.lookup(ref)) for ref in refs)
        return [value for value in values if isinstance(value, Failure)]


def enclosing_nodes(scope: Scope) -> dict[ConversionError, str]:
    """For each error, the node that failed, or the outermost loop or branch around it."""
    enclosing: dict[ConversionError, str] = {}
    seen: set[Failure] = set()
    results = [(ref.node, [item]) for ref, item in scope.feeds.items()]
    results += [(name, x if isinstance(x, list) else [x]) for name, x in scope.translated.items()]
    for name, items in results:
        pending = [item for item in items if isinstance(item, Failure)]
        while pending:
            if (failure := pending.pop()) not in seen:
                seen.add(failure)
                pending += failure.inherited
                if failure.error:
                    enclosing.setdefault(failure.error, name)
    return enclosing
