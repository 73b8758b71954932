"""MetaGraphs: a graph with its saver, init op and signatures. A SavedModel holds one or more."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from mo.errors import ModelError
from mo.front.tf.checkpoint import locate
from mo.front.tf.checkpoint.reader import Checkpoint
from mo.front.tf.graph.graph import CALL_OPS, SourceGraph, SourceModel
from mo.front.tf.graph.node import TensorRef
from mo.front.tf.loaders.signatures import apply_signature, choose_signature
from mo.front.tf.loaders.tables import prepare_tables
from mo.front.tf.loaders.variables import attach_variables
from mo.front.tf.proto.wire import Payloads
from mo.options import Options

_INIT_SIGNATURE = "__saved_model_init_op"
_INIT_COLLECTIONS = ("saved_model_main_op", "legacy_init_op", "table_initializer")  # the first that exists counts


def load_meta_graph(meta_graph: Any, payloads: Payloads, path: Path | None, options: Options) -> SourceModel:
    """A .meta file, whose checkpoint lies beside it. `path` is None for a message that came from no file."""
    model = source_model(meta_graph, payloads, "MetaGraph", path and path.parent)
    if options.signature is not None:
        apply_signature(model, choose_signature(meta_graph, options))
    prefix = path and path.parent / path.stem
    if path and not options.input_checkpoint and os.path.isdir(options.input_model):
        prefix = locate.latest_prefix(path.parent) or prefix  # training often writes the graph only once
    restore(model, meta_graph, prefix, options)
    return model


def source_model(meta_graph: Any, payloads: Payloads, format_name: str, folder: Path | None) -> SourceModel:
    if not meta_graph.graph_def.node:
        raise ModelError(f"The {format_name} is damaged or empty: it has no nodes.", "Download or export it again.")
    model = SourceModel(SourceGraph.from_graph_def(meta_graph.graph_def, payloads), format_name)
    model.folder = model.graph.library.folder = folder and Path(os.path.abspath(folder))
    model.initializers = [_node_name(name) for name in _init_ops(meta_graph)]
    prepare_tables(model)
    return model


def restore(model: SourceModel, meta_graph: Any, prefix: Path | None, options: Options) -> None:
    """Attach the checkpoint that the user names, or else the one at `prefix`."""
    named = locate.open_checkpoint(Path(options.input_checkpoint)) if options.input_checkpoint else None

    def checkpoint() -> Checkpoint:
        if found := named or (prefix and locate.at_prefix(prefix)):
            return found
        if prefix:
            raise locate.not_found(prefix)
        raise ModelError("the variable has no value without a checkpoint.", "Name one with --input_checkpoint.")

    restore_op = restore_op_name(meta_graph)
    attach_variables(
        model, checkpoint, restore_op if restore_op in model.graph.nodes else None, captured_objects(model, meta_graph)
    )


def restore_op_name(meta_graph: Any) -> str:
    return _node_name(meta_graph.saver_def.restore_op_name)


def captured_objects(model: SourceModel, meta_graph: Any) -> dict[str, int]:
    """The saved object behind each node that a call captures. Keras 3's saver restores copies of these."""
    functions, numbers = meta_graph.object_graph_def.concrete_functions, dict[str, int]()
    for node in model.graph.nodes.values() if functions else ():
        if node.op in CALL_OPS and (name := node.function("f").name) in functions:
            captured = zip(reversed(node.inputs), reversed(functions[name].bound_inputs), strict=False)
            numbers |= {ref.node: number for ref, number in captured}
    return numbers


def _init_ops(meta_graph: Any) -> list[str]:
    if _INIT_SIGNATURE in meta_graph.signature_def:
        return sorted(info.name for info in meta_graph.signature_def[_INIT_SIGNATURE].outputs.values())
    collections = meta_graph.collection_def
    return next((list(collections[key].node_list.value) for key in _INIT_COLLECTIONS if key in collections), [])


def _node_name(tensor_or_op: str) -> str:
    return TensorRef.parse(tensor_or_op.removeprefix("^")).node
