"""A translated model, and which of its nodes failed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mo.errors import CUT_IT_OFF, ConversionError, UnsupportedError
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.io import boundary
from mo.front.tf.translate.complex import Complex
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.model import translate
from mo.front.tf.translate.scope import Scope
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.progress import Progress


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
        named = (self.scope.lookup(entry.ref) for entry in self.inputs if entry.spec.name)
        values = [*named, *(self._output_value(output.ref) for output in self.outputs)]
        return [value for value in values if isinstance(value, Failure)]

    def again(self, b: Builder, nodes: Sequence[SourceNode], changed: Mapping[TensorRef, Value]) -> Scope:
        """A trial translation in `b`, with some feeds changed or added."""
        feeds = {ref: _copied(b, ref, value) for ref, value in self.feeds.items() if ref not in changed}
        for node in self.scope.graph.nodes.values():
            node.memo = None  # it holds values of the last translation
        b._for_onnx = self.scope.builder._for_onnx
        return translate(self.model, nodes, {**feeds, **changed}, self.scope.registry, b, Progress())

    def _output_value(self, ref: TensorRef) -> Value | Failure:
        value = self.scope.dereferenced(self.scope.lookup(ref))
        if isinstance(value, Value | Failure):
            return value
        if isinstance(value, Complex):
            cause = "this output is complex, and IR has no complex type."
            way_out = f"To keep it, export the model with tf.math.real and tf.math.imag.\n{CUT_IT_OFF}"
        else:
            cause, way_out = f"this output is a {type(value).__name__}, which IR has no tensor for.", CUT_IT_OFF
        return Failure(UnsupportedError(cause, way_out).at(ref.node))


def _copied(b: Builder, ref: TensorRef, value: Value | Failure) -> Value | Failure:
    if isinstance(value, Failure):
        return value
    return b.parameter(ref.node, value.dtype, value.shape) if value.tensor is None else b.const(value.tensor)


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
