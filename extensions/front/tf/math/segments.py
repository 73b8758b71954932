"""Reductions over the rows that share an id."""

from __future__ import annotations

import math

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import DType, f32, i32, is_float, u32, u64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import IsNaN, Sqrt
from mo.ops.targets import ByTarget, warn_for_openvino

from .._common.grouping import UNCHECKED, as_count, as_ids, as_rows, combined, extent, occurrences, per_row
from .._common.integers import narrowed, signed, truncating_divmod

_EXTREMES = f"{UNCHECKED} In OpenVINO, an empty segment of a 64-bit type holds the 32-bit limit."


def _limit(dtype: DType, reduction: str) -> float:
    """The finite identity of the maximum or minimum, within the 32 bits that the CPU plugin computes in."""
    if is_float(dtype):
        import ml_dtypes  # slow to import, and numpy does not know bfloat16

        most = float(ml_dtypes.finfo(f32 if dtype.itemsize > f32.itemsize else dtype).max)
        return -most if reduction == "max" else most
    own, computed = np.iinfo(dtype), np.iinfo(i32)
    return max(own.min, computed.min) if reduction == "max" else min(own.max, computed.max)


def _is_wide(dtype: DType) -> bool:
    return dtype.itemsize > i32.itemsize or dtype == u32


def _extreme(b: Builder, rows: Value, ids: Value, count: Value, reduction: str, scale: float = 1) -> Value:
    """An empty segment holds the type's limit, times `scale`."""
    best = _reduced(b, rows, ids, count, reduction, _limit(rows.dtype, reduction) * scale)
    if not _is_wide(rows.dtype):
        return best
    limits = np.finfo(rows.dtype) if is_float(rows.dtype) else np.iinfo(rows.dtype)
    start = (limits.min if reduction == "max" else limits.max) * scale
    return b(ByTarget(best, _reduced(b, rows, ids, count, reduction, start, own_type=True)))


def _reduced(
    b: Builder, rows: Value, ids: Value, count: Value, reduction: str, start: float, own_type: bool = False
) -> Value:
    result = combined(b, rows if own_type else signed(b, rows), ids, count, reduction, start)
    if is_float(rows.dtype) and reduction in ("max", "min"):  # unlike TensorFlow, the CPU plugin skips a NaN
        return b.add(result, combined(b, b.select(b(IsNaN(rows)), rows, 0), ids, count))
    return narrowed(b, result, rows.dtype)


def _reduction(node: SourceNode) -> str:
    return node.op.removesuffix("V2").rpartition("Segment")[2].lower()


def _divisors(b: Builder, ids: Value, count: Value, sums: Value) -> Value:
    return per_row(b, b.cast(b.maximum(occurrences(b, ids, count), 1), sums.dtype), sums)


@extractor(
    "UnsortedSegmentSum",
    "UnsortedSegmentProd",
    "SegmentSum",
    "SegmentProd",
    "SegmentSumV2",
    "SegmentProdV2",
    limits=UNCHECKED,
)
def segment_total(b: Builder, node: SourceNode, data: Value, segments: Value, number: Value | None = None) -> Value:
    ids, reduction = as_ids(b, segments), _reduction(node)
    count = extent(b, ids) if number is None else as_count(b, number)
    return _reduced(b, as_rows(b, data, segments), ids, count, reduction, int(reduction == "prod"))


@extractor("UnsortedSegmentMax", "UnsortedSegmentMin", "SegmentMaxV2", "SegmentMinV2", limits=_EXTREMES)
def counted_extreme(b: Builder, node: SourceNode, data: Value, segments: Value, number: Value) -> Value:
    rows, reduction = as_rows(b, data, segments), _reduction(node)
    if _is_wide(data.dtype) and (data.dtype.kind != "u" or reduction == "min"):
        limit = _limit(data.dtype, reduction)
        warn_for_openvino(b, f"the CPU plugin computes in 32 bits, so an empty segment holds {limit}.")
    return _extreme(b, rows, as_ids(b, segments), as_count(b, number), reduction)


@extractor("SegmentMax", "SegmentMin", limits=UNCHECKED)
def sorted_extreme(b: Builder, node: SourceNode, data: Value, segments: Value) -> Value:
    ids, reduction = as_ids(b, segments), _reduction(node)
    count = extent(b, ids)
    best = _extreme(b, as_rows(b, data, segments), ids, count, reduction, math.inf if is_float(data.dtype) else 1)
    is_empty = per_row(b, b.equal(occurrences(b, ids, count), 0), best)
    return b.select(is_empty, 0, best)


@extractor("SegmentMean", limits=UNCHECKED)
def segment_mean(b: Builder, node: SourceNode, data: Value, segments: Value) -> Value:
    ids = as_ids(b, segments)
    count = extent(b, ids)
    sums = signed(b, _reduced(b, as_rows(b, data, segments), ids, count, "sum", 0))
    divisors = _divisors(b, ids, count, sums)
    if is_float(data.dtype):
        return b.div(sums, divisors)
    mean = narrowed(b, truncating_divmod(b, sums, divisors)[0], data.dtype)
    return b(ByTarget(mean, b.div(b.cast(sums, u64), b.cast(divisors, u64)))) if data.dtype == u64 else mean


@extractor(
    *(f"SparseSegment{kind}{form}" for kind in ("Sum", "Mean", "SqrtN") for form in ("", "WithNumSegments")),
    limits=UNCHECKED,
)
def sparse_segment(
    b: Builder, node: SourceNode, data: Value, indices: Value, segments: Value, number: Value | None = None
) -> Value:
    ids = as_ids(b, segments)
    count = extent(b, ids) if number is None else as_count(b, number)
    sums = _reduced(b, b.gather(data, indices), ids, count, "sum", 0)
    if "Sum" in node.op:
        return sums
    divisors = _divisors(b, ids, count, sums)
    return b.div(sums, b(Sqrt(divisors)) if "SqrtN" in node.op else divisors)
