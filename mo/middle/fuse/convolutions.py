"""Padding, dilation and scaling that belong inside a convolution. These rules come after the layout sweep."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mo.ir.dims import Dim, product
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.middle.match.constants import along_channels, with_constant
from mo.middle.match.transposes import as_transpose
from mo.middle.rules import rule
from mo.ops.blocks import BatchToSpace, SpaceToBatch
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.elementwise import Divide, Multiply
from mo.ops.matmul import MatMul
from mo.ops.movement import Pad
from mo.ops.shape import Reshape, Squeeze, Transpose, Unsqueeze, axes_of
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

Forward = Convolution | GroupConvolution


def _own_pads(op: Forward) -> tuple[Sequence[int], Sequence[int]] | None:
    """The padding, if it does not depend on the input's size."""
    if op.auto_pad == "explicit":
        return op.pads_begin, op.pads_end
    none = (0,) * len(op.strides)
    return (none, none) if op.auto_pad == "valid" or set(op.window()) == {1} else None


def _padded(op: Forward, x: Value, begin: Sequence[int], end: Sequence[int]) -> Forward:
    return op.replace(x=x, pads_begin=tuple(begin), pads_end=tuple(end), auto_pad="explicit")


class _Source:
    """What a convolution reads, behind the Transposes and new axes that put it in the convolution's form."""

    def __init__(self, value: Value) -> None:
        self.views: list[Transpose | Unsqueeze] = []
        self.axes: list[int | None] = list(range(value.rank))  # for each of the convolution's, the source's
        while isinstance(op := value.producer, Transpose | Unsqueeze) and (numbers := op.inputs[1].ints) is not None:
            kept = iter(range(op.x.rank))
            if isinstance(op, Unsqueeze):
                inner = [None if axis in op.positions() else next(kept) for axis in range(value.rank)]
            else:
                inner = list(numbers)
            self.axes, value = [None if axis is None else inner[axis] for axis in self.axes], op.x
            self.views.insert(0, op)
        self.op = value.producer

    def per_axis(self, numbers: Sequence[Dim], filler: int) -> list[Dim]:
        return [filler if axis is None else numbers[axis] for axis in self.axes]

    def viewed(self, b: Builder, x: Value) -> Value:
        for view in self.views:
            x = b(view.replace(x=x))
        return x


@rule(Convolution, GroupConvolution)
def absorb_padding(b: Builder, op: Forward) -> Value | None:
    source = _Source(op.x)
    match source.op, _own_pads(op):
        case Pad(x, Value(ints=tuple(begin)), Value(ints=tuple(end)), Value(scalar=0), "constant"), tuple(own):
            pads = [static(source.per_axis(side, 0)) for side in (begin, end)]
            if not any(pads[0][:2] + pads[1][:2]):
                sums = [np.add(side[2:], mine).tolist() for side, mine in zip(pads, own, strict=True)]
                return b(_padded(op, source.viewed(b, x), *sums))
    return None


@rule(BatchToSpace)
def absorb_dilation(b: Builder, op: BatchToSpace) -> Value | None:
    """A convolution between SpaceToBatch and BatchToSpace is dilated. What is padded and not cropped is its padding."""
    inner, removed = op.x.producer, list[int]()
    if isinstance(inner, Squeeze):
        removed = sorted(axes_of(inner.axes, inner.x.rank))
        inner = inner.x.producer
    if not isinstance(inner, Forward) or {*inner.strides, *inner.dilations} != {1} or not (own := _own_pads(inner)):
        return None
    source = _Source(inner.x)
    split = source.op
    if not isinstance(split, SpaceToBatch) or not split.block_shape.ints or any(own[0]) or any(own[1]):
        return None
    blocks = static(source.per_axis(split.block_shape.ints, 1))
    kept = [axis for axis in range(len(blocks)) if axis not in removed]
    blocked = [axis for axis, block in zip(source.axes, blocks, strict=True) if block != 1 and axis is not None]
    if (
        source.axes[0] != 0
        or blocks[1] != 1
        or blocked != sorted(blocked)
        or any(blocks[axis] != 1 for axis in removed)
    ):
        return None
    if op.block_shape.ints != tuple(blocks[axis] for axis in kept):
        return None
    sides = []
    for padded, cropped in (split.begin, op.begin), (split.end, op.end):
        pads, crops = (
            source.per_axis(shape_agnostic_entries(padded), 0),
            dict(zip(kept, shape_agnostic_entries(cropped), strict=True)),
        )
        side = [pad - crops.get(axis, 0) for axis, pad in enumerate(pads)]
        if pads[1] != 0 or side[1] != 0 or not all(isinstance(size, int) and size >= 0 for size in side):
            return None
        sides.append(static(side[2:]))
    return b.squeeze(b(_padded(inner, source.viewed(b, split.x), *sides).replace(dilations=blocks[2:])), removed)


@rule(Convolution)
def absorb_input_scale(b: Builder, op: Convolution) -> Value | None:
    """A factor for each input channel, such as preprocessing leaves, goes into the weights. Zero padding stays zero."""
    source, order = as_transpose(op.x) or (op.x, tuple(range(op.x.rank)))
    scaling = source.producer
    if not isinstance(scaling, Multiply | Divide) or not (operands := with_constant(scaling)):
        return None
    x, scale = operands
    if op.weights.tensor is None or x.dtype != f32 or scale.known is None or len(source.uses) + len(op.x.uses) > 2:
        return None
    if not along_channels(scale, x, order[1]) or not (np.isfinite(scale.known).all() and scale.known.all()):
        return None
    weights = b(scaling.replace(x=op.weights, y=b.const(scale.known.reshape(1, -1, *[1] * len(op.strides)))))
    return b(op.replace(x=b.transpose(x, order), weights=weights))


@rule(MatMul)
def flatten_channels_first(b: Builder, op: MatMul) -> Value | None:
    """A dense layer on a flattened image reads it in its stored order, with the rows of its weights reordered."""
    match op:
        case MatMul(Value(Reshape(image)) as flat, weights, False, False) if flat.rank == weights.rank == 2:
            held, features = as_transpose(image), weights.shape[0]
        case _:
            return None
    if not held or held[1] != (0, *range(2, image.rank), 1) or weights.tensor is None or len(flat.uses) > 1:
        return None
    channels = shape_agnostic(held[0]).shape[1]
    if not isinstance(channels, int) or not isinstance(features, int) or product(image.shape[1:]) != features:
        return None
    by_place = b.reshape(weights, [features // channels, channels, -1])
    # With other sizes this fails, where a row of `features` elements would silently span two images.
    rows = b.reshape(held[0], [0, -1], special_zero=True)
    return b.matmul(rows, b.reshape(b.transpose(by_place, [1, 0, 2]), [features, -1]))
