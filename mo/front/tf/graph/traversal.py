"""Walks over the source graph that tolerate cycles, for use before its loops are understood."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import SourceNode, TensorRef

Consumers = dict[TensorRef, list[tuple[SourceNode, int]]]


def upstream(
    graph: SourceGraph, refs: Iterable[TensorRef], stop: Callable[[TensorRef], bool] = lambda ref: False
) -> set[TensorRef]:
    """`refs` and the tensors that they are computed from, as far as those at which `stop` holds."""
    found, expanded = set(refs), set()
    pending = sorted(found)
    for ref in pending:
        if ref.node in expanded or ref.node not in graph.nodes or stop(ref):
            continue
        expanded.add(ref.node)
        for source in graph.producer(ref.node).inputs:
            if source not in found:
                found.add(source)
                pending.append(source)
    return found


def consumers_of(nodes: Iterable[SourceNode]) -> Consumers:
    """Each tensor's consumers among `nodes`, with the ports at which they read it."""
    consumers: Consumers = {}
    for node in nodes:
        for port, ref in enumerate(node.inputs):
            consumers.setdefault(ref, []).append((node, port))
    return consumers


def origin(graph: SourceGraph, ref: TensorRef) -> TensorRef:
    """The tensor that `ref` is a plain copy of."""
    seen = set()
    while ref not in seen and (node := graph.nodes.get(ref.node)) and node.op in ("Identity", "IdentityN"):
        seen.add(ref)
        ref = node.inputs[ref.port] if ref.port < len(node.inputs) else ref
    return ref


def constant(graph: SourceGraph, ref: TensorRef) -> SourceNode | None:
    node = graph.nodes.get(origin(graph, ref).node)
    return node if node and node.op == "Const" else None
