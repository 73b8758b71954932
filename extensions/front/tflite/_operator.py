"""What the extractors of all TensorFlow Lite ops share: optional inputs, quantisation and fused activations."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from mo.errors import ModelError, UnsupportedError
from mo.front.extractor import FrontExtractorOp, extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.operators import PREFIX
from mo.front.tflite.tensors import Quantization, TensorInfo
from mo.ir.types import f32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.pseudo import DequantizeLinear, QuantizeLinear

_ACTIVATIONS = {"RELU": "Relu", "RELU6": "Relu6", "TANH": "Tanh"}
_TIES = {"QUANTIZE": "up", "MEAN": "up", "AVERAGE_POOL_2D": "away_stored"}
_SKIPS_TANH = ("ADD", "SUB", "MUL", "DIV", "CONV", "DEPTHWISE", "TRANSPOSE", "AVERAGE", "MAX", "L2")  # in LiteRT


def operator(
    *names: str, raw: bool = False, accepts: tuple[type, ...] = (Value,), writes: bool = False, limits: str = ""
) -> Callable[[Callable[..., Any]], type[FrontExtractorOp]]:
    """Like `@extractor`. An absent input arrives as None, and a trailing one not at all.

    The function sees real numbers: its inputs are dequantised, and its outputs get the fused activation and are
    quantised. With `raw` it does all that itself, as suits an op that only moves integers.
    """

    def define(function: Callable[..., Any]) -> type[FrontExtractorOp]:
        @functools.wraps(function)
        def translate(b: Builder, node: SourceNode, *arguments: Any) -> list[Any]:
            given, infos = iter(arguments), input_tensors(node)
            inputs = [None if x is None else next(given) if raw else dequantized(b, next(given), x) for x in infos]
            while inputs and inputs[-1] is None:
                inputs.pop()
            _check_inputs(function, inputs)
            results = function(b, node, *inputs)
            results = list(results) if type(results) in (list, tuple) else [results]
            if len(results) < len(outputs := output_tensors(node)):
                raise ModelError(f"the op gives {len(results)} outputs, but the node has {len(outputs)}.")
            if raw:
                return results
            pairs = zip(results, outputs, strict=False)
            return [quantized(b, activated(b, node, y), info, ties(node)) for y, info in pairs]

        ops = (PREFIX + name for name in names)
        return extractor(*ops, accepts=accepts, writes=writes, limits=limits)(translate)

    return define


def _check_inputs(function: Callable[..., Any], inputs: list[Any]) -> None:
    """The function's signature is the op's definition: an input may be absent only if its annotation allows None."""
    signature = inspect.signature(function)
    try:
        bound = signature.bind(None, None, *inputs)
    except TypeError:
        raise ModelError(f"the node is malformed: the op cannot have {len(inputs)} inputs.") from None
    for name, given in list(bound.arguments.items())[2:]:
        is_absent = any(x is None for x in (given if type(given) is tuple else [given]))
        if is_absent and signature.parameters[name].annotation == "Value":
            raise ModelError(f"the node is malformed: its input {name!r} is absent.")


def builtin_name(node: SourceNode) -> str:
    return node.op.removeprefix(PREFIX)


def input_tensors(node: SourceNode) -> list[TensorInfo | None]:
    return node.attr("input_tensors")


def output_tensors(node: SourceNode) -> list[TensorInfo]:
    return node.attr("output_tensors")


def dequantized(b: Builder, x: Value, info: TensorInfo | None) -> Value:
    if info is None or info.quantization is None:
        return x
    scale, zero_point = _parameters(b, info.quantization)
    if scale.rank > x.rank == len(info.shape):  # a scale for each block
        blocks = b.reshape(x, [*info.quantization.scale.shape[:-1], -1])
        return b.reshape(b(DequantizeLinear(blocks, scale, zero_point)), [info.quantization.scale.shape[0], -1])
    return b(DequantizeLinear(x, scale, zero_point))


def ties(node: SourceNode) -> str:
    """Which way LiteRT's kernel rounds a tie. In layers with weights, ties are rare and its kernels disagree."""
    name, source = builtin_name(node), next(iter(input_tensors(node)), None)
    if name == "QUANTIZE" and source and source.quantization is None:
        return "even"
    return _TIES.get(name, "away")


def quantized(b: Builder, x: Value, info: TensorInfo, ties: str = "away") -> Value:
    if info.quantization is None or info.dtype is None:
        return x
    return b(QuantizeLinear(b.cast(x, f32), *_parameters(b, info.quantization), info.dtype, ties))


def _parameters(b: Builder, quantization: Quantization) -> tuple[Value, Value]:
    """A zero point that all channels share becomes a scalar."""
    scale, zero_point = quantization
    is_shared = (zero_point == zero_point.flat[0]).all()
    return b.const(scale, f32), b.const(zero_point.flat[0] if is_shared else zero_point, f32)


def activated(b: Builder, node: SourceNode, x: Value) -> Value:
    """`x` after the node's `fused_activation_function`."""
    name = node.text("fused_activation_function", "NONE")
    if name == "NONE":
        return x
    if name == "RELU_N1_TO_1":
        return b.minimum(b.maximum(x, -1), 1)
    if name not in _ACTIVATIONS or (name == "TANH" and builtin_name(node).startswith(_SKIPS_TANH)):
        raise UnsupportedError(f"its fused activation, {name}, is not supported.")
    return node.scope.apply(_ACTIVATIONS[name], x)
