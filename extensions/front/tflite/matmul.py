"""Fully connected layers and MatMuls."""

from __future__ import annotations

from mo.errors import ShapeError, UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, static, u8
from mo.ir.value import Value
from mo.ops.builder import Builder

from ..tf.math.matmul import INTEGER_LIMIT
from ._operator import activated, dequantized, input_tensors, operator, output_tensors, quantized

_PLAIN, _SHUFFLED = range(2)
_BLOCK_ROWS, _BLOCK_COLUMNS = 4, 16


@operator("FULLY_CONNECTED", raw=True)
def fully_connected(b: Builder, node: SourceNode, x: Value, weights: Value, bias: Value | None = None) -> list[Value]:
    """The weights are [output, input]. With shuffled weights, a second output is the kernel's scratch space."""
    weights.expect_rank(2, "the weights")
    if (layout := node.integer("weights_format", _PLAIN)) != _PLAIN:
        weights = _unshuffled(b, node, weights, layout)
    infos = input_tensors(node)
    real, weights = dequantized(b, x, infos[0]), dequantized(b, weights, infos[1])
    y = _on_last_axis(b, node, real, weights) if node.flag("keep_num_dims", False) else _on_rows(b, real, weights)
    if bias is not None:
        y = b.add(y, b.flatten(dequantized(b, bias, infos[2])))
    y = quantized(b, activated(b, node, y), output_tensors(node)[0])
    return [y] if layout == _PLAIN else [y, x]


def _on_rows(b: Builder, x: Value, weights: Value) -> Value:
    """`x` is cut into rows as long as those of the weights, whatever its shape."""
    if x.rank != 2 or x.shape[1] != weights.shape[1]:
        x = b.reshape(x, [-1, b.dim(weights, 1)])
    return b.matmul(x, weights, transpose_b=True)


def _on_last_axis(b: Builder, node: SourceNode, x: Value, weights: Value) -> Value:
    if x.rank < 2:
        return b.flatten(_on_rows(b, x, weights))
    if x.shape[1:-1] == (1, 1) and x.shape[-1] == weights.shape[1] and weights.tensor is not None:
        # A pooled image, as in squeeze-and-excitation. A MatMul would need a Transpose on either side.
        filters = b.to_rank(b.transpose(weights, [1, 0]), 4)
        return node.scope.apply("Conv2D", x, filters, padding="VALID", strides=[1] * 4)
    return b.matmul(x, weights, transpose_b=True)


def _unshuffled(b: Builder, node: SourceNode, weights: Value, layout: int) -> Value:
    """Shuffled weights are stored block by block, with their top bits flipped."""
    if layout != _SHUFFLED:
        raise UnsupportedError(f"its weights format, {layout}, is not supported.", "Export it with plain weights.")
    rows, columns = static(weights.shape, "the shape of the weights")
    if weights.dtype != u8 or rows % _BLOCK_ROWS or columns % _BLOCK_COLUMNS:
        raise ShapeError(f"shuffled weights must be uint8 in whole blocks of 4 by 16, but are {weights.type}.")
    blocks = b.reshape(weights, [rows // _BLOCK_ROWS, columns // _BLOCK_COLUMNS, _BLOCK_ROWS, _BLOCK_COLUMNS])
    return node.scope.apply("BitwiseXor", b.reshape(b.move_axis(blocks, 1, 2), [rows, columns]), b.const(0x80, u8))


@operator("BATCH_MATMUL", raw=True, limits=INTEGER_LIMIT)
def batch_matmul(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    """An int32 output is the product of the stored integers."""
    adjoints = {name: node.flag(name, False) for name in ("adj_x", "adj_y")}
    if node.dtype("dtype") == i32:
        return node.scope.apply("BatchMatMulV2", b.cast(x, i32), b.cast(y, i32), **adjoints)
    infos = input_tensors(node)
    product = node.scope.apply("BatchMatMulV2", dequantized(b, x, infos[0]), dequantized(b, y, infos[1]), **adjoints)
    return quantized(b, product, output_tensors(node)[0])
