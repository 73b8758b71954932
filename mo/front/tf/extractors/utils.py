"""TensorFlow's tensors, shapes and types as numpy's. Other front ends import the three `tf_` functions."""

from __future__ import annotations

import contextlib
import contextvars
import logging
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.common.partial_infer.utils import int64_array
from mo.front.tf.proto.schema import dtype_label
from mo.front.tf.proto.wire import read_varint

MAX_EXPANDED_BYTES = 2 << 30  # of a constant that repeats its last value; a GraphDef could not hold more
_MOST_ALLOCATED_SPLAT = 1 << 16
_REFERENCE = 100  # added to a type's number for a TensorFlow 1 variable of that type

# For each number: numpy's type, or the name of ml_dtypes' type, and the typed list that holds its values.
_TYPES: dict[int, tuple[Any, str]] = {
    1: (np.float32, "float_val"),
    2: (np.float64, "double_val"),
    3: (np.int32, "int_val"),
    4: (np.uint8, "int_val"),
    5: (np.int16, "int_val"),
    6: (np.int8, "int_val"),
    7: (np.str_, "string_val"),
    8: (np.complex64, "scomplex_val"),
    9: (np.int64, "int64_val"),
    10: (np.bool_, "bool_val"),
    11: (np.int8, "int_val"),  # the quantised types are their integers
    12: (np.uint8, "int_val"),
    13: (np.int32, "int_val"),
    14: ("bfloat16", "half_val"),
    15: (np.int16, "int_val"),
    16: (np.uint16, "int_val"),
    17: (np.uint16, "int_val"),
    18: (np.complex128, "dcomplex_val"),
    19: (np.float16, "half_val"),
    22: (np.uint32, "uint32_val"),
    23: (np.uint64, "uint64_val"),
    24: ("float8_e5m2", "float8_val"),
    25: ("float8_e4m3fn", "float8_val"),
    26: ("float8_e4m3fnuz", "float8_val"),
    27: ("float8_e4m3b11fnuz", "float8_val"),
    28: ("float8_e5m2fnuz", "float8_val"),
    29: ("int4", "int_val"),
    30: ("uint4", "int_val"),
    31: ("int2", "int_val"),
    32: ("uint2", "int_val"),
    33: ("float4_e2m1fn", "float8_val"),
}

_NOT_ITERATED = np.ndarray | np.generic | bytes | str | int | float | complex
_UNICODE_MESSAGE = (
    "Failed to parse a tensor with Unicode characters. Note that Inference Engine does not support string literals, "
    "so the string constant should be eliminated from the graph."
)

_warn: contextvars.ContextVar[Callable[[str], None] | None] = contextvars.ContextVar("warn", default=None)


@contextlib.contextmanager
def converting(warn: Callable[[str], None]) -> Iterator[None]:
    """Within a conversion, oddities go to `warn`, and text that is not ASCII is no oddity: strings are bytes there."""
    token = _warn.set(warn)
    try:
        yield
    finally:
        _warn.reset(token)


def tf_dtype_extractor(pb_dtype: int) -> Any:
    """The numpy type for a number of TensorFlow's DataType enum."""
    kind = _entry(pb_dtype)[0]
    if isinstance(kind, str):
        import ml_dtypes  # slow to import, and few models need it

        return getattr(ml_dtypes, kind)
    return kind


def tf_dtype_number(dtype: np.dtype) -> int:
    """The inverse of `tf_dtype_extractor`."""
    wanted = np.str_ if dtype.kind in "OSU" else dtype.type
    plain = (number for number in _TYPES if number != 16)
    return next(number for number in plain if _TYPES[number][0] in (wanted, dtype.name))


def _entry(number: int) -> tuple[Any, str]:
    entry = _TYPES.get(number) or (_TYPES.get(number - _REFERENCE) if isinstance(number, int) else None)
    if entry is None:
        raise UnsupportedError(f"the type {dtype_label(number)} holds no numbers or text that IR could store.")
    return entry


def tf_tensor_shape(pb_shape: Any) -> np.ndarray:
    """A TensorShapeProto as an int64 array, with -1 for an unknown dimension."""
    return int64_array([dim.size or 0 for dim in getattr(pb_shape, "dim", None) or ()])


def tf_tensor_content(tf_dtype: int, shape: Any, pb_tensor: Any) -> np.ndarray:
    """The values of a TensorProto, or of a stand-in with some of its fields, as an array of `shape`.

    Too few values are padded with the last, and none at all means zeros. A large result may be a read-only view.
    """
    sizes = tuple(map(int, np.asarray(shape).ravel().tolist()))
    if sizes and min(sizes) < 0:
        raise ModelError(f"a constant has a negative dimension: {list(sizes)}.")
    dtype, count = np.dtype(tf_dtype_extractor(tf_dtype)), math.prod(sizes)
    content = getattr(pb_tensor, "tensor_content", None)
    if content is not None and len(content):
        values = _unpacked_strings(content, count) if dtype.kind == "U" else _from_content(content, dtype)
        if len(values) < count and (warn := _warn.get()):
            warn(f"tensor_content has only {len(values)} of its {count} values, so the last one is repeated.")
    else:
        field = _entry(tf_dtype)[1]
        values = _from_list(getattr(pb_tensor, field, None), field, dtype)
    if len(values) > count:
        raise ModelError(f"a constant of shape {list(sizes)} has room for {count} elements, but holds {len(values)}.")
    if dtype.kind == "U":
        values = _decoded(values.tolist() or [b""][:count], scalar=not sizes)
    return _padded(values, count).reshape(sizes)


def _from_content(content: Any, dtype: np.dtype) -> np.ndarray:
    raw = np.frombuffer(content, np.uint8)
    if raw.size % dtype.itemsize:
        raise ModelError(f"a constant's {raw.size} bytes are not a whole number of {dtype.name} elements.")
    return raw != 0 if dtype.kind == "b" else raw.view(dtype)


def _unpacked_strings(content: Any, count: int) -> np.ndarray:
    """Packed strings are all their lengths, and then all their bytes."""
    data, lengths, position = memoryview(content), [], 0
    for _ in range(count):
        length, position = read_varint(data, position)
        lengths.append(length)
    if position + sum(lengths) != len(data):
        raise ModelError("the lengths of a constant's strings do not add up to its size.")
    return np.array([bytes(data[position : (position := position + length)]) for length in lengths], object)


def _from_list(listed: Any, field: str, dtype: np.dtype) -> np.ndarray:
    if listed is None:
        listed = []
    if field == "float8_val":
        return np.frombuffer(bytes(listed), dtype)
    if not isinstance(listed, _NOT_ITERATED):
        listed = list(listed)
    if field == "string_val":
        return np.array(listed, object).ravel()
    values = np.asarray(listed, dtype if field.startswith("uint") else None).ravel()
    if field == "half_val" and values.dtype.kind in "iu":
        return values.astype(np.uint16).view(dtype)  # the list holds bit patterns
    if dtype.kind == "c" and values.dtype.kind != "c":
        if len(values) % 2:
            raise ModelError("a complex constant has a real part without an imaginary one.")
        return values.astype(np.finfo(dtype).dtype).view(dtype)
    return values.astype(dtype, copy=False)


def _decoded(strings: list[Any], scalar: bool) -> np.ndarray:
    encoded = [text.encode() if isinstance(text, str) else bytes(text) for text in strings]
    if _warn.get() is not None:
        return np.array(encoded, object)
    # numpy's own string types drop trailing zero bytes.
    dtype = object if any(text.endswith(b"\0") for text in encoded) else None
    if all(text.isascii() for text in encoded):
        return np.array([text.decode() for text in encoded], dtype or np.str_)
    for _ in range(2 if scalar else 1):  # callers' tests count these
        logging.getLogger().error(_UNICODE_MESSAGE)
    return np.array(encoded, dtype)


def _padded(values: np.ndarray, count: int) -> np.ndarray:
    if len(values) == count:
        return values
    if count * values.itemsize > MAX_EXPANDED_BYTES:
        raise ModelError(f"a constant of {count:,} elements is too large: the limit is {MAX_EXPANDED_BYTES >> 30} GiB.")
    last = values[-1:] if len(values) else np.zeros(1, values.dtype)
    rest = np.broadcast_to(last, count - len(values))
    if len(values) <= 1 and count > _MOST_ALLOCATED_SPLAT:
        return np.broadcast_to(last, count)
    return np.concatenate([values, rest])
