"""The elements that the kernel of a pooling or a convolution covers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceProd
from mo.ops.window import spans

from .._common.data_format import DataFormat
from .._common.index_vectors import with_length
from ..nn.patches import same_padding


class KernelAxis(NamedTuple):
    axis: int
    length: Value  # of the input
    indices: Value  # [outputs, kernel]. In the padding, that of the nearest element
    inside: Value  # [outputs, kernel]. False in the padding


def kernel_axes(
    b: Builder,
    node: SourceNode,
    shape: Value,
    grad: Value,
    kernel: tuple[int, ...],
    strides: tuple[int, ...],
    dilations: Sequence[int] = (),
) -> list[KernelAxis]:
    """One for each spatial axis. `shape` is that of the forward op's input, and `grad` has the shape of its result."""
    layout, dilations = DataFormat.of(node), dilations or (1,) * len(kernel)
    grad.expect_rank(layout.rank, "the gradient")
    lengths, pads = b.gather(b.vector(with_length(b, shape, layout.rank)), layout.spatial_axes), layout.padding(node)
    begin = b.ints(pads.begin)
    if pads.auto_pad == "same_upper":
        begin, _ = same_padding(b, lengths, tuple(spans(kernel, dilations)), strides)
    axes = []
    for i, axis in enumerate(layout.spatial_axes):
        length = b.gather(lengths, i)
        starts = b.sub(b.mul(b.range(0, b.dim(grad, axis)), strides[i]), b.gather(begin, i))
        covered = b.add(b.unsqueeze(starts, [1]), b.range(0, kernel[i] * dilations[i], dilations[i]))
        indices = b.maximum(b.minimum(covered, b.sub(length, 1)), 0)
        axes.append(KernelAxis(axis, length, indices, b.equal(indices, covered)))
    return axes


def flat_kernel(b: Builder, axes: Sequence[KernelAxis]) -> KernelAxis:
    """The spatial axes as one, which is axis 1 of `as_pixels`.

    One Gather then reads every kernel, and the rank stays low.
    """
    _, length, indices, inside = axes[0]
    for axis in axes[1:]:
        shape = b.mul(b.shape_of(indices), b.shape_of(axis.indices))
        indices = b.add(b.unsqueeze(b.mul(indices, axis.length), [1, 3]), b.unsqueeze(axis.indices, [0, 2]))
        inside = b.logical_and(b.unsqueeze(inside, [1, 3]), b.unsqueeze(axis.inside, [0, 2]))
        length, indices, inside = b.mul(length, axis.length), b.reshape(indices, shape), b.reshape(inside, shape)
    return KernelAxis(1, length, indices, inside)


def as_pixels(b: Builder, layout: DataFormat, x: Value) -> Value:
    """[batch, pixels, channels]"""
    pixels = b.reduce(ReduceProd, b.dims(x, layout.spatial_axes), [0])
    return b.reshape(b.move_axis(x, layout.channel_axis, -1), [b.dim(x, 0), pixels, b.dim(x, layout.channel_axis)])
