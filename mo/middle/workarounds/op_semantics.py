"""Work-arounds for ops on which OpenVINO departs from their specification, for some operands or attributes."""

from __future__ import annotations

import math

import numpy as np

from mo.ir.dims import low
from mo.ir.types import i32, i64, is_float, is_integer, string
from mo.ir.value import Value
from mo.middle.workarounds.constant_folding import is_opaque_zero
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.elementwise import Greater, GreaterEqual, Subtract
from mo.ops.indexing import OneHot
from mo.ops.movement import Pad
from mo.ops.normalization import LRN
from mo.ops.pooling import AvgPool
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries
from mo.ops.sorting import TopK
from mo.ops.unique import Unique

_LOWEST_I32 = -(2**31)


@workaround(Greater, GreaterEqual, seen_in="2026.5", elusive="it has been seen only with AVX-512")
def mirror_float_greater(b: Builder, op: Greater | GreaterEqual) -> Value | None:
    """Greater(x, y) -> Less(y, x), and so for GreaterEqual, because the CPU plugin finds NaN greater than anything."""
    if not is_float(op.x.dtype):
        return None
    return b.less(op.y, op.x) if isinstance(op, Greater) else b.less_equal(op.y, op.x)


@workaround(LRN, seen_in="2026.5")
def decompose_lrn_of_dynamic_channels(b: Builder, op: LRN) -> Value | None:
    """LRN(x) -> x * Power(AvgPool(x * x) * alpha + bias, -beta), if the number of channels is dynamic.

    The CPU plugin picks its kernel by that number, and cannot compile the op without it.
    """
    if op.x.rank != 4 or op.axes.ints != (1,) or op.size % 2 == 0 or isinstance(op.x.shape[1], int):
        return None
    squares, pads = b.unsqueeze(b.mul(op.x, op.x), [1]), (op.size // 2, 0, 0)
    means = b.squeeze(b(AvgPool(squares, (op.size, 1, 1), (1, 1, 1), pads, pads, exclude_pad=False)), [1])
    return b.mul(op.x, b.power(b.add(b.mul(means, op.alpha), op.bias), -op.beta))


@workaround(LRN, seen_in="2026.5")
def factor_out_lrn_bias(b: Builder, op: LRN) -> Value | None:
    """LRN(x, bias) -> LRN(x, bias=1) * bias ** -beta, because the CPU plugin truncates the bias to an integer."""
    if float(op.bias).is_integer() or not math.isfinite(op.bias):
        return None
    unit = abs(op.bias)
    normalized = b(op.replace(alpha=op.alpha / unit, bias=op.bias / unit))
    return b.mul(normalized, b.power(b.const(unit, op.x.dtype), -op.beta))


@workaround(OneHot, seen_in="2026.5")
def unsqueeze_scalar_one_hot(b: Builder, op: OneHot) -> Value | None:
    """OneHot(scalar) -> Squeeze(OneHot(Unsqueeze(scalar))).

    The CPU plugin takes a scalar index for a vector, and fails unless the depth is static.
    """
    if op.indices.rank:
        return None
    return b.squeeze(b(op.replace(indices=b.unsqueeze(op.indices, [0]), axis=-1)), [0])


@workaround(Unique, seen_in="2026.5")
def fix_empty_unique(b: Builder, op: Unique) -> list[Value | None] | None:
    """Unique(x) -> Slice(Unique(Pad(x))), because the CPU plugin fails on an empty input.

    A spare last row leaves the inverse indices of the other rows unchanged. It would show in the other outputs, so
    this applies only where those have no consumers.
    """
    x, (values, first_indices, _, counts) = op.x, op.outputs
    compares_rows = x.rank == 1 or (op.axis is not None and op.axis.ints == (0,))
    if op.sorted or not compares_rows or x.dtype == string or values.uses or first_indices.uses or counts.uses:
        return None
    if all(low(dim) > 0 for dim in shape_agnostic(x).shape):
        return None
    _, _, inverse, _ = b.multi(op.replace(x=b.pad(x, [0] * x.rank, [1] * x.rank)))
    return [None, None, b.slice(inverse, 0, 0, -1), None]


@workaround(TopK, seen_in="2026.5")
def fix_top_k_of_zero(b: Builder, op: TopK) -> list[Value] | None:
    """TopK(x, k) -> Slice(TopK(Pad(x), Maximum(k, 1)), k), because the CPU plugin fails for k = 0.

    The padding, which gives an empty axis an element, must never win. So this applies to a stable TopK of the largest.
    """
    if op.mode != "max" or not op.stable or (least := _lower_bound(op.k)) > 0:
        return None
    x = op.x
    lowest = np.iinfo(i32 if x.dtype == i64 else x.dtype).min if is_integer(x.dtype) else -math.inf
    padded = b.pad(x, [0] * x.rank, [int(axis == op.axis) for axis in range(x.rank)], lowest)
    stop = op.k if least == 0 else b.maximum(op.k, 0)
    return [b.slice(found, op.axis, 0, stop) for found in b.multi(op.replace(x=padded, k=b.maximum(op.k, 1)))]


def _lower_bound(k: Value) -> float:
    match k.producer:
        case Subtract(hidden, zero) if is_opaque_zero(zero):
            k = hidden
    return low(shape_agnostic_entries(k)[0])


@workaround(Pad, seen_in="2026.5")
def select_pad_value(b: Builder, op: Pad) -> Value | None:
    """Pad(x, value) -> Select(Pad(ones) != 0, Pad(x), value), unless the value is a constant that f32 holds exactly.

    The CPU plugin keeps the value as an f32, and under static shapes reads only a constant one.
    """
    if op.pad_mode != "constant" or op.fill is None or op.x.dtype == string or _pads_exactly(op.fill):
        return None
    is_inside = b.not_equal(b.pad(b.full_like(op.x, 1), op.begin, op.end), 0)
    return b.select(is_inside, b.pad(op.x, op.begin, op.end), op.fill)


def _pads_exactly(fill: Value) -> bool:
    if fill.scalar is None:
        return False
    return not is_integer(fill.dtype) or abs(fill.scalar) <= 2**24 or fill.scalar == _LOWEST_I32
