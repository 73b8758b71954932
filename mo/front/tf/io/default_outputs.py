"""The outputs of a graph that does not name them: the nodes without consumers, apart from those for training."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable

from mo.errors import ModelError
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.input_ops import INPUT_OPS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import constant, consumers_of, origin, upstream
from mo.front.tf.io.boundary import is_source

_VARIABLES = ("Variable", "VariableV2", "VarHandleOp", "ReadVariableOp")
_NEVER_OUTPUTS = (*INPUT_OPS, "PlaceholderWithDefault", "Const")

# Patterns for op names.
_OPTIMISER = r"(Resource)?(Sparse)?Apply[A-Z]\w*"
_BOOKKEEPING = (  # their consumers are bookkeeping too
    r"Save(V2|Slices)?|Restore(V2|Slice)?|MergeV2Checkpoints|ShardedFile(name|spec)|\w*Summary\w*|QueueSize(V2)?"
    r"|VarIsInitializedOp|IsVariableInitialized|IteratorToStringHandle|SerializeIterator|\w+Dataset(V\d)?"
)
_STATE = (  # an inference graph may read these, but they are not its results
    r"Assign(Add|Sub)?|Scatter(Nd)?(Update|Add|Sub|Mul|Div|Min|Max)|CountUpTo|Variable(V2)?|VarHandleOp|\w+Queue(V2)?"
    r"|(OneShot)?Iterator(V2)?|\w*HashTable\w*|\w+Reader(V2)?"
)
_LOSS = r"(Sparse)?SoftmaxCrossEntropyWithLogits|CTCLoss(V2)?"
_GRADIENT = r"\w+Grad(V\d)?|\w+BackpropFilter(V2)?|BroadcastGradientArgs"
_LAYER = r"\w*MatMul(V\d)?|\w*Conv\w*|Einsum|BiasAdd|ResourceGather"

_GRADIENT_SCOPE = r"(^|/)(gradients(_\d+)?|gradient_tape)/"  # where TensorFlow itself puts a gradient's plain ops
_METRICS = ("Mean", "Sum", "Equal", "InTopK", "InTopKV2", "L2Loss")
_SHAPE_OPS = ("Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike")
_LOGARITHMS = ("Log", "Log1p")
_LOG_STABILISERS = ("Add", "AddV2", "Sub", "Maximum", "Minimum", "ClipByValue", "Exp", "Neg", "Abs")


def default_outputs(graph: SourceGraph, feeds: Collection[TensorRef], warn: Callable[[str], None]) -> list[TensorRef]:
    """Sorted by name. `feeds` are the tensors at which the user cuts."""
    nodes = list(graph.nodes.values())
    consumed = {ref.node for node in nodes for ref in node.inputs} | {name for node in nodes for name in node.controls}
    unconsumed = [x for x in nodes if x.name not in consumed and x.op not in _NEVER_OUTPUTS and x.output_count() != 0]
    parts = _Parts(graph, nodes, feeds)
    kept = [node for node in unconsumed if not parts.is_training_only(node)]
    refs = [ref for node in kept if node.name not in parts.evaluation for ref in _outputs(graph, node)]
    if predictions := parts.predictions(refs):
        refs += predictions
    elif not refs:  # all that the graph computes is a loss
        refs = [ref for node in kept for ref in _outputs(graph, node)]
    if not refs:
        raise ModelError("The graph has no node that looks like an output.", "Name the outputs with --output.")
    refs.sort()
    if predictions or {node.name for node in kept} != {ref.node for ref in refs}:
        names = ", ".join(repr(str(ref)) for ref in refs)
        warn(f"Leaving out what serves training or saving, the outputs are {names}. Choose others with --output.")
    return refs


def _outputs(graph: SourceGraph, node: SourceNode) -> list[TensorRef]:
    return [TensorRef(node.name, port) for port in range(graph.inlined(node).output_count() or 1)]


class _Parts:
    """Sorts a graph's nodes into training (savers, summaries, gradients), evaluation (losses, metrics) and the rest."""

    def __init__(self, graph: SourceGraph, nodes: list[SourceNode], feeds: Collection[TensorRef]) -> None:
        self.graph, self.nodes, self.feeds = graph, nodes, feeds
        self.ops = {node.op for node in nodes}
        self._consumers: dict[str, list[SourceNode]] = {}
        self.bookkeeping = self._matching(_BOOKKEEPING)
        self.state = self._matching(_STATE)
        optimisers, self.losses = self._matching(_OPTIMISER), self._matching(_LOSS)
        # Without an optimiser, a gradient may well be what the model computes.
        gradients = set()
        if optimisers or any(re.fullmatch("Assign(Sub|Add)?(VariableOp)?|ScatterSub", op) for op in self.ops):
            gradients = self._matching(_GRADIENT) | {x.name for x in nodes if re.search(_GRADIENT_SCOPE, x.name)}
            if not optimisers and not any("Assign" in graph.nodes[x].op for x in self._downstream(gradients)):
                gradients = set()
        self.training = self._downstream(optimisers | gradients | self.bookkeeping, _unless(INPUT_OPS))
        self.evaluation: set[str] = set()
        if optimisers or gradients or self.losses:
            penalties = {node.name for node in nodes if node.op == "L2Loss"}
            self.evaluation = self._downstream(self.losses | penalties | self._label_consumers()) - self.training

    def _matching(self, pattern: str) -> set[str]:
        ops = {op for op in self.ops if re.fullmatch(pattern, op)}
        return {node.name for node in self.nodes if node.op in ops} if ops else set()

    def _downstream(self, names: Iterable[str], enters: Callable[[SourceNode], bool] = lambda node: True) -> set[str]:
        found = set(names)
        if found and not self._consumers:
            for node in self.nodes:
                for ref in node.inputs:
                    self._consumers.setdefault(ref.node, []).append(node)
        pending = list(found)
        for name in pending:
            for consumer in self._consumers.get(name, ()):
                if consumer.name not in found and enters(consumer):
                    found.add(consumer.name)
                    pending.append(consumer.name)
        return found

    def is_training_only(self, node: SourceNode) -> bool:
        """For a node without consumers."""
        if node.name in self.training or node.name in self.state or (self.evaluation and node.op in _SHAPE_OPS):
            return True
        source = self.graph.nodes.get(origin(self.graph, TensorRef(node.name)).node, node)
        if source.op in _VARIABLES:
            return True
        # A saver's handle is a copy of its file name that waits for the saving.
        return node.op == "Identity" and not self.bookkeeping.isdisjoint(node.controls)

    def _forward(self, names: Iterable[str], stop: Collection[str] = ()) -> set[str]:
        return self._downstream(
            (name for name in names if name not in stop), lambda x: x.name not in self.training and x.name not in stop
        )

    def _label_consumers(self) -> set[str]:
        """A label is an input that passes through no layer, and ends only in losses and metrics."""
        live = [node for node in self.nodes if node.name not in self.training]
        sources = {ref: uses for ref, uses in consumers_of(live).items() if is_source(self.graph, ref)}
        logits = upstream(self.graph, [ref for name in self.losses for ref in self.graph.nodes[name].inputs[:1]])
        layers = self._matching(_LAYER) | {x.name for x in live if any(map(self._is_weight, x.inputs))}
        metrics = self.losses | {node.name for node in live if node.op in _METRICS}
        stops = metrics | {node.name for node in live if node.op in _SHAPE_OPS}

        def only_evaluate(consumers: list[str]) -> bool:
            reached = self._forward(consumers)
            before_metrics = (self.graph.nodes[name] for name in self._forward(consumers, stops))
            sinks = [x for x in before_metrics if x.name not in self._consumers and x.output_count() != 0]
            return not sinks and reached.isdisjoint(layers) and not reached.isdisjoint(metrics)

        candidates = [[node.name for node, _ in uses] for ref, uses in sources.items() if ref not in logits]
        labels = {name for consumers in candidates if only_evaluate(consumers) for name in consumers}
        # An autoencoder's label is its own input.
        errors = (node for uses in sources.values() for node, _ in uses if node.op in ("Sub", "SquaredDifference"))
        return labels or {node.name for node in errors if not self.losses and only_evaluate([node.name])}

    def _is_weight(self, ref: TensorRef) -> bool:
        node = self.graph.nodes.get(origin(self.graph, ref).node)
        return node is not None and node.op in _VARIABLES

    def predictions(self, others: list[TensorRef]) -> list[TensorRef]:
        """What the losses and metrics read, unless it only leads to another output."""
        consumers = self.evaluation or (set() if others else self.bookkeeping)
        if not consumers:
            return []
        sources = {node.name for node in self.nodes if node.op in INPUT_OPS} | {ref.node for ref in self.feeds}
        data = self._downstream(sources, _unless(_SHAPE_OPS)) - sources - self.evaluation - self.training
        pending = [(ref, False) for name in consumers for ref in self.graph.nodes[name].inputs]
        seen, found = set(pending), set()
        for ref, under_log in pending:
            if ref.node not in data:
                continue
            node = self.graph.nodes[ref.node]
            if not self._prepares(node, under_log):
                found.add(ref)
                continue
            steps = {(source, under_log or node.op in _LOGARITHMS) for source in node.inputs} - seen
            seen |= steps
            pending += steps
        inner = upstream(self.graph, [x for ref in [*found, *others] for x in self.graph.nodes[ref.node].inputs])
        return sorted(found - inner - set(others))

    def _prepares(self, node: SourceNode, under_log: bool) -> bool:
        """Whether the node is a step from a prediction to its loss that does not read the labels."""
        if node.op == "Reshape":
            return len(node.inputs) == 2 and not constant(self.graph, node.inputs[1])
        if under_log and node.op in _LOG_STABILISERS:
            return not any(map(self._is_weight, node.inputs))
        return node.op in (*_LOGARITHMS, "ArgMax", "Cast", "Select", "SelectV2", "GreaterEqual", "Greater")


def _unless(ops: Collection[str]) -> Callable[[SourceNode], bool]:
    return lambda node: node.op not in ops
