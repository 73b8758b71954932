"""Ops that partition rows among several tensors, and stitch them together again."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from .._common.grouping import UNCHECKED, as_ids, as_rows, combined, extent, positions, true_positions
from ..strings._data_movement import moves_strings


@extractor("DynamicPartition", limits=UNCHECKED)
def dynamic_partition(b: Builder, node: SourceNode, data: Value, partitions: Value) -> list[Value]:
    rows, ids = as_rows(b, data, partitions), as_ids(b, partitions)
    return [b.gather(rows, true_positions(b, b.equal(ids, part))) for part in range(node.integer("num_partitions"))]


@extractor(
    "DynamicStitch",
    "ParallelDynamicStitch",
    limits=f"{UNCHECKED} A row that no index names, which TensorFlow leaves undefined, repeats the first row given.",
)
@moves_strings
def dynamic_stitch(b: Builder, node: SourceNode, *inputs: Value) -> Value:
    indices, parts = inputs[: len(inputs) // 2], inputs[len(inputs) // 2 :]
    ids = b.concat([as_ids(b, places) for places in indices], 0)
    rows = b.concat([as_rows(b, part, places) for part, places in zip(parts, indices, strict=True)], 0)
    return b.gather(rows, combined(b, positions(b, ids), ids, extent(b, ids), "max"))
