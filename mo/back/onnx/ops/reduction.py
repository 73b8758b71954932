"""Ops that reduce axes, and CumSum."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.ops.elementwise import is_natural
from mo.ir.dims import low
from mo.ir.types import TensorType, boolean, f32, i32, i64, is_integer
from mo.ir.value import Value
from mo.ops import reduction as ops
from mo.ops.builder import Builder
from mo.ops.elementwise import Convert, Divide
from mo.ops.nesting import loop
from mo.ops.shape import axes_of


@translates(ops.ReduceSum, ops.ReduceProd, ops.ReduceMean, ops.ReduceMax, ops.ReduceMin)
def reduction(b: OnnxBuilder, op: ops.Reduction) -> Value:
    return _reduced(b, op, op.x)


def _reduced(b: OnnxBuilder, op: ops.Reduction, x: Value) -> Value:
    like = TensorType(x.dtype, op.output.shape)
    keepdims, takes_input = int(op.keep_dims), b.opset >= 18 or isinstance(op, ops.ReduceSum)
    if op.axes.known is None:
        b.needs(17 if takes_input else 18)
        axes = b.cast(b.flatten(op.axes), i64)
        return b.node(op.type_name, x, axes, like=like, keepdims=keepdims, noop_with_empty_axes=1)
    if not (numbers := sorted(set(axes_of(op.axes, x.rank)))):
        return x
    if takes_input:
        return b.node(op.type_name, x, b.ints(numbers), like=like, keepdims=keepdims)
    return b.node(op.type_name, x, like=like, axes=numbers, keepdims=keepdims)


@translates(ops.ReduceSum, ops.ReduceMean, fusion=True)
def integer_sum(b: OnnxBuilder, op: ops.ReduceSum | ops.ReduceMean) -> Value | None:
    """ONNX Runtime adds integers in f64, and saturates. So the sum is wide, and 64 bits are added in two halves."""
    if not is_integer(op.x.dtype) or is_natural(op.x):
        return None
    source = op.x.producer.x if isinstance(op.x.producer, Convert) else op.x
    if source.dtype == boolean and op.x.dtype in (i32, i64):
        return None
    x = b.cast(op.x, i64)
    if isinstance(op, ops.ReduceMean):
        total = b(ops.ReduceSum(x, op.axes, op.keep_dims))
        count = b.maximum(b.div(b.size_of(x), b.maximum(b.size_of(total), 1)), 1)
        return b.cast(b(Divide(total, count, m_pythondiv=False)), op.x.dtype)
    if op.x.dtype.itemsize < 8 or (is_integer(source.dtype) and source.dtype.itemsize < 8):
        return b.cast(_reduced(b, op, x), op.x.dtype)
    lower = b.cast(b.cast(x, i32), i64)
    upper = b(Divide(b.sub(x, lower), b.const(2**32), m_pythondiv=False))
    return b.cast(b.add(b.mul(_reduced(b, op, upper), 2**32), _reduced(b, op, lower)), op.x.dtype)


@translates(ops.ReduceProd, fusion=True)
def integer_product(b: OnnxBuilder, op: ops.ReduceProd) -> Value | None:
    """ONNX Runtime multiplies integers in f64 too, which suits only dimensions."""
    if not is_integer(op.x.dtype) or is_natural(op.x):
        return None
    y = b.cast(op.x, i64)
    if op.axes.known is not None:
        axes = set(axes_of(op.axes, y.rank))
        for axis in axes:
            y = _product_along(b, y, axis, b.const(True))
        return b.cast(y if op.keep_dims else b.squeeze(y, axes), op.x.dtype)
    chosen = b.mod(b.cast(b.flatten(op.axes), i64), max(y.rank, 1))
    for axis in range(y.rank):
        y = _product_along(b, y, axis, b.reduce(ops.ReduceLogicalOr, b.equal(chosen, axis), [0]))
    return b.cast(b(ops.ReduceMax(y, op.axes, op.keep_dims)), op.x.dtype)


def _product_along(b: OnnxBuilder, x: Value, axis: int, is_wanted: Value) -> Value:
    """Multiplies neighbours until one element is left."""

    def halved(b: Builder, x: Value) -> list[Value]:
        pairs = b.maximum(b.div(b.add(b.dim(x, axis), 1), 2), 1)
        lacking = b.sub(b.mul(pairs, 2), b.dim(x, axis))
        even = b.pad(x, [0] * x.rank, [lacking if n == axis else 0 for n in range(x.rank)], 1)
        return [b.greater(pairs, 1), b.mul(*(b.slice(even, axis, first, None, 2) for first in (0, 1)))]

    if is_wanted.scalar and isinstance(size := x.shape[axis], int):
        for _ in range((size - 1).bit_length()):
            _, x = halved(b, x)
        return x
    return loop(b, is_wanted, [x], halved)[0]


@translates(ops.ReduceMean, fusion=True)
def global_average_pool(b: OnnxBuilder, op: ops.ReduceMean) -> Value | None:
    """ONNX Runtime runs this op in the blocked layout of the convolutions around it."""
    x = op.x
    if x.rank != 4 or x.dtype != f32 or op.axes.ints is None or sorted(axes_of(op.axes, 4)) != [2, 3]:
        return None
    if any(low(dim) == 0 for dim in x.shape[1:]):
        return None
    pooled = b.node("GlobalAveragePool", x, like=TensorType(f32, (*x.shape[:2], 1, 1)))
    return pooled if op.keep_dims else b.squeeze(pooled, [2, 3])


@translates(ops.ReduceLogicalAnd, ops.ReduceLogicalOr)
def logical_reduction(b: OnnxBuilder, op: ops.Reduction) -> Value:
    """By counting, which also holds for an empty axis."""
    is_all = isinstance(op, ops.ReduceLogicalAnd)
    count = b(ops.ReduceSum(b.cast(b.logical_not(op.x) if is_all else op.x, i32), op.axes, op.keep_dims))
    return b.equal(count, 0) if is_all else b.greater(count, 0)


@translates(ops.CumSum)
def cumulative_sum(b: OnnxBuilder, op: ops.CumSum) -> Value:
    attrs = {"exclusive": int(op.exclusive), "reverse": int(op.reverse)}
    return b.node("CumSum", op.x, b.cast(op.axis, i64), like=op.output, **attrs)
