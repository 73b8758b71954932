"""The largest and smallest elements, and their indices."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import boolean, i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.sorting import TopK

from .._common.integers import widened
from .reduction import reduced

_NAN = "A NaN may rank differently than in TensorFlow."


@extractor("ArgMax", "ArgMin", limits=_NAN)
def arg_extreme(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    dtype, mode = node.dtype("output_type"), "max" if node.op == "ArgMax" else "min"

    def find_index(b: Builder, data: Value, axes: Sequence[int], _: bool) -> Value:
        _values, index = b.multi(TopK(data, b.const(1), axes[0], mode, index_element_type=i64 if dtype == i64 else i32))
        return b.cast(b.squeeze(index, axes), dtype)

    if not x.rank:
        raise ShapeError(f"the input must have an axis, but is {x.type}.")
    return reduced(b, find_index, b.cast(x, i32) if x.dtype == boolean else widened(b, x), b.scalar(axis), False)


@extractor("TopK", "TopKV2", limits=f"{_NAN} The result is sorted even with `sorted=False`.")
def top_k(b: Builder, node: SourceNode, x: Value, k: Value | None = None) -> list[Value]:
    count = b.const(node.integer("k")) if k is None else b.cast(k, i64)
    values, indices = b.multi(TopK(widened(b, x), count, x.rank - 1))
    return [b.cast(values, x.dtype), indices if k is None else b.cast(indices, node.dtype("index_type"))]
