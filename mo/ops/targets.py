"""What differs between the targets before legalisation. The optimised graph holds both sides."""

from __future__ import annotations

import numpy as np

from mo.ir.op import ALL_PORTS
from mo.ir.types import TensorType
from mo.ir.value import Value, common_dtype
from mo.ops.elementwise import Pointwise


class ByTarget(Pointwise):
    """In no opset: one tensor, computed in two ways. Each target keeps its own, and the other becomes dead."""

    openvino: Value
    onnx: Value

    symbolic_ports = ALL_PORTS

    def infer(self) -> TensorType:
        return TensorType(common_dtype(self.openvino, self.onnx), self.openvino.shape)

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        return arrays[0]
