"""Convolutions, their transposes, and the bias that follows them."""

from __future__ import annotations

import math

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import Dim, Sym, provably_different
from mo.ir.types import is_static, shape_text, static
from mo.ir.value import Value
from mo.ops import convolution as ops
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.window import spans, window_counts

from .._common.data_format import DataFormat
from .._common.float_math import WIDE_INTEGERS, as_float
from ._dynamic_kernel import DynamicKernel

_LIMITS = (
    "A filter of dynamic shape takes a Loop over the kernel, which is much slower. "
    f"With a static filter, the channels of a grouped convolution must be static too. {WIDE_INTEGERS}"
)


@extractor("BiasAdd", "BiasAddV1")
def bias_add(b: Builder, node: SourceNode, x: Value, bias: Value) -> Value:
    layout = DataFormat.of(node, x.rank)
    if x.rank < 2 or bias.rank != 1 or provably_different(x.shape[layout.channel_axis], bias.shape[0]):
        raise ShapeError(f"the bias {bias.type} needs an input of rank 2 or more with as many channels, not {x.type}.")
    return b.add(x, layout.per_channel(b, bias))


@extractor("Conv2D", "Conv3D", "DepthwiseConv2dNative", limits=_LIMITS)
def convolution(b: Builder, node: SourceNode, x: Value, filters: Value) -> Value:
    return convolve(b, node, DataFormat.of(node), x, filters)


@extractor("Conv", limits=_LIMITS)
def batched_convolution(b: Builder, node: SourceNode, x: Value, filters: Value) -> Value:
    layout, batch_rank = DataFormat.of(node, filters.rank), node.integer("batch_dims")
    if batch_rank == 1:
        return convolve(b, node, layout, x, filters)
    x.expect_rank(batch_rank + layout.rank - 1)
    y = convolve(b, node, layout, b.reshape(x, [-1, b.dims(x, range(batch_rank, x.rank))]), filters)
    return b.reshape(y, [b.dims(x, range(batch_rank)), b.dims(y, range(1, y.rank))])


def convolve(b: Builder, node: SourceNode, layout: DataFormat, x: Value, filters: Value) -> Value:
    """The convolution that the attributes of `node` describe."""
    x.expect_rank(layout.rank)
    if not is_static(filters.shape):
        return DynamicKernel(b, node, layout, filters, _dilations(node, layout)).convolved(x)
    weights = _weights(b, node, layout, filters, x.shape[layout.channel_axis])
    kind = ops.Convolution if weights.rank == layout.rank else ops.GroupConvolution
    pads, strides = layout.padding(node), layout.spatial_attr(node, "strides")
    data = channels_first_data(b, layout, x, weights, kind)
    y = b(kind(data, weights, strides, pads.begin, pads.end, _dilations(node, layout), pads.auto_pad))
    return layout.from_channels_first(b, b.cast(y, x.dtype))


@extractor("Conv2DBackpropInput", "Conv3DBackpropInputV2", "DepthwiseConv2dNativeBackpropInput", limits=_LIMITS)
def transposed_convolution(b: Builder, node: SourceNode, sizes: Value, filters: Value, x: Value) -> Value:
    layout = DataFormat.of(node)
    x.expect_rank(layout.rank)
    channels: Value | None = None
    if sizes.shape == (layout.rank,):
        channels, sizes = b.gather(sizes, layout.channel_axis), b.gather(sizes, layout.spatial_axes)
    elif sizes.shape != (layout.rank - 2,):
        raise ShapeError(f"the shape of the result must be {layout.rank} numbers, but are {sizes.type}.")
    if not is_static(filters.shape):
        return DynamicKernel(b, node, layout, filters, _dilations(node, layout)).transposed(x, sizes, channels)

    weights = _weights(b, node, layout, filters, None if channels is None else channels.entries()[0])
    kind = ops.ConvolutionBackpropData if weights.rank == layout.rank else ops.GroupConvolutionBackpropData
    data = channels_first_data(b, layout, x, weights, kind)
    pads, strides, dilations = layout.padding(node), layout.spatial_attr(node, "strides"), _dilations(node, layout)
    kernel = spans(static(filters.shape[:-2]), dilations)
    counts = window_counts(sizes.entries(), kernel, strides, pads.auto_pad, pads.begin, pads.end)
    if any(map(provably_different, counts, data.shape[2:])):
        raise ShapeError(f"the spatial dimensions {shape_text(sizes.entries())} cannot come from an input of {x.type}.")

    op = kind(data, weights, strides, pads.begin, pads.end, dilations, "explicit", (0,) * len(strides))
    y = _sized(b, op, sizes, pads.auto_pad == "same_upper")
    if channels is not None and channels.known is None:  # one group was assumed: inference must fail with more
        y = _with_channels(b, y, channels)
    return layout.from_channels_first(b, b.cast(y, x.dtype))


def _sized(b: Builder, op: ops.TransposedConvolution, sizes: Value, same: bool) -> Value:
    """The result of `op` with these spatial dimensions, in one layer if that is safe."""
    axes = zip(op.x.shape[2:], op.strides, op.window(), sizes.entries(), strict=True)
    excess = [(count - 1) * stride + span - size for count, stride, span, size in axes]
    if not is_static(excess):
        return _cropped(b, op, sizes, same)
    if sizes.tensor is None and not all(isinstance(size, Sym) for size in sizes.entries()):
        if any(span < max(stride, 2) for span, stride in zip(op.window(), op.strides, strict=True)):
            return _cropped(b, op, sizes, same)  # the CPU plugin can hang if it pads such a kernel itself
        # A dimension that is known but not constant may follow another tensor when the IR is reshaped.
        return b(op.replace(output_shape=sizes, auto_pad="same_lower" if same else "explicit"))
    begin = tuple(max(total, 0) // 2 for total in static(excess)) if same else op.pads_begin
    rest = [total - first for total, first in zip(static(excess), begin, strict=True)]
    end, extra = (tuple(max(sign * amount, 0) for amount in rest) for sign in (1, -1))
    return b(op.replace(pads_begin=begin, pads_end=end, output_padding=extra))


def _cropped(b: Builder, op: ops.TransposedConvolution, sizes: Value, same: bool) -> Value:
    """The largest result that the strides allow, cropped to `sizes`.

    The CPU plugin ignores a change of `output_shape` between inferences unless the shape of the data changes too.
    """
    slack = tuple(stride - 1 for stride in op.strides)
    largest, axes, wanted = b(op.replace(output_padding=slack)), range(2, op.x.rank), b.vector(sizes)
    start = b.ints([0] * len(axes))
    if same:
        excess = b.sub(b.sub(b.dims(largest, axes), b.ints(slack)), wanted)
        start = b.div(b.maximum(excess, 0), 2)
    return b.slices(largest, axes, start, b.add(start, wanted))


def _dilations(node: SourceNode, layout: DataFormat) -> tuple[int, ...]:
    return layout.spatial(node.ints("dilations", ()) or (1,) * layout.rank, "'dilations'")


def _weights(b: Builder, node: SourceNode, layout: DataFormat, filters: Value, channels: Dim | None) -> Value:
    """[*kernel, inputs, outputs] as [outputs, inputs, *kernel], with a leading axis of groups if there are several.

    `channels` are those that the forward convolution reads: nothing else tells the number of groups.
    """
    *kernel, inputs, outputs = static(filters.expect_rank(layout.rank, "the filter"), "the shape of the filter")
    if "Depthwise" in node.op or (isinstance(channels, int) and channels != inputs):  # its shape is built in
        filters = guarded(b, filters, b.shape_of(filters))
    if "Depthwise" in node.op:
        groups, outputs, inputs = inputs, inputs * outputs, 1
        filters = b.reshape(filters, [*kernel, inputs, outputs])
    else:
        groups = channels // inputs if isinstance(channels, int) and inputs else 1
    if not groups or not inputs or outputs % groups or (isinstance(channels, int) and channels != groups * inputs):
        raise ShapeError(f"{channels} channels do not fit a filter of {shape_text([*kernel, inputs, outputs])}.")
    weights = b.transpose(as_float(b, filters), [layout.rank - 1, layout.rank - 2, *range(len(kernel))])
    return weights if groups == 1 else b.reshape(weights, [groups, outputs // groups, inputs, *kernel])


def channels_first_data(
    b: Builder, layout: DataFormat, x: Value, weights: Value, kind: type[ops.AnyConvolution]
) -> Value:
    """`x` with its channels first, and their number fixed: the CPU plugin picks a kernel by it."""
    data = layout.to_channels_first(b, b.cast(x, weights.dtype))
    if not isinstance(data.shape[1], Sym):
        return data
    return _with_channels(b, data, math.prod(static(weights.shape)[axis] for axis in kind.input_channel_axes))


def _with_channels(b: Builder, x: Value, channels: Value | int) -> Value:
    return b.reshape(x, [0, channels, *[0] * (x.rank - 2)], special_zero=True)
