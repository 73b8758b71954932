"""One attempt to translate a model, kept whether or not it succeeds."""

from __future__ import annotations

import functools
from collections.abc import Iterable

from mo.back.onnx.refusal import OnnxRefusal
from mo.convert import collector_paused
from mo.errors import ConversionError
from mo.front.extractor import Registry
from mo.front.formats import load
from mo.front.tf.driver import connect_outputs, translate_model
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import Consumers, consumers_of, upstream
from mo.front.tf.io.boundary import Input
from mo.front.tf.io.suggest_cuts import Cut, Refusal, find_refusal
from mo.front.tf.io.translation import enclosing_nodes
from mo.front.tf.translate.failure import causes
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.progress import Progress
from mo.tools.inspection.onnx_cuts import onnx_refusal
from mo.tools.inspection.plan import Entry, Plan


class TrialConversion:
    """Raises only if the model cannot be read, or the plan's names do not fit it."""

    @collector_paused()
    def __init__(self, plan: Plan, registry: Registry, progress: Progress) -> None:
        self.plan, self._registry, self._progress = plan, registry, progress
        options, self.builder = plan.options(), Builder()
        self.source = load(options)  # loaded again, because translation modifies the graph
        self.graph = self.source.graph
        translation = translate_model(self.source, options, registry, self.builder, progress)
        self.inputs, self.outputs, self.needed = translation.inputs, translation.outputs, translation.needed
        self.scope, self.output_refs = translation.scope, [output.ref for output in translation.outputs]
        self.errors = causes(translation.failures())
        self._translation = translation
        if not self.errors:
            try:
                connect_outputs(translation, self.builder)
            except ConversionError as error:
                self.errors = [error]

    def revised(self, plan: Plan) -> TrialConversion | None:
        try:
            return TrialConversion(plan, self._registry, self._progress)
        except ConversionError:
            return None

    def refuse(self, refused: OnnxRefusal) -> None:
        """Count the nodes that ONNX lacks as failures."""
        self.errors = list({(error.node, error.cause): error for error in refused.errors}.values())
        self.refusal = onnx_refusal(self._translation, refused)
        for error in self.errors:
            node = self.graph.nodes.get(error.node or "")
            error.op = error.op or (node.op if node else "Node")

    def value(self, ref: TensorRef) -> Value | None:
        item = self.scope.dereferenced(self.scope.lookup(ref)) if ref.node in self.graph.nodes else None
        return item if isinstance(item, Value) else None

    def upstream(self, refs: Iterable[TensorRef]) -> set[TensorRef]:
        return upstream(self.graph, refs, self.scope.feeds.__contains__)

    def free_inputs(self, refs: Iterable[TensorRef]) -> list[Input]:
        """The inputs that `refs` are computed from, without the frozen ones."""
        reached = self.upstream(refs)
        return [entry for entry in self.inputs if entry.ref in reached and not entry.frozen]

    def is_asked_for(self, fed: Input) -> bool:
        """False for a frozen input, and for a feature that only the unused results of a call read."""
        value = self.value(fed.ref)
        is_unused = fed.ref in self.source.optional_inputs and not self.errors and value is not None and not value.uses
        return not fed.frozen and not is_unused

    def entry(self, fed: Input) -> Entry:
        """The item of --input that stands for an input, or would."""
        return self.plan.entry(fed.spec.name or fed.names[0])

    def enclosing_node(self, error: ConversionError) -> SourceNode | None:
        """The node that failed, or the outermost loop or branch around it."""
        return self.graph.nodes.get(self._enclosing_nodes.get(error, error.node or ""))

    @property
    def cut(self) -> Cut | None:
        return self.refusal.cut if self.refusal else None

    @functools.cached_property
    @collector_paused()
    def refusal(self) -> Refusal | None:
        return find_refusal(self._translation) if self._translation.failures() else None

    @functools.cached_property
    def consumers(self) -> Consumers:
        """As in the source graph, before TensorFlow 1 control flow becomes While and If nodes."""
        return consumers_of(self.needed)

    @functools.cached_property
    def translated_count(self) -> int:
        """How far the translation got."""
        return sum(self.value(TensorRef(name)) is not None for name in self.scope.translated)

    @functools.cached_property
    def _enclosing_nodes(self) -> dict[ConversionError, str]:
        return enclosing_nodes(self.scope)
