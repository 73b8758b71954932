"""The arrays that a caller gives to a Session."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mo.errors import OptionError, ShapeError
from mo.ir.types import DType, is_float, string
from mo.model import Port


class Feed:
    """The memory of one input, which is never the caller's and is never freed.

    If an output is a view of an input, the CPU plugin may copy that input to where an earlier inference had it.
    """

    def __init__(self, dtype: DType) -> None:
        self._blocks = [np.empty(0, dtype)]

    def holding(self, array: np.ndarray) -> np.ndarray:
        if array.dtype == string:  # OpenVINO copies strings itself
            return array
        if array.size > (last := self._blocks[-1]).size:
            self._blocks.append(np.empty(max(array.size, 2 * last.size), last.dtype))
        view = self._blocks[-1][: array.size].reshape(array.shape)
        view[...] = array
        return view


def as_input(port: Port, given: Any) -> np.ndarray:
    """`given` in the input's type. Floats may be rounded; nothing else may change."""
    try:
        array = np.asarray(given, object if port.dtype == string else None)  # numpy's own strings drop trailing NULs
    except ValueError:
        raise OptionError(f"What is given for the input {port.name!r} is not an array.") from None
    if port.dtype == string:
        texts = [item.encode() if isinstance(item, str) else item for item in array.ravel().tolist()]
        if all(isinstance(text, bytes) for text in texts):
            return np.array(texts, object).reshape(array.shape)
    elif array.dtype == port.dtype or array.dtype.kind in "biu" or (is_float(array.dtype) and is_float(port.dtype)):
        cast = array.astype(port.dtype, copy=False)
        if array.dtype != port.dtype and not is_float(port.dtype) and not np.array_equal(cast, array):
            raise OptionError(f"The input {port.name!r} is {port.dtype}, which cannot hold the numbers given.")
        return cast
    wanted = "strings" if port.dtype == string else port.dtype
    raise OptionError(
        f"The input {port.name!r} takes {wanted}, but its array is {getattr(given, 'dtype', array.dtype)}."
    )


def check(ports: Sequence[Port], buffers: Mapping[int, Any], shapes: Sequence[Sequence[int | None]]) -> None:
    """Refuse any buffer that cannot take its output. `buffers` is keyed by the outputs' positions."""
    for n, buffer in buffers.items():
        port, dims = ports[n], [size for size in shapes[n] if size is not None]
        count = math.prod(dims) if len(dims) == len(shapes[n]) else None
        if problem := _problem(port, buffer):
            raise OptionError(f"The buffer for {port.name!r} {problem}.", _requirement(port, shapes[n], count))
        if count is not None and buffer.size < count:
            raise ShapeError(
                f"The buffer for {port.name!r} is too small: it has {buffer.size} elements.",
                _requirement(port, shapes[n], count),
            )
    for first, second in itertools.combinations(buffers, 2):
        if np.may_share_memory(buffers[first], buffers[second]):
            raise OptionError(f"The buffers for {ports[first].name!r} and {ports[second].name!r} overlap.")


def _problem(port: Port, buffer: Any) -> str | None:
    if not isinstance(buffer, np.ndarray):
        return f"is a {type(buffer).__name__}, not a numpy array"
    if buffer.dtype != port.dtype:
        return f"has the wrong type, {buffer.dtype}"
    if not buffer.flags.writeable:
        return "is read-only"
    if not buffer.flags.c_contiguous:
        return "is not contiguous in C order"
    return None if buffer.flags.aligned else "is not aligned"


def _requirement(port: Port, shape: Sequence[int | None], count: int | None) -> str:
    if count is None:
        return f"It needs elements of {port.dtype} for the shape {list(shape)}, where None depends on the data."
    return (
        f"It needs {count} elements of {port.dtype} ({count * port.dtype.itemsize} bytes), for the shape {list(shape)}."
    )
