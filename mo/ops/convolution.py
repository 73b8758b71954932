"""Convolutions and their transposes. Data is [batch, channels, *spatial]."""

from __future__ import annotations

from typing import ClassVar

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import Shape, TensorType, shape_text, static
from mo.ir.value import Value, common_dtype
from mo.ops.shape import sizes_of
from mo.ops.window import spans, window_counts


class AnyConvolution(Op):
    x: Value
    weights: Value
    strides: tuple[int, ...]
    pads_begin: tuple[int, ...]
    pads_end: tuple[int, ...]
    dilations: tuple[int, ...]
    auto_pad: str = "explicit"  # or "valid", "same_upper", "same_lower", which ignore the pads

    output_channel_axes: ClassVar[tuple[int, ...]]  # of the weights
    input_channel_axes: ClassVar[tuple[int, ...]]

    def window(self) -> tuple[int, ...]:
        """The shape of the dilated kernel."""
        return spans(static(self.weights.shape[-len(self.strides) :], "the size of the kernel"), self.dilations)

    def spatial_shape(self) -> Shape:
        sizes = self.x.shape[2:]
        return window_counts(sizes, self.window(), self.strides, self.auto_pad, self.pads_begin, self.pads_end)

    def infer(self) -> TensorType:
        batch, channels, *_ = self.x.expect_rank(len(self.strides) + 2)
        weights = self.weights.expect_rank(self.x.rank + len(self.input_channel_axes) - 1, "the weights")
        if dims.provably_different(channels, dims.product(weights[axis] for axis in self.input_channel_axes)):
            raise ShapeError(
                f"the channels of {shape_text(self.x.shape)} do not fit the weights {shape_text(weights)}."
            )
        filters = dims.product(weights[axis] for axis in self.output_channel_axes)
        return TensorType(common_dtype(self.x, self.weights), (batch, filters, *self.spatial_shape()))

    def weight_axes(self, port: int) -> tuple[int, ...] | None:
        return self.output_channel_axes if port == 1 else None


class Convolution(AnyConvolution, opset=1):
    """The weights are [outputs, inputs, *kernel]."""

    output_channel_axes = (0,)
    input_channel_axes = (1,)


class GroupConvolution(AnyConvolution, opset=1):
    """The weights are [groups, outputs per group, inputs per group, *kernel]."""

    output_channel_axes = (0, 1)
    input_channel_axes = (0, 2)


class TransposedConvolution(AnyConvolution):
    """With `output_shape`, "same_lower" crops the odd element from the end, as the gradient of "same_upper" does."""

    output_padding: tuple[int, ...] | None = None
    output_shape: Value | None = None  # the spatial dimensions of the result

    def spatial_shape(self) -> Shape:
        if self.output_shape is not None:
            return sizes_of(self.output_shape)
        extras = self.output_padding or (0,) * len(self.strides)
        axes = zip(self.x.shape[2:], self.strides, self.window(), extras, strict=True)
        sizes = tuple((size - 1) * stride + kernel + extra for size, stride, kernel, extra in axes)
        if self.auto_pad != "explicit":
            return sizes
        return tuple(size - begin - end for size, begin, end in zip(sizes, self.pads_begin, self.pads_end, strict=True))


class ConvolutionBackpropData(TransposedConvolution, opset=1):
    """The weights are [inputs, outputs, *kernel]."""

    output_channel_axes = (1,)
    input_channel_axes = (0,)


class GroupConvolutionBackpropData(TransposedConvolution, opset=1):
    """The weights are [groups, inputs per group, outputs per group, *kernel]."""

    output_channel_axes = (0, 2)
    input_channel_axes = (0, 1)
