"""Finds the parts of a source graph that avoid some of its nodes, and weighs what each leaves out."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from mo.errors import ConversionError
from mo.front.tf.graph.declared import declared_dtype
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.traversal import consumers_of, origin, upstream
from mo.front.tf.io.weights import source_weights, with_bodies
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.scope import Scope
from mo.ir.types import is_float, string
from mo.ir.value import Value

_LAYER = re.compile("Conv[23]D|Depthwise|MatMul|Einsum|LSTM|GRU|RNN|Xla(Conv|Dot|CallModule)")
_GIVES_FLOW = re.compile("TensorArray(V|Write|Scatter|Split|Unpack|$)")
_COPIES = ("Identity", "IdentityN")
_READS_ONLY_SHAPES = ("Shape", "ShapeN", "Size", "Rank", "ZerosLike", "OnesLike")


class Load(NamedTuple):
    """What some nodes hold and do."""

    parameters: int
    layers: int  # convolutions, MatMuls and recurrent layers


class Part(NamedTuple):
    inputs: list[TensorRef]  # the new ones
    outputs: list[TensorRef]  # all
    nodes: frozenset[str]
    lost: Load  # also counts what the part holds itself, if the application needs it too to compute the inputs


class CutSearch:
    """The application runs each refused node either before the IR or after it."""

    def __init__(self, scope: Scope, outputs: Sequence[TensorRef], refused: Collection[str]) -> None:
        self.scope, self.graph, self.outputs = scope, scope.graph, list(outputs)
        self.nodes = {node.name: node for node in self.graph.ordered(outputs, scope.feeds)}
        self.consumers = consumers_of(self.nodes.values())
        self._loads = {name: self._own_load(node) for name, node in self.nodes.items()}
        self.total = self._load(self.nodes)
        # An output that IR has no tensor for may be only a copy.
        refused = {*refused, *(origin(self.graph, ref).node for ref in outputs if ref.node in refused)}
        self._blocked: set[str] = set()  # refused, or reading from such a node what no input can be
        self._has_data: set[str] = set()  # computed from the inputs' elements, not from constants and shapes alone
        self._before: dict[str, float] = {}  # the largest share of the model on one path to the node
        for name, node in self.nodes.items():
            reads = self._reads(node)
            if name in refused or any(x.node in self._blocked and not self._is_port(x) for x in reads):
                self._blocked.add(name)
            has_data = len(reads) < len(node.inputs) or any(map(self._carries_data, reads))
            if name in refused or (has_data and node.op not in _READS_ONLY_SHAPES):
                self._has_data.add(name)
            self._before[name] = self._weight(name) + max((self._before[x.node] for x in reads), default=0)

    def parts(self) -> list[Part]:
        """The best first: it keeps the most weights and work, and then has the fewest new ports."""
        after: dict[str, float] = {}
        for name, node in reversed(self.nodes.items()):
            for ref in node.inputs:
                after[ref.node] = max(after.get(ref.node, 0), after.get(name, 0) + self._weight(name))
        late = {name for name in self._blocked if self._before[name] > after.get(name, 0)}
        choices = dict.fromkeys(map(frozenset, (late, (), self._blocked)))
        return sorted(filter(self._computes, map(self._part, choices)), key=self._cost)

    def halves(self) -> list[Part]:
        """The parts before and after the refused nodes, if nothing but those lies between them."""
        first = self._part(self._blocked)
        outputs = [ref for ref in self.outputs if ref not in first.outputs]
        if any(origin(self.graph, ref).node in self._blocked for ref in outputs):
            return []
        between = self._upstream(ref for name in self._blocked for ref in self._reads(self.nodes[name]))
        stops = {ref for ref in self.consumers if ref.node in self._blocked} | set(first.outputs)
        reached = upstream(self.graph, outputs, lambda ref: ref in stops or ref in self.scope.feeds)
        second = self._weighed(sorted(reached & stops - self.scope.feeds.keys()), outputs)
        neither = (between - first.nodes - second.nodes - self._blocked) & self._has_data
        is_whole = not self._load(neither).layers and self._computes(first) and self._computes(second)
        return [first, second] if is_whole else []

    def share(self, load: Load) -> float:
        """Of the parameters or of the layers, whichever is larger."""
        return max(part / max(whole, 1) for part, whole in zip(load, self.total, strict=True))

    def _cost(self, part: Part) -> tuple[float, int, int]:
        lost = sum(part / max(whole, 1) for part, whole in zip(part.lost, self.total, strict=True))
        ports = len(part.inputs) + len(set(self.outputs) ^ set(part.outputs))
        return (lost, ports, -len(part.nodes)) if any(self.total) else (-len(part.nodes), ports, 0)

    def _part(self, late: Collection[str]) -> Part:
        """`late` are the blocked nodes that run after the IR. So must one that gives an output."""
        ends = {origin(self.graph, ref).node for ref in self.outputs} & self._blocked
        dropped = self._downstream({*late, *ends})
        outputs: list[TensorRef] = []
        for output in self.outputs:
            outputs += self._last_tensors(output, dropped) if output.node in dropped else [output]
        outputs = list(dict.fromkeys(outputs))
        return self._weighed(self._first_tensors(outputs), outputs)

    def _last_tensors(self, output: TensorRef, dropped: Collection[str]) -> list[TensorRef]:
        """What the application needs to compute `output`, apart from what it has: inputs, constants and shapes."""

        def is_end(ref: TensorRef) -> bool:
            return ref in self.scope.feeds or (ref.node not in dropped and self._is_port(ref))

        if origin(self.graph, output).node not in dropped:  # one result of a call, of which another is refused
            return [output]
        ends = (self._named(ref) for ref in sorted(upstream(self.graph, [output], is_end)) if is_end(ref))
        return [
            ref for ref in ends if self._carries_data(ref) and origin(self.graph, ref).node not in self._blocked
            if origin(self.graph, ref) not in self.scope.feeds
        ]  # fmt: skip

    def _first_tensors(self, outputs: Sequence[TensorRef]) -> list[TensorRef]:
        """The fewest tensors between the blocked nodes and the first weights, and of those the earliest."""
        import networkx as nx  # slow to import

        live = self._upstream(outputs, self._blocked)
        behind = self._downstream(self._blocked)
        tainted = behind & live
        ends = {origin(self.graph, ref).node for ref in outputs} | {ref.node for ref in outputs}
        flow = nx.DiGraph()  # against the data, because networkx gives the minimum cut that is nearest to the sink
        flow.add_nodes_from((0, 1))
        for name in (name for name in self.nodes if name in tainted):
            reads = self._reads(self.nodes[name])
            has_weights = any(x.node not in behind and self._before[x.node] for x in reads)
            if name in ends or has_weights or self._weight(name) or not any(self.total):
                flow.add_edge(0, name)
            for ref in reads:
                if ref.node in tainted or ref.node in self._blocked:
                    flow.add_edge(name, ref)
                    capacity = 1 if self._is_port(ref) else len(self.consumers) + 1
                    flow.add_edge(ref, ref.node if ref.node in tainted else 1, capacity=capacity)
        kept = nx.minimum_cut(flow, 0, 1)[1][0]
        cut = {ref for ref in kept if isinstance(ref, TensorRef) and ref.node not in kept}
        return sorted(cut & upstream(self.graph, outputs, lambda ref: ref in cut or ref in self.scope.feeds))

    def _weighed(self, inputs: list[TensorRef], outputs: list[TensorRef]) -> Part:
        nodes = frozenset(node.name for node in self.graph.ordered(outputs, {*inputs, *self.scope.feeds}))
        return Part(inputs, outputs, nodes, self._load((self.nodes.keys() - nodes) | self._upstream(inputs)))

    def _computes(self, part: Part) -> bool:
        return any(self.nodes[name].op not in _COPIES for name in part.nodes & self._has_data)

    def _named(self, ref: TensorRef) -> TensorRef:
        """Copies often have names that say nothing."""
        source = origin(self.graph, ref)
        return source if ref not in self.scope.feeds and self._is_port(source) else ref

    def _is_port(self, ref: TensorRef) -> bool:
        """Whether it is a tensor of numbers that a flag can name."""
        node = self.graph.nodes[ref.node]
        if node.node_def is None and node.op in ("While", "If", "Case"):  # TensorFlow 1's Exits and Merges have names
            return False
        uses = self.consumers.get(ref, ())
        if _GIVES_FLOW.match(self.graph.nodes[origin(self.graph, ref).node].op) or any(
            x.op.startswith("TensorArray") and port in (0, len(x.inputs) - 1) for x, port in uses
        ):
            return False  # an array's handle, or the float that only orders its reads and writes
        value = self.scope.dereferenced(self.scope.lookup(ref))
        if not isinstance(value, Failure):
            return isinstance(value, Value) and value.dtype != string
        with contextlib.suppress(ConversionError):  # a resource or a variant
            dtype = declared_dtype(self.graph, ref, self.consumers)
            return dtype is None or is_float(dtype) or dtype.kind in "iub"
        return False

    def _carries_data(self, ref: TensorRef) -> bool:
        source = origin(self.graph, ref)
        return source in self.scope.feeds or source.node in self._has_data

    def _reads(self, node: SourceNode) -> list[TensorRef]:
        return [ref for ref in node.inputs if ref not in self.scope.feeds and ref.node in self.nodes]

    def _upstream(self, refs: Iterable[TensorRef], stops: Collection[str] = ()) -> set[str]:
        found = upstream(self.graph, refs, lambda ref: ref in self.scope.feeds or ref.node in stops)
        return {ref.node for ref in found if ref not in self.scope.feeds and ref.node not in stops} & self.nodes.keys()

    def _downstream(self, names: Collection[str]) -> set[str]:
        found = set(names)
        for name, node in self.nodes.items():
            if any(ref.node in found for ref in self._reads(node)):
                found.add(name)
        return found

    def _own_load(self, node: SourceNode) -> Load:
        nodes = with_bodies([node], self.graph.library)
        return Load(sum(count for _, count in source_weights(nodes)), sum(bool(_LAYER.search(x.op)) for x in nodes))

    def _load(self, names: Iterable[str]) -> Load:
        loads = [self._loads[name] for name in names]
        return Load(sum(load.parameters for load in loads), sum(load.layers for load in loads))

    def _weight(self, name: str) -> float:
        return self.share(self._loads[name])
