"""Writes a graph as IR version 11."""

from __future__ import annotations

from typing import BinaryIO, NamedTuple

from mo.back.ir.weights import Entry, WeightsFile, check_sources
from mo.back.ir.xml_writer import document
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ops.const import Const
from mo.progress import Progress


class WriteReport(NamedTuple):
    compressed: int  # weight tensors stored as FP16
    saved_bytes: int
    kept_fp32: int  # large weight tensors that FP16 would harm


def write_ir(
    graph: Graph, name: str, xml: BinaryIO, weights: BinaryIO, compress: bool, progress: Progress
) -> WriteReport:
    graphs = graph.nested()
    constants = [op for inner in graphs for op in inner if isinstance(op, Const)]
    check_sources([op.tensor for op in constants])
    offered, large = {}, {}
    if compress:
        from mo.back.compression import fp16

        offered, large = fp16.compressible(graphs), fp16.large_weights(graphs)

    file = WeightsFile()
    entries: dict[Op, Entry] = {op: file.add(op.tensor, offered.get(op)) for op in constants}
    file.write(weights, progress)
    for piece in document(graph, name, entries):
        xml.write(piece.encode("utf-8", "replace"))

    halved = [entry for entry in file.entries if entry.compressed]
    kept = {entries[op] for op in large if not entries[op].compressed}
    return WriteReport(len(halved), sum(entry.size for entry in halved), len(kept))
