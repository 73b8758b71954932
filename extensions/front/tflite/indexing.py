"""Ops that read or write elements at indices, or find indices."""

from __future__ import annotations

from typing import Any

from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i32, u8
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._counterpart import ANY_TENSOR, handed_to, output_type
from ._operator import builtin_name, dequantized, input_tensors, operator, output_tensors

_COUNTERPARTS = {
    "GATHER_ND": "GatherNd",
    "SCATTER_ND": "ScatterNd",
    "SPARSE_TO_DENSE": "SparseToDense",
    "WHERE": "Where",
    "SEGMENT_SUM": "SegmentSum",
}
_UNSORTED = {f"UNSORTED_SEGMENT_{kind.upper()}": f"UnsortedSegment{kind}" for kind in ("Sum", "Prod", "Max", "Min")}


@operator(*_COUNTERPARTS, raw=True, accepts=ANY_TENSOR)
def without_options(b: Builder, node: SourceNode, *inputs: Any) -> Any:
    return handed_to(_COUNTERPARTS[builtin_name(node)], node, inputs)


@operator(*_UNSORTED, raw=True)
def unsorted_segments(b: Builder, node: SourceNode, x: Value, ids: Value, count: Value) -> Value:
    return node.scope.apply(_UNSORTED[builtin_name(node)], x, ids, b.scalar(count))


@operator("GATHER", raw=True, accepts=ANY_TENSOR)
def gather(b: Builder, node: SourceNode, x: Any, indices: Value) -> Any:
    axis, batch_dims = b.const(node.integer("axis", 0)), node.integer("batch_dims", 0)
    return node.scope.apply("GatherV2", x, indices, axis, batch_dims=batch_dims)


@operator("EMBEDDING_LOOKUP", raw=True)
def embedding_lookup(b: Builder, node: SourceNode, ids: Value, table: Value) -> Value:
    """Float rows of an integer table are scaled. LiteRT reads its bytes as signed, and ignores its zero point."""
    rows, info = node.scope.apply("Gather", table, ids), input_tensors(node)[1]
    if info is None or info.quantization is None or output_tensors(node)[0].dtype != f32:
        return rows
    if info.quantization.scale.ndim > table.rank:  # a scale for each block
        return node.scope.apply("Gather", dequantized(b, table, info), ids)
    rows, scale = b.cast(rows, f32), b.const(info.quantization.scale, f32)
    if info.dtype == u8:
        rows = b.select(b.less(rows, 128), rows, b.sub(rows, 256))
    return b.mul(rows, b.gather(scale, ids) if scale.rank and scale.shape[0] != 1 else scale)


@operator("UNIQUE", raw=True)
def unique(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    return node.scope.apply("Unique", x, out_idx=output_type(node, 1))


@operator("TOPK_V2", raw=True)
def top_k(b: Builder, node: SourceNode, x: Value, k: Value) -> list[Value]:
    return node.scope.apply("TopKV2", x, b.cast(b.scalar(k), i32), index_type=output_type(node, 1))


@operator("BUCKETIZE", raw=True)
def bucketize(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply("Bucketize", x, boundaries=node.reals("boundaries", ()))
