"""Reductions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir import dims
from mo.ir.types import f32, f64, i32, i64, is_integer, static, u64
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops import reduction as ops
from mo.ops.builder import Builder
from mo.ops.guards import guarded, while_empty
from mo.ops.shape import Transpose, axes_of
from mo.ops.sorting import TopK
from mo.ops.targets import ByTarget

from .._common import integers

# Takes the data, its axes counted from the front, and whether to keep them.
Reducer: TypeAlias = Callable[[Builder, Value, Sequence[int], bool], Value]

_STEPS_TO_INFINITY = 4


def reduced(b: Builder, reducer: Reducer, x: Value, axes: Value, keep_dims: bool) -> Value:
    """Applies `reducer`, even over axes that are known only at inference time."""
    if axes.shape == (0,):
        x, axes = while_empty(b, x, axes), b.ints([])
    if axes.known is None and x.rank:
        return _over_runtime_axes(b, reducer, x, b.cast(b.flatten(axes), i64), keep_dims)
    x, normal = guarded(b, x, axes), sorted(set(axes_of(axes, x.rank))) if x.rank else []
    return reducer(b, x, normal, keep_dims) if normal else x


def _over_runtime_axes(b: Builder, reducer: Reducer, x: Value, axes: Value, keep_dims: bool) -> Value:
    """Moves them to the end and merges them, which leaves the rows of a matrix to reduce."""
    named = b.equal(b.unsqueeze(b.ints(range(x.rank)), [1]), b.mod(axes, x.rank))
    chosen, shape = b.reduce(ops.ReduceLogicalOr, named, [1]), b.shape_of(x)
    _, order = b.multi(TopK(b.cast(chosen, i32), b.const(x.rank), 0, "min"))
    kept, gone = b.select(chosen, 1, shape), b.select(chosen, shape, 1)
    matrix = b.reshape(b(Transpose(x, order)), [b.reduce(ops.ReduceProd, sizes, [0]) for sizes in (kept, gone)])
    if not keep_dims:
        (count,) = static(axes.shape, "without keep_dims, the number of axes")
        kept = b.gather(shape, b.slice(order, 0, 0, x.rank - count)) if count < x.rank else b.ints([])
    return b.reshape(reducer(b, matrix, [1], False), kept)


def _count(b: Builder, x: Value, axes: Sequence[int]) -> Value:
    return b.reduce(ops.ReduceProd, b.dims(x, axes), [0])


def _may_be_empty(x: Value, axes: Sequence[int]) -> bool:
    """Lists and batches are often empty. Guarding every dynamic height or length would slow the usual models down."""
    return any(x.shape[axis] == 0 for axis in axes) or (0 in axes and dims.low(x.shape[0]) <= 0)


def _may_hold(x: Value, infinity: float) -> bool:
    """Whether a mask or a logarithm has just put this infinity into `x`."""
    layer = [x]
    for _ in range(_STEPS_TO_INFINITY):
        for value in layer:
            if isinstance(value.producer, ew.Log) or (value.known is not None and (value.known == infinity).any()):
                return True
        layer = [source for value in layer for source in value.producer.inputs[:3] if source.dtype == x.dtype]
    return False


def _sum(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
    if not is_integer(x.dtype):
        return b.reduce(ops.ReduceSum, x, axes, keep_dims)
    return integers.wrapping(b, lambda wide: integers.integer_sum(b, wide, axes, keep_dims), x)


def _product(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
    if not is_integer(x.dtype):
        return b.reduce(ops.ReduceProd, x, axes, keep_dims)
    return integers.wrapping(b, lambda wide: integers.integer_product(b, wide, axes, keep_dims), x)


def _mean(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
    if is_integer(x.dtype):
        total = b.reduce(ops.ReduceSum, b.cast(x, u64 if x.dtype.kind == "u" else i64), axes, keep_dims)
        count = b.cast(b.maximum(_count(b, x, axes), 1), total.dtype)
        plain = b.cast(b(ew.Divide(total, count, m_pythondiv=False)), x.dtype)
        return b(ByTarget(b.cast(_integer_mean(b, integers.signed(b, x), axes, keep_dims), x.dtype), plain))
    mean = b.reduce(ops.ReduceMean, x, axes, keep_dims)
    return b.select(b.equal(_count(b, x, axes), 0), math.nan, mean) if _may_be_empty(x, axes) else mean


def _integer_mean(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
    """Rounds toward zero. TensorFlow adds in 64 bits; dividing first keeps the sums within 32."""
    count = b.cast(b.maximum(_count(b, x, axes), 1), x.dtype)
    shares, rests = (integers.integer_sum(b, part, axes, keep_dims) for part in integers.truncating_divmod(b, x, count))
    more, rest = integers.floor_divmod(b, rests, count)
    floor = b.add(shares, more)
    return b.add(floor, b.cast(b.logical_and(b.less(floor, 0), b.not_equal(rest, 0)), x.dtype))


def _extreme(kind: type[ops.ReduceMax | ops.ReduceMin]) -> Reducer:
    def reducer(b: Builder, x: Value, axes: Sequence[int], keep_dims: bool) -> Value:
        if is_integer(x.dtype):
            return integers.integer_extreme(b, kind, x, axes, keep_dims)
        best, worst = b.reduce(kind, x, axes, keep_dims), -math.inf if kind is ops.ReduceMax else math.inf
        if not (_may_be_empty(x, axes) or _may_hold(x, worst)):
            return best
        # The CPU plugin starts from the extreme finite float, not from infinity.
        has_other = b.reduce(ops.ReduceLogicalOr, b.not_equal(x, worst), axes, keep_dims)
        return integers.or_plain(b, b.select(has_other, best, worst), best)

    return reducer


@extractor("Sum", "Prod")
def accumulate(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    return reduced(b, _sum if node.op == "Sum" else _product, x, axes, node.flag("keep_dims"))


@extractor("Mean", limits="A dynamic axis other than the first that turns out empty gives 0, not NaN.")
def mean(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    return reduced(b, _mean, x, axes, node.flag("keep_dims"))


@extractor(
    "Max",
    "Min",
    limits="The CPU plugin may drop a NaN. Where every element is infinite, or a dynamic axis other than the first "
    "is empty, it may give the extreme finite float instead of infinity.",
)
def extreme(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    return reduced(b, _extreme(ops.ReduceMax if node.op == "Max" else ops.ReduceMin), x, axes, node.flag("keep_dims"))


@extractor("All", "Any")
def logical(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    kind = ops.ReduceLogicalAnd if node.op == "All" else ops.ReduceLogicalOr
    return reduced(b, lambda _, *operands: b.reduce(kind, *operands), x, axes, node.flag("keep_dims"))


@extractor("EuclideanNorm")
def euclidean_norm(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    total = reduced(b, _sum, integers.wrapping(b, b.mul, x, x), axes, node.flag("keep_dims"))
    if not is_integer(x.dtype):
        return b(ew.Sqrt(total))
    return b(ByTarget(*(b.cast(b(ew.Sqrt(b.cast(total, dtype))), x.dtype) for dtype in (f32, f64))))


@extractor("L2Loss")
def l2_loss(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.mul(b.reduce(ops.ReduceSum, b.mul(x, x), range(x.rank)), 0.5)
