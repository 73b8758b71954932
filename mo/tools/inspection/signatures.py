"""The signatures that a SavedModel, a MetaGraph or a TensorFlow Lite file offers."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from mo.front.formats.locate import model_file
from mo.front.formats.recognise import Format, recognise
from mo.front.tf.loaders.object_graph import object_graphs
from mo.front.tf.loaders.saved_model import USUAL_TAGS
from mo.front.tf.loaders.signatures import DEFAULT_SIGNATURES, signature_names
from mo.front.tf.proto.messages import parse_message
from mo.front.tf.proto.wire import Payloads
from mo.front.tflite.subgraphs import LiteFile
from mo.ir.mapped import map_file


class Signature(NamedTuple):
    name: str
    tags: list[str]
    inputs: list[str]
    outputs: list[str]


def signatures_of(model: Any) -> list[Signature]:
    """Of every tag set, the usual ones first. For a SavedModel that has none, its functions' traces for inference."""
    if not isinstance(model, str | os.PathLike):
        return []
    data = map_file(model_file(model))
    kind = recognise(data)
    if kind is Format.TFLITE:
        return [
            Signature(entry["signature_key"], [], *([x["name"] for x in entry[side]] for side in ("inputs", "outputs")))
            for entry in LiteFile(data).root["signature_defs"]
        ]
    if kind is Format.SAVED_MODEL:
        meta_graphs = parse_message("SavedModel", data, Payloads()).meta_graphs
    else:
        meta_graphs = [parse_message("MetaGraphDef", data, Payloads())] if kind is Format.META_GRAPH else []
    found = [
        Signature(name, sorted(meta.meta_info_def.tags), sorted(definition.inputs), sorted(definition.outputs))
        for meta in meta_graphs
        for name in signature_names(meta)
        for definition in [meta.signature_def[name]]
    ]
    if kind is Format.SAVED_MODEL and not found:
        return [
            Signature(trace.label, sorted(meta.meta_info_def.tags), list(map(str, trace.arguments)), trace.outputs)
            for meta, objects in zip(meta_graphs, object_graphs(data), strict=True)
            for path, number in objects.functions().items()
            for trace in objects.traces(number, path)
            if not trace.is_training
        ]
    return sorted(found, key=lambda x: (set(x.tags) not in USUAL_TAGS, x.tags, x.name not in DEFAULT_SIGNATURES))
