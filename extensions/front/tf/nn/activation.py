"""Activation functions."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.ops import activation as ops
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs

_DIRECT = {"Sigmoid": ops.Sigmoid, "Tanh": ops.Tanh, "Softplus": ops.SoftPlus}
_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805


@extractor(*_DIRECT)
def direct(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(_DIRECT[node.op](x))


@extractor("Relu", limits="The CPU plugin may turn NaN into 0.")
def relu(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.Relu(x)) if is_float(x.dtype) else b.maximum(x, 0)


@extractor("Relu6")
def relu6(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.Clamp(x, 0.0, 6.0)) if is_float(x.dtype) else b.minimum(b.maximum(x, 0), 6)


@extractor("LeakyRelu")
def leaky_relu(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.PRelu(x, b.const(node.real("alpha"), x.dtype)))


@extractor("Elu")
def elu(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.Elu(x, 1.0))


@extractor("Selu")
def selu(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.mul(b(ops.Elu(x, _SELU_ALPHA)), _SELU_SCALE)


@extractor("Softsign")
def softsign(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.div(x, b.add(b(Abs(x)), 1))


@extractor("Softmax")
def softmax(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.Softmax(x, x.rank - 1))


@extractor("LogSoftmax")
def log_softmax(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.LogSoftmax(x, x.rank - 1))
