"""Adds a call of a saved function to a SavedModel's graph, as TensorFlow does for a signature when it saves one."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mo.errors import UnsupportedError
from mo.front.tf.extractors.utils import tf_dtype_extractor
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.graph.node import FunctionRef, SourceNode, TensorRef
from mo.front.tf.loaders.assignments import Restored, assignments, table_imports
from mo.front.tf.loaders.meta_graph import captured_objects, restore_op_name
from mo.front.tf.loaders.object_graph import ObjectGraph
from mo.front.tf.loaders.structures import damaged
from mo.front.tf.loaders.traces import Argument, Trace
from mo.options import Options

_CALL_OP = "StatefulPartitionedCall"
_ADD_SIGNATURE = "Save the model again with a signature: `tf.saved_model.save(model, path, signatures=...)`."


def apply_trace(
    model: SourceModel, meta_graph: Any, objects: ObjectGraph, trace: Trace, assets: Sequence[Any], options: Options
) -> None:
    """Make the trace's arguments and results the model's inputs and outputs."""
    caller = _Caller(model, meta_graph, objects, assets)
    signature, bound = caller.signature(trace.function), objects.concrete_functions[trace.function].bound_inputs
    taken = [argument.type for argument in signature.input_arg][: max(len(signature.input_arg) - len(bound), 0)]
    if taken != [argument.value.dtype for argument in trace.tensors] or len(signature.output_arg) != len(trace.outputs):
        raise UnsupportedError(
            f"The function {trace.label!r} takes or returns something other than dense, sparse and ragged tensors, "
            "or its description is damaged.",
            _ADD_SIGNATURE,
        )
    if not trace.outputs:
        raise UnsupportedError(f"The function {trace.label!r} returns no tensor.", "Choose another with --signature.")
    fed = [caller.placeholder(argument) for argument in trace.tensors]
    call = caller.call(_CALL_OP, trace.function, [*fed, *map(caller.captured, bound)])
    named = {spec.name.removesuffix(":0") for spec in (*options.inputs, *options.frozen)}
    model.inputs = {
        x.name: ref for x, ref in zip(trace.tensors, fed, strict=True) if x.name in named or not x.is_optional
    }
    model.outputs = {name: TensorRef(call.node, port) for port, name in enumerate(trace.outputs)}
    if unusual := [str(x) for x in trace.overrides if x in trace.settings and (x.value or x.default)]:
        model.warnings.append(f"The trace {trace.label!r} has {', '.join(unusual)} built in, which is not the default.")


class _Caller:
    def __init__(self, model: SourceModel, meta_graph: Any, objects: ObjectGraph, assets: Sequence[Any]) -> None:
        self._graph, self._objects, self._assets = model.graph, objects, assets
        self._restore_ops = [restore_op_name(meta_graph)]
        self._handles = {number: name for name, number in captured_objects(model, meta_graph).items()}

    def _name(self, wish: str) -> str:
        return self._graph.unused_name(re.sub(r"[^\w./-]", "_", wish))

    def _add(self, wish: str, op: str, inputs: Sequence[TensorRef], **attrs: Any) -> TensorRef:
        return TensorRef(self._graph.add(SourceNode(self._name(wish), op, inputs, attrs=attrs)).name)

    def signature(self, function: str) -> Any:
        if function not in self._graph.library.definitions or function not in self._objects.concrete_functions:
            raise damaged(f"the function {function!r} is missing")
        return self._graph.library.definitions[function].signature

    def call(self, wish: str, function: str, inputs: Sequence[TensorRef]) -> TensorRef:
        signature = self.signature(function)
        takes, gives = ([argument.type for argument in side] for side in (signature.input_arg, signature.output_arg))
        return self._add(wish, _CALL_OP, inputs, f=FunctionRef(function, {}), Tin=takes, Tout=gives)

    def placeholder(self, argument: Argument) -> TensorRef:
        dtype, shape, _ = argument.value
        if not argument.is_optional:
            return self._add(argument.name, "Placeholder", (), dtype=dtype, shape=None if shape is None else [*shape])
        default = argument.default.encode() if isinstance(argument.default, str) else argument.default
        try:
            value = np.array(default, object if isinstance(default, bytes) else tf_dtype_extractor(dtype))
        except (OverflowError, ValueError) as error:
            raise damaged(f"the default of {argument.name!r} does not fit its type") from error
        constant = self._graph.add(SourceNode.constant(self._name(f"{argument.name}/default"), value))
        return self._add(argument.name, "PlaceholderWithDefault", [TensorRef(constant.name)], dtype=dtype, shape=[])

    def captured(self, number: int) -> TensorRef:
        """The tensor of the graph that stands for an object."""
        saved = self._objects[number]
        if saved.HasField("constant"):
            name = saved.constant.operation
        elif saved.HasField("asset"):
            if not 0 <= (index := saved.asset.asset_file_def_index) < len(self._assets):
                raise damaged(f"it refers to asset {index}, but the model has {len(self._assets)}")
            name = TensorRef.parse(self._assets[index].tensor_info.name).node
        else:
            if number not in self._handles:
                self._handles[number] = self._handle(number)
            name = self._handles[number]
        if name not in self._graph.nodes:
            raise damaged(f"it refers to the node {name!r}, which is not in the graph")
        return TensorRef(name)

    def _handle(self, number: int) -> str:
        """A variable or table that no signature or initializer captures is the one that gets its checkpoint key."""
        saved, path = self._objects[number], self._objects.path(number)
        key = "/".join(name.replace(".", "..").replace("/", ".S") for name in path)
        if key in self._restored:
            return self._restored[key]
        if saved.HasField("variable"):  # a sharded one, say, which the checkpoint finds by its object's number
            return self._add(f"{key}/captured", "VarHandleOp", (), dtype=saved.variable.dtype, shape=None).node
        creator = self._objects.children(number).get("_create_resource")
        if saved.HasField("resource") and not saved.saveable_objects and creator is not None:
            for trace in self._objects.traces(creator, "_create_resource"):
                self.signature(trace.function)
                if not self._objects.concrete_functions[trace.function].bound_inputs:
                    return self.call("_".join(path), trace.function, ()).node
        raise UnsupportedError(
            f"The function captures {'.'.join(path) or number!r}, which is no variable, constant or known table.",
            _ADD_SIGNATURE,
        )

    @functools.cached_property
    def _restored(self) -> dict[str, str]:
        """The node that the saver restores from each object of the checkpoint."""
        found: list[tuple[SourceNode, object]] = list(assignments(self._graph, self._restore_ops))
        found += [(table, keys) for table, keys, _ in table_imports(self._graph, self._restore_ops)]
        return {
            source.key.rpartition("/.ATTRIBUTES/")[0]: node.name
            for node, source in found
            if isinstance(source, Restored) and not source.part and "/.ATTRIBUTES/" in source.key
        }
