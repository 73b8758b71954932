"""Moves strings into and out of OpenVINO's tensors with their exact lengths.

OpenVINO's Python API passes strings through numpy's fixed-width types, which drop trailing NULs. The ops
StringTensorPack and StringTensorUnpack take and give offsets instead, so a model of one op does the copy.
"""

from __future__ import annotations

import functools
from typing import Any

import numpy as np


def ends_in_nul(strings: np.ndarray) -> bool:
    return any(text.endswith(b"\0") for text in strings.flat)


def string_tensor(strings: np.ndarray) -> Any:
    """An `openvino.Tensor` for an array of `bytes` objects."""
    import openvino

    if not ends_in_nul(strings):
        return openvino.Tensor(strings.astype(np.bytes_))
    texts = strings.ravel().tolist()
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    parts = offsets[:-1], offsets[1:], np.frombuffer(b"".join(texts), np.uint8)
    (packed,) = _run(_compiled(packing=True), [openvino.Tensor(part.copy()) for part in parts])
    tensor = openvino.Tensor(openvino.Type.string, openvino.Shape([len(texts)]))
    packed.copy_to(tensor)
    tensor.shape = openvino.Shape(strings.shape)
    return tensor


def string_array(tensor: Any) -> np.ndarray:
    """An array of `bytes` objects for an `openvino.Tensor`."""
    import openvino

    shape = tuple(tensor.shape)
    if not tensor.size:
        return np.empty(shape, object)
    flat = openvino.Tensor(openvino.Type.string, tensor.shape)
    tensor.copy_to(flat)
    flat.shape = openvino.Shape([tensor.size])
    begins, ends, symbols = (part.data for part in _run(_compiled(packing=False), [flat]))
    data = symbols.tobytes()
    return np.array([data[begin:end] for begin, end in zip(begins, ends, strict=True)], object).reshape(shape)


def _run(compiled: Any, inputs: list[Any]) -> list[Any]:
    request = compiled.create_infer_request()
    request.start_async(inputs)  # `infer` would convert the results, with a warning
    request.wait()
    return request.output_tensors


@functools.cache
def _compiled(packing: bool) -> Any:
    import openvino
    from openvino import Type, opset15

    inputs = [opset15.parameter([-1], kind) for kind in ([Type.i32, Type.i32, Type.u8] if packing else [Type.string])]
    op = opset15.string_tensor_pack(*inputs) if packing else opset15.string_tensor_unpack(*inputs)
    return openvino.Core().compile_model(openvino.Model(op.outputs(), inputs), "CPU")
