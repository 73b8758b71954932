"""Random numbers."""

from __future__ import annotations

from mo.ir import dims
from mo.ir.op import ALL_PORTS, Op
from mo.ir.types import DType, TensorType
from mo.ir.value import Value


class RandomUniform(Op, opset=8):
    """Numbers from `low` up to but without `high`, new ones at each inference. Floats have 23 random bits."""

    shape: Value
    low: Value
    high: Value
    output_type: DType
    global_seed: int
    op_seed: int

    pure = False
    exact_ports = ALL_PORTS

    def infer(self) -> TensorType:
        self.shape.expect_rank(1, "the shape")
        return TensorType(self.output_type, tuple(dims.maximum(size, 0) for size in self.shape.entries()))
