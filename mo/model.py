"""A converted model."""

from __future__ import annotations

import functools
import io
import os
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mo.back.files import write_files
from mo.back.writer import WriteReport, write_ir
from mo.errors import ConversionError, ShapeError, UnsupportedError
from mo.ir.graph import Graph
from mo.ir.types import shape_text
from mo.ir.value import Value
from mo.middle.preprocess import Preprocessing
from mo.progress import Progress


class Port(NamedTuple):
    """An input or output."""

    name: str
    names: tuple[str, ...]  # every name that it answers to, `name` first
    dtype: np.dtype
    shape: tuple[int | None, ...]  # None is a dynamic dimension


def _port(names: tuple[str, ...], value: Value) -> Port:
    return Port(names[0], names, value.dtype, tuple(dim if isinstance(dim, int) else None for dim in value.shape))


class Model:
    """Large weights are still in the source model's files, which must stay as they are until this is saved."""

    def __init__(
        self, graph: Graph, compress_to_fp16: bool, warnings: list[str], preprocessing: Preprocessing | None = None
    ) -> None:
        self._graph, self._compress = graph, compress_to_fp16
        self._preprocessing = preprocessing
        self.warnings = warnings

    @property
    def inputs(self) -> list[Port]:
        return [_port(op.attributes()["names"], op.output) for op in self._graph.parameters]

    @property
    def outputs(self) -> list[Port]:
        return [_port(op.attributes()["names"], op.inputs[0]) for op in self._graph.results]

    def reshape(self, shapes: Any) -> Self:
        """Give inputs other shapes, as `{name: shape}`, and infer all the rest again. A failure changes nothing."""
        from mo.middle.passes import refit  # imported here, since a plain conversion needs no replay
        from mo.ops.replay import with_input_shapes
        from mo.options.new_shapes import parse_new_shapes

        ports, before = self.inputs, self._graph.inputs
        wanted = parse_new_shapes(shapes, [port.names for port in ports])
        for position, shape in wanted.items():
            name, old = ports[position].name, before[position].shape
            change = f"The input {name!r} is {shape_text(old)}, and cannot become {shape_text(shape)}"
            if len(shape) != len(old):  # axes are counted from the front, so they would silently mean others
                raise ShapeError(f"{change}: its rank is fixed.", f"Give {len(old)} sizes.")
            fixed_ones_stay = all(a == b for a, b in zip(old, shape, strict=True) if isinstance(a, int))
            if "static_shape" in self._graph.made_with and not fixed_ones_stay:
                cause = f"{change}: --static_shape has built its sizes into the layers."
                raise UnsupportedError(
                    cause, "Convert the source model again, without that flag or with the new shape."
                )
        graph = with_input_shapes(self._graph, wanted)
        refit(graph)
        self._graph = graph  # the old one is untouched, for a copy of this model may share it
        return self

    def save(self, path: str | os.PathLike[str], compress_to_fp16: bool | None = None) -> Path:
        """Write `path` (.xml is added if it is missing) and the .bin beside it. Returns the path of the .xml."""
        xml = Path(path) if Path(path).suffix.lower() == ".xml" else Path(f"{os.fspath(path)}.xml")
        self._write(xml, compress_to_fp16, Progress())
        return xml

    def _write(self, xml: Path, compress_to_fp16: bool | None, progress: Progress) -> WriteReport:
        compress = self._compress if compress_to_fp16 is None else compress_to_fp16
        with write_files([xml.with_suffix(".bin"), xml]) as (weights, text):
            return write_ir(self._graph, xml.stem, text, weights, compress, progress)

    def to_openvino(self) -> Any:
        """The model as an `openvino.Model`, without touching the disk."""
        try:
            import openvino
        except ImportError as error:
            raise ConversionError("to_openvino() needs OpenVINO.", "Install it: pip install openvino") from error
        text, weights = io.BytesIO(), io.BytesIO()
        write_ir(self._graph, "model", text, weights, self._compress, Progress())
        data = openvino.Tensor(np.frombuffer(weights.getbuffer(), np.uint8))
        return _core().read_model(text.getvalue().decode(), data)


@functools.cache
def _core() -> Any:
    """Making one takes longer than reading a small model."""
    import openvino

    return openvino.Core()


def read_model(path: str | os.PathLike[str]) -> Model:
    """An IR that mo wrote, from its .xml file and the .bin beside it."""
    from mo.back.reader import read_ir  # a plain conversion parses no XML

    return Model(read_ir(path), False, [])
