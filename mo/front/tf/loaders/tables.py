"""Finds what fills a model's hash tables."""

from __future__ import annotations

from collections.abc import Collection

from mo.front.tf.graph.graph import CALL_OPS, SourceGraph, SourceModel
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.graph.sharing import resource_key
from mo.front.tf.graph.traversal import origin
from mo.front.tf.loaders.assignments import RESTORE_OPS

_STATIC_TABLES = ("HashTable", "HashTableV2")
_IMPORT = "LookupTableImport"
_FILLERS = ("InitializeTable", _IMPORT)  # how their names begin


def prepare_tables(model: SourceModel) -> None:
    """Note the tables that a checkpoint would fill. If the model names no init op, run what fills its static tables."""
    graph = model.graph
    tables = [node for node in graph.nodes.values() if "HashTable" in node.op]
    if not tables:
        return
    bodies = [graph.nodes.values(), *(body.node_def for body in graph.library.definitions.values())]
    if any(_restores_table({node.op for node in body}) for body in bodies):
        graph.library.saved_tables = {resource_key(x, x.name) for x in tables if x.op not in _STATIC_TABLES}
    if not model.initializers:
        static = {node.name for node in tables if node.op in _STATIC_TABLES}
        model.initializers = [node.name for node in graph.nodes.values() if _fills(graph, node, static)]


def _restores_table(ops: set[str]) -> bool:
    return not ops.isdisjoint(RESTORE_OPS) and any(op.startswith(_IMPORT) for op in ops)


def _fills(graph: SourceGraph, node: SourceNode, tables: Collection[str]) -> bool:
    if node.op.startswith(_FILLERS):
        return bool(node.inputs) and origin(graph, node.inputs[0]).node in tables
    if node.op not in CALL_OPS or not (body := graph.library.definitions.get(node.function("f").name)):
        return False
    sources = [graph.nodes.get(origin(graph, ref).node) for ref in node.inputs]
    fixed = all(source and (source.name in tables or source.op == "Const") for source in sources)
    return fixed and any(inner.op.startswith(_FILLERS) for inner in body.node_def)
