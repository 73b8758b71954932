"""ONNX's protobuf messages, without the rest of the onnx package. That imports ml_dtypes, which doubles the time."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from mo.ir.types import DType, string

# For the opsets that every supported release of the package knows.
IR_VERSIONS = {17: 8, 18: 8, 19: 9, 20: 9, 21: 10, 22: 10}

_TYPE_NAMES = {"float32": "FLOAT", "float64": "DOUBLE", "object": "STRING"}


def _generated_module() -> ModuleType:
    package = None if "onnx" in sys.modules else importlib.util.find_spec("onnx")
    spec = package and importlib.machinery.PathFinder.find_spec("onnx_ml_pb2", package.submodule_search_locations)
    if not spec or not spec.loader:
        return importlib.import_module("onnx")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if TYPE_CHECKING:
    import onnx as messages
else:
    messages = _generated_module()


def newest_opset() -> int:
    import onnx

    return onnx.defs.onnx_opset_version()


def ir_version(opset: int) -> int:
    """The oldest that has the opset."""
    if opset in IR_VERSIONS:
        return IR_VERSIONS[opset]
    from onnx import helper

    return helper.find_min_ir_version_for([helper.make_opsetid("", opset)])


def element_type(dtype: DType) -> int:
    return messages.TensorProto.DataType.Value(_TYPE_NAMES.get(dtype.name, dtype.name.upper()))


def tensor_proto(array: np.ndarray, name: str = "") -> messages.TensorProto:
    data: dict[str, Any] = {"string_data": array.flat} if array.dtype == string else {"raw_data": array.tobytes()}
    return messages.TensorProto(name=name or None, data_type=element_type(array.dtype), dims=array.shape, **data)


def attribute_proto(name: str, value: Any) -> messages.AttributeProto:
    """A dtype stands for its number."""
    if isinstance(value, np.ndarray):
        return messages.AttributeProto(name=name, type="TENSOR", t=tensor_proto(value))
    if isinstance(value, np.dtype):
        value = element_type(value)
    is_list = not np.isscalar(value)
    items = list(value) if is_list else [value]
    fields: dict[str, Any]
    if all(isinstance(x, int | np.integer) for x in items):
        kind, fields = "INT", {"ints": map(int, items)} if is_list else {"i": int(value)}
    elif all(isinstance(x, str | bytes) for x in items):
        texts = [x.encode() if isinstance(x, str) else x for x in items]
        kind, fields = "STRING", {"strings": texts} if is_list else {"s": texts[0]}
    else:
        kind, fields = "FLOAT", {"floats": map(float, items)} if is_list else {"f": float(value)}
    return messages.AttributeProto(name=name, type=kind + "S" * is_list, **fields)
