"""Fuses padding, dilation, input scales and linear layers into convolutions. These rules follow transpose sinking."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from mo.ir.dims import Dim, product
from mo.ir.types import f32, f64, static
from mo.ir.value import Value
from mo.middle.match.constants import along_channels, is_all, with_constant
from mo.middle.match.transposes import as_transpose
from mo.middle.rules import rule
from mo.ops.blocks import BatchToSpace, SpaceToBatch
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.elementwise import Add, Divide, Multiply, Subtract
from mo.ops.matmul import MatMul
from mo.ops.movement import Pad
from mo.ops.shape import Reshape, Squeeze, Transpose, Unsqueeze, axes_of
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

ForwardConvolution = Convolution | GroupConvolution
_MAX_COMPOSED_WEIGHTS = 1 << 16  # they are computed in memory
_SAFE_WEIGHTS = 1e-30, 1e30


def _static_pads(op: ForwardConvolution) -> tuple[Sequence[int], Sequence[int]] | None:
    """The padding, if it does not depend on the input's shape."""
    if op.auto_pad == "explicit":
        return op.pads_begin, op.pads_end
    none = (0,) * len(op.strides)
    return (none, none) if op.auto_pad == "valid" or set(op.window()) == {1} else None


def _padded(op: ForwardConvolution, x: Value, begin: Sequence[int], end: Sequence[int]) -> ForwardConvolution:
    return op.replace(x=x, pads_begin=tuple(begin), pads_end=tuple(end), auto_pad="explicit")


class _Source:
    """The producer of a convolution's input, looking through the Transposes and Unsqueezes that set its layout."""

    def __init__(self, value: Value) -> None:
        self.views: list[Transpose | Unsqueeze] = []
        self.axes: list[int | None] = list(range(value.rank))  # convolution axis -> source axis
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
def fuse_pad_into_conv(b: Builder, op: ForwardConvolution) -> Value | None:
    """Convolution(Pad(x, zeros on the spatial axes)) -> Convolution(x, explicit pads)"""
    source = _Source(op.x)
    match source.op, _static_pads(op):
        case Pad(x, Value(ints=tuple(begin)), Value(ints=tuple(end)), Value(scalar=0), "constant"), tuple(own):
            pads = [static(source.per_axis(side, 0)) for side in (begin, end)]
            if not any(pads[0][:2] + pads[1][:2]):
                sums = [np.add(side[2:], mine).tolist() for side, mine in zip(pads, own, strict=True)]
                return b(_padded(op, source.viewed(b, x), *sums))
    return None


@rule(BatchToSpace)
def fuse_dilated_conv(b: Builder, op: BatchToSpace) -> Value | None:
    """BatchToSpace(Convolution(SpaceToBatch(x))) -> Convolution(x, dilations=block_shape, pads=pads - crops)"""
    inner, removed = op.x.producer, list[int]()
    if isinstance(inner, Squeeze):
        removed = sorted(axes_of(inner.axes, inner.x.rank))
        inner = inner.x.producer
    if (
        not isinstance(inner, ForwardConvolution)
        or {*inner.strides, *inner.dilations} != {1}
        or not (own := _static_pads(inner))
    ):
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
        if pads[1] != 0 or side[1] != 0 or not all(isinstance(dim, int) and dim >= 0 for dim in side):
            return None
        sides.append(static(side[2:]))
    return b.squeeze(b(_padded(inner, source.viewed(b, split.x), *sides).replace(dilations=blocks[2:])), removed)


@rule(Convolution)
def drop_zero_shift_before_conv(b: Builder, op: Convolution) -> Value | None:
    """Convolution(Subtract(x, zeros)) -> Convolution(x), so that a scale before the shift can be fused."""
    source, order = as_transpose(op.x) or (op.x, tuple(range(op.x.rank)))
    if not isinstance(source.producer, Add | Subtract) or not (operands := with_constant(source.producer)):
        return None
    x, shift = operands
    is_idle = is_all(shift, 0) and along_channels(shift, x, order[1]) and len(source.uses) + len(op.x.uses) == 2
    return b(op.replace(x=b.transpose(x, order))) if is_idle else None


@rule(Convolution)
def fuse_input_scale_into_conv(b: Builder, op: Convolution) -> Value | None:
    """Convolution(Multiply(x, scale), W) -> Convolution(x, Multiply(W, scale)), and likewise for Divide.

    Preprocessing leaves such a per-channel scale. Zero padding stays zero, so padding does not matter.
    """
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


@rule(Convolution)
def compose_convolutions(b: Builder, op: Convolution) -> Value | None:
    """Convolution(Convolution(x, V) + bias, W) -> Convolution(x, V * W) + bias * W, if that halves the work.

    The second must not pad, because its zeros are no result of the first.
    """
    inner, bias = op.x, None
    if isinstance(inner.producer, Add) and (operands := with_constant(inner.producer)):
        inner, bias = operands
    first = inner.producer
    if not isinstance(first, Convolution) or inner.dtype != f32 or len(inner.uses) + len(op.x.uses) > 2:
        return None
    pads, own = _static_pads(first), _static_pads(op)
    if not pads or not own or any(own[0]) or any(own[1]) or {*first.strides, *first.dilations, *op.dilations} != {1}:
        return None
    if first.weights.tensor is None or op.weights.tensor is None or (bias and not along_channels(bias, inner, 1)):
        return None
    kernel = [ours + theirs - 1 for ours, theirs in zip(op.window(), first.window(), strict=True)]
    shape = (*static((op.weights.shape[0], first.weights.shape[1])), *kernel)
    if not 0 < 2 * math.prod(shape) <= first.weights.tensor.size + op.weights.tensor.size <= _MAX_COMPOSED_WEIGHTS:
        return None
    weights, shifts = _composed(first.weights, bias, op.weights, shape)
    if not (_SAFE_WEIGHTS[0] < np.abs(weights).max() < _SAFE_WEIGHTS[1] and np.abs(shifts).max() < _SAFE_WEIGHTS[1]):
        return None
    result = b(_padded(op, first.x, *pads).replace(weights=b.const(weights, f32)))
    return b.add(result, b.const(shifts.reshape(1, -1, *[1] * len(kernel)), f32)) if bias else result


def _composed(first: Value, bias: Value | None, second: Value, shape: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The weights, of this shape, and the bias of two convolutions in a row."""
    early, late = (x.require("weights").astype(f64) for x in (first, second))
    shifts = np.broadcast_to(bias.require("a bias").ravel() if bias else 0, len(early))
    weights = np.zeros(shape)
    with np.errstate(all="ignore"):
        for tap in np.ndindex(late.shape[2:]):
            window = [slice(start, start + size) for start, size in zip(tap, early.shape[2:], strict=True)]
            weights[(slice(None), slice(None), *window)] += np.tensordot(late[(..., *tap)], early, 1)
        return weights, late.reshape(*late.shape[:2], -1).sum(2) @ shifts


@rule(MatMul)
def fuse_transpose_into_dense(b: Builder, op: MatMul) -> Value | None:
    """MatMul(Reshape(Transpose(x, NCHW to NHWC)), W) -> MatMul(Reshape(x), W with its rows permuted)"""
    match op:
        case MatMul(Value(Reshape(image)) as flat, weights, False, False) if flat.rank == weights.rank == 2:
            transposed, features = as_transpose(image), weights.shape[0]
        case _:
            return None
    if not transposed or transposed[1] != (0, *range(2, image.rank), 1) or weights.tensor is None or len(flat.uses) > 1:
        return None
    channels = shape_agnostic(transposed[0]).shape[1]
    if not isinstance(channels, int) or not isinstance(features, int) or product(image.shape[1:]) != features:
        return None
    by_position = b.reshape(weights, [features // channels, channels, -1])
    # After a reshape to another image size this fails. [-1, features] would silently mix two images in one row.
    rows = b.reshape(transposed[0], [0, -1], special_zero=True)
    return b.matmul(rows, b.reshape(b.transpose(by_position, [1, 0, 2]), [features, -1]))
