"""Finds the cut that leaves out the nodes which translate, but have no exact form in ONNX."""

from __future__ import annotations

import contextlib

from mo import plugins
from mo.back.onnx.refusal import OnnxRefusal
from mo.errors import ConversionError
from mo.front.formats import load
from mo.front.tf.driver import translate_model
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.io.suggest_cuts import Refusal, _searched
from mo.front.tf.io.translation import Translation
from mo.ops.builder import Builder
from mo.options import Options
from mo.progress import Progress


def onnx_refusal(translation: Translation, refused: OnnxRefusal) -> Refusal:
    graph = translation.scope.graph
    outermost = {error: _source_node(graph, name) for error, name in refused.errors.items()}
    reasons = {name: error.cause for error, outer in outermost.items() for name in (error.node, outer) if name}
    with contextlib.suppress(ConversionError):
        if all(outermost.values()):
            return _searched(translation, set(outermost.values()))._replace(reasons=reasons)
    return Refusal(reasons, None)


def add_cut_advice(refused: OnnxRefusal, options: Options) -> None:
    """The model is translated again, because a conversion has dropped the source graph by then."""
    registry = plugins.load_plugins(options.extensions).registry
    translation = translate_model(load(options), options, registry, Builder(), Progress())
    refused.way_out = f"{refused.way_out}\n{onnx_refusal(translation, refused).advice}".strip()


def _source_node(graph: SourceGraph, origin: str) -> str:
    """A node of a function goes by its call's name and its own."""
    while origin and origin not in graph.nodes:
        origin = origin.rpartition("/")[0]
    return origin
