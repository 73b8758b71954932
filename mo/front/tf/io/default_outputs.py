"""The outputs of a graph that does not name them: what nothing reads, once the parts that serve training are gone."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable

from mo.errors import ModelError
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.input_ops import INPUT_OPS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import constant, origin, readers_of, upstream
from mo.front.tf.io.boundary import is_source

_VARIABLES = ("Variable", "VariableV2", "VarHandleOp", "ReadVariableOp")
_NEVER_OUTPUTS = (*INPUT_OPS, "PlaceholderWithDefault", "Const")

# Patterns for op names.
_OPTIMISER = r"(Resource)?(Sparse)?Apply[A-Z]\w*"
_BOOKKEEPING = (  # what reads these is bookkeeping too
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
_VERDICTS = ("Mean", "Sum", "Equal", "InTopK", "InTopKV2", "L2Loss")
_SIZES = ("Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike")
_LOGARITHMS = ("Log", "Log1p")
_GUARDS = ("Add", "AddV2", "Sub", "Maximum", "Minimum", "ClipByValue", "Exp", "Neg", "Abs")


def default_outputs(graph: SourceGraph, fed: Collection[TensorRef], warn: Callable[[str], None]) -> list[TensorRef]:
    """Sorted by name. `fed` are the tensors at which the user cuts."""
    nodes = list(graph.nodes.values())
    read = {ref.node for node in nodes for ref in node.inputs} | {name for node in nodes for name in node.controls}
    unread = [x for x in nodes if x.name not in read and x.op not in _NEVER_OUTPUTS and x.output_count() != 0]
    parts = _Parts(graph, nodes, fed)
    kept = [node for node in unread if not parts.is_machinery(node)]
    refs = [ref for node in kept if node.name not in parts.judging for ref in _outputs(graph, node)]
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
    """Sorts a graph's nodes into machinery (savers, summaries, gradients), judging (losses, metrics) and the rest."""

    def __init__(self, graph: SourceGraph, nodes: list[SourceNode], fed: Collection[TensorRef]) -> None:
        self.graph, self.nodes, self.fed = graph, nodes, fed
        self.ops = {node.op for node in nodes}
        self._readers: dict[str, list[SourceNode]] = {}
        self.bookkeeping = self._matching(_BOOKKEEPING)
        self.state = self._matching(_STATE)
        optimisers, self.losses = self._matching(_OPTIMISER), self._matching(_LOSS)
        # Without an optimiser, a gradient may well be what the model computes.
        gradients = set()
        if optimisers or any(re.fullmatch("Assign(Sub|Add)?(VariableOp)?|ScatterSub", op) for op in self.ops):
            gradients = self._matching(_GRADIENT) | {x.name for x in nodes if re.search(_GRADIENT_SCOPE, x.name)}
            if not optimisers and not any("Assign" in graph.nodes[x].op for x in self._downstream(gradients)):
                gradients = set()
        self.machinery = self._downstream(optimisers | gradients | self.bookkeeping, _unless(INPUT_OPS))
        self.judging: set[str] = set()
        if optimisers or gradients or self.losses:
            penalties = {node.name for node in nodes if node.op == "L2Loss"}
            self.judging = self._downstream(self.losses | penalties | self._label_readers()) - self.machinery

    def _matching(self, pattern: str) -> set[str]:
        ops = {op for op in self.ops if re.fullmatch(pattern, op)}
        return {node.name for node in self.nodes if node.op in ops} if ops else set()

    def _downstream(self, names: Iterable[str], enters: Callable[[SourceNode], bool] = lambda node: True) -> set[str]:
        found = set(names)
        if found and not self._readers:
            for node in self.nodes:
                for ref in node.inputs:
                    self._readers.setdefault(ref.node, []).append(node)
        pending = list(found)
        for name in pending:
            for reader in self._readers.get(name, ()):
                if reader.name not in found and enters(reader):
                    found.add(reader.name)
                    pending.append(reader.name)
        return found

    def is_machinery(self, node: SourceNode) -> bool:
        """For a node that nothing reads."""
        if node.name in self.machinery or node.name in self.state or (self.judging and node.op in _SIZES):
            return True
        source = self.graph.nodes.get(origin(self.graph, TensorRef(node.name)).node, node)
        if source.op in _VARIABLES:
            return True
        # A saver's handle is a copy of its file name that waits for the saving.
        return node.op == "Identity" and not self.bookkeeping.isdisjoint(node.controls)

    def _forward(self, names: Iterable[str], stop: Collection[str] = ()) -> set[str]:
        return self._downstream(
            (name for name in names if name not in stop), lambda x: x.name not in self.machinery and x.name not in stop
        )

    def _label_readers(self) -> set[str]:
        """A label is an input that passes through no layer, and ends only in losses and metrics."""
        live = [node for node in self.nodes if node.name not in self.machinery]
        sources = {ref: uses for ref, uses in readers_of(live).items() if is_source(self.graph, ref)}
        logits = upstream(self.graph, [ref for name in self.losses for ref in self.graph.nodes[name].inputs[:1]])
        layers = self._matching(_LAYER) | {x.name for x in live if any(map(self._is_weight, x.inputs))}
        verdicts = self.losses | {node.name for node in live if node.op in _VERDICTS}
        stops = verdicts | {node.name for node in live if node.op in _SIZES}

        def only_judge(readers: list[str]) -> bool:
            reached = self._forward(readers)
            unjudged = (self.graph.nodes[name] for name in self._forward(readers, stops))
            ends = [x for x in unjudged if x.name not in self._readers and x.output_count() != 0]
            return not ends and reached.isdisjoint(layers) and not reached.isdisjoint(verdicts)

        candidates = [[node.name for node, _ in uses] for ref, uses in sources.items() if ref not in logits]
        labels = {name for readers in candidates if only_judge(readers) for name in readers}
        # An autoencoder's label is its own input.
        errors = (node for uses in sources.values() for node, _ in uses if node.op in ("Sub", "SquaredDifference"))
        return labels or {node.name for node in errors if not self.losses and only_judge([node.name])}

    def _is_weight(self, ref: TensorRef) -> bool:
        node = self.graph.nodes.get(origin(self.graph, ref).node)
        return node is not None and node.op in _VARIABLES

    def predictions(self, others: list[TensorRef]) -> list[TensorRef]:
        """What the losses and metrics read, unless it only leads to another output."""
        readers = self.judging or (set() if others else self.bookkeeping)
        if not readers:
            return []
        sources = {node.name for node in self.nodes if node.op in INPUT_OPS} | {ref.node for ref in self.fed}
        data = self._downstream(sources, _unless(_SIZES)) - sources - self.judging - self.machinery
        pending = [(ref, False) for name in readers for ref in self.graph.nodes[name].inputs]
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
        if under_log and node.op in _GUARDS:
            return not any(map(self._is_weight, node.inputs))
        return node.op in (*_LOGARITHMS, "ArgMax", "Cast", "Select", "SelectV2", "GreaterEqual", "Greater")


def _unless(ops: Collection[str]) -> Callable[[SourceNode], bool]:
    return lambda node: node.op not in ops
