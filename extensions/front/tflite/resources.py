"""Variables and hash tables, which all subgraphs share."""

from __future__ import annotations

from typing import Any

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Table, Variable
from mo.front.tflite.schema import member
from mo.front.tflite.subgraphs import subgraph_function
from mo.ir.types import i64, string, u8
from mo.ir.value import Value
from mo.ops.builder import Builder

from ..tf.lookup._key_search import search_computed
from ._operator import operator

_TABLE_TYPES = {"INT64": i64, "STRING": string}


@operator("CALL_ONCE", raw=True, limits="Only in the signature's own subgraph.")
def call_once(b: Builder, node: SourceNode) -> list[Any]:
    if node.scope.memory.running:
        raise UnsupportedError("it is inside a loop, a branch or a call.", "Initialise the model when it is loaded.")
    return node.scope.call(subgraph_function(node, node.integer("init_subgraph_index")), [], None)


@operator("VAR_HANDLE", raw=True)
def variable(b: Builder, node: SourceNode) -> Variable:
    container, name = node.text("container", ""), node.text("shared_name", "")
    name = f"{container}//{name}" if container else name or "variable"
    error = ModelError(
        f"the variable {name!r} is read before anything assigns it.",
        "Export the model with an initial value for it. What another signature assigns does not count.",
    )
    return node.scope.memory.variable(name, lambda: Variable(name, Failure(error.at(b.origin, node.op))))


@operator("READ_VARIABLE", raw=True, accepts=(Variable,))
def read(b: Builder, node: SourceNode, handle: Variable) -> Any:
    return node.scope.read(handle)


@operator("ASSIGN_VARIABLE", raw=True, accepts=(object,), writes=True)
def assign(b: Builder, node: SourceNode, handle: Any, value: Any) -> Any:
    return node.scope.apply("AssignVariableOp", handle, value)


@operator("HASHTABLE", raw=True)
def hash_table(b: Builder, node: SourceNode) -> Table:
    kinds = {name: member("TensorType", node.integer(name)) for name in ("key_dtype", "value_dtype")}
    if not set(kinds.values()) <= _TABLE_TYPES.keys():
        raise ModelError(f"a table holds int64 and strings, not {' and '.join(kinds.values())}.")
    types = {name: tf_dtype_number(_TABLE_TYPES[kind]) for name, kind in kinds.items()}
    return node.scope.apply("HashTableV2", shared_name=str(node.integer("table_id")), **types)


@operator("HASHTABLE_IMPORT", raw=True, accepts=(Table, Value), writes=True, limits="The entries must be constants.")
def fill(b: Builder, node: SourceNode, table: Table, keys: Value, values: Value) -> Any:
    return node.scope.apply("LookupTableImportV2", table, keys, values)


@operator("HASHTABLE_FIND", raw=True, accepts=(Table, Value), limits="In IR, integers must fit in 32 bits.")
def find(b: Builder, node: SourceNode, table: Table, keys: Value, default: Value) -> Any:
    """Only the first default counts."""
    first = b.gather(b.flatten(default), 0) if default.rank else default
    return node.scope.apply("LookupTableFindV2", table, keys, first)


@operator("HASHTABLE_SIZE", raw=True, accepts=(Table,))
def size(b: Builder, node: SourceNode, table: Table) -> Any:
    count = node.scope.apply("LookupTableSizeV2", table)
    return count if isinstance(count, Failure) else b.reshape(count, [1])


@operator("HASHTABLE_LOOKUP", raw=True, limits="The values are numbers.")
def lookup_rows(b: Builder, node: SourceNode, wanted: Value, keys: Value, values: Value) -> list[Value]:
    """The table is two tensors. A missing key gives a row of zeros, and 0 in the second output."""
    if values.dtype == string:
        raise UnsupportedError("its values are strings.", "Look up their indices, and gather the strings.")
    found, places = search_computed(b, keys, wanted)
    rows = b.select(b.unsqueeze(found, list(range(1, values.rank))), b.gather(values, places), 0)
    return [rows, b.cast(found, u8)]
