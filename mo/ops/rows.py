"""Ops that replace rows of a tensor."""

from __future__ import annotations

import numpy as np

from mo.ir.op import Op
from mo.ir.types import TensorType, normal_axis
from mo.ir.value import Value, common_dtype


class ScatterUpdate(Op, opset=3):
    """`x` with its slices at `indices` along `axis` replaced."""

    x: Value
    indices: Value
    updates: Value
    axis: Value

    def infer(self) -> TensorType:
        return TensorType(common_dtype(self.x, self.updates), self.x.shape)

    def evaluate(self, x: np.ndarray, indices: np.ndarray, updates: np.ndarray, axis: np.ndarray) -> np.ndarray | None:
        along = normal_axis(axis.item(), x.ndim)
        if indices.size and not 0 <= indices.min() <= indices.max() < x.shape[along]:
            return None
        result = x.copy()
        result[(slice(None),) * along + (indices,)] = updates
        return result
