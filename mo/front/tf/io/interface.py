"""Settles a model's inputs and outputs, for its conversion and for its reference in TensorFlow alike."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from mo.errors import ConversionError, OptionError
from mo.front.tf.graph.declared import declared_dtype
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.input_ops import PARSERS
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.io import boundary
from mo.front.tf.io.naming import locate
from mo.ir.types import string
from mo.options import InputSpec, Options

if TYPE_CHECKING:
    from mo.front.tf.io.images import ImageInput
    from mo.front.tf.io.records import Parser


class Interface(NamedTuple):
    inputs: list[boundary.Input]
    outputs: list[boundary.Output]
    nodes: list[SourceNode]  # those between them, in order
    stops: boundary.FeedPoints
    parsers: list[Parser]
    images: dict[TensorRef, ImageInput]


def choose_interface(model: SourceModel, options: Options, warn: Callable[[str], None]) -> Interface:
    """Edits the graph where an edge is cut or a parser is replaced."""
    graph, cuts = model.graph, _located(model, options.inputs)
    yolo = options.detection.yolo if options.detection else None
    if yolo and yolo.entry_points:
        from mo.front.tf.io.yolo_heads import yolo_heads

        outputs = yolo_heads(graph, yolo.entry_points, options.outputs, warn)
    elif options.detection and not yolo:
        from mo.front.tf.io.detectors import detector_outputs

        outputs = detector_outputs(model, options.detection, options.outputs)
    elif names := options.outputs or list(model.outputs):
        outputs = boundary.named_outputs(model, names)
    else:
        from mo.front.tf.io.default_outputs import default_outputs

        found = default_outputs(graph, [*cuts, *model.inputs.values()], warn)
        outputs = [boundary.Output(ref, (str(ref),)) for ref in found]
    parsers, unbatched = [], set()
    if _has_parser(graph):
        from mo.front.tf.io.records import ParserInputs

        frozen = _located(model, [spec for spec in (*options.inputs, *options.frozen) if spec.value is not None])
        added = ParserInputs(model, [output.ref for output in outputs], [*cuts, *frozen])
        added.add(frozen)
        parsers, unbatched = added.parsers, added.unbatched
        outputs = [x._replace(ref=added.replaced.get(x.ref, x.ref)) for x in outputs]
    refs = [output.ref for output in outputs]
    inputs = boundary.chosen_inputs(model, options, outputs)
    stops = boundary.FeedPoints(graph, {entry.ref for entry in inputs})
    nodes = graph.ordered(refs, stops, model.effects, controlling=graph.nodes)
    inputs += boundary.implied_inputs(graph, {*refs, *(ref for node in nodes for ref in node.inputs)}, inputs)
    strings = [entry.ref for entry in inputs if not entry.frozen and _is_string(graph, entry.ref)]
    images = {}
    if strings:
        from mo.front.tf.io.images import image_inputs

        images = image_inputs(graph, strings, refs, stops)
    unbatched |= {ref for ref, image in images.items() if not image.batch}
    inputs = [entry._replace(unbatched=entry.ref in unbatched) for entry in inputs]
    return Interface(inputs, outputs, nodes, stops, parsers, images)


def _located(model: SourceModel, specs: Iterable[InputSpec]) -> list[TensorRef]:
    """A name that is not in the graph may be a feature's. If it is not, `chosen_inputs` reports it."""
    cuts = []
    for spec in specs:
        with contextlib.suppress(OptionError):
            cuts.append(locate(model, spec.name, "--input").ref)
    return cuts


def _has_parser(graph: SourceGraph) -> bool:
    ops = {node.op for node in graph.nodes.values()}
    ops.update(node.op for function in graph.library.definitions.values() for node in function.node_def)
    return not ops.isdisjoint((*PARSERS, "DecodeWav"))


def _is_string(graph: SourceGraph, ref: TensorRef) -> bool:
    with contextlib.suppress(ConversionError):  # reported if the input is needed
        return (dtype := declared_dtype(graph, ref, {})) is not None and dtype == string
    return False
