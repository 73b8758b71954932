"""Prepares an optimised graph for ONNX, which needs none of OpenVINO's work-arounds."""

from __future__ import annotations

from mo.ir.graph import Graph
from mo.middle.lower import pseudo_ops
from mo.middle.lower.onnx_tails import refine_tails
from mo.middle.lower.qdq import lower_to_qdq
from mo.middle.lower.targets import choose_sides
from mo.middle.rules import in_every_graph, rule_pass, rules_of
from mo.middle.simplify import folding
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.middle.simplify.shapes import simplify_shapes
from mo.ops.builder import Builder

# An ONNX model is not reshaped, so what the static dimensions determine is constant.
_PASSES = (
    rule_pass([pseudo_ops.expand_erfc, pseudo_ops.expand_set_row, pseudo_ops.expand_scanned]),
    folding.fold_shapes,
    lambda b: b.graph.remove_dead(),
    simplify_shapes,
    rule_pass(rules_of(folding)),
    eliminate_common_subexpressions,
    lower_to_qdq,  # last, because its Converts of weights must not fold
)


def portable(graph: Graph) -> Graph:
    """A copy, without the pseudo-ops that have no ONNX op either."""
    copy = graph.duplicate()
    choose_sides(copy, onnx=True)
    refine_tails(copy)
    for step in _PASSES:
        in_every_graph(step)(Builder(copy))
    return copy
