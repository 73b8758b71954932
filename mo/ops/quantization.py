"""Ops that round floats to a few evenly spaced levels."""

from __future__ import annotations

from mo.ir.op import ALL_PORTS, Op
from mo.ir.types import TensorType, broadcast
from mo.ir.value import Value


class Quantizer(Op):
    layout_ports = ALL_PORTS
    exact_ports = ALL_PORTS

    def infer(self) -> TensorType:
        return TensorType(self.inputs[0].dtype, broadcast(*(x.shape for x in self.inputs)))


class FakeQuantize(Quantizer, opset=1):
    """The CPU plugin runs a Convolution or a MatMul in INT8 if both operands come from one of these."""

    x: Value
    input_low: Value
    input_high: Value
    output_low: Value
    output_high: Value
    levels: int
    auto_broadcast: str = "numpy"
