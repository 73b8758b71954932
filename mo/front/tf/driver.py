"""From a source model to the typed graph: choose the inputs and outputs, prune, and extract."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mo.front.extractor import Registry
from mo.front.tf.graph.graph import MERGES, SourceGraph, SourceModel
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.graph.structure import schedule
from mo.front.tf.io import boundary
from mo.front.tf.io.feeds import make_feeds
from mo.front.tf.io.input_types import InputTypes
from mo.front.tf.io.interface import choose_interface
from mo.front.tf.io.translation import Translation
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.model import translate, withdraw_dead_code_warnings
from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.parameter import Parameter, Result
from mo.options import Options
from mo.progress import Progress

if TYPE_CHECKING:
    from mo.front.tf.io.images import ImageInput


def extract(model: SourceModel, options: Options, registry: Registry, b: Builder, progress: Progress) -> None:
    """Build the model in `b`'s graph."""
    translation = translate_model(model, options, registry, b, progress)
    if translation.failures():
        from mo.front.tf.io.unknowns import advise_on_unknowns

        advise_on_unknowns(translation)
    connect_outputs(translation, b)


def translate_model(
    model: SourceModel, options: Options, registry: Registry, b: Builder, progress: Progress
) -> Translation:
    graph, notes = model.graph, list[str]()
    b._for_onnx = options.target.onnx
    interface = choose_interface(model, options, notes.append)
    b.warnings += [*model.warnings, *notes]
    outputs, nodes, stops = interface.outputs, interface.nodes, interface.stops
    refs, inputs = [output.ref for output in outputs], interface.inputs
    if interface.images:
        inputs = [_taking_pixels(graph, entry, interface.images.get(entry.ref), b) for entry in inputs]
        nodes = graph.ordered(refs, stops, model.effects, controlling=graph.nodes)
    inputs = boundary.with_unnamed(inputs, "shape", options.input_shapes)
    inputs = boundary.with_unnamed(inputs, "dtype", options.input_types)
    if options.detection or options.pipeline_config:
        from mo.front.tf.io.detectors import with_image_shape

        inputs = with_image_shape(model, inputs, options, b.warnings.append)

    feeds = make_feeds(b, inputs, InputTypes(graph, nodes, inputs, registry, b.warn), options)
    # Only now, because it hides the inputs' consumers.
    scheduled = schedule(graph, refs, stops, model.effects) if any(node.op in MERGES for node in nodes) else nodes
    scope = translate(model, scheduled, feeds, registry, b, progress)
    withdraw_dead_code_warnings(scope, refs)
    return Translation(model, inputs, outputs, nodes, feeds, scope)


def connect_outputs(translation: Translation, b: Builder) -> None:
    """Complete `b`'s graph, or refuse the model."""
    model, inputs, outputs, _, feeds, scope = translation
    if translation.failures():
        from mo.front.tf.io.suggest_cuts import explained_refusal

        raise explained_refusal(translation)
    for output in outputs:
        b.origin = output.ref.node
        b.result(scope.dereferenced(scope.lookup(output.ref)), output.names)
        _note_quantization(b.graph.results[-1], model.graph, output.ref)
    for ref, value in feeds.items():
        if isinstance(value, Value):  # from a Convert if the user chose another type, which leaves the port without
            _note_quantization(value.producer, model.graph, ref)
    scope.memory.store(scope.state)

    b.graph.remove_dead()
    _drop_unused_inputs(b, inputs, feeds)


def _note_quantization(op: Op, graph: SourceGraph, ref: TensorRef) -> None:
    if isinstance(op, Parameter | Result) and ref.node in graph.nodes:
        op.quantization = graph.nodes[ref.node].attrs.get("_quantization")


def _taking_pixels(graph: SourceGraph, entry: boundary.Input, image: ImageInput | None, b: Builder) -> boundary.Input:
    if image is None:
        return entry
    graph.nodes |= {node.name: node for node in image.replacements}
    b.warnings.append(
        f"IR cannot decode images, so {entry.names[0]!r} takes their pixels, with height, width and channels last. "
        "Your application must decode the files." + " The images of a batch must have one size." * bool(image.batch)
    )
    return entry._replace(pixels=image.pixel_type())


def _drop_unused_inputs(
    b: Builder, inputs: Sequence[boundary.Input], feeds: Mapping[TensorRef, Value | Failure]
) -> None:
    for entry in inputs:
        value = feeds[entry.ref]
        if isinstance(value, Failure) and entry.listed:
            b.warnings.append(f"The input {entry.names[0]!r} is left out: nothing reads it, and IR cannot hold it.")
        elif isinstance(value, Value) and not entry.listed and not value.uses:
            b.graph.remove(value.producer)
