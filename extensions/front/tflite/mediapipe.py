"""MediaPipe's custom ops. Their options are not FlexBuffers, but the C structs of the builtin ops that they extend."""

from __future__ import annotations

import struct
from typing import NamedTuple

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.schema import member
from mo.ir.types import f32, i32
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import activated, input_tensors, operator, output_tensors

_PADDINGS = {1: "SAME", 2: "VALID"}
_MAX_WINDOW = 1024  # elements


class _Pooling(NamedTuple):
    padding: str
    strides: tuple[int, int]  # height and width
    kernel: tuple[int, int]
    activation: str


def _words(node: SourceNode, count: int) -> tuple[int, ...]:
    """The first fields of the struct, which begins with the padding and the two strides."""
    content = node.attr("custom_options", b"")
    words = struct.unpack_from(f"<{count}i", content) if len(content) >= 4 * count else None
    if not words or words[0] not in _PADDINGS or min(words[:5]) < 1:
        raise ModelError("its options are damaged, or are not those of MediaPipe's op of this name.")
    return words


def _pooling(node: SourceNode) -> _Pooling:
    padding, stride_w, stride_h, width, height, activation = _words(node, 6)
    if height * width > _MAX_WINDOW:
        raise UnsupportedError(f"its window of {height}x{width} has more than {_MAX_WINDOW:,} elements.")
    name = member("ActivationFunctionType", activation)
    return _Pooling(_PADDINGS[padding], (stride_h, stride_w), (height, width), name)


@operator("Custom.Convolution2DTransposeBias")
def convolution_2d_transpose_bias(b: Builder, node: SourceNode, x: Value, filters: Value, bias: Value) -> Value:
    """The filters are [output, height, width, input]."""
    x.expect_rank(4)
    filters.expect_rank(4, "the filters")
    padding, stride_w, stride_h = _words(node, 3)
    sizes = []
    for axis, stride in (1, stride_h), (2, stride_w):
        excess: Value | int | None = _declared_excess(node, axis, stride)
        if excess is None:
            excess = 0 if _PADDINGS[padding] == "SAME" else b.sub(b.dim(filters, axis), stride)
        sizes.append(b.add(b.mul(b.dim(x, axis), stride), excess))
    operands = b.vector(sizes), b.move_axis(filters, 0, 2), x
    y = node.scope.apply(
        "Conv2DBackpropInput", *operands, padding=_PADDINGS[padding], strides=[1, stride_h, stride_w, 1]
    )
    return node.scope.apply("BiasAdd", y, bias)


def _declared_excess(node: SourceNode, axis: int, stride: int) -> int | None:
    """Several output dimensions fit one input dimension, and XNNPACK takes the one that the file declares."""
    infos = input_tensors(node)[0], *output_tensors(node)[:1]
    sizes = [info.shape[axis] for info in infos if info and len(info.shape) == 4]
    match sizes:
        case [int(given), int(wanted)]:
            return wanted - given * stride
    return None


@operator("Custom.MaxPoolingWithArgmax2D", limits=f"The window has at most {_MAX_WINDOW:,} elements.")
def max_pooling_with_argmax_2d(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    """An index is the first position of the maximum within its window, plus 0.1, as a float."""
    padding, strides, kernel, activation = _pooling(node)
    y = node.scope.apply("MaxPool", x, padding=padding, strides=[1, *strides, 1], ksize=[1, *kernel, 1])
    reach = b.add(b.mul(b.sub(b.dims(y, [1, 2]), 1), np.array(strides)), 1)
    missing = b.maximum(b.sub(b.add(reach, np.array(kernel) - 1), b.dims(x, [1, 2])), 0)
    before = b.div(missing, 2)
    padded = b.pad(x, [0, before, 0], [0, b.sub(missing, before), 0], -np.inf)
    indices = b.full_like(y, 0.1)
    for position, start in reversed(list(enumerate(np.ndindex(kernel)))):
        candidate = b.slices(padded, [1, 2], start, b.add(reach, np.array(start)), strides)
        indices = b.select(b.equal(candidate, y), position + 0.1, indices)
    pool = SourceNode(node.name, node.op, attrs={"fused_activation_function": activation})
    pool.scope = node.scope
    return [activated(b, pool, y), indices]


@operator("Custom.MaxUnpooling2D", limits="The strides equal the window, and the indices are MediaPipe's floats.")
def max_unpooling_2d(b: Builder, node: SourceNode, x: Value, indices: Value) -> Value:
    """Each element becomes a window of zeros, with the element at its index."""
    _, strides, (height, width), _ = _pooling(node)
    x.expect_rank(4)
    indices.expect_rank(4, "the indices")
    if strides != (height, width) or indices.dtype != f32:
        cause = "only MediaPipe's form, with float indices and with strides that equal the window, is supported."
        raise UnsupportedError(cause, "Convert the TensorFlow model that the file was made from.")
    positions = np.arange(height * width).reshape(height, 1, width, 1)
    is_hit = b.equal(b.unsqueeze(b.cast(indices, i32), [2, 4]), positions)
    windows = b.select(is_hit, b.unsqueeze(x, [2, 4]), 0)
    return b.reshape(windows, [b.dim(x, 0), b.mul(b.dim(x, 1), height), b.mul(b.dim(x, 2), width), b.dim(x, 3)])
