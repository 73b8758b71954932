"""MatMul and BatchMatMul."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import is_integer
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.targets import warn_for_openvino

from .._common.integers import wrapping

INTEGER_LIMIT = "The CPU plugin accumulates an integer MatMul in floats, which are exact only up to 2^24."


def warn_of_integer_matmul(b: Builder, *operands: Value) -> None:
    if is_integer(operands[0].dtype) and any(x.tensor is None for x in operands):
        warn_for_openvino(b, "the CPU plugin multiplies integer matrices exactly only while the sums stay below 2^24.")


def _matmul(b: Builder, x: Value, y: Value, transpose_x: bool, transpose_y: bool) -> Value:
    warn_of_integer_matmul(b, x, y)
    return wrapping(b, lambda left, right: b.matmul(left, right, transpose_x, transpose_y), x, y)


@extractor("MatMul", limits=INTEGER_LIMIT)
def matmul(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    x.expect_rank(2, "the first matrix")
    y.expect_rank(2, "the second matrix")
    return _matmul(b, x, y, node.flag("transpose_a"), node.flag("transpose_b"))


@extractor("BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", limits=INTEGER_LIMIT)
def batch_matmul(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    if node.op == "BatchMatMulV3":
        x, y = b.cast(x, node.dtype("Tout")), b.cast(y, node.dtype("Tout"))
    return _matmul(b, x, y, node.flag("adj_x"), node.flag("adj_y"))
