"""Translates the nodes of one source graph into one IR graph, by calling their extractors."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mo.errors import CUT_IT_OFF, ConversionError, ModelError, UnsupportedError
from mo.front.extractor import FrontExtractorOp, Registry
from mo.front.tf.extractors.utils import converting
from mo.front.tf.graph.graph import Function, SourceGraph
from mo.front.tf.graph.input_ops import PLACEHOLDERS
from mo.front.tf.graph.limits import check_attributes, check_shape
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.structure import schedule
from mo.front.tf.proto.op_defs import op_def
from mo.front.tf.translate.complex import paired
from mo.front.tf.translate.diagnosis import UNEXPECTED, diagnose, find_violation
from mo.front.tf.translate.failure import Failure, UnknownOpError
from mo.front.tf.translate.handles import RefVariable, Resource
from mo.front.tf.translate.variables import VariableState
from mo.ir.value import Value
from mo.ops.builder import Builder

MAX_NESTING = 40  # of loops and branches


class Scope:
    """Each source tensor becomes a translated value: a Value, a Failure, a Composite or a Resource."""

    def __init__(
        self, graph: SourceGraph, builder: Builder, registry: Registry, memory: VariableState | None = None
    ) -> None:
        self.graph, self.builder, self.registry = graph, builder, registry
        self.memory = memory or VariableState(builder)
        self.state: dict[Resource, Any] = {}  # the resources that have been written so far
        self.feeds: dict[TensorRef, Any] = {}
        self.translated: dict[str, list[Any] | Failure] = {}
        self.warned: dict[str, list[str]] = {}  # by node, so that the warnings of dead code can be withdrawn
        self.prefix = ""  # of the names inside a function
        self.names_tensors = True
        self.depth = 0

    def feed(self, values: Mapping[TensorRef, Any]) -> None:
        """Use these values for tensors of the graph, whose producers are then not needed."""
        self.feeds |= {ref: paired(self.builder, value) for ref, value in values.items()}
        for ref, value in values.items():
            if isinstance(value, Value):
                value.names.append(self.graph.tensor_name(ref))

    def translate(self, nodes: Iterable[SourceNode]) -> None:
        warnings = self.builder.warnings
        with converting(self.builder.warn):
            for node in nodes:
                if node.name not in self.translated and node.op not in PLACEHOLDERS:
                    count = len(warnings)
                    self.translated[node.name] = self._translated(node)
                    if len(warnings) > count:
                        self.warned[node.name] = warnings[count:]

    def compute(
        self, refs: Sequence[TensorRef], effects: Sequence[str] = (), function: Function | None = None
    ) -> list[Any]:
        self.translate(schedule(self.graph, refs, self.feeds, effects, function and function.members))
        return [self.lookup(ref) for ref in refs]

    def lookup(self, ref: TensorRef) -> Any:
        if ref in self.feeds:
            return self.feeds[ref]
        results = self.translated.get(ref.node, [])  # a placeholder is fed, never translated
        if isinstance(results, Failure):
            return results
        if ref.port < len(results):
            return results[ref.port]
        node = self.graph.nodes[ref.node]
        error: ConversionError = ModelError(f"it has no output {ref.port}.")
        if ref.port < (node.output_count() or 0):
            error = UnsupportedError(f"its output {ref.port} is not supported.", CUT_IT_OFF)
        return Failure(error.at(self.prefix + node.name, node.op))

    def read(self, resource: Resource) -> Any:
        return self.state.get(resource, resource.initial)

    def dereferenced(self, value: Any) -> Any:
        return self.read(value) if isinstance(value, RefVariable) else value

    def fork(self, builder: Builder) -> Scope:
        """For a body: what it writes stays its own until the loop or branch hands it back."""
        fork = copy.copy(self)
        fork.builder, fork.state = builder, dict(self.state)
        return fork

    def call(self, function: Function, values: Sequence[Any], label: str | None) -> list[Any]:
        """Translate a function here. Its names get `label` as a prefix, and with None its tensors get no names."""
        if len(values) != len(function.arguments):
            raise ModelError(f"its function takes {len(function.arguments)} inputs, but is given {len(values)}.")
        if self.depth >= MAX_NESTING:
            raise ModelError(f"loops and branches are recursive, or nested deeper than the limit of {MAX_NESTING}.")
        inner, origin = copy.copy(self), self.builder.origin
        inner.graph, inner.translated, inner.warned, inner.depth = function.graph, {}, {}, self.depth + 1
        inner.feeds = dict(zip(function.arguments, values, strict=True))
        inner.names_tensors = self.names_tensors and label is not None
        if function.graph is not self.graph:
            inner.prefix = f"{origin}/{label}/" if label else f"{origin}/"
        results = inner.compute(function.results, function.effects, function)
        self.builder.origin = origin
        return results

    def apply(self, op: str, *arguments: Any, **attrs: Any) -> Any:
        """Translate another op on these values, as part of the present node. Returns its output, or a list of them."""
        extractor = self.registry.find(op, arguments)
        if extractor is None:
            raise _unsupported_inputs(arguments)
        results = self._extracted(extractor, SourceNode(self.builder.origin, op, attrs=attrs), list(arguments))
        return results[0] if len(results) == 1 else results

    def _translated(self, node: SourceNode) -> list[Any] | Failure:
        name, given = self.prefix + node.name, [self.lookup(ref) for ref in node.inputs]
        arguments = given
        if RefVariable in map(type, given) and not self.registry.asks_for(node.op, RefVariable):
            arguments = [self.dereferenced(value) for value in given]
        self.builder.origin = name
        extractor = self.registry.find(node.op, arguments)
        results = self._attempted(extractor, node, arguments) if extractor else self._refused(node, arguments)
        if isinstance(results, Failure):
            if results.error:
                results.error.at(name, node.op)
            if given and isinstance(given[0], Resource) and self.registry.may_write(node.op):
                self.state[given[0]] = results
            return results
        for port, result in enumerate(results if self.names_tensors else ()):
            own = isinstance(result, Value) and result.producer.graph is self.builder.graph
            if own and (node.name, port) not in self.feeds:
                result.names.append(self.graph.tensor_name(TensorRef(name, port)))
        return results

    def _attempted(self, extractor: type[FrontExtractorOp], node: SourceNode, values: list[Any]) -> list[Any] | Failure:
        try:
            _check_input_count(node)
            check_attributes(node)
            return self._extracted(extractor, node, values)
        except ConversionError as error:
            return Failure(error)
        except UNEXPECTED as error:
            return Failure(diagnose(error, find_violation(node, values)))

    def _extracted(self, extractor: type[FrontExtractorOp], node: SourceNode, arguments: list[Any]) -> list[Any]:
        node.scope, node.arguments, node.results, node.ir_attrs = self, arguments, None, {}
        extractor.extract(node)
        results = self._declared(node) if node.results is None else node.results
        if node.ports_guessed and len(results) > 1:
            raise UnsupportedError("a function reads its outputs by name, and the model does not define their order.")
        for result in results:
            if isinstance(result, Value):
                check_shape(result.shape)
        return [paired(self.builder, result) for result in results]

    def _declared(self, node: SourceNode) -> list[Any]:
        """Emit the op that the extractor declared with `update_node_stat`."""
        if "ir_op" not in node.ir_attrs:
            raise UnsupportedError("its extractor gave no result.", "Return the outputs, or call update_node_stat.")
        return list(self.builder.multi(node["ir_op"].from_attrs(node.arguments, node.ir_attrs)))

    def _refused(self, node: SourceNode, arguments: list[Any]) -> Failure:
        inherited = [argument for argument in arguments if isinstance(argument, Failure)]
        if node.op not in self.registry:
            return Failure(UnknownOpError(), inherited)
        return Failure(None, inherited) if inherited else Failure(_unsupported_inputs(arguments))


def _unsupported_inputs(arguments: Sequence[Any]) -> UnsupportedError:
    kinds = ", ".join(str(x.type) if isinstance(x, Value) else type(x).__name__ for x in arguments)
    return UnsupportedError(f"it is not supported on these inputs: {kinds}.", CUT_IT_OFF)


def _check_input_count(node: SourceNode) -> None:
    definition = op_def(node.op)
    if definition is None or len(node.inputs) == len(definition.inputs):
        return
    if not any("*" in argument for argument in definition.inputs):
        raise ModelError(f"the op takes {len(definition.inputs)} inputs, but the node has {len(node.inputs)}.")
