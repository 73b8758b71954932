"""Activation functions and normalisations."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops import activation as ops
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceSum

from ._operator import builtin_name, operator

_DIRECT = {
    "RELU": "Relu", "RELU6": "Relu6", "LOGISTIC": "Sigmoid", "TANH": "Tanh", "ELU": "Elu", "LOG_SOFTMAX": "LogSoftmax",
}  # fmt: skip
_LOWER_BOUNDS = {"RELU_N1_TO_1": -1, "RELU_0_TO_1": 0}
_LEAST_NORM = 1e-6


@operator(*_DIRECT)
def direct(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply(_DIRECT[builtin_name(node)], x)


@operator(*_LOWER_BOUNDS)
def relu_to_1(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply("ClipByValue", x, b.const(_LOWER_BOUNDS[builtin_name(node)], x.dtype), b.const(1, x.dtype))


@operator("LEAKY_RELU")
def leaky_relu(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply("LeakyRelu", x, alpha=node.real("alpha", 0))


@operator("PRELU")
def prelu(b: Builder, node: SourceNode, x: Value, slope: Value) -> Value:
    rank = max(x.rank, slope.rank)
    return b(ops.PRelu(b.to_rank(x, rank), b.to_rank(slope, rank)))


@operator("GELU")
def gelu(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.Gelu(x, "TANH" if node.flag("approximate", False) else "ERF"))


@operator("HARD_SWISH")
def hard_swish(b: Builder, node: SourceNode, x: Value) -> Value:
    return b(ops.HSwish(x))


@operator("SOFTMAX")
def softmax(b: Builder, node: SourceNode, x: Value) -> Value:
    beta = node.real("beta", 0)
    return node.scope.apply("Softmax", x if beta == 1 else b.mul(x, beta))


@operator("L2_NORMALIZATION")
def l2_normalization(b: Builder, node: SourceNode, x: Value) -> Value:
    squares = b.reduce(ReduceSum, b.mul(x, x), [x.rank - 1], keep_dims=True)
    return b.mul(x, b.power(b.maximum(squares, _LEAST_NORM**2), -0.5))


@operator("LOCAL_RESPONSE_NORMALIZATION")
def local_response_normalization(b: Builder, node: SourceNode, x: Value) -> Value:
    factors = {name: node.real(name) for name in ("bias", "alpha", "beta")}
    return node.scope.apply("LRN", x, depth_radius=node.integer("radius"), **factors)
