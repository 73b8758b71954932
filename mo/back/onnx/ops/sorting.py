"""Ops that rank elements."""

from __future__ import annotations

from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import TensorType, i64, is_float, normal_axis
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import IsNaN
from mo.ops.nesting import loop
from mo.ops.reduction import ReduceLogicalOr
from mo.ops.sorting import Bucketize, TopK
from mo.ops.unique import Unique


@translates(TopK)
def top_k(b: OnnxBuilder, op: TopK) -> Sequence[Value | None]:
    """ONNX's is always stable."""
    places, values = TensorType(i64, op.output.shape), None
    if op.output.shape[op.axis] == 0:  # ONNX's checker refuses a k of 0
        values = b.slice(op.x, op.axis, 0, 0)
        indices = b.full(b.shape_of(values), 0, i64)
    elif op.k.scalar == 1 and not op.output.uses:
        indices = b.node("ArgMax" if op.mode == "max" else "ArgMin", op.x, like=places, axis=op.axis)
    else:
        k = b.vector([op.k])
        values, indices = b.nodes(
            "TopK", op.x, k, like=[op.output, places], axis=op.axis, largest=int(op.mode == "max")
        )
    return values, b.cast(indices, op.index_element_type)


@translates(Bucketize)
def bucketize(b: OnnxBuilder, op: Bucketize) -> Value:
    """A binary search of all the elements at once: each step adds a lower power of two where the bound allows."""
    count = b.dim(op.bounds, 0)
    last = b.sub(count, 1)

    def advanced(b: Builder, found: Value, step: Value | int) -> Value:
        reach = b.add(found, step)
        bound = b.gather(op.bounds, b.minimum(b.sub(reach, 1), last))
        is_below = (b.less if op.with_right_bound else b.less_equal)(bound, op.x)
        return b.select(b.logical_and(is_below, b.less_equal(reach, count)), reach, found)

    def halving(b: Builder, found: Value, span: Value) -> list[Value]:
        step = b.div(b.add(span, 1), 2)
        return [b.greater(span, 1), advanced(b, found, step), b.sub(span, step)]

    found = b.full(b.shape_of(op.x), 0, i64)
    if isinstance(size := op.bounds.shape[0], int):
        for bit in reversed(range(size.bit_length())):
            found = advanced(b, found, 1 << bit)
    else:
        found, _ = loop(b, b.greater(count, 0), [found, count], halving)
    return b.cast(found, op.output_type)


@translates(Unique)
def unique(b: OnnxBuilder, op: Unique) -> Sequence[Value]:
    if is_float(op.x.dtype) and not op.sorted:
        return _unique_floats(b, op)
    return _unique(b, op, op.x)


def _unique(b: OnnxBuilder, op: Unique, x: Value) -> Sequence[Value]:
    attrs = {} if op.axis is None else {"axis": op.axis.require_int("the axis")}
    like = [op.output.type, *(TensorType(i64, y.shape) for y in op.outputs[1:])]
    outputs = b.nodes("Unique", x, like=like, sorted=int(op.sorted), **attrs)
    return [b.cast(new, old.dtype) for new, old in zip(outputs, op.outputs, strict=True)]


def _unique_floats(b: OnnxBuilder, op: Unique) -> Sequence[Value]:
    """To ONNX Runtime a NaN equals everything. So the numbers are labelled first, and each NaN gets its own label."""
    x = b.flatten(op.x) if op.axis is None else op.x
    axis = 0 if op.axis is None else normal_axis(op.axis.require_int("the axis"), x.rank)
    is_nan = b(IsNaN(x))
    _, _, labels, _ = _unique(b, op, b.select(is_nan, 0, x))
    has_nan = b.reduce(ReduceLogicalOr, is_nan, set(range(x.rank)) - {axis})
    labels = b.select(has_nan, b.range(-1, b.sub(-1, b.dim(x, axis)), -1), b.cast(labels, i64))
    _, firsts, *others = b.multi(Unique(labels, None, False, op.index_element_type, op.count_element_type))
    return [b.gather(x, firsts, axis), firsts, *others]
