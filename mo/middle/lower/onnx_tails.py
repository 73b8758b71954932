"""Spells out the activations whose kernels in ONNX Runtime are off by 1e-7, however small their result."""

from __future__ import annotations

import math

from mo.ir.graph import Graph
from mo.ir.value import Value
from mo.middle.lower.pseudo_ops import widened
from mo.middle.rules import apply_rules, rule
from mo.middle.workarounds.magnification import gains
from mo.ops.activation import Gelu, Sigmoid, Swish
from mo.ops.builder import Builder
from mo.ops.elementwise import Exp, Negative
from mo.ops.pseudo import Erfc

_ALLOWED_GAIN = 10  # bits, which bring the error to 1e-4


def refine_tails(graph: Graph) -> None:
    """Sigmoid, Swish, Gelu -> a formula of Exp or Erfc, where a consumer such as Log magnifies their error"""
    candidates = [
        op
        for inner in graph.nested()
        for op in inner
        if isinstance(op, Sigmoid | Swish) or (isinstance(op, Gelu) and op.approximation_mode == "ERF")
    ]
    found = gains(graph, [op.output for op in candidates], cautious=False)
    magnified = dict.fromkeys(op for op in candidates if found[op.output] > _ALLOWED_GAIN)

    @rule(Sigmoid, Swish, Gelu)
    def refine(b: Builder, op: Sigmoid | Swish | Gelu) -> Value | None:
        if op not in magnified:
            return None
        x = widened(b, op.x)
        if isinstance(op, Gelu):
            y = b.mul(b.mul(x, 0.5), b(Erfc(b.mul(x, -math.sqrt(0.5)))))
        else:
            y = b.div(x if isinstance(op, Swish) else 1, b.add(b(Exp(b(Negative(x)))), 1))
        return b.cast(y, op.x.dtype)

    for inner in dict.fromkeys(op.graph for op in magnified):
        apply_rules(Builder(inner), [refine])
