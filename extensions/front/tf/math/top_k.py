"""The largest and smallest elements, and where they are."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir import dims
from mo.ir.types import boolean, i32, i64, is_integer
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.shape_agnostic import shape_agnostic_entries
from mo.ops.sorting import TopK

from .._common.integers import widened
from .reduction import reduced

_NAN = "A NaN may rank differently than in TensorFlow."


@extractor("ArgMax", "ArgMin", limits=_NAN)
def arg_extreme(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    dtype, mode = node.dtype("output_type"), "max" if node.op == "ArgMax" else "min"

    def place(b: Builder, data: Value, axes: Sequence[int], _: bool) -> Value:
        _values, index = b.multi(TopK(data, b.const(1), axes[0], mode, index_element_type=i64 if dtype == i64 else i32))
        return b.cast(b.squeeze(index, axes), dtype)

    if not x.rank:
        raise ShapeError(f"the input must have an axis, but is {x.type}.")
    return reduced(b, place, b.cast(x, i32) if x.dtype == boolean else widened(b, x), b.scalar(axis), False)


@extractor("TopK", "TopKV2", limits=f"{_NAN} The result is sorted even with `sorted=False`.")
def top_k(b: Builder, node: SourceNode, x: Value, k: Value | None = None) -> list[Value]:
    count = b.const(node.integer("k")) if k is None else b.cast(k, i64)
    data = widened(b, x)
    if dims.low(shape_agnostic_entries(count)[0]) > 0 or dims.high(count.entries()[0]) < 0:
        values, indices = b.multi(TopK(data, count, x.rank - 1))
    else:
        values, indices = _top_k_or_none(b, data, count)
    return [b.cast(values, x.dtype), indices if k is None else b.cast(indices, node.dtype("index_type"))]


def _top_k_or_none(b: Builder, x: Value, k: Value) -> list[Value]:
    """The runtime fails for k = 0, so it takes at least one, from rows that end with an element that never wins."""
    lowest = np.iinfo(i32 if x.dtype == i64 else x.dtype).min if is_integer(x.dtype) else -math.inf
    padded = b.pad(x, [0] * x.rank, [0] * (x.rank - 1) + [1], lowest)
    return [b.slice(found, -1, 0, b.maximum(k, 0)) for found in b.multi(TopK(padded, b.maximum(k, 1), x.rank - 1))]
