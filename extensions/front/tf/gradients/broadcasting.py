"""Gradients of broadcasting, which are sums over the axes that were stretched."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from mo.errors import ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.handles import Composite
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceProd, ReduceSum
from mo.ops.shape_agnostic import shape_agnostic_entries

from .._common.data_format import DataFormat
from .._common.index_vectors import length_of, with_length
from ..array.shapes import is_only_reshaped


class _BroadcastAxes(Composite):
    """The axes along which `shape` is broadcast against `other`. Even their number may depend on the inputs' shapes."""

    def __init__(self, shape: Value, other: Value) -> None:
        self.shape, self.other = shape, other  # of equal lengths

    def parts(self) -> list[Value]:
        return [self.shape, self.other]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        return type(self)(*parts)


@extractor("BiasAddGrad")
def bias_add_grad(b: Builder, node: SourceNode, grad: Value) -> Value:
    return b.reduce(ReduceSum, grad, [0, *DataFormat.of(node, grad.rank).spatial_axes])


@extractor("BroadcastGradientArgs", limits="Unless both shapes are constant, only Sum can read the axes.")
def broadcast_gradient_args(b: Builder, node: SourceNode, *shapes: Value) -> list[Value | _BroadcastAxes]:
    lengths = [length_of(shape, "a shape") for shape in shapes]
    first, second = (
        b.vector([*[1] * (max(lengths) - length), with_length(b, shape, length)])
        for shape, length in zip(shapes, lengths, strict=True)
    )
    if first.ints is None or second.ints is None:
        return [_BroadcastAxes(first, second), _BroadcastAxes(second, first)]
    if any(x != y and 1 not in (x, y) for x, y in zip(first.ints, second.ints, strict=True)):
        raise ShapeError(f"the shapes {list(first.ints)} and {list(second.ints)} do not broadcast.")
    differ = shapes[0].ints != shapes[1].ints
    return [
        b.const([axis for axis, dim in enumerate(dims) if dim == 1 and differ], shapes[0].dtype)
        for dims in (first.ints, second.ints)
    ]


@extractor("Sum", accepts=(Value, _BroadcastAxes))
def sum_over_broadcast_axes(b: Builder, node: SourceNode, grad: Value, axes: _BroadcastAxes) -> Value:
    if not node.flag("keep_dims") and not is_only_reshaped(node):
        raise UnsupportedError("the rank of its result depends on which dimensions are 1.", "Sum with keepdims=True.")
    own, other = shape_agnostic_entries(axes.shape), shape_agnostic_entries(axes.other)
    if grad.rank < len(own):  # it may be higher, because BatchMatMul broadcasts only its leading axes
        raise ShapeError(f"the gradient must have rank {len(own)} or more, but is {grad.type}.")
    grad = b.reduce(ReduceSum, grad, [axis for axis, dim in enumerate(own) if dim == 1], keep_dims=True)
    for axis, dim in enumerate(own):
        if not isinstance(dim, int) and other[axis] not in (1, dim):
            grad = _summed_to(b, grad, axis, b.gather(axes.shape, axis))
    return grad


def _summed_to(b: Builder, grad: Value, axis: int, length: Value) -> Value:
    """Sums along `axis` if `length` is 1 at inference time. Otherwise the axis has that length already."""
    before, after = b.dims(grad, range(axis)), b.dims(grad, range(axis + 1, grad.rank))
    outer, inner = (b.reduce(ReduceProd, b.vector([dims, 1]), [0]) for dims in (before, after))
    terms = b.select(b.equal(length, 1), b.dim(grad, axis), 1)
    total = b.reduce(ReduceSum, b.reshape(grad, [outer, terms, b.mul(length, inner)]), [1])
    return b.reshape(total, [before, length, after])
