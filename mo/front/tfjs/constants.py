"""Gives each Const node, whose data the converter took out, its weight from the shards."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from mo.errors import ModelError
from mo.front.tf.extractors.utils import tf_dtype_extractor, tf_dtype_number
from mo.front.tf.proto.wire import Payloads
from mo.front.tfjs.document import malformed
from mo.front.tfjs.stripped import holds_values
from mo.front.tfjs.weights import converted
from mo.ir.tensor import SMALL, Tensor
from mo.ir.types import element_type, shape_text, string


class WeightProto:
    """Stands in for a TensorProto. The Const extractor takes `deferred`, where there is one, and reads nothing."""

    def __init__(self, proto: Any, weight: Tensor) -> None:
        self.dtype, self.tensor_shape, self._weight = proto.dtype, proto.tensor_shape, weight
        self.deferred = weight if weight.size > SMALL and weight.dtype.kind not in "cO" else None

    @property
    def tensor_content(self) -> np.ndarray | None:
        return None if self._weight.dtype == string else self._weight.array().ravel().view(np.uint8)

    @property
    def string_val(self) -> np.ndarray:
        return self._weight.array().ravel()


class Constants(Payloads):
    """The weights, each behind a token in its node, so that a copy of the node finds it too."""

    def __init__(self, weights: Mapping[str, Tensor], in_graph: Payloads | None = None) -> None:
        super().__init__()
        self._weights, self._in_graph = weights, in_graph
        self._by_token: dict[bytes, Tensor] = {}

    def attach(self, graph_def: Any) -> None:
        for node in graph_def.node:
            self._attach(node)
        for function in graph_def.library.function:
            for node in function.node_def:
                self._attach(node)
            _follow_renamed_results(function)

    def _attach(self, node: Any) -> None:
        if node.op != "Const":
            return
        proto, weight = node.attr["value"].tensor, self._weights.get(node.name)
        if weight is None:
            if not holds_values(proto):  # TensorFlow would take it for zeros
                raise malformed("this constant is not in 'weightsManifest'").at(node.name, node.op)
            return
        declared = [dim.size for dim in proto.tensor_shape.dim]
        if declared and tuple(declared) != weight.shape:
            shapes = f"{shape_text(declared)} in the graph, but {shape_text(weight.shape)} in 'weightsManifest'"
            raise malformed(f"this constant is {shapes}").at(node.name, node.op)
        if not declared:
            for size in weight.shape:
                proto.tensor_shape.dim.add(size=size)
        proto.dtype = node.attr["dtype"].type = proto.dtype or node.attr["dtype"].type or tf_dtype_number(weight.dtype)
        proto.tensor_content = token = self._prefix + str(len(self._by_token)).encode()
        self._by_token[token] = weight

    def restore(self, tensor: Any) -> Any:
        weight = self._by_token.get(tensor.tensor_content)
        if weight is None:
            return self._in_graph.restore(tensor) if self._in_graph else tensor
        dtype = element_type(tf_dtype_extractor(tensor.dtype))  # the shards hold int64 and float64 in 32 bits
        if _family(dtype.kind) != _family(weight.dtype.kind):
            raise ModelError(f"the graph wants {dtype.name} here, but 'weightsManifest' has {weight.dtype.name}.")
        return WeightProto(tensor, converted(weight, dtype))


def _family(kind: str) -> str:
    return kind if kind in "cO" else "real"


def _follow_renamed_results(function: Any) -> None:
    """The converter puts a function's name before those of its constants, except where it returns one."""
    names = {node.name for node in function.node_def} | {argument.name for argument in function.signature.input_arg}
    for output, result in list(function.ret.items()):
        node = result.partition(":")[0]
        if node not in names and f"{function.signature.name}/{node}" in names:
            function.ret[output] = f"{function.signature.name}/{result}"
