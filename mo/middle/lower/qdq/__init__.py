"""Brings quantisation into ONNX's QDQ form, such that whatever ONNX Runtime fuses in it stays exact."""

from __future__ import annotations

from mo.middle.lower.qdq import fake, views
from mo.middle.lower.qdq.kernels import choose_kernels
from mo.middle.lower.qdq.unsigned import make_activations_unsigned
from mo.middle.rules import apply_rules, rules_of
from mo.middle.simplify.quantization import move_view_onto_integers
from mo.ops.builder import Builder
from mo.ops.quantization import Quantizer


def lower_to_qdq(b: Builder) -> None:
    """Leaves no quantiser but DequantizeLinear, and QuantizeLinear with ties to even."""
    if any(isinstance(op, Quantizer) for op in b.graph):
        apply_rules(b, rules_of(fake))
        apply_rules(b, [move_view_onto_integers, *rules_of(views)])
        make_activations_unsigned(b)
        choose_kernels(b)
