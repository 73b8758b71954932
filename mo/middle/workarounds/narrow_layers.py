"""Rewrites of layers that are one channel wide, and so leave most of a vector register idle. They are tuning."""

from __future__ import annotations

import math

import numpy as np

from mo.ir.dims import low
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.middle.workarounds.barriers import fusion_barrier
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.movement import Concat
from mo.ops.reduction import ReduceSum
from mo.ops.shape_agnostic import shape_agnostic

# Below these sizes, the added layers cost about as much as they save.
_LONG_FILTER = 64
_MIN_CHANNELS, _MIN_TAPS = 4, 9
_MIN_ROWS = 2048

_MAX_DEPTHWISE_SIDE = 9
_PIECES = (8, 9, 10, 11, 12, 13, 14, 15, 16, 7, 6, 5, 4)  # best first: more fill a register, but take longer to add up


def _single_filter(op: Convolution) -> tuple[int, ...] | None:
    """The channels, height and width of the weights, for a plain 2D convolution with one output channel."""
    if op.weights.tensor is None or op.x.dtype != f32 or op.dilations != (1, 1) or op.weights.shape[0] != 1:
        return None
    return static(op.weights.shape[1:])


@workaround(Convolution, seen_in="2026.5", tuning=True)
def split_long_filter(b: Builder, op: Convolution) -> Value | None:
    """Convolution(signal, long filter) -> ReduceSum(delayed channels of Convolution(signal, pieces of the filter))

    With one input and one output channel, the plugin computes one product at a time.
    """
    if not (shape := _single_filter(op)) or (taps := math.prod(shape)) < _LONG_FILTER or taps not in shape[1:]:
        return None
    along = shape[1:].index(taps)
    stride = op.strides[along]
    pieces = next((count for count in _PIECES if taps % (count * stride) == 0), None)
    if not pieces or op.strides[1 - along] > 1 or not (pads := _constant_pads(op)):
        return None
    x = op.x
    if any(pads[0] + pads[1]):  # the fast kernel takes no padding that is longer than its filter
        x = fusion_barrier(b, b.pad(x, [0, 0, *pads[0]], [0, 0, *pads[1]]))
    weights = b.reshape(op.weights, [pieces, 1, *(-1 if n == along else 1 for n in range(2))])
    sums = b(Convolution(x, weights, op.strides, (0, 0), (0, 0), (1, 1), "valid"))

    if along == 0 or shape_agnostic(sums).shape[2] == 1:
        return _delayed_sum(b, sums, pieces, 2 + along, taps // stride)
    swap = [0, 1, 3, 2]
    return b.transpose(_delayed_sum(b, b.transpose(sums, swap), pieces, 2, taps // stride), swap)


def _delayed_sum(b: Builder, x: Value, channels: int, axis: int, spare: int) -> Value:
    """The sum over c of `x[:, c, i + c * spare / channels]`, where i runs along `axis`, the first that is not 1.

    If the channels are joined, padded and cut apart again, each starts that much later than the one before.
    """

    def in_channels(value: Value, count: int) -> Value:
        return b.reshape(value, [0, count, *(-1 if n == axis else 0 for n in (2, 3))], special_zero=True)

    joined = b.pad(in_channels(x, 1), [0] * 4, [spare if n == axis else 0 for n in range(4)])
    return b.reduce(ReduceSum, b.slice(in_channels(joined, channels), axis, 0, -spare), [1], keep_dims=True)


def _constant_pads(op: Convolution) -> tuple[tuple[int, ...], tuple[int, ...]] | None:
    if op.auto_pad == "same_upper" and op.strides == (1, 1):
        return tuple((size - 1) // 2 for size in op.window()), tuple(size // 2 for size in op.window())
    return {"explicit": (op.pads_begin, op.pads_end), "valid": ((0, 0), (0, 0))}.get(op.auto_pad)


@workaround(Convolution, seen_in="2026.5", tuning=True)
def convolve_single_filter_depthwise(b: Builder, op: Convolution) -> Value | None:
    """Convolution(x, one filter) -> Convolution(GroupConvolution(x, its channels), 1x1 ones)

    The kernel is vectorised over output channels, and the depthwise one over input channels.
    """
    if not (shape := _single_filter(op)) or op.strides != (1, 1):
        return None
    channels, *kernel = shape
    if channels < _MIN_CHANNELS or math.prod(kernel) < _MIN_TAPS or max(kernel) > _MAX_DEPTHWISE_SIDE:
        return None
    weights = b.reshape(op.weights, [channels, 1, 1, *kernel])
    sums = b(GroupConvolution(op.x, weights, op.strides, op.pads_begin, op.pads_end, op.dilations, op.auto_pad))
    return b(Convolution(sums, b.const(np.ones((1, channels, 1, 1), f32)), (1, 1), (0, 0), (0, 0), (1, 1), "valid"))


@workaround(Concat, seen_in="2026.5", tuning=True)
def stack_channels_first(b: Builder, op: Concat) -> Value | None:
    """Concat(single channels, last axis) -> Transpose(Concat(single channels, second axis))

    Along the last axis, the kernel makes one call to copy each element.
    """
    last = op.output.rank - 1
    if last < 2 or op.axis != last or op.output.dtype != f32 or len(op.parts) < 2:
        return None
    if math.prod(max(low(dim), 1) for dim in op.output.shape[1:last]) < _MIN_ROWS:
        return None
    if any(part.shape[last] != 1 or shape_agnostic(part).shape[last] != 1 for part in op.parts):
        return None
    return b.move_axis(b.stack([b.squeeze(part, [last]) for part in op.parts], 1), 1, last)
