"""SavedModels of TensorFlow 1 and 2: saved_model.pb, with the folders variables and assets beside it."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mo.errors import ModelError, OptionError
from mo.front.paths import confined
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.loaders.meta_graph import restore, source_model
from mo.front.tf.loaders.signatures import apply_signature, choose_signature, signature_names
from mo.front.tf.proto import wire
from mo.front.tf.proto.messages import parse_message
from mo.front.tf.proto.schema import message_class
from mo.ir.mapped import map_file
from mo.options import Options

USUAL_TAGS = ({"serve"}, set[str]())  # a TensorFlow Hub module's graph for inference has no tags
_ASSETS_COLLECTION = "saved_model_assets"


def load_saved_model(path: Path, options: Options) -> SourceModel:
    """`path` is the model's saved_model.pb or saved_model.pbtxt."""
    payloads = wire.Payloads()
    data = map_file(path)
    saved_model = parse_message("SavedModel", data, payloads)
    meta_graph = _choose_meta_graph(saved_model.meta_graphs, options.saved_model_tags)
    folder = Path(os.path.abspath(path.parent))
    model = source_model(meta_graph, payloads, "SavedModel", folder)
    is_function = _apply_function(model, data, saved_model.meta_graphs, meta_graph, options)
    if not is_function and (signature := choose_signature(meta_graph, options)) is not None:
        apply_signature(model, signature)
    for asset in _assets(meta_graph):
        _bind_asset(model.graph, asset, confined(folder / "assets" / asset.filename, folder, path))
    restore(model, meta_graph, path.parent / "variables" / "variables", options)
    return model


def _apply_function(
    model: SourceModel, data: memoryview, meta_graphs: Sequence[Any], meta_graph: Any, options: Options
) -> bool:
    """Call a function of the object graph, if there is no signature or --signature names none. Say whether it did."""
    signatures = signature_names(meta_graph)
    has_signature = bool(signatures) if options.signature is None else options.signature in signatures
    if has_signature or not meta_graph.HasField("object_graph_def"):
        return False
    from mo.front.tf.loaders.object_graph import object_graphs
    from mo.front.tf.loaders.saved_function import apply_trace

    objects = object_graphs(data)[list(meta_graphs).index(meta_graph)]
    if trace := objects.choose(options, signatures):
        apply_trace(model, meta_graph, objects, trace, _assets(meta_graph), options)
    return trace is not None


def _choose_meta_graph(meta_graphs: Sequence[Any], tags: Sequence[str] | None) -> Any:
    if not meta_graphs:
        raise ModelError("The SavedModel is damaged or empty: it has no graph.", "Download or export it again.")
    if tags is None and len(meta_graphs) == 1:
        return meta_graphs[0]
    offered = [set(meta_graph.meta_info_def.tags) for meta_graph in meta_graphs]
    for wanted in USUAL_TAGS if tags is None else [set(filter(None, tags))]:
        if wanted in offered:
            return meta_graphs[offered.index(wanted)]
    choices = " or ".join(repr(",".join(sorted(tag_set))) for tag_set in offered)
    problem = "several graphs" if tags is None else f"no graph with exactly the tags {','.join(tags)!r}"
    raise OptionError(f"The SavedModel has {problem}.", f"Set --saved_model_tags to {choices}.")


def _assets(meta_graph: Any) -> list[Any]:
    if meta_graph.asset_file_def or _ASSETS_COLLECTION not in meta_graph.collection_def:
        return list(meta_graph.asset_file_def)
    packed = meta_graph.collection_def[_ASSETS_COLLECTION].any_list.value
    return [wire.parse(message_class("AssetFileDef"), memoryview(item.value), wire.Payloads()) for item in packed]


def _bind_asset(graph: SourceGraph, asset: Any, file: Path) -> None:
    """The graph holds the path that the file had before it was exported, or a placeholder."""
    name = TensorRef.parse(asset.tensor_info.name).node
    if name in graph.nodes:
        graph.nodes[name] = SourceNode.constant(name, np.array(os.fsencode(file), object))
