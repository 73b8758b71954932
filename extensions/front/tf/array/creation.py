"""Ops that make a tensor from a shape or from limits."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64, is_integer, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Ceiling
from mo.ops.indexing import OneHot

from .._common.float_math import nearest_quotient
from ..strings._data_movement import moves_strings


@extractor("Fill")
@moves_strings
def fill(b: Builder, node: SourceNode, shape: Value, value: Value) -> Value:
    return b.broadcast(b.scalar(value), shape)


@extractor("Empty", limits="The elements are zeros, even where TensorFlow leaves them undefined.")
def empty(b: Builder, node: SourceNode, shape: Value) -> Value:
    dtype = node.dtype("dtype")
    return b.gather(b.const([b""], string), b.full(shape, 0, i32)) if dtype == string else b.full(shape, 0, dtype)


@extractor("ZerosLike")
@moves_strings
def zeros_like(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.full_like(x, 0)


@extractor("OnesLike")
def ones_like(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.full_like(x, 1)


@extractor("BroadcastTo")
@moves_strings
def broadcast_to(b: Builder, node: SourceNode, x: Value, shape: Value) -> Value:
    return b.broadcast(x, shape)


@extractor("Range")
def arithmetic_range(b: Builder, node: SourceNode, *limits: Value) -> Value:
    start, stop, step = map(b.scalar, limits)
    if is_integer(start.dtype):
        return b.range(start, stop, step)
    # IR's Range counts in double precision, which can give one element more than TensorFlow's count.
    span = stop if start.scalar == 0 else b.sub(stop, start)
    count = b(Ceiling(b(Abs(span if step.scalar == 1 else nearest_quotient(b, span, step)))))
    steps = b.cast(b.range(0, b.cast(count, i64)), start.dtype)
    offsets = steps if step.scalar == 1 else b.mul(steps, step)
    return offsets if start.scalar == 0 else b.add(offsets, start)


@extractor("LinSpace")
def linear_space(b: Builder, node: SourceNode, start: Value, stop: Value, count: Value) -> Value:
    indices, gaps = b.range(0, count), b.maximum(b.sub(count, 1), 1)
    step = b.div(b.sub(stop, start), b.cast(gaps, start.dtype))
    spaced = b.add(start, b.mul(b.cast(indices, start.dtype), step))
    return b.select(b.equal(indices, gaps), stop, spaced)  # the last is exactly `stop`, unless it is also the first


@extractor("OneHot")
@moves_strings
def one_hot(b: Builder, node: SourceNode, indices: Value, depth: Value, on: Value, off: Value) -> Value:
    wide = indices if indices.dtype == i64 else b.cast(indices, i32)
    return b(OneHot(wide, depth, on, off, node.integer("axis")))
