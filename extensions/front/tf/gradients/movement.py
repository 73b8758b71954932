"""Gradients of slicing, padding and concatenation."""

from __future__ import annotations

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceSum

from .._common.index_vectors import length_of
from ..array.scatter import SLICE_MASKS
from ._scatter import scatter_add


@extractor("StridedSliceGrad")
def strided_slice_grad(
    b: Builder, node: SourceNode, shape: Value, begin: Value, end: Value, strides: Value, grad: Value
) -> Value:
    masks = {name: node.integer(name) for name in SLICE_MASKS}
    zeros = b.full(shape, 0, grad.dtype)
    return node.scope.apply("TensorStridedSliceUpdate", zeros, begin, end, strides, grad, **masks)


@extractor("MirrorPadGrad")
def mirror_pad_grad(b: Builder, node: SourceNode, grad: Value, paddings: Value) -> Value:
    paddings.expect_rank(2, "the paddings")
    for axis in range(grad.rank):
        pair = b.cast(b.gather(paddings, [axis]), i64)
        if pair.ints != (0, 0):
            length = b.sub(b.dim(grad, axis), b.reduce(ReduceSum, pair, [0, 1]))
            sources = node.scope.apply("MirrorPad", b.range(0, length), pair, mode=node.text("mode"))
            grad = scatter_add(b, grad, sources, axis, length)
    return grad


@extractor("ConcatOffset")
def concat_offset(b: Builder, node: SourceNode, axis: Value, *shapes: Value) -> list[Value]:
    rank, dtype = length_of(shapes[0], "a shape"), shapes[0].dtype
    on_axis = b.cast(b.equal(b.mod(axis, rank), np.arange(rank)), dtype)
    offsets = [b.const([0] * rank, dtype)]
    for shape in shapes[:-1]:
        offsets.append(b.add(offsets[-1], b.mul(shape, on_axis)))
    return offsets
