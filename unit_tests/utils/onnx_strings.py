"""Passes any bytes to and from ONNX Runtime, whose Python interface takes and gives only UTF-8."""

import functools

import numpy as np
import onnx
import onnxruntime
from onnx import helper

from mo.back.onnx.document import tensor_proto

_STRING = onnx.TensorProto.STRING


def _session(nodes, **inputs):
    ports = [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()]
    graph = helper.make_graph(nodes, "strings", ports, [helper.make_tensor_value_info("y", _STRING, None)])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


def ort_value(array):
    """Strings come out of a model that holds them as a constant."""
    if array.dtype != object:
        return onnxruntime.OrtValue.ortvalue_from_numpy(array)
    constant = helper.make_node("Constant", [], ["y"], value=tensor_proto(array))
    return _session([constant]).run_with_ort_values(["y"], {})[0]


@functools.cache
def _picker():
    nodes = [
        helper.make_node("Flatten", ["x"], ["row"], axis=0),
        helper.make_node("Gather", ["row", "i"], ["y"], axis=1),
    ]
    return _session(nodes, x=_STRING, i=onnx.TensorProto.INT64)


def array_of(value):
    """Strings are fetched one by one, because the error for one that is not UTF-8 holds its bytes."""
    if value.data_type() != "tensor(string)":
        return value.numpy().copy()
    texts = np.empty(value.shape(), object)
    for place in range(texts.size):
        try:
            texts.flat[place] = _picker().run(None, {"x": value, "i": np.array(place)})[0].item().encode()
        except UnicodeDecodeError as error:
            texts.flat[place] = error.object
    return texts
