"""Turns a subgraph into source nodes. Each tensor is the only output of a node that has the tensor's name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.graph import Library, SourceGraph
from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tflite.operators import op_name, op_options
from mo.front.tflite.schema import Table, damaged
from mo.front.tflite.tensors import TensorInfo, constant_array, stored_bytes, tensor_info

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
        self.library = Library()
        self.library.bare_names = True


class Subgraph:
    """An operator's node has the attributes `input_tensors` (None where one is absent) and `output_tensors`."""

    def __init__(self, file: LiteFile, index: int) -> None:
        self._file, table = file, indexed(file.subgraphs, index, "subgraph")
        self._tables: list[Table] = table["tensors"]
        self.graph = SourceGraph((), file.library)
        self.tensors = list(map(tensor_info, self._tables))
        self.refs: dict[int, TensorRef] = {}  # by the tensor's index
        self.input_indices, self.output_indices = table["inputs"].tolist(), table["outputs"].tolist()
        for tensor in self.input_indices:
            self._add(tensor, "Placeholder", shape=[-1 if size is None else size for size in self._info(tensor).shape])
        for operator in table["operators"]:
            self._add_operator(operator)
        self.inputs, self.outputs = list(map(self.ref, self.input_indices)), list(map(self.ref, self.output_indices))

    def ref(self, tensor: int) -> TensorRef:
        """A tensor that no operator has written is a constant."""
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
        return self.graph.unused_name(self._info(tensor).name or f"tensor_{tensor}")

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

    def _add_operator(self, operator: Table) -> None:
        op = indexed(self._file.op_names, operator["opcode_index"], "operator code")
        operands, results = operator["inputs"].tolist(), operator["outputs"].tolist()
        inputs = [self.ref(tensor) for tensor in operands if tensor != _ABSENT]
        attrs = op_options(operator, self._file.data)
        attrs["input_tensors"] = [None if tensor == _ABSENT else self._info(tensor) for tensor in operands]
        attrs["output_tensors"] = list(map(self._info, results))
        if len(results) == 1:
            self._add(results[0], op, inputs, **attrs)
            return
        name = self.graph.unused_name(f"{self._name(results[0])}/{op}" if results else op)
        self.graph.add(SourceNode(name, op, inputs, attrs=attrs))
        for port, tensor in enumerate(results):
            self._add(tensor, "Identity", [TensorRef(name, port)])
