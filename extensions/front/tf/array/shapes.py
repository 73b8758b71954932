"""Ops that read a shape, or give the same elements another one."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from mo.errors import NotKnownError
from mo.front.extractor import extractor
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import Failure
from mo.ir.dims import high, low, provably_different
from mo.ir.types import Shape, i32, i64, inverse, shape_text
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.reduction import ReduceSum
from mo.ops.shape import Transpose
from mo.ops.shape_agnostic import shape_agnostic

from .._common.runtime_axis import RuntimeAxis
from ._open_rank import OpenRank

_shape_matters: WeakKeyDictionary[SourceGraph, dict[str, bool]] = WeakKeyDictionary()


@extractor("Shape", "ShapeN")
def shape(b: Builder, node: SourceNode, *tensors: Value) -> list[Value]:
    return [b.shape_of(x, node.dtype("out_type")) for x in tensors]


@extractor("Size")
def size(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.cast(b.size_of(x), node.dtype("out_type"))


@extractor("Rank")
def rank(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.const(x.rank, i32)


@extractor(
    "Reshape",
    limits="The length of the new shape must be known when converting. "
    "Next to a dimension of 0 that is not the input's own at that axis, OpenVINO does not infer -1 as TensorFlow does.",
)
def reshape(b: Builder, node: SourceNode, x: Value, target: Value) -> Value:
    return b.reshape(x, target, special_zero=_must_copy_zeros(x, target.entries()))


def _must_copy_zeros(x: Value, sizes: Shape) -> bool:
    """TensorFlow infers a -1 next to a 0 from the other dimensions. IR does so only if the 0 is the input's own."""
    maybe_zero = [axis for axis, size in enumerate(sizes) if not provably_different(size, 0)]
    return -1 in sizes and bool(maybe_zero) and all(x.shape[axis : axis + 1] == (sizes[axis],) for axis in maybe_zero)


@extractor("ExpandDims")
def expand_dims(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    if axis.known is not None:
        return b.unsqueeze(guarded(b, x, axis), [axis.require_int("the axis")])
    new = RuntimeAxis(b, axis, x.rank + 1)
    old_axes = b.sub(new.positions, b.cast(b.greater(new.positions, new.number), i64))
    picks = b.select(b.equal(new.positions, new.number), x.rank, old_axes)
    return b.reshape(x, b.gather(b.vector([b.shape_of(x), 1]), picks))


@extractor(
    "Squeeze",
    limits="Without axes, dynamic dimensions are refused unless the graph fixes the result's rank, or the result "
    "reaches only Reshape, Size or a reduction of all axes, directly or through elementwise ops and Gather's indices.",
)
def squeeze(b: Builder, node: SourceNode, x: Value) -> Value | OpenRank:
    if axes := node.ints("squeeze_dims"):
        return b.squeeze(x, axes)
    ones = [axis for axis, dim in enumerate(x.shape) if dim == 1]
    doubtful = [axis for axis, dim in enumerate(x.shape) if axis not in ones and not provably_different(dim, 1)]
    if not doubtful:
        if x.rank and not is_only_reshaped(node):  # the rank depends on which dimensions are 1
            x = guarded(b, x, b.equal(b.shape_of(x), 1))
        return b.squeeze(x, ones)
    recorded = next(iter(node.shapes("_output_shapes")), None)
    if recorded is not None and 0 <= (more := x.rank - len(ones) - len(recorded)) <= len(doubtful):
        if more in (0, len(doubtful)):
            return b.squeeze(x, ones + doubtful[:more])
        return _squeeze_to_rank(b, x, len(recorded))
    if _axes_sliced(node) == x.rank - len(ones):
        return b.squeeze(x, ones)
    error = NotKnownError(
        f"it drops every axis of size 1 from {shape_text(x.shape)}, so the rank of its result is not fixed."
    )
    optional = [axis - sum(one < axis for one in ones) for axis in doubtful]
    return OpenRank(Failure(error.at(b.origin, node.op)), b.squeeze(x, ones), optional)


def _squeeze_to_rank(b: Builder, x: Value, new_rank: int) -> Value:
    """Drop the axes that are 1 at inference time, given how many are left."""
    sizes = b.shape_of(x)
    kept = b.cast(b.not_equal(sizes, 1), i64)
    kept_so_far = b.reduce(ReduceSum, b.mul(b.const(np.tri(x.rank), i64), kept), [1])
    axes = b.reduce(ReduceSum, b.cast(b.less_equal(kept_so_far, np.arange(new_rank)[:, None]), i64), [1])
    return b.reshape(x, b.gather(sizes, axes))


def _axes_sliced(node: SourceNode) -> int:
    """The most axes that a StridedSlice of the node's result indexes: with fewer, TensorFlow would fail."""
    nodes, most = node.scope.graph.nodes, 0
    for consumer in nodes.values():
        if consumer.op == "StridedSlice" and len(consumer.inputs) == 4 and consumer.inputs[0].node == node.name:
            strides = nodes.get(consumer.inputs[3].node)
            if strides and strides.op == "Const":
                no_axis = consumer.integer("ellipsis_mask") | consumer.integer("new_axis_mask")
                most = max(most, strides.array("value").size - no_axis.bit_count())
    return most


def is_only_reshaped(node: SourceNode) -> bool:
    graph = node.scope.graph
    if graph not in _shape_matters:
        matters = _shape_matters[graph] = {}
        for consumer in graph.nodes.values():
            for port, source in enumerate(consumer.inputs):
                matters[source.node] = matters.get(source.node, False) or (consumer.op, port) != ("Reshape", 0)
    return not _shape_matters[graph].get(node.name, True)


@extractor("Transpose")
def transpose(b: Builder, node: SourceNode, x: Value, order: Value) -> Value:
    if order.known_ints is not None:
        return b.transpose(guarded(b, x, order), [axis + x.rank if axis < 0 else axis for axis in order.known_ints])
    return b(Transpose(x, b.mod(order, x.rank))) if x.rank > 1 else x


@extractor("InvertPermutation")
def invert_permutation(b: Builder, node: SourceNode, order: Value) -> Value:
    order.expect_rank(1, "the permutation")
    if order.ints is not None:
        return b.const(inverse(order.ints), order.dtype)
    return b(ScatterNDUpdate(order, b.unsqueeze(order, [1]), b.range(0, b.cast(b.dim(order, 0), order.dtype))))


@extractor("BroadcastArgs")
def broadcast_args(b: Builder, node: SourceNode, first: Value, second: Value) -> Value:
    x, y = (_with_leading_ones(b, short, long) for short, long in [(first, second), (second, first)])
    return b.mul(b.maximum(x, y), b.minimum(b.minimum(x, y), 1))  # the larger, unless one is 0


def _with_leading_ones(b: Builder, sizes: Value, other: Value) -> Value:
    """`sizes`, made at least as long as `other`."""
    if low(shape_agnostic(sizes).expect_rank(1, "a shape")[0]) >= high(
        shape_agnostic(other).expect_rank(1, "a shape")[0]
    ):
        return sizes
    missing = b.maximum(b.sub(b.shape_of(other), b.shape_of(sizes)), 0)
    return b.concat([b.full(missing, 1, sizes.dtype), sizes], 0)
