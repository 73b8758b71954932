"""Keeps OpenVINO from merging constant factors whose product does not fit in f32."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.middle.match.constants import exponents, product_fits, with_constant
from mo.middle.workarounds.barriers import with_barrier
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution
from mo.ops.elementwise import Add, Divide, Multiply, Subtract
from mo.ops.matmul import MatMul
from mo.ops.shape import Transpose, View

_LONGEST_CHAIN = 16


def _link(op: Op) -> tuple[Value, Value | None] | None:
    """The data and the factor of an op that OpenVINO may move a factor across."""
    if isinstance(op, View | Transpose):
        return op.inputs[0], None
    if isinstance(op, MatMul | AnyConvolution):
        return (op.inputs[0], op.inputs[1]) if op.inputs[1].tensor is not None else None
    if isinstance(op, Add | Subtract | Multiply | Divide) and (operands := with_constant(op)):
        return operands[0], operands[1] if isinstance(op, Multiply | Divide) else None
    return None


@workaround(Multiply, Divide, MatMul, AnyConvolution, seen_in="2026.5", device="any")
def block_fusion_of_extreme_factors(b: Builder, op: Op) -> Value | None:
    """Multiply(Multiply(x, 1e30), 1e20) -> Multiply(barrier(Multiply(x, 1e30)), 1e20)

    `LinOpSequenceFusion` merges such factors, and `MatMulMultiplyFusion` folds them into weights. The merged factor may
    overflow or underflow though no result does.
    """
    if not is_float(op.output.dtype) or not (own := _link(op)) or not _link(own[0].producer):
        return None
    low, high, weights, link = 0, 0, None, op
    for length in range(_LONGEST_CHAIN):
        if not (found := _link(link)):
            break
        x, factor = found
        if factor and isinstance(link, MatMul | AnyConvolution):
            if weights:
                break
            weights = factor
        elif factor:
            least, most = exponents(factor, inverted=isinstance(link, Divide))
            low, high = low + least, high + most
        if factor and length and not product_fits((low, high), weights):
            return with_barrier(b, op, op.inputs.index(own[0]))
        link = x.producer
    return None
