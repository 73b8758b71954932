"""Constants."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from mo.errors import ShapeError
from mo.ir.op import Op
from mo.ir.tensor import Stored, Tensor
from mo.ir.types import TensorType, element_type, string


class Const(Op, opset=1):
    tensor: Tensor

    def infer(self) -> TensorType:
        return TensorType(self.tensor.dtype, self.tensor.shape)

    @classmethod
    def from_attrs(cls, inputs: Any, attrs: Mapping[str, Any]) -> Const:
        value = attrs["value"]
        if isinstance(value, Tensor):
            return cls(value)
        array = as_array(value, attrs.get("data_type"))
        return cls(Stored(array if attrs.get("shape") is None else array.reshape(tuple(map(int, attrs["shape"])))))


def as_array(value: Any, dtype: Any = None) -> np.ndarray:
    """`value` as the IR holds it, without a copy if it is so already."""
    array = np.asarray(value)
    dtype = element_type(array.dtype if dtype is None else dtype)
    if dtype != string:
        return np.asarray(value, dtype)
    items = np.asarray(value, object).ravel().tolist()
    if not all(isinstance(item, bytes | str) for item in items):
        raise ShapeError("a number is needed here, but the tensor holds strings.")
    return np.array([item.encode() if isinstance(item, str) else item for item in items], object).reshape(array.shape)
