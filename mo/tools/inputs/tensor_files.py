"""The data of a test case: folders test_data_set_N of input_K.pb and output_K.pb, each an ONNX TensorProto."""

from __future__ import annotations

import functools
import math
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from mo.errors import ModelError, UnsupportedError
from mo.ir.types import element_type, string, type_name, type_named

Tensors = dict[str, np.ndarray]

DATA_SET = "test_data_set_"
# For each of ONNX's type numbers: the type, and the list that holds the values if `raw_data` does not.
_TYPES = {
    1: ("f32", "float_data"), 2: ("u8", "int32_data"), 3: ("i8", "int32_data"), 4: ("u16", "int32_data"),
    5: ("i16", "int32_data"), 6: ("i32", "int32_data"), 7: ("i64", "int64_data"), 8: ("string", "string_data"),
    9: ("boolean", "int32_data"), 10: ("f16", "int32_data"), 11: ("f64", "double_data"), 12: ("u32", "uint64_data"),
    13: ("u64", "uint64_data"), 16: ("bf16", "int32_data"),
}  # fmt: skip
_FIELDS = {
    "dims": (1, "INT64"), "data_type": (2, "INT32"), "float_data": (4, "FLOAT"), "int32_data": (5, "INT32"),
    "string_data": (6, "BYTES"), "int64_data": (7, "INT64"), "name": (8, "BYTES"), "raw_data": (9, "BYTES"),
    "double_data": (10, "DOUBLE"), "uint64_data": (11, "UINT64"),
}  # fmt: skip
_SINGLE = ("data_type", "name", "raw_data")
_MAX_BYTES = 2**31 - 2**16  # protobuf's limit, less room for the name


@functools.cache
def _message_type() -> Any:
    field_type = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="mo/onnx.proto", package="mo.onnx")
    message = file.message_type.add(name="TensorProto")
    for name, (number, kind) in _FIELDS.items():
        label = field_type.LABEL_OPTIONAL if name in _SINGLE else field_type.LABEL_REPEATED
        message.field.add(name=name, number=number, label=label, type=field_type.Type.Value(f"TYPE_{kind}"))
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("mo.onnx.TensorProto"))


def tensor_bytes(name: str, array: np.ndarray) -> bytes:
    dtype = element_type(array.dtype)
    number = next((number for number, (known, _) in _TYPES.items() if known == type_name(dtype)), None)
    if number is None or array.nbytes > _MAX_BYTES:
        raise UnsupportedError(f"A test case cannot hold {name!r}: {array.nbytes:,} bytes of {type_name(dtype)}.")
    tensor = _message_type()(name=name.encode(), dims=array.shape, data_type=number)
    if dtype == string:
        tensor.string_data.extend(item.encode() if isinstance(item, str) else item for item in array.ravel().tolist())
    else:
        tensor.raw_data = array.tobytes()
    return tensor.SerializeToString()


def read_tensor(path: Path) -> tuple[str, np.ndarray]:
    """A tensor's name and its values."""
    try:
        tensor = _message_type().FromString(path.read_bytes())
        type_text, field = _TYPES[tensor.data_type]
        dtype, listed = type_named(type_text), list(getattr(tensor, field))
        if tensor.raw_data:
            values = np.frombuffer(tensor.raw_data, dtype).copy()
        elif type_text in ("f16", "bf16"):
            values = np.array(listed, np.uint16).view(dtype)  # the list holds bit patterns
        else:
            values = np.array(listed, dtype)
        if min(tensor.dims, default=0) < 0 or values.size != math.prod(tensor.dims):
            raise ValueError("the values do not fill the shape")
        return tensor.name.decode(), values.reshape(tuple(tensor.dims))
    except OSError as error:
        raise ModelError(f"{str(path)!r} cannot be read: {error.strerror}.") from error
    except (DecodeError, KeyError, ValueError, OverflowError) as error:
        cause = f"{str(path)!r} is damaged, or is not an ONNX TensorProto of a type that IR has."
        raise ModelError(cause, "Write the test case again with mo testcase.") from error


def numbered(folder: Path, prefix: str, suffix: str = "") -> dict[int, Path]:
    """The entries of `folder` that are named with a number between these, in the numbers' order."""
    pattern = re.compile(f"{re.escape(prefix)}([0-9]+){re.escape(suffix)}")
    return dict(sorted((int(found[1]), path) for path in folder.glob("*") if (found := pattern.fullmatch(path.name))))


def model_of_test_case(folder: Path) -> Path | None:
    """None for a folder without data sets, such as a SavedModel's that holds its conversion too."""
    model = next(filter(os.path.isfile, [folder / "model.xml", folder / "model.onnx"]), None)
    return model if model and numbered(folder, DATA_SET) else None


def read_data_sets(folder: str | os.PathLike[str]) -> list[tuple[Tensors, Tensors]]:
    """The inputs and outputs of each data set, by name and in order. `folder` may also be one data set.

    A tensor that has no name is called `iK` or `oK`, after its file's number.
    """
    folder = Path(folder)
    data_sets = list(numbered(folder, DATA_SET).values()) or [folder]
    found = [(_tensors(data_set, "input"), _tensors(data_set, "output")) for data_set in data_sets]
    for data_set, (inputs, outputs) in zip(data_sets, found, strict=True):
        if not inputs and not outputs:
            missing = f"{DATA_SET}0 folder" if data_set == folder else "input_0.pb or output_0.pb"
            raise ModelError(f"{str(data_set)!r} has no {missing}.", "Write a test case with mo testcase.")
    return found


def _tensors(data_set: Path, side: str) -> Tensors:
    tensors: Tensors = {}
    for position, (number, path) in enumerate(numbered(data_set, f"{side}_", ".pb").items()):
        if number != position:
            raise ModelError(f"{str(data_set)!r} has {path.name}, but no {side}_{position}.pb.")
        name, array = read_tensor(path)
        if name in tensors:
            raise ModelError(f"{str(data_set)!r} has two {side}s named {name!r}.")
        tensors[name or f"{side[0]}{number}"] = array
    return tensors
