"""The tensors of a subgraph: their types, their quantisation and their data."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mo.errors import UnsupportedError
from mo.front.tf.graph.declared import Sizes
from mo.front.tflite.schema import Table, damaged, member
from mo.front.tflite.sparsity import densified
from mo.ir.mapped import fetch, fetch_bytes
from mo.ir.types import DType, bfloat16, f32, i8, string

_NUMPY_TYPES = r"U?INT(8|16|32|64)|FLOAT(16|32|64)|COMPLEX(64|128)|BOOL"
_HANDLES = ("RESOURCE", "VARIANT")


class Quantization(NamedTuple):
    """A real number is `(integer - zero_point) * scale`. Both arrays broadcast against the tensor.

    With a scale for each block of a matrix, they broadcast against its [rows, blocks, block size] instead.
    """

    scale: np.ndarray
    zero_point: np.ndarray


class TensorInfo(NamedTuple):
    name: str
    dtype: DType | None  # None for a resource or a variant
    shape: Sizes  # None is a dynamic dimension
    quantization: Quantization | None = None
    is_variable: bool = False  # it is the state of a recurrent op


def tensor_infos(tensors: Sequence[Table], buffers: Sequence[Table], data: memoryview) -> list[TensorInfo]:
    def content(tensor: Table) -> np.ndarray:
        if not 0 <= tensor["buffer"] < len(buffers):
            raise damaged(f"it has no buffer {tensor['buffer']}")
        buffer = buffers[tensor["buffer"]]
        return stored_bytes(data, buffer["data"], buffer["offset"], buffer["size"])

    infos = list(map(_tensor_info, tensors))
    for index, (tensor, info) in enumerate(zip(tensors, infos, strict=True)):
        if _is_packed(tensor) and (not content(tensor).size or tensor["sparsity"] is not None):
            cause = "its type, INT4, is supported only for dense constants."
            raise UnsupportedError(cause, "Export the model with activations of 8 bits or more.").at(info.name)
        if blocks := _blocks(tensor["quantization"]):
            if not 0 <= (n := blocks["scales"]) < len(tensors):
                raise damaged(f"it has no tensor {n}")
            scales = constant_array(tensors[n], infos[n], content(tensors[n]))
            infos[index] = info._replace(quantization=_blockwise(blocks, scales, info))
    return infos


def _tensor_info(tensor: Table) -> TensorInfo:
    name, shape, signature = tensor["name"], tensor["shape"].tolist(), tensor["shape_signature"].tolist()
    dtype = _dtype(member("TensorType", tensor["type"]), name)
    sizes = tuple(None if size < 0 else size for size in (signature if len(signature) == len(shape) else shape))
    is_integer = dtype is not None and dtype.kind in "iu"
    quantization = _quantization(tensor["quantization"], sizes, name) if is_integer else None
    return TensorInfo(name, dtype, sizes, quantization, tensor["is_variable"])


def _dtype(kind: str, name: str) -> DType | None:
    if re.fullmatch(_NUMPY_TYPES, kind):
        return np.dtype(kind.lower())
    if kind == "INT4":
        return i8
    if kind in _HANDLES:
        return None
    if kind not in ("STRING", "BFLOAT16"):
        raise UnsupportedError(f"its type, {kind}, is not supported.", "Export the model with another type.").at(name)
    return string if kind == "STRING" else bfloat16()


def _quantization(table: Table | None, shape: Sizes, name: str) -> Quantization | None:
    if table is None or _blocks(table):
        return None
    if details := table["details_type"]:
        cause = f"its {member('QuantizationDetails', details)} is not supported."
        raise UnsupportedError(cause, "Export the model with a scale for each tensor or channel.").at(name)
    scale, zero_point = table["scale"].copy(), table["zero_point"].copy()
    if not scale.size or (scale.size == 1 and scale[0] == 0):
        return None
    if zero_point.size not in (1, scale.size) or not (np.isfinite(scale) & (scale >= 0)).all():
        raise damaged(f"the scales and zero points of the tensor {name!r} make no sense")
    if scale.size == 1:
        return Quantization(scale.reshape(()), zero_point.reshape(()))
    axis = 0 if len(shape) == 1 else table["quantized_dimension"]  # old converters gave a bias its filter's axis
    if not 0 <= axis < len(shape) or shape[axis] != scale.size:
        raise damaged(f"the tensor {name!r} does not have a channel for each of its scales")
    along = [-1 if position == axis else 1 for position in range(len(shape))]
    return Quantization(scale.reshape(along), np.broadcast_to(zero_point, scale.shape).reshape(along))


def _blocks(table: Table | None) -> Table | None:
    if table is None or member("QuantizationDetails", table["details_type"]) != "BlockwiseQuantization":
        return None
    if (blocks := table.union("details", "QuantizationDetails")) is None:
        raise damaged("a blockwise quantisation has no details")
    return blocks


def _blockwise(blocks: Table, scales: np.ndarray, info: TensorInfo) -> Quantization:
    size = blocks["block_size"]
    rows, columns = info.shape if len(info.shape) == 2 else (None, None)
    is_plain = blocks["zero_points"] < 0 < size and blocks["block_shape"].tolist() in ([], [1, size])
    if not (is_plain and info.dtype == i8 and rows and columns) or columns % size:
        cause = "blockwise quantisation is supported only for whole blocks along a matrix's rows, without zero points."
        raise UnsupportedError(cause, "Export the model with a scale for each tensor or channel.").at(info.name)
    if scales.dtype.kind != "f" or scales.size * size != rows * columns:
        raise damaged(f"the tensor {info.name!r} does not have a scale for each of its blocks")
    return Quantization(fetch(scales).astype(f32).reshape(rows, -1, 1), np.zeros((), np.int64))


def _is_packed(tensor: Table) -> bool:
    return member("TensorType", tensor["type"]) == "INT4"


def _unpacked(packed: np.ndarray) -> np.ndarray:
    """Two numbers to a byte, the low half first. Shifting right extends the sign."""
    numbers = np.repeat(fetch(packed).view(i8), 2)
    numbers[::2] <<= 4
    numbers >>= 4
    return numbers


def stored_bytes(data: memoryview, inline: np.ndarray, offset: int, size: int) -> np.ndarray:
    """A file of over 2 GB has its data after the FlatBuffer. An offset of 1 is the converter's placeholder."""
    if offset <= 1:
        return inline
    if offset + size > len(data):
        raise damaged("a buffer lies outside it")
    return np.frombuffer(data, np.uint8, size, offset)


def constant_array(tensor: Table, info: TensorInfo, content: np.ndarray) -> np.ndarray:
    """A view of `content`, except for strings and for sparse and four-bit constants."""
    shape = tensor["shape"].tolist()
    if info.dtype is None or min(shape, default=0) < 0:
        raise damaged(f"the constant {info.name!r} has no type or no shape")
    if tensor["external_buffer"]:
        cause = "its data is in an external buffer, which is not supported."
        raise UnsupportedError(cause, "Export the model with its weights inside the .tflite file.").at(info.name)
    if tensor["sparsity"] is not None and info.dtype != string:
        return densified(tensor["sparsity"], shape, info.dtype, content, info.name)
    if info.dtype == string:
        tensor.charge(content.size)
        return _strings(fetch_bytes(content.data), math.prod(shape), info.name).reshape(shape)
    count = math.prod(shape)
    needed = (count + 1) // 2 if _is_packed(tensor) else count * info.dtype.itemsize
    if content.size < needed:
        raise damaged(f"the constant {info.name!r} has {content.size:,} of its {needed:,} bytes")
    if _is_packed(tensor):
        return _unpacked(content[:needed])[:count].reshape(shape)
    return content[:needed].view(info.dtype).reshape(shape)


def _strings(content: bytes, count: int, name: str) -> np.ndarray:
    """The buffer holds the count, the offset of each string and of the end, and then the bytes."""
    words = np.frombuffer(content, "<i4", min(count + 2, len(content) // 4)).tolist()
    if len(words) < count + 2 or words[0] != count or sorted([0, *words[1:], len(content)])[1:-1] != words[1:]:
        raise damaged(f"the strings of the constant {name!r} lie outside its buffer")
    return np.array([content[start:end] for start, end in itertools.pairwise(words[1:])], string)
