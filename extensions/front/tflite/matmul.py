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
    rows, weights = dequantized(b, x, infos[0]), dequantized(b, weights, infos[1])
    keeps_rank = node.flag("keep_num_dims", False)
    y = b.matmul(rows if keeps_rank and x.rank > 1 else _as_matrix(b, rows, weights), weights, transpose_b=True)
    if keeps_rank and x.rank == 1:
        y = b.flatten(y)
    if bias is not None:
        y = b.add(y, b.flatten(dequantized(b, bias, infos[2])))
    y = quantized(b, activated(b, node, y), output_tensors(node)[0])
    return [y] if layout == _PLAIN else [y, x]


def _as_matrix(b: Builder, x: Value, weights: Value) -> Value:
    width = weights.shape[1]
    if x.rank == 2 and x.shape[1] == width:
        return x
    return b.reshape(x, [-1, width if weights.tensor is not None else b.dim(weights, 1)])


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
