"""Constructing complex tensors, reading their parts, and their arithmetic."""

from __future__ import annotations

import functools

from mo.errors import UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.complex import Complex, part_type
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.shape import Broadcast
from mo.ops.shape_agnostic import shape_agnostic

from . import _formulas as cn

_COMPLEX = (Complex,)
_FINITE = "For complex numbers, an infinite operand or a pole may give NaN where TensorFlow gives 0 or infinity."

_MEASURES = {"Real": lambda b, z: z.real, "Imag": lambda b, z: z.imag, "ComplexAbs": cn.magnitude, "Angle": cn.angle}
_UNARY = {
    "Square": cn.square, "Sqrt": cn.sqrt, "Rsqrt": lambda b, z: cn.reciprocal(b, cn.sqrt(b, z)), "Exp": cn.exp,
    "Log": cn.log, "Reciprocal": cn.reciprocal, "Inv": cn.reciprocal, "Sign": cn.sign, "Sin": cn.sin, "Cos": cn.cos,
}  # fmt: skip
_BINARY = {"Mul": cn.product, "Div": cn.quotient, "RealDiv": cn.quotient, "Pow": cn.power}
_GUARDED = {"MulNoNan": cn.product, "DivNoNan": cn.quotient}


@extractor("Complex", limits="A complex tensor cannot be a model's input, output or state, or an element of a list.")
def from_parts(b: Builder, node: SourceNode, real: Value, imag: Value) -> Complex:
    if not real.rank and not imag.rank:
        return Complex(real, imag)
    return Complex(_stretched(b, real, imag), _stretched(b, imag, real))


def _stretched(b: Builder, x: Value, other: Value) -> Value:
    if not other.rank or shape_agnostic(x).shape == shape_agnostic(other).shape:
        return x
    return b(Broadcast(x, b.shape_of(other), "bidirectional"))


@extractor(*_MEASURES, accepts=_COMPLEX)
def measure(b: Builder, node: SourceNode, z: Complex) -> Value:
    return _MEASURES[node.op](b, z)


@extractor("Cast", accepts=_COMPLEX)
def cast(b: Builder, node: SourceNode, z: Complex) -> Value | Complex:
    dtype = node.dtype("DstT")
    target = tf_dtype_number(part_type(dtype) if dtype.kind == "c" else dtype)
    cast_part = functools.partial(node.scope.apply, "Cast", DstT=target, Truncate=node.flag("Truncate"))
    return z.map(cast_part) if dtype.kind == "c" else cast_part(z.real)


@extractor("Conj", accepts=_COMPLEX)
def conjugate(b: Builder, node: SourceNode, z: Complex) -> Complex:
    return cn.conjugate(b, z)


@extractor("ConjugateTranspose", accepts=(Complex, Value))
def conjugate_transpose(b: Builder, node: SourceNode, x: Complex | Value, order: Value) -> Complex | Value:
    return node.scope.apply("Transpose", cn.conjugate(b, x) if isinstance(x, Complex) else x, order)


@extractor(*_UNARY, accepts=_COMPLEX, limits=_FINITE)
def unary(b: Builder, node: SourceNode, z: Complex) -> Complex:
    return _UNARY[node.op](b, z)


@extractor(*_BINARY, accepts=_COMPLEX, limits=_FINITE)
def binary(b: Builder, node: SourceNode, z: Complex, w: Complex) -> Complex:
    return _BINARY[node.op](b, z, w)


@extractor(*_GUARDED, accepts=_COMPLEX)
def guarded(b: Builder, node: SourceNode, z: Complex, w: Complex) -> Complex:
    return cn.zero_where(b, cn.is_zero(b, w), _GUARDED[node.op](b, z, w))


@extractor("SquaredDifference", accepts=_COMPLEX)
def squared_difference(b: Builder, node: SourceNode, z: Complex, w: Complex) -> Complex:
    real = cn.squared_magnitude(b, node.scope.apply("Sub", z, w))
    return Complex(real, b.full_like(real, 0))


@extractor("OnesLike", accepts=_COMPLEX)
def ones_like(b: Builder, node: SourceNode, z: Complex) -> Complex:
    return Complex(b.full_like(z.real, 1), b.full_like(z.real, 0))


@extractor("Equal", "NotEqual", accepts=_COMPLEX)
def equality(b: Builder, node: SourceNode, z: Complex, w: Complex) -> Value:
    compare = functools.partial(node.scope.apply, node.op, **node.own_attrs())
    join = b.logical_and if node.op == "Equal" else b.logical_or
    return join(compare(z.real, w.real), compare(z.imag, w.imag))


@extractor("MatMul", accepts=_COMPLEX)
def matmul(b: Builder, node: SourceNode, z: Complex, w: Complex) -> Complex:
    return cn.bilinear(b, functools.partial(node.scope.apply, node.op, **node.own_attrs()), z, w)


@extractor("BatchMatMul", "BatchMatMulV2", "BatchMatMulV3", accepts=_COMPLEX)
def batch_matmul(b: Builder, node: SourceNode, z: Complex, w: Complex) -> Complex:
    adjoint_z, adjoint_w = node.flag("adj_x"), node.flag("adj_y")
    left, right = cn.conjugate(b, z) if adjoint_z else z, cn.conjugate(b, w) if adjoint_w else w
    return cn.bilinear(b, lambda x, y: b.matmul(x, y, adjoint_z, adjoint_w), left, right)


@extractor("Einsum", accepts=_COMPLEX)
def einsum(b: Builder, node: SourceNode, *operands: Complex) -> Complex:
    if len(operands) > 2:
        raise UnsupportedError("it has more than two complex operands.", "Split it into ops of two operands each.")
    real_einsum = functools.partial(node.scope.apply, node.op, **node.own_attrs())
    return cn.bilinear(b, real_einsum, *operands) if operands[1:] else operands[0].map(real_einsum)
