"""Ops that reduce axes, and CumSum."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import low
from mo.ir.types import TensorType, f32, i32, i64
from mo.ir.value import Value
from mo.ops import reduction as ops
from mo.ops.shape import axes_of


@translates(ops.ReduceSum, ops.ReduceProd, ops.ReduceMean, ops.ReduceMax, ops.ReduceMin)
def reduction(b: OnnxBuilder, op: ops.Reduction) -> Value:
    keepdims, takes_input = int(op.keep_dims), b.opset >= 18 or isinstance(op, ops.ReduceSum)
    if op.axes.known is None:
        b.needs(17 if takes_input else 18)
        axes = b.cast(b.flatten(op.axes), i64)
        return b.node(op.type_name, op.x, axes, like=op.output, keepdims=keepdims, noop_with_empty_axes=1)
    if not (numbers := sorted(set(axes_of(op.axes, op.x.rank)))):
        return op.x
    if takes_input:
        return b.node(op.type_name, op.x, b.ints(numbers), like=op.output, keepdims=keepdims)
    return b.node(op.type_name, op.x, like=op.output, axes=numbers, keepdims=keepdims)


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
