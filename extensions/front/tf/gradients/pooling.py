"""Gradients of pooling."""

from __future__ import annotations

from collections.abc import Sequence

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs
from mo.ops.guards import guarded
from mo.ops.reduction import CumSum, ReduceMax, ReduceProd, ReduceSum

from .._common.data_format import DataFormat
from ._kernel import KernelAxis, as_pixels, flat_kernel, kernel_axes
from ._scatter import scatter_add, spread

_TIE = 1e-5  # MaxPool3DGrad's CPU kernel gives the gradient to every element that is this close to the maximum
_NAN = "A kernel that covers a NaN may pass its gradient to other elements than in TensorFlow."


def _pooled_axes(
    b: Builder, node: SourceNode, shape: Value, grad: Value, ksize: Sequence[int], strides: Sequence[int]
) -> list[KernelAxis]:
    layout = DataFormat.of(node)
    return kernel_axes(b, node, shape, grad, layout.spatial(ksize, "'ksize'"), layout.spatial(strides, "'strides'"))


@extractor("AvgPoolGrad", "AvgPool3DGrad")
def avg_pool_grad(b: Builder, node: SourceNode, shape: Value, grad: Value) -> Value:
    for axis, length, indices, inside in _pooled_axes(b, node, shape, grad, node.ints("ksize"), node.ints("strides")):
        counted = b.cast(inside, grad.dtype)
        grad = spread(b, grad, indices, b.div(counted, b.reduce(ReduceSum, counted, [1], keep_dims=True)), axis, length)
    return grad


@extractor("MaxPoolGrad", limits=_NAN)
def max_pool_grad(b: Builder, node: SourceNode, x: Value, y: Value, grad: Value) -> Value:
    axes = _pooled_axes(b, node, b.shape_of(x), grad, node.ints("ksize"), node.ints("strides"))
    return _to_first_maximum(b, x, grad, axes)


@extractor("MaxPoolGradV2", limits=f"The kernel size and the strides must be known when converting. {_NAN}")
def max_pool_grad_v2(
    b: Builder, node: SourceNode, x: Value, y: Value, grad: Value, ksize: Value, strides: Value
) -> Value:
    numbers = ksize.require_ints("the kernel size"), strides.require_ints("the strides")
    axes = _pooled_axes(b, node, b.shape_of(x), grad, *numbers)
    return _to_first_maximum(b, x, guarded(b, grad, ksize, strides), axes)


def _to_first_maximum(b: Builder, x: Value, grad: Value, axes: Sequence[KernelAxis]) -> Value:
    """Pools the last axis first, so that a tie goes to the first element in row-major order."""
    if not axes:
        return grad
    axis, length, indices, _ = axes[-1]
    patches = b.gather(x, indices, axis)
    maxima = b.reduce(ReduceMax, patches, [axis + 1])
    is_maximum = b.equal(patches, b.unsqueeze(maxima, [axis + 1]))
    is_first = b.logical_and(is_maximum, b.equal(b(CumSum(b.cast(is_maximum, i32), b.const(axis + 1))), 1))
    grad = b.unsqueeze(_to_first_maximum(b, maxima, grad, axes[:-1]), [axis + 1])
    return scatter_add(b, b.select(is_first, grad, 0), indices, axis, length)


@extractor(
    "MaxPool3DGrad",
    limits=f"Elements within {_TIE} of the maximum all get the gradient, as in TensorFlow on a CPU without oneDNN.",
)
def max_pool_3d_grad(b: Builder, node: SourceNode, x: Value, y: Value, grad: Value) -> Value:
    axes = _pooled_axes(b, node, b.shape_of(x), grad, node.ints("ksize"), node.ints("strides"))
    layout, (axis, length, indices, inside) = DataFormat.of(node), flat_kernel(b, axes)
    y, grad = (b.unsqueeze(as_pixels(b, layout, pooled), [axis + 1]) for pooled in (y, grad))
    is_maximum = b.less(b(Abs(b.sub(b.gather(as_pixels(b, layout, x), indices, axis), y))), _TIE)
    grad = b.select(b.logical_and(is_maximum, b.unsqueeze(inside, [2])), grad, 0)
    shape = b.dims(x, [0, *layout.spatial_axes, layout.channel_axis])
    return b.move_axis(b.reshape(scatter_add(b, grad, indices, axis, length), shape), -1, layout.channel_axis)


@extractor("MaxPoolGradWithArgmax")
def max_pool_grad_with_argmax(b: Builder, node: SourceNode, x: Value, grad: Value, argmax: Value) -> Value:
    x.expect_rank(4)
    indices = b.cast(argmax, i64)
    if not node.flag("include_batch_in_index"):
        image_size = b.reduce(ReduceProd, b.dims(x, [1, 2, 3]), [0])
        indices = b.add(indices, b.unsqueeze(b.mul(b.range(0, b.dim(x, 0)), image_size), [1, 2, 3]))
    return b.reshape(scatter_add(b, grad, indices, 0, b.size_of(x)), b.shape_of(x))
