"""Gradients of elementwise functions. `x` is the input of the function, and `y` its result."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Exp, Negative

_SELU_SCALE, _SELU_SCALED_ALPHA = 1.0507009873554805, 1.7580993408473768


@extractor("ReluGrad")
def relu_grad(b: Builder, node: SourceNode, grad: Value, x: Value) -> Value:
    return b.mul(grad, b.cast(b.greater(x, 0), grad.dtype))


@extractor("Relu6Grad")
def relu6_grad(b: Builder, node: SourceNode, grad: Value, x: Value) -> Value:
    return b.mul(grad, b.cast(b.logical_and(b.greater(x, 0), b.less(x, 6)), grad.dtype))


@extractor("LeakyReluGrad")
def leaky_relu_grad(b: Builder, node: SourceNode, grad: Value, x: Value) -> Value:
    return b.select(b.greater(x, 0), grad, b.mul(grad, node.real("alpha")))


@extractor("EluGrad")
def elu_grad(b: Builder, node: SourceNode, grad: Value, y: Value) -> Value:
    return b.mul(grad, b.select(b.less(y, 0), b.add(y, 1), 1))


@extractor("SeluGrad")
def selu_grad(b: Builder, node: SourceNode, grad: Value, y: Value) -> Value:
    return b.mul(grad, b.select(b.less(y, 0), b.add(y, _SELU_SCALED_ALPHA), _SELU_SCALE))


@extractor("SoftplusGrad")
def softplus_grad(b: Builder, node: SourceNode, grad: Value, x: Value) -> Value:
    return b.div(grad, b.add(b(Exp(b(Negative(x)))), 1))


@extractor("SoftsignGrad")
def softsign_grad(b: Builder, node: SourceNode, grad: Value, x: Value) -> Value:
    divisor = b.add(b(Abs(x)), 1)
    return b.div(grad, b.mul(divisor, divisor))


@extractor("SigmoidGrad")
def sigmoid_grad(b: Builder, node: SourceNode, y: Value, grad: Value) -> Value:
    return b.mul(b.mul(grad, y), b.sub(1, y))


@extractor("TanhGrad")
def tanh_grad(b: Builder, node: SourceNode, y: Value, grad: Value) -> Value:
    return b.mul(grad, b.sub(1, b.mul(y, y)))


@extractor("SqrtGrad")
def sqrt_grad(b: Builder, node: SourceNode, y: Value, grad: Value) -> Value:
    return _zero_with(b, grad, b.div(b.mul(grad, 0.5), y))


@extractor("RsqrtGrad")
def rsqrt_grad(b: Builder, node: SourceNode, y: Value, grad: Value) -> Value:
    return _zero_with(b, grad, b.mul(b.mul(b.mul(grad, y), b.mul(y, y)), -0.5))


@extractor("ReciprocalGrad", "InvGrad")
def reciprocal_grad(b: Builder, node: SourceNode, y: Value, grad: Value) -> Value:
    return _zero_with(b, grad, b.mul(b.mul(b(Negative(grad)), y), y))


def _zero_with(b: Builder, grad: Value, result: Value) -> Value:
    """TensorFlow passes a gradient of zero on even where the derivative is infinite."""
    return b.select(b.equal(grad, 0), 0, result)
