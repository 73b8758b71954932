"""Matrix multiplication."""

from __future__ import annotations

import numpy as np

from mo.errors import ShapeError
from mo.ir.dims import provably_different
from mo.ir.op import Op
from mo.ir.types import TensorType, broadcast, shape_text
from mo.ir.value import Value, common_dtype


class MatMul(Op, opset=1):
    """Both operands have rank 2 or more; leading axes broadcast."""

    a: Value
    b: Value
    transpose_a: bool = False
    transpose_b: bool = False

    def infer(self) -> TensorType:
        a, b = self.a.shape, self.b.shape
        if min(len(a), len(b)) < 2:
            raise ShapeError(f"matrices have rank 2 or more, but these are {shape_text(a)} and {shape_text(b)}.")
        rows, inner = a[:-3:-1] if self.transpose_a else a[-2:]
        other_inner, columns = b[:-3:-1] if self.transpose_b else b[-2:]
        if provably_different(inner, other_inner):
            raise ShapeError(f"cannot multiply the matrices {shape_text(a)} and {shape_text(b)}.")
        return TensorType(common_dtype(self.a, self.b), (*broadcast(a[:-2], b[:-2]), rows, columns))

    def evaluate(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (a.swapaxes(-1, -2) if self.transpose_a else a) @ (b.swapaxes(-1, -2) if self.transpose_b else b)

    def weight_axes(self, port: int) -> tuple[int, ...]:
        last = self.inputs[port].rank - 1
        return (last if (not self.transpose_b if port else self.transpose_a) else last - 1,)
