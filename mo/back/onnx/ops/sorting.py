"""Ops that rank elements."""

from __future__ import annotations

from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import TensorType, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.nesting import loop
from mo.ops.sorting import Bucketize, TopK
from mo.ops.unique import Unique


@translates(TopK)
def top_k(b: OnnxBuilder, op: TopK) -> Sequence[Value | None]:
    """ONNX's is always stable."""
    places, values = TensorType(i64, op.output.shape), None
    if op.k.scalar == 1 and not op.output.uses:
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
    attrs = {} if op.axis is None else {"axis": op.axis.require_int("the axis")}
    like = [op.output.type, *(TensorType(i64, x.shape) for x in op.outputs[1:])]
    outputs = b.nodes("Unique", op.x, like=like, sorted=int(op.sorted), **attrs)
    return [b.cast(new, old.dtype) for new, old in zip(outputs, op.outputs, strict=True)]
