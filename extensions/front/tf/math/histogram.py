"""Counts values in bins of equal width."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mo.errors import NotKnownError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, f64, i32, i64, is_float
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.targets import ByTarget

from .._common.grouping import occurrences

_MOST_BINS = 1 << 22
_TINY = np.finfo(np.float32).tiny
_LIMITS = (
    f"The range and the number of bins, at most {_MOST_BINS:,}, must be known when converting: TensorFlow finds a "
    "value's bin in float64, which the CPU plugin lacks. A NaN, which TensorFlow rejects, is not reported."
)


@extractor("HistogramFixedWidth", limits=_LIMITS)
def histogram(b: Builder, node: SourceNode, x: Value, value_range: Value, bins: Value) -> Value:
    if value_range.known is None or bins.known is None:
        raise NotKnownError(
            "its range or number of bins is computed at inference time, and finding the bins exactly needs float64."
        )
    limits, count = value_range.require("the range"), bins.require_int("the number of bins")
    if limits.shape != (2,) or not -np.inf < limits[0] < limits[1] < np.inf or not 0 < count <= _MOST_BINS:
        raise ShapeError(f"it needs two finite, increasing limits and 1 to {_MOST_BINS:,} bins.")
    values = guarded(b, b.cast(b.flatten(x), f32 if is_float(x.dtype) else i32), value_range, bins)
    low, high = map(float, limits)
    edges = _edges(low, high, count, is_float(x.dtype))

    # A binary search, since the CPU plugin's Bucketize compares integers as floats.
    found, table = b.full(b.shape_of(values), 0, i64), b.const(edges, values.dtype)
    for bit in reversed(range((count - 1).bit_length())):
        candidate = b.minimum(b.add(found, 1 << bit), count - 1)
        found = b.select(b.less_equal(b.gather(table, candidate), values), candidate, found)
    if x.dtype.itemsize > i32.itemsize:
        found = b(ByTarget(found, _bins(b, guarded(b, b.flatten(x), value_range, bins), low, high, count)))
    return b.cast(occurrences(b, found, b.const(count)), node.dtype("dtype"))


def _bins(b: Builder, x: Value, low: float, high: float, count: int) -> Value:
    """By TensorFlow's arithmetic, in f64."""
    offsets = b.sub(b.minimum(b.maximum(b.cast(x, f64), low), high), low)
    return b.minimum(b.cast(b.div(offsets, high / count - low / count), i64), count - 1)


def _edges(low: float, high: float, count: int, floating: bool) -> np.ndarray:
    """For each bin, the least f32 or i32 that TensorFlow's arithmetic puts in it or a later one."""
    step, bins = high / count - low / count, np.arange(count)
    number: Callable[[np.ndarray], np.ndarray] = _nth_float if floating else np.asarray
    most = int(np.float32(np.inf).view(np.int32)) if floating else np.iinfo(np.int32).max
    first, last = np.full(count, -most, np.int64), np.full(count, most, np.int64)
    for _ in range(32):
        middle = (first + last) // 2
        reached = (np.clip(number(middle).astype(np.float64), low, high) - low) / step >= bins
        first, last = np.where(reached, first, np.minimum(middle + 1, last)), np.where(reached, middle, last)
    edges = number(last)
    # The CPU plugin may flush subnormal numbers to zero, as TensorFlow does.
    return np.where((edges > 0) & (edges < _TINY), _TINY, edges) if floating else edges


def _nth_float(n: np.ndarray) -> np.ndarray:
    """Counts the f32 numbers outwards from zero."""
    return np.copysign(np.abs(n).astype(np.int32).view(np.float32), n.astype(np.float32))
