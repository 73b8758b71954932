"""Where values fall in a sorted list."""

from __future__ import annotations

import math

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir import dims
from mo.ir.types import f32, i32, is_integer
from mo.ir.value import Value
from mo.ops.builder import Builder

_MOST_BITS = 31


def _insertion_indices(b: Builder, rows: Value, values: Value, after_equals: bool) -> Value:
    """A binary search of each row of `values` in the same row of `rows`."""
    length, found = b.cast(b.dim(rows, 1), i32), b.full(b.shape_of(values), 0, i32)
    padded = b.pad(rows, [0, 1], [0, 0])  # so that index n holds the nth element, and an empty row can be read
    longest = dims.high(rows.shape[1]) if rows.tensor is not None else math.inf
    for bit in reversed(range(int(min(longest, 2**_MOST_BITS - 1)).bit_length())):
        trial = b.add(found, 1 << bit)
        element = b.gather(padded, b.minimum(trial, length), 1, batch_dims=1)
        before = b.logical_not(b.less(values, element)) if after_equals else b.less(element, values)
        found = b.select(b.logical_and(b.less_equal(trial, length), before), trial, found)
    return found


@extractor("LowerBound", "UpperBound")
def search_sorted(b: Builder, node: SourceNode, rows: Value, values: Value) -> Value:
    return b.cast(_insertion_indices(b, rows, values, node.op == "UpperBound"), node.dtype("out_type"))


@extractor("Bucketize")
def bucketize(b: Builder, node: SourceNode, x: Value) -> Value:
    values = b.cast(x, f32) if is_integer(x.dtype) else x  # TensorFlow compares them with floats too
    boundaries = b.const(np.array([node.reals("boundaries")], f32), values.dtype)
    return b.reshape(_insertion_indices(b, boundaries, b.reshape(values, [1, -1]), after_equals=True), b.shape_of(x))


@extractor("NthElement")
def nth_element(b: Builder, node: SourceNode, x: Value, n: Value) -> Value:
    place = n if node.flag("reverse") else b.sub(b.sub(b.cast(b.dim(x, -1), n.dtype), n), 1)
    return b.gather(node.scope.apply("TopKV2", x, b.add(place, 1))[0], place, -1)
