"""Writes an ONNX file. Protobuf would hold every weight in memory, so large ones are streamed in its wire format."""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

from mo.back.ir.weights import Entry, check_sources
from mo.back.ir.writer import WriteReport
from mo.back.onnx.document import Document
from mo.back.onnx.lowering import Lowered
from mo.back.onnx.schema import element_type, messages
from mo.errors import UnsupportedError
from mo.ir.tensor import SMALL, Tensor, Widened
from mo.progress import Progress

# Protobuf reads no larger message.
MOST_BYTES = 2**31 - 2


def _fp16_weights(lowered: Lowered) -> tuple[set[Tensor], WriteReport]:
    """The weights that FP16 does not harm. They are read once more than for IR, because their sizes come first."""
    from mo.back.compression import fp16

    graphs = lowered.source.nested()
    offered, is_fit = fp16.compressible(graphs), dict[Tensor, bool]()
    for op, use in fp16.large_weights(graphs).items():
        tensor = op.output.tensor
        assert tensor is not None
        fits = isinstance(tensor, Widened) or (op in offered and fp16.fits(tensor, use))
        is_fit[tensor] = fits and is_fit.get(tensor, True)
    halved = {x for x in _constants(lowered) if x.size > SMALL and is_fit.get(lowered.originals.get(x, x))}
    kept = sum(not fits for fits in is_fit.values())
    return halved, WriteReport(len(halved), sum(tensor.nbytes for tensor in halved) // 2, kept)


def _constants(lowered: Lowered) -> list[Tensor]:
    return [x.tensor for graph in lowered.graph.nested() for op in graph for x in op.outputs if x.tensor]


def write_onnx(
    lowered: Lowered, name: str, file: BinaryIO, data: Path | None, compress: bool, progress: Progress
) -> WriteReport:
    """`data` is where the weights go if the file cannot hold them."""
    check_sources(_constants(lowered))
    halved, report = _fp16_weights(lowered) if compress else (set(), WriteReport(0, 0, 0))
    _write(Document(lowered, name, halved), file, data, progress)
    return report


def _write(document: Document, file: BinaryIO, data: Path | None, progress: Progress) -> None:
    model = document.model
    headers = {entry: _header(entry, name) for entry, name in document.large.items()}
    graph = model.graph.SerializeToString()
    size = len(graph) + sum(len(header) + entry.tensor.nbytes for entry, header in headers.items())
    if model.ByteSize() - len(graph) + size > MOST_BYTES:
        _write_external(document, data, progress)
        file.write(model.SerializeToString())
        return
    model.ClearField("graph")
    file.write(model.SerializeToString() + _field(messages.ModelProto.GRAPH_FIELD_NUMBER, size))
    file.write(graph)
    document.weights.write(file, progress, headers.__getitem__)


def _write_external(document: Document, data: Path | None, progress: Progress) -> None:
    if data is None:
        cause = "The model is over 2 GB, which a ModelProto cannot hold."
        raise UnsupportedError(cause, "Call save('model.onnx'), which writes the weights to a file of their own.")
    with open(data, "xb") as file:
        document.weights.write(file, progress)
    for entry, name in document.large.items():
        proto = _described(entry, name)
        proto.data_location = messages.TensorProto.EXTERNAL
        for key, value in ("location", data.name), ("offset", entry.offset), ("length", entry.size):
            proto.external_data.add(key=key, value=str(value))
        document.model.graph.initializer.append(proto)


def _described(entry: Entry, name: str) -> messages.TensorProto:
    return messages.TensorProto(name=name, dims=entry.tensor.shape, data_type=element_type(entry.tensor.dtype))


def _header(entry: Entry, name: str) -> bytes:
    """An initializer of a graph, up to its raw data."""
    size = entry.tensor.nbytes
    start = _described(entry, name).SerializeToString() + _field(messages.TensorProto.RAW_DATA_FIELD_NUMBER, size)
    return _field(messages.GraphProto.INITIALIZER_FIELD_NUMBER, len(start) + size) + start


def _field(number: int, size: int) -> bytes:
    """The tag and the length of a field of bytes. The length is the varint that follows the tag of `ir_version`."""
    return bytes([number << 3 | 2]) + messages.ModelProto(ir_version=size).SerializeToString()[1:]
