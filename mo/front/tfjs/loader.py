"""Reads a TensorFlow.js graph model: a GraphDef as JSON, with its constants in shards beside it."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from mo.errors import ModelError
from mo.front.tf.graph.graph import CALL_OPS, SourceGraph, SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.proto.wire import Payloads
from mo.front.tfjs.constants import Constants
from mo.front.tfjs.document import expect, malformed, member, parse_graph, read_document
from mo.front.tfjs.weights import read_weights

_LAYERS_KEYS = {"model_config", "modelConfig", "class_name", "className", "keras_version"}
_TABLE_FILLERS = ("LookupTableImport", "InitializeTable")


class _Port(NamedTuple):
    """An entry of a signature."""

    ref: TensorRef
    resource: int | None  # pairs an input of the model with the output of the initializer that feeds it


def is_layers_model(document: dict[str, Any]) -> bool:
    topology = member(document, "modelTopology", dict)
    return document.get("format") == "layers-model" or bool(_LAYERS_KEYS & (topology or document).keys())


def load_tfjs(json_path: Path, document: dict[str, Any]) -> SourceModel:
    topology = _topology(document)
    constants = Constants(read_weights(json_path, member(document, "weightsManifest", list)))
    graph = _graph(topology, constants)
    signature = _signature(document)
    inputs, outputs = _ports(signature, "inputs"), _ports(signature, "outputs")

    initializers = []
    if initializer := member(document, "modelInitializer", dict):
        moved = _merge(_graph(initializer, constants), graph)
        initializers = [name for name in moved.values() if graph.nodes[name].op.startswith(_TABLE_FILLERS + CALL_OPS)]
        _feed_resources(graph, inputs, _ports(member(document, "initializerSignature", dict), "outputs"), moved)

    # A signature also lists the inputs that were pruned, and the variables that were frozen.
    placeholders = {node.name for node in graph.nodes.values() if node.op.startswith("Placeholder")}
    feeds = {key: port.ref for key, port in inputs.items() if port.ref.node in placeholders}
    model = SourceModel(graph, "TensorFlow.js graph model", feeds, {key: port.ref for key, port in outputs.items()})
    model.initializers = initializers
    return model


def attach_manifest(graph_def: Any, payloads: Payloads, manifest: Path) -> Payloads:
    """Give a stripped GraphDef's constants their weights. The result replaces `payloads`."""
    constants = Constants(read_weights(manifest, read_document(manifest, list)), payloads)
    constants.attach(graph_def)
    return constants


def _topology(document: dict[str, Any]) -> dict[str, Any]:
    topology = member(document, "modelTopology", dict)
    if not member(topology, "node", list):
        raise ModelError(
            "This JSON file is not a TensorFlow.js graph model: it has no 'modelTopology' with nodes.",
            "Give the model.json that tensorflowjs_converter wrote.",
        )
    return topology


def _graph(topology: dict[str, Any], constants: Constants) -> SourceGraph:
    graph_def = parse_graph(topology)
    constants.attach(graph_def)
    return SourceGraph.from_graph_def(graph_def, constants)


def _signature(document: dict[str, Any]) -> dict[str, Any]:
    metadata = document.get("userDefinedMetadata", document.get("user_defined_metadata"))
    older = metadata.get("signature") if isinstance(metadata, dict) else None  # users may put anything there
    return member(document, "signature", dict) or (older if isinstance(older, dict) else {})


def _ports(signature: dict[str, Any], side: str) -> dict[str, _Port]:
    ports = {}
    for key, listed in member(signature, side, dict).items():
        entry = expect(listed, dict, "each entry of a signature")
        name, resource = expect(entry.get("name", key), str, "a name in a signature"), entry.get("resourceId")
        ports[key] = _Port(TensorRef.parse(name), None if resource is None else expect(resource, int, "'resourceId'"))
    return ports


def _merge(initializer: SourceGraph, graph: SourceGraph) -> dict[str, str]:
    """Add the initializer's nodes to `graph`, and return their names there. A table that both have is one table."""
    moved, added = {}, []
    for node in initializer.nodes.values():
        if "HashTable" in node.op and node.name in graph.nodes and graph.nodes[node.name].op == node.op:
            moved[node.name] = node.name
        else:
            moved[node.name] = graph.add(SourceNode(graph.unused_name(f"modelInitializer/{node.name}"), node.op)).name
            added.append(node)
    for node in added:
        inputs = [_moved(ref, moved) for ref in node.inputs]
        controls = [moved[name] for name in node.controls if name in moved]
        graph.nodes[moved[node.name]] = node.copy(moved[node.name], inputs, controls)
    graph.library.definitions = initializer.library.definitions | graph.library.definitions
    return moved


def _feed_resources(
    graph: SourceGraph, inputs: dict[str, _Port], made: dict[str, _Port], moved: dict[str, str]
) -> None:
    """Replace each placeholder for a table with the table that the initializer makes."""
    sources = {port.resource: port.ref for port in made.values() if port.resource is not None}
    for port in inputs.values():
        if port.resource in sources and port.ref.node in graph.nodes:
            source = _moved(sources[port.resource], moved)
            graph.nodes[port.ref.node] = SourceNode(port.ref.node, "Identity", [source])


def _moved(ref: TensorRef, moved: dict[str, str]) -> TensorRef:
    if ref.node not in moved:
        raise malformed(f"{ref.node!r} is not in 'modelInitializer'")
    return TensorRef(moved[ref.node], ref.port)
