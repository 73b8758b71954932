"""Turns an optimised graph, which is true for any runtime, into one that a release of OpenVINO computes correctly."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.middle.io.ports import separate_ports
from mo.middle.lower import pseudo_ops
from mo.middle.lower.targets import choose_sides
from mo.middle.rules import Pass, Rule, in_every_graph, rule_pass, rules_of
from mo.middle.workarounds import table
from mo.middle.workarounds.entry import Workaround
from mo.middle.workarounds.releases import refuse_unsupported
from mo.middle.workarounds.small_integers import holds_large_integers
from mo.middle.workarounds.warnings import warn_of_wide_integers
from mo.ops.builder import Builder
from mo.ops.const import Const
from mo.ops.pseudo import DequantizeLinear, QuantizeDequantize, QuantizeLinear
from mo.ops.strings import StringTensorUnpack
from mo.ops.tokenizers import needs_tokenizers
from mo.progress import Progress
from mo.target import LATEST, TOKENIZERS, Target


def legalize(graph: Graph, target: Target, warnings: list[str], progress: Progress) -> Graph:
    """A copy of `graph` for `target`. A graph that was read from IR, and so is legal already, gains nothing."""
    copy = graph.duplicate()
    choose_sides(copy, onnx=False)
    if needs_tokenizers(copy) or any(_handles_text_or_ids(op) for inner in copy.nested() for op in inner):
        target = target._replace(openvino_version=min(target.openvino_version, TOKENIZERS))
    steps: list[Pass] = [
        *_lowering_quantization(copy, target),
        *_workarounds(table.BEFORE_LOWERING, target),
        in_every_graph(rule_pass(rules_of(pseudo_ops))),
        separate_ports,
        *_workarounds(table.AFTER_LOWERING, target),
        *_workarounds(table.LAST, target),
        *_workarounds(table.AGAIN_AFTER_LAST if target.openvino_version < LATEST else (), target),
        in_every_graph(warn_of_wide_integers),
    ]
    for step in progress.over("Legalising", steps):
        step(Builder(copy, warnings))
    refuse_unsupported(copy, target)
    return copy


def _lowering_quantization(graph: Graph, target: Target) -> list[Pass]:
    kinds = {type(op) for inner in graph.nested() for op in inner}
    if not any(issubclass(kind, QuantizeDequantize | QuantizeLinear | DequantizeLinear) for kind in kinds):
        return []
    from mo.middle.lower.fake_quantize import lower_fake_quantization
    from mo.middle.lower.linear_quantization import lower_linear_quantization

    dequantizes = any(issubclass(kind, DequantizeLinear) for kind in kinds)
    return [
        in_every_graph(lambda b: lower_fake_quantization(b, target.fast_int8)),
        *_workarounds(table.BEFORE_DEQUANTIZING if dequantizes else (), target),
        in_every_graph(lambda b: lower_linear_quantization(b, target.fast_int8)),
    ]


def _handles_text_or_ids(op: Op) -> bool:
    """Whoever serves such a model may well have openvino-tokenizers, and so the release that it is built for."""
    return isinstance(op, StringTensorUnpack) or (isinstance(op, Const) and holds_large_integers(op.output))


def _workarounds(entries: Sequence[Workaround], target: Target) -> list[Pass]:
    """The rules run together until none fits, and then the passes one by one."""
    needed = [entry for entry in entries if entry.applies_to(target)]
    rules = [Rule(entry.roots, entry.rewrite) for entry in needed if entry.roots]
    passes = [x.rewrite if x.whole_model else in_every_graph(x.rewrite) for x in needed if not x.roots]
    return [in_every_graph(rule_pass(rules)), *passes] if rules else passes
