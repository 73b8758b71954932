"""Finds what fills a model's hash tables."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection

from mo.errors import ConversionError
from mo.front.tf.checkpoint.reader import Checkpoint
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.graph import CALL_OPS, SourceGraph, SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.sharing import resource_key
from mo.front.tf.graph.traversal import origin
from mo.front.tf.loaders.assignments import RESTORE_OPS, TABLE_IMPORT, restore_roots, table_imports
from mo.ir.tensor import Tensor

_STATIC_TABLES = ("HashTable", "HashTableV2", "AnonymousHashTable")
_FILLERS = ("InitializeTable", TABLE_IMPORT)  # how their names begin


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


def restore_tables(model: SourceModel, open_it: Callable[[], Checkpoint], restore_op: str | None) -> None:
    """Fill the saved tables ahead of the init op. One that cannot be read fails only where it is used."""
    graph = model.graph
    imports = (
        list(table_imports(graph, [restore_op] if restore_op else restore_roots(graph)))
        if graph.library.saved_tables
        else []
    )
    for table, *saved in imports:
        with contextlib.suppress(ConversionError):
            checkpoint, name = open_it(), f"{table.name}/restored"
            if name in graph.nodes or any(part.part or part.key not in checkpoint for part in saved):
                continue
            tensors = [checkpoint.read(part.key, None) for part in saved]
            keys, values = (x.read(x.whole()) if isinstance(x, Tensor) else x for x in tensors)
            constants = [SourceNode.constant(f"{name}/keys", keys), SourceNode.constant(f"{name}/values", values)]
            op = f"{TABLE_IMPORT}V2" if table.op.endswith("V2") else TABLE_IMPORT
            attrs = {"Tin": tf_dtype_number(keys.dtype), "Tout": tf_dtype_number(values.dtype)}
            fill = SourceNode(name, op, [TensorRef(node.name) for node in (table, *constants)], attrs=attrs)
            graph.nodes.update({node.name: node for node in (*constants, fill)})
            model.initializers = [name, *model.initializers]


def _restores_table(ops: set[str]) -> bool:
    return not ops.isdisjoint(RESTORE_OPS) and any(op.startswith(TABLE_IMPORT) for op in ops)


def _fills(graph: SourceGraph, node: SourceNode, tables: Collection[str]) -> bool:
    if node.op.startswith(_FILLERS):
        return bool(node.inputs) and origin(graph, node.inputs[0]).node in tables
    if node.op not in CALL_OPS or not (body := graph.library.definitions.get(node.function("f").name)):
        return False
    sources = [graph.nodes.get(origin(graph, ref).node) for ref in node.inputs]
    fixed = all(source and (source.name in tables or source.op == "Const") for source in sources)
    return fixed and any(inner.op.startswith(_FILLERS) for inner in body.node_def)
