"""The nearest cuts on either side of a node that cannot be converted."""

from __future__ import annotations

from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.declared import declared_dtype
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import consumers_of, origin, upstream
from mo.front.tf.translate.failure import Failure
from mo.ir.types import string
from mo.ir.value import Value
from mo.tools.inspection.trial import TrialConversion


class Cut(NamedTuple):
    inputs: list[TensorRef]  # tensors to feed
    outputs: list[TensorRef]  # all the model's outputs, or none to keep them

    def flags(self, trial: TrialConversion) -> dict[str, str]:
        keys = {output.ref: output.names[0] for output in trial.outputs}
        names = {"input": map(str, self.inputs), "output": (keys.get(ref, str(ref)) for ref in self.outputs)}
        return {flag: text for flag, listed in names.items() if (text := ",".join(listed))}


class Cutter:
    def __init__(self, trial: TrialConversion) -> None:
        self.trial, self.graph = trial, trial.graph
        self.live = trial.upstream(trial.output_refs)
        self.consumers = consumers_of(self.graph.nodes[name] for name in sorted({ref.node for ref in self.live}))

    def around(self, node: SourceNode) -> list[Cut]:
        """The cut that keeps more of the model comes first."""
        cuts = [cut for cut in (self._before(node), self._after(node)) if self._kept(cut)]
        return sorted(cuts, key=self._kept, reverse=True)

    def _kept(self, cut: Cut) -> int:
        """How many tensors are still computed from the inputs."""
        if not cut.inputs and not cut.outputs:
            return 0
        stops = {*cut.inputs, *self.trial.scope.feeds}
        reached = upstream(self.graph, cut.outputs or self.trial.output_refs, stops.__contains__) - stops
        return sum(self.graph.nodes[ref.node].op not in ("Const", "Identity", "IdentityN") for ref in reached)

    def _after(self, node: SourceNode) -> Cut:
        refs = sorted(ref for ref in self.live if ref.node == node.name)
        if node.node_def is None and node.op in (
            "While",
            "If",
            "Case",
        ):  # built from TensorFlow 1 control flow, whose Exit nodes have the names
            refs = sorted(
                TensorRef(exit_node.name, port) for ref in refs for exit_node, port in self.consumers.get(ref, ())
            )
        return Cut(refs, [])

    def _before(self, node: SourceNode) -> Cut:
        downstream, pending = {node.name}, [node.name]
        ports: dict[str, list[TensorRef]] = {}
        for ref in self.consumers:
            ports.setdefault(ref.node, []).append(ref)
        for name in pending:
            found = {consumer.name for ref in ports.get(name, ()) for consumer, _ in self.consumers[ref]} - downstream
            downstream |= found
            pending += found
        frontier = upstream(self.graph, node.inputs, lambda ref: ref in self.trial.scope.feeds or self._is_numeric(ref))
        last = [origin(self.graph, ref) for ref in sorted(frontier) if self._is_computed(ref)]
        return Cut(
            [], list(dict.fromkeys([*(ref for ref in self.trial.output_refs if ref.node not in downstream), *last]))
        )

    def _is_numeric(self, ref: TensorRef) -> bool:
        """A tensor that fails only because of an earlier node counts, because that node has a cut of its own."""
        item = self.trial.scope.dereferenced(self.trial.scope.lookup(ref))
        if not isinstance(item, Failure):
            return isinstance(item, Value) and item.dtype != string
        try:
            dtype = None if item.error else declared_dtype(self.graph, ref, self.consumers)
        except ConversionError:  # a resource or a variant
            return False
        return dtype is not None and dtype.kind not in "Oc"

    def _is_computed(self, ref: TensorRef) -> bool:
        """Whether it is worth being an output: neither a constant nor an input."""
        value = self.trial.value(ref)
        is_constant = value is not None and value.tensor is not None
        return self._is_numeric(ref) and not is_constant and origin(self.graph, ref) not in self.trial.scope.feeds
