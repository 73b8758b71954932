"""Models that are objects of a running TensorFlow. Variables are read one by one, so none passes through protobuf."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow as tf

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.graph.graph import SourceGraph, SourceModel
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.graph.sharing import SharedVariables
from mo.front.tf.loaders.tracing import leaf_names, traced
from mo.front.tf.proto.messages import parse_message
from mo.front.tf.proto.wire import Payloads
from mo.options import Options


def load_live(source: Any, options: Options) -> SourceModel:
    if isinstance(source, tf.compat.v1.Session):
        return _session(source)
    function, output_names = traced(source, options)
    model = _function(function, output_names, type(source).__name__)
    _copy_tables(model, function, source)
    return model


def _source_graph(graph: Any) -> SourceGraph:
    payloads = Payloads()
    data = memoryview(graph.as_graph_def().SerializeToString())
    return SourceGraph.from_graph_def(parse_message("GraphDef", data, payloads), payloads)


def _session(session: Any) -> SourceModel:
    graph = _source_graph(session.graph)
    for operation in session.graph.get_operations():
        if operation.type in ("Variable", "VariableV2", "VarHandleOp"):
            graph.nodes[operation.name].stored_value = functools.partial(_session_value, session, operation)
    handles = [node for node in graph.nodes.values() if node.stored_value]
    handles.sort(key=lambda node: not _readable(session.graph.get_operation_by_name(node.name)))
    graph.library.variables = SharedVariables(handles)
    return SourceModel(graph, "Session")


def _readable(variable: Any) -> list[Any]:
    """The tensors that give the variable's value."""
    if variable.type != "VarHandleOp":
        return variable.outputs
    # A read that waits for other nodes would run them, and they may be updates.
    consumers = variable.outputs[0].consumers()
    return [op.outputs[0] for op in consumers if op.type == "ReadVariableOp" and not op.control_inputs]


def _session_value(session: Any, variable: Any) -> np.ndarray:
    if not (tensors := _readable(variable)):
        raise UnsupportedError("the graph has no plain read of this variable.", "Save it as a SavedModel.")
    try:
        return _as_array(session.run(tensors[0]))
    except (tf.errors.OpError, RuntimeError) as error:
        raise ModelError(
            "the variable is not initialised, or its session is closed.", "Restore or initialise it in this session."
        ) from error


def _as_array(value: Any) -> np.ndarray:
    return np.asarray(value, object if isinstance(value, bytes) else None)


def _function(function: Any, output_names: Sequence[str], format_name: str) -> SourceModel:
    graph = _source_graph(function.graph)
    captured = function.captured_inputs
    count = len(function.inputs) - len(captured)
    variables = {id(variable.handle): variable for variable in function.variables}
    for placeholder, tensor in zip(function.inputs[count:], captured, strict=True):
        graph.nodes[placeholder.op.name] = _capture(placeholder.op.name, tensor, variables.get(id(tensor)))

    arguments = function.inputs[:count]
    # A signature's keys, which only here are sure to be as they were typed.
    keys = getattr(function, "_arg_keywords", None) or ()
    if len(set(keys)) != count:
        keys = [tensor.op.name for tensor in arguments]
    inputs = {key: TensorRef.parse(tensor.name) for key, tensor in zip(keys, arguments, strict=True)}
    return SourceModel(graph, format_name, inputs, _outputs(function, output_names))


def _copy_tables(model: SourceModel, function: Any, source: Any) -> None:
    """Replace each captured static table of `source`, such as a StringLookup's, with nodes that make and fill it."""
    handles = {id(variable.handle) for variable in function.variables}
    names = {
        id(tensor): placeholder.op.name
        for tensor, placeholder in zip(reversed(function.captured_inputs), reversed(function.inputs), strict=False)
        if tensor.dtype == tf.resource and id(tensor) not in handles
    }
    if not names or not isinstance(source, tf.__internal__.tracking.Trackable):
        return
    graph = model.graph
    for table in tf.train.TrackableView(source).descendants():
        if isinstance(table, tf.lookup.StaticHashTable) and (name := names.get(id(table.resource_handle))):
            keys, values = table.key_dtype.as_datatype_enum, table.value_dtype.as_datatype_enum
            graph.nodes[name] = SourceNode(name, "HashTableV2", attrs={"key_dtype": keys, "value_dtype": values})
            columns = [_as_array(column.numpy()) for column in table.export()]
            order = np.argsort(columns[0])  # the order of an export differs from run to run
            parts = [graph.add(SourceNode.constant(graph.unused_name(f"{name}/entries"), x[order])) for x in columns]
            inputs = [TensorRef(name), *(TensorRef(part.name) for part in parts)]
            attrs = {"Tin": keys, "Tout": values}
            fill = graph.add(SourceNode(graph.unused_name(f"{name}/fill"), "LookupTableImportV2", inputs, attrs=attrs))
            model.initializers.append(fill.name)


def _outputs(function: Any, given: Sequence[str]) -> dict[str, TensorRef]:
    structure = function.structured_outputs
    named = zip(leaf_names(structure, "output", given), tf.nest.flatten(structure), strict=True)
    leaves = {name: leaf for name, leaf in named if leaf is not None}
    if not leaves:
        raise ModelError("The function returns no tensor.")
    if len(leaves) != len(function.outputs):
        raise UnsupportedError("The function returns a ragged or sparse tensor.", "Return dense tensors.")
    return {name: TensorRef.parse(tensor.name) for name, tensor in zip(leaves, function.outputs, strict=True)}


def _capture(name: str, tensor: Any, variable: Any) -> SourceNode:
    """The node for something that the function takes from outside its arguments."""
    if tf.is_symbolic_tensor(tensor):
        raise UnsupportedError("The function was traced inside another graph.", "Trace it with eager execution on.")
    if tensor.dtype not in (tf.resource, tf.variant):
        return SourceNode.constant(name, _as_array(tensor.numpy()))
    attrs = {} if variable is None else {"dtype": variable.dtype.as_datatype_enum, "shape": None}
    node = SourceNode(name, "VarHandleOp", attrs=attrs)
    node.stored_value = functools.partial(_variable_value, variable)
    return node


def _variable_value(variable: Any) -> np.ndarray:
    if variable is None:
        raise UnsupportedError(
            "it is a live resource other than a variable or a model's static table.", "Pass a SavedModel."
        )
    return _as_array(variable.numpy())
