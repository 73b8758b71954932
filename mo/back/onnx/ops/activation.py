"""Activation functions. Where ONNX has no op for one, it is spelt as ONNX Runtime recognises it."""

from __future__ import annotations

import math

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import f64, is_float
from mo.ir.value import Value
from mo.ops import activation as ops
from mo.ops.elementwise import Abs, Erf, Exp, Log, Negative, Unary

_NAMES: dict[type[Unary], str] = {ops.Sigmoid: "Sigmoid", ops.Tanh: "Tanh"}


@translates(*_NAMES)
def renamed(b: OnnxBuilder, op: Unary) -> Value:
    return b.node(_NAMES[type(op)], op.x, like=op.output)


@translates(ops.Relu)
def relu(b: OnnxBuilder, op: ops.Relu) -> Value:
    return b.node("Relu", op.x, like=op.output) if is_float(op.x.dtype) else b.maximum(op.x, 0)


@translates(ops.Clamp)
def clamp(b: OnnxBuilder, op: ops.Clamp) -> Value:
    limits = np.array([op.min, op.max], float)
    if not is_float(op.x.dtype):
        extremes = np.iinfo(op.x.dtype)
        limits = np.array([int(min(max(limit, extremes.min), extremes.max)) for limit in (op.min, op.max)], op.x.dtype)
    return b.node("Clip", op.x, *(b.const(limit, op.x.dtype) for limit in limits), like=op.output)


@translates(ops.Elu)
def elu(b: OnnxBuilder, op: ops.Elu) -> Value:
    if op.x.dtype == f64:
        return b.select(b.greater(op.x, 0), op.x, b.mul(b.sub(b(Exp(op.x)), 1), op.alpha))
    return b.node("Elu", op.x, like=op.output, alpha=float(op.alpha))


@translates(ops.SoftPlus)
def softplus(b: OnnxBuilder, op: ops.SoftPlus) -> Value:
    if op.x.dtype != f64:
        return b.node("Softplus", op.x, like=op.output)
    small = b(Exp(b(Negative(b(Abs(op.x))))))
    rounded = b.add(small, 1)
    log1p = b.sub(b(Log(rounded)), b.div(b.sub(b.sub(rounded, 1), small), rounded))
    return b.add(b(ops.Relu(op.x)), log1p)


@translates(ops.Swish)
def swish(b: OnnxBuilder, op: ops.Swish) -> Value:
    return b.mul(op.x, b(ops.Sigmoid(op.x)))


@translates(ops.HSigmoid)
def hard_sigmoid(b: OnnxBuilder, op: ops.HSigmoid) -> Value:
    if op.x.dtype == f64:
        return b.div(b(ops.Clamp(b.add(op.x, 3), 0.0, 6.0)), 6)
    return b.node("HardSigmoid", op.x, like=op.output, alpha=1 / 6, beta=0.5)


@translates(ops.HSwish)
def hard_swish(b: OnnxBuilder, op: ops.HSwish) -> Value:
    return b.mul(op.x, b(ops.HSigmoid(op.x))) if op.x.dtype == f64 else b.node("HardSwish", op.x, like=op.output)


@translates(ops.Gelu)
def gelu(b: OnnxBuilder, op: ops.Gelu) -> Value:
    x, is_exact = op.x, op.approximation_mode == "ERF"
    if x.dtype != f64 and b.prefers(20):
        return b.node("Gelu", x, like=op.output, approximate="none" if is_exact else "tanh")
    if is_exact:
        gate = b(Erf(b.div(x, math.sqrt(2))))
    else:
        gate = b(ops.Tanh(b.mul(b.add(x, b.mul(b.power(x, 3), 0.044715)), math.sqrt(2 / math.pi))))
    return b.mul(b.mul(x, 0.5), b.add(gate, 1))


@translates(ops.PRelu)
def prelu(b: OnnxBuilder, op: ops.PRelu) -> Value:
    if op.x.dtype == f64 or not is_float(op.x.dtype) or op.x.shape != op.output.shape:
        return b.select(b.less(op.x, 0), b.mul(op.x, op.slope), op.x)
    if op.slope.scalar is not None:
        return b.node("LeakyRelu", op.x, like=op.output, alpha=float(op.slope.scalar))
    return b.node("PRelu", op.x, op.slope, like=op.output)


@translates(ops.Softmax, ops.LogSoftmax)
def softmax(b: OnnxBuilder, op: ops.AlongAxis) -> Value:
    return b.node(type(op).__name__, op.x, like=op.output, axis=op.axis)
