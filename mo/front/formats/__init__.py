"""Reads a model from whatever the user gave. Each loader is imported only when its format turns up."""

from __future__ import annotations

import io
import os
from pathlib import Path

from mo.errors import ModelError, OptionError
from mo.front.formats.locate import located
from mo.front.formats.recognise import Format, recognise, wrong_kind
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.proto.messages import parse_message
from mo.front.tf.proto.wire import Payloads
from mo.front.tfjs import stripped
from mo.ir.mapped import map_file
from mo.options import Options

_MESSAGES = {"GraphDef": Format.GRAPH_DEF, "MetaGraphDef": Format.META_GRAPH}


def load(options: Options) -> SourceModel:
    source = options.input_model
    if isinstance(source, str | os.PathLike):
        return _load_path(source, options)
    if isinstance(source, bytes | bytearray | memoryview | io.BytesIO):
        # A copy of what could change before the weights are written.
        data = memoryview(source.getvalue() if isinstance(source, io.BytesIO) else bytes(source))
        return _load_format(recognise(data), data, None, options)
    # By name, so that a message needs no TensorFlow.
    classes = {(str(kind.__module__).partition(".")[0], kind.__name__) for kind in type(source).__mro__}
    if ("tensorflow", "Graph") in classes:
        source = source.as_graph_def()
    if kind := _MESSAGES.get(type(source).__name__):
        return _load_format(kind, memoryview(source.SerializeToString()), None, options)
    packages = {package for package, _ in classes}
    if "torch" in packages:
        raise wrong_kind("a PyTorch object", "Use openvino.convert_model.")
    if not callable(source) and not packages & {"tensorflow", "keras", "tf_keras"}:
        raise OptionError(f"input_model must be a path, bytes or a TensorFlow object, not {type(source).__name__}.")
    return _live(source, options)


def _load_path(given: str | os.PathLike[str], options: Options) -> SourceModel:
    with located(given) as location:
        checkpoint = options.input_checkpoint and location.real(options.input_checkpoint)
        options = options._replace(input_model=location.path, input_checkpoint=checkpoint)
        path = location.file
        data = map_file(path)
        model = _load_format(recognise(data), data, path, options)
    model.warnings = [location.shown(warning) for warning in (*location.warnings, *model.warnings)]
    model.owners = location.owners
    return model


def _refuse_checkpoint(options: Options) -> None:
    """Ignoring it would give other weights than the user meant."""
    if options.input_checkpoint:
        raise OptionError("This model has its own weights, so --input_checkpoint cannot apply.", "Leave the flag out.")


def _live(source: object, options: Options) -> SourceModel:
    from mo.front.tf.loaders.frameworks import require

    _refuse_checkpoint(options)
    require("tensorflow", "Converting a live object")
    from mo.front.tf.loaders.live import load_live

    return load_live(source, options)


def _load_format(kind: Format, data: memoryview, path: Path | None, options: Options) -> SourceModel:
    if kind is Format.GRAPH_DEF:
        return _graph_def(data, path, options)
    if kind is Format.TFLITE:
        from mo.front.tflite.loader import load_tflite

        _refuse_checkpoint(options)
        return load_tflite(data, options)
    if kind in (Format.KERAS, Format.HDF5):
        from mo.front.tf.loaders.keras_file import load_keras_file

        return _live(load_keras_file(data, path, is_archive=kind is Format.KERAS), options)
    if kind is Format.META_GRAPH:
        from mo.front.tf.loaders.meta_graph import load_meta_graph

        payloads = Payloads()
        return load_meta_graph(parse_message("MetaGraphDef", data, payloads), payloads, path, options)
    if kind in (Format.ZIP, Format.TAR):
        raise OptionError("A zip or tar archive is read only from a file, not from bytes or a pipe.", "Pass its path.")
    if path is None:
        raise OptionError(f"A {kind.value} has its weights in other files, so it cannot be bytes.", "Pass its path.")
    if kind is Format.SAVED_MODEL:
        from mo.front.tf.loaders.saved_model import load_saved_model

        return load_saved_model(path, options)
    return _tfjs(path, options)


def _tfjs(path: Path, options: Options) -> SourceModel:
    from mo.front.tfjs.document import read_document
    from mo.front.tfjs.loader import is_layers_model, load_tfjs

    _refuse_checkpoint(options)
    document = read_document(path)
    if not is_layers_model(document):
        return load_tfjs(path, document)
    from mo.front.tfjs.layers import load_layers_model

    model = _live(load_layers_model(path, document), options)
    model.format_name = "TensorFlow.js layers model"
    return model


def _graph_def(data: memoryview, path: Path | None, options: Options) -> SourceModel:
    payloads = Payloads()
    graph_def = parse_message("GraphDef", data, payloads)
    if not graph_def.node:
        raise ModelError("The file is empty, or not a GraphDef: it has no nodes.", "Download or export it again.")
    absent = False
    if path and (manifest := stripped.manifest_of(graph_def, path)):
        from mo.front.tfjs.loader import attach_manifest

        payloads = attach_manifest(graph_def, payloads, manifest)
    elif not options.input_checkpoint:
        absent = stripped.lacks_weights(graph_def)
    model = SourceModel(SourceGraph.from_graph_def(graph_def, payloads), Format.GRAPH_DEF.value)
    model.warnings = [stripped.ABSENT_WEIGHTS] if absent else []
    model.graph.library.folder = path and Path(os.path.abspath(path.parent))
    if any("HashTable" in node.op for node in model.graph.nodes.values()):
        from mo.front.tf.loaders.tables import prepare_tables

        prepare_tables(model)
    if options.input_checkpoint:
        from mo.front.tf.loaders.variables import attach_checkpoint

        attach_checkpoint(model, Path(options.input_checkpoint))
    return model
