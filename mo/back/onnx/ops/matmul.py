"""Matrix multiplication."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.value import Value
from mo.ops.matmul import MatMul


@translates(MatMul)
def matmul(b: OnnxBuilder, op: MatMul) -> Value:
    """ONNX Runtime fuses the Transposes, and a bias."""
    operands = (op.a, op.transpose_a), (op.b, op.transpose_b)
    return b.node("MatMul", *(b.move_axis(x, -1, -2) if swap else x for x, swap in operands), like=op.output)
