"""Keeps one target's side of each ByTarget."""

from __future__ import annotations

from mo.ir.graph import Graph
from mo.middle.rules import in_every_graph, rule_pass
from mo.middle.simplify import loops
from mo.ops.builder import Builder
from mo.ops.targets import ByTarget


def choose_sides(graph: Graph, onnx: bool) -> None:
    found = [op for inner in graph.nested() for op in inner if isinstance(op, ByTarget)]
    for op in found:
        op.graph.replace(op.output, op.onnx if onnx else op.openvino)
    if found:
        for inner in graph.nested():
            inner.remove_dead()
        # What only the other side read may be the output of a Loop or an If.
        in_every_graph(rule_pass([loops.prune_branches, loops.prune_loop]))(Builder(graph))
