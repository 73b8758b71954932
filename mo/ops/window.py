"""The geometry that convolution and pooling share: a kernel slides over the spatial axes."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.types import Shape, shape_text


def spans(kernel: Sequence[int], dilations: Sequence[int]) -> tuple[int, ...]:
    """The shape of a kernel once it is dilated."""
    return tuple((size - 1) * dilation + 1 for size, dilation in zip(kernel, dilations, strict=True))


def window_counts(
    sizes: Shape,
    kernel: Sequence[int],
    strides: Sequence[int],
    auto_pad: str,
    pads_begin: Sequence[int] = (),
    pads_end: Sequence[int] = (),
) -> Shape:
    """The output's spatial dimensions, for a dilated kernel of the shape `kernel`."""
    if auto_pad.startswith("same"):
        return tuple(map(dims.ceil_div, sizes, strides))
    if auto_pad == "explicit":
        sizes = tuple(map(sum, zip(sizes, pads_begin, pads_end, strict=True)))
    if any(dims.high(size) < span for size, span in zip(sizes, kernel, strict=True)):
        raise ShapeError(f"a kernel of {shape_text(kernel)} does not fit in the spatial shape {shape_text(sizes)}.")
    return tuple((size - span) // stride + 1 for size, span, stride in zip(sizes, kernel, strides, strict=True))
