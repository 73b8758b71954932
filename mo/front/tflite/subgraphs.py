"""Turns a subgraph into source nodes. Each tensor is the only output of a node that has the tensor's name."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from mo.errors import ModelError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.graph import MAX_CALL_DEPTH, MAX_INLINED_NODES, Function, Library, SourceGraph
from mo.front.tf.graph.node import FunctionRef, SourceNode, TensorRef
from mo.front.tflite.flex import FLEX_PREFIX, flex_node
from mo.front.tflite.operators import op_name, op_options
from mo.front.tflite.schema import Table, damaged
from mo.front.tflite.tensors import TensorInfo, constant_array, stored_bytes, tensor_infos

_ABSENT = -1  # in place of an optional input
_Item = TypeVar("_Item")


def indexed(items: Sequence[_Item], index: int, what: str) -> _Item:
    if not 0 <= index < len(items):
        raise damaged(f"it has no {what} {index}")
    return items[index]


class LiteFile:
    """What the subgraphs of a file share."""

    def __init__(self, data: memoryview) -> None:
        self.data, self.root = data, Table.root(data)
        self.subgraphs: list[Table] = self.root["subgraphs"]
        self.buffers: list[Table] = self.root["buffers"]
        self.op_names = list(map(op_name, self.root["operator_codes"]))
        self.library = _SubgraphLibrary(self)


def subgraph_function(node: SourceNode, index: int) -> Function:
    """A subgraph that `node` calls. It is read once for each node, because a loop's body is translated repeatedly."""
    node.memo = node.memo or {}
    if index not in node.memo:
        node.memo[index] = node.scope.graph.library.instantiate(FunctionRef(str(index), {}))
    return node.memo[index]


def _callees(options: Mapping[str, Any]) -> list[int]:
    listed = options.get("branch_subgraph_indices", ())
    return [*listed, *(index for name, index in options.items() if name.endswith("subgraph_index"))]


class _SubgraphLibrary(Library):
    """A function's name is the index of a subgraph."""

    def __init__(self, file: LiteFile) -> None:
        super().__init__()
        self._file, self.bare_names = file, True

    def instantiate(self, callee: FunctionRef) -> Function:
        if self._inlined + self._inlined_size(callee.name, ()) > MAX_INLINED_NODES:
            raise ModelError(f"inlining the model's subgraphs exceeds the limit of {MAX_INLINED_NODES:,} nodes.")
        body = Subgraph(self._file, int(callee.name))
        self._inlined += len(body.tensors) + len(body.graph.nodes) + 1
        return Function(body.graph, body.inputs, body.outputs, [*body.initializers, *body.effects])

    def _inlined_size(self, name: str, callers: tuple[str, ...]) -> int:
        if name in callers:
            raise ModelError(f"subgraph {name} calls itself, and IR has no recursion.")
        if len(callers) >= MAX_CALL_DEPTH:
            raise ModelError(f"calls are nested deeper than the limit of {MAX_CALL_DEPTH}.")
        if name not in self._sizes:
            operators = indexed(self._file.subgraphs, int(name), "subgraph")["operators"]
            callees = [index for operator in operators for index in _callees(op_options(operator, self._file.data))]
            self._sizes[name] = len(operators) + sum(self._inlined_size(str(n), (*callers, name)) for n in callees)
        return self._sizes[name]


class Subgraph:
    """An operator's node has the attributes `input_tensors` (None where one is absent) and `output_tensors`.

    If it has intermediate tensors, they are in `intermediate_tensors`.
    """

    def __init__(self, file: LiteFile, index: int) -> None:
        self._file, table = file, indexed(file.subgraphs, index, "subgraph")
        self.index = index
        self._tables: list[Table] = table["tensors"]
        self.graph = SourceGraph((), file.library)
        self.tensors = tensor_infos(self._tables, file.buffers, file.data)
        self.initializers: list[str] = []  # the nodes that run before the first inference
        self.effects: list[str] = []  # a node that waits for all that read or write state, if there are any
        self.refs: dict[int, TensorRef] = {}  # by the tensor's index
        self.input_indices, self.output_indices = table["inputs"].tolist(), table["outputs"].tolist()
        self._port_names = {self._info(x).name: x for x in reversed(self.input_indices + self.output_indices)}
        for tensor in self.input_indices:
            shape = [-1 if size is None else size for size in self._info(tensor).shape]
            self._add(tensor, "Placeholder", shape=shape, _has_rank=self._tables[tensor]["has_rank"])
        for operator in table["operators"]:
            self._add_operator(operator)
        self.inputs, self.outputs = list(map(self.ref, self.input_indices)), list(map(self.ref, self.output_indices))

    def ref(self, tensor: int) -> TensorRef:
        """A tensor that no operator has written is a constant or a variable."""
        if tensor not in self.refs and self._info(tensor).is_variable:
            self._add_variable(tensor)
        if tensor not in self.refs:
            info, table = self._info(tensor), self._tables[tensor]
            buffer = indexed(self._file.buffers, table["buffer"], "buffer")
            content = stored_bytes(self._file.data, buffer["data"], buffer["offset"], buffer["size"])
            node = SourceNode.constant(self._name(tensor), constant_array(table, info, content))
            self.refs[tensor] = TensorRef(self.graph.add(node).name)
        return self.refs[tensor]

    def _info(self, tensor: int) -> TensorInfo:
        return indexed(self.tensors, tensor, "tensor")

    def _name(self, tensor: int) -> str:
        """Names may repeat. Inputs and outputs have the first claim, because applications know them by name."""
        name = self._info(tensor).name or f"tensor_{tensor}"
        while self._port_names.get(name, tensor) != tensor:
            name += f"_{tensor}"
        return self.graph.unused_name(name)

    def _add(self, tensor: int, op: str, inputs: Sequence[TensorRef] = (), /, **attrs: Any) -> None:
        if tensor in self.refs:
            raise damaged(f"the tensor {self._info(tensor).name!r} is written twice, or after it is read")
        info = self._info(tensor)
        if info.dtype is not None:
            attrs["dtype"] = tf_dtype_number(info.dtype)
        if info.quantization and not info.quantization.scale.ndim:
            attrs["_quantization"] = float(info.quantization.scale), int(info.quantization.zero_point)
        if info.shape:  # an empty one may be unknown
            attrs["_output_shapes"] = [[-1 if size is None else size for size in info.shape]]
        self.refs[tensor] = TensorRef(self.graph.add(SourceNode(self._name(tensor), op, inputs, attrs=attrs)).name)

    def _assign(self, tensor: int, source: SourceNode, port: int) -> None:
        """An op writes a variable tensor. LiteRT dequantises a constant only once, as in float16 models."""
        target = self.ref(tensor)
        name = self.graph.unused_name(f"{target.node}/Assign")
        node = self.graph.add(SourceNode(name, "Assign", [target, TensorRef(source.name, port)]))
        if source.op == "TFL.DEQUANTIZE" and all(self.graph.nodes[x.node].op == "Const" for x in source.inputs):
            self.initializers.append(name)
        else:
            self._append_effect(node)

    def _add_variable(self, tensor: int) -> None:
        """Like TensorFlow 1's variables, any op may read it. LiteRT clears it, and only int8 to its zero point."""
        info, shape = self._info(tensor), self._tables[tensor]["shape"].tolist()
        if info.dtype is None or info.dtype.kind not in "iuf" or min(shape, default=0) < 0:
            raise damaged(f"the variable tensor {info.name!r} has no numeric type or no shape")
        zero = info.quantization.zero_point if info.quantization and info.dtype == np.int8 else 0
        name = self._name(tensor) + (f"/subgraph_{self.index}" if self.index else "")  # state goes by its name
        attrs = {"dtype": tf_dtype_number(info.dtype), "shape": shape}
        node = self.graph.add(SourceNode(self.graph.unused_name(name), "VariableV2", attrs=attrs))
        node.stored_value = lambda: np.broadcast_to(np.asarray(zero).astype(info.dtype), shape)
        self.refs[tensor] = TensorRef(node.name)

    def _keep_order(self, node: SourceNode) -> None:
        """Ops that touch state run in the file's order."""
        given = [info for info in node.attr("input_tensors") if info]
        if node.op == "TFL.CALL_ONCE":
            self.initializers.append(node.name)
        elif _callees(node.attrs) or any(x.is_variable or x.dtype is None for x in given):
            self._append_effect(node)

    def _append_effect(self, node: SourceNode) -> None:
        """The NoOps keep the order when a cut removes one of the nodes."""
        node.controls += self.effects
        done = SourceNode(self.graph.unused_name(f"{node.name}/done"), "NoOp", (), [*self.effects, node.name])
        self.effects = [self.graph.add(done).name]

    def _add_operator(self, operator: Table) -> None:
        op = indexed(self._file.op_names, operator["opcode_index"], "operator code")
        operands, results = operator["inputs"].tolist(), operator["outputs"].tolist()
        inputs = [self.ref(tensor) for tensor in operands if tensor != _ABSENT]
        attrs = op_options(operator, self._file.data)
        attrs["input_tensors"] = [None if tensor == _ABSENT else self._info(tensor) for tensor in operands]
        attrs["output_tensors"] = list(map(self._info, results))
        if intermediates := operator["intermediates"].tolist():
            attrs["intermediate_tensors"] = list(map(self._info, intermediates))
        is_flex = op.startswith(FLEX_PREFIX)
        if len(results) == 1 and not is_flex and not self._info(results[0]).is_variable:
            self._add(results[0], op, inputs, **attrs)
            self._keep_order(self.graph.nodes[self.refs[results[0]].node])
            return
        name = self.graph.unused_name(f"{self._name(results[0])}/{op}" if results else op)
        node = flex_node(name, inputs, attrs) if is_flex else SourceNode(name, op, inputs, attrs=attrs)
        self._keep_order(self.graph.add(node))
        for port, tensor in enumerate(results):
            if self._info(tensor).is_variable:
                self._assign(tensor, node, port)
            else:
                self._add(tensor, "Identity", [TensorRef(name, port)])
