"""Runs a converted model in ONNX Runtime."""

import ctypes

import numpy as np
import onnx
import onnxruntime

from mo.ir.types import bfloat16
from unit_tests.utils.onnx_strings import array_of, ort_value

onnxruntime.set_default_logger_severity(4)


def onnx_session(model, opset=None):
    """For a model or a ModelProto, which must pass ONNX's full check."""
    proto = model.to_onnx(opset) if hasattr(model, "to_onnx") else model
    onnx.checker.check_model(proto, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(proto.SerializeToString(), options, ["CPUExecutionProvider"])


def run_session(session, model, feed):
    """The outputs in order. `feed` maps names to arrays, and may hold more than the model reads."""
    inputs = {port.name: _given(next(feed[name] for name in port.names if name in feed)) for port in model.inputs}
    if any(port.dtype.name == "bfloat16" for port in model.inputs + model.outputs):
        return _run_with_bfloat16(session, model, inputs)
    names = [port.name for port in model.outputs]
    if any(port.dtype.kind == "O" for port in model.inputs + model.outputs):
        values = session.run_with_ort_values(names, {name: ort_value(x) for name, x in inputs.items()})
        return list(map(array_of, values))
    return session.run(names, inputs)


def _given(x):
    array = np.asarray(x, object if isinstance(x, bytes) else None)
    if array.dtype.kind not in "OSU":
        return np.array(array, order="C")
    texts = [item.encode() if isinstance(item, str) else item for item in array.ravel().tolist()]
    return np.array(texts, object).reshape(array.shape)


def _run_with_bfloat16(session, model, inputs):
    """Python's interface has no array of that type."""

    def value(x):
        kind = onnx.helper.np_dtype_to_tensor_dtype(x.dtype)
        return onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(x, kind)

    def array(x, dtype):
        if dtype != bfloat16():
            return x.numpy()
        return np.frombuffer(ctypes.string_at(x.data_ptr(), x.tensor_size_in_bytes()), dtype).reshape(x.shape())

    results = session.run_with_ort_values(
        [port.name for port in model.outputs], {k: value(x) for k, x in inputs.items()}
    )
    return [array(x, port.dtype) for x, port in zip(results, model.outputs, strict=True)]


def run_onnx(model, feed, opset=None):
    return run_session(onnx_session(model, opset), model, feed)
