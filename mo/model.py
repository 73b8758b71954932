"""A converted model."""

from __future__ import annotations

import contextlib
import functools
import gc
import importlib.util
import io
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, Self

import numpy as np

from mo.back.files import recover, replacing
from mo.back.ir.writer import WriteReport, write_ir
from mo.back.tokenizers import core_with_tokenizers
from mo.errors import ConversionError, OptionError, OutputError, ShapeError, UnsupportedError
from mo.ir.graph import Graph
from mo.ir.sources import Sources, record, recording, refuse_overwriting, same_file
from mo.ir.types import shape_text
from mo.ir.value import Value
from mo.middle.io.preprocess import Preprocessing
from mo.middle.legalize import legalize
from mo.ops.shape_agnostic import rely_on_input_shapes
from mo.ops.targets import warnings_for
from mo.ops.tokenizers import needs_tokenizers
from mo.progress import Progress
from mo.target import Target, parse_opset

if TYPE_CHECKING:
    from mo.back.onnx.lowering import Lowered

_OTHER_PLACE = "Choose another folder with --output_dir, or another name with --model_name."


class Port(NamedTuple):
    """An input or output."""

    name: str
    names: tuple[str, ...]  # all its tensor names, `name` first
    dtype: np.dtype
    shape: tuple[int | None, ...]  # None is a dynamic dimension


def _port(names: tuple[str, ...], value: Value) -> Port:
    return Port(names[0], names, value.dtype, tuple(dim if isinstance(dim, int) else None for dim in value.shape))


def external_data(path: Path) -> Path:
    """Where the weights of an .onnx file go if it cannot hold them."""
    return path.with_name(f"{path.name}.data")


class Model:
    """Large weights are still in the source model's files, which must stay as they are until this is saved."""

    def __init__(
        self,
        graph: Graph,
        compress_to_fp16: bool,
        warnings: list[str],
        preprocessing: Preprocessing | None = None,
        sources: Sources | None = None,
        target: Target | None = None,
        legalized: Graph | None = None,
    ) -> None:
        self._graph, self._compress, self._target = graph, compress_to_fp16, target or Target()
        if legalized is not None or not self._target.onnx:
            self._legalized = graph if legalized is None else legalized
        self._lowered: dict[int | None, Lowered] = {}  # for ONNX, by the opset that was asked for
        self._preprocessing = preprocessing
        self._sources = sources or Sources()
        self._source_format = ""  # empty for an IR that was read
        self._xml: Path | None = None  # the IR that it was read from
        self._reshapes: tuple[dict[int, Any], ...] = ()  # since then
        self._other_notes: list[str] = []  # the warnings and refusals of the target that it was not converted for
        self.warnings = warnings

    @functools.cached_property
    def _legalized(self) -> Graph:
        """What is written as IR. A model that was converted for ONNX has it only once it is needed."""
        with self._noting() as warnings:
            warnings += warnings_for(self._other_notes, onnx=False)
            return legalize(self._graph, self._target, warnings, Progress())

    @property
    def _target_graph(self) -> Graph:
        """The ops that are run in the format that the model was converted for. ONNX's nodes are made from them."""
        return self._lower().source if self._target.onnx else self._legalized

    def _lower(self, opset: int | None = None) -> Lowered:
        """What is written as ONNX."""
        opset = self._target.onnx_opset if opset is None else parse_opset(opset)
        if opset not in self._lowered:
            if importlib.util.find_spec("onnx") is None:
                raise ConversionError("Writing ONNX needs the onnx package.", "Install it: pip install onnx")
            from mo.back.onnx.lowering import lower
            from mo.middle.portable import portable

            with self._noting() as warnings:
                warnings += warnings_for(self._other_notes, onnx=True)
                self._lowered = {opset: lower(portable(self._graph), opset)}
                warnings += self._lowered[opset].warnings
        return self._lowered[opset]

    @contextlib.contextmanager
    def _noting(self) -> Iterator[list[str]]:
        warnings: list[str] = []
        yield warnings
        self.warnings += [warning for warning in dict.fromkeys(warnings) if warning not in self.warnings]

    @property
    def graph(self) -> Graph:
        """The optimised graph, without OpenVINO's work-arounds. That of `read_model` is the file's, and has them."""
        return self._graph

    @property
    def inputs(self) -> list[Port]:
        return [_port(op.attributes()["names"], op.output) for op in self._graph.parameters]

    @property
    def outputs(self) -> list[Port]:
        return [_port(op.attributes()["names"], op.inputs[0]) for op in self._graph.results]

    def reshape(self, shapes: Any) -> Self:
        """Give inputs other shapes, as `{name: shape}`, and infer all the rest again. A failure changes nothing."""
        from mo.options.new_shapes import parse_new_shapes  # a plain conversion does not need it

        self._sources.check_unchanged()
        ports, before = self.inputs, self._graph.inputs
        wanted = parse_new_shapes(shapes, [port.names for port in ports])
        for position, shape in wanted.items():
            name, old = ports[position].name, before[position].shape
            change = f"The input {name!r} is {shape_text(old)}, and cannot become {shape_text(shape)}"
            if len(shape) != len(old):  # axes are counted from the front, so they would silently mean others
                raise ShapeError(f"{change}: its rank is fixed.", f"Give {len(old)} dimensions.")
            keeps_static_dims = all(a == b for a, b in zip(old, shape, strict=True) if isinstance(a, int))
            if "static_shape" in self._graph.conversion_parameters and not keeps_static_dims:
                cause = f"{change}: --static_shape has folded its dimensions into constants."
                raise UnsupportedError(
                    cause, "Convert the source model again, without that flag or with the new shape."
                )
        self._apply_shapes(wanted)
        return self

    def _apply_shapes(self, shapes: dict[int, Any]) -> None:
        from mo.ops.replay import with_input_shapes  # a plain conversion does not need it

        graph = with_input_shapes(self._graph, shapes)
        if "static_shape" in graph.conversion_parameters:
            rely_on_input_shapes(graph)
        # The old graphs are untouched, because a copy of this model may share them.
        if self._target.onnx:
            vars(self).pop("_legalized", None)
        else:
            self._legalized = legalize(graph, self._target, [], Progress())
        self._graph, self._lowered = graph, {}
        self._reshapes += (shapes,)

    def save(
        self, path: str | os.PathLike[str], compress_to_fp16: bool | None = None, *, onnx_opset: int | None = None
    ) -> Path:
        """Write IR to an .xml file and the .bin beside it, or ONNX to an .onnx file. Returns the path.

        A path without either suffix gets that of the format that the model was converted for.
        """
        text, suffix = os.fspath(path), ".onnx" if self._target.onnx or onnx_opset else ".xml"
        if os.path.basename(text).lower() in ("", ".", "..", ".xml", ".onnx"):
            suffix = ".onnx" if text.lower().endswith(".onnx") else suffix
            example = os.path.join(text.removesuffix(".xml").removesuffix(".onnx"), f"model{suffix}")
            raise OutputError(f"The path {text!r} has no file name.", f"Add one, as in {example!r}.")
        file = Path(text if text.lower().endswith((".xml", ".onnx")) else text + suffix)
        if onnx_opset is not None and file.suffix.lower() == ".xml":
            raise OptionError("onnx_opset does not apply to IR.", "End the path in .onnx.")
        with self._logging_warnings():
            self._write(file, compress_to_fp16, Progress(), onnx_opset)
        return file

    @contextlib.contextmanager
    def _logging_warnings(self) -> Iterator[None]:
        """Those of another format than the model was converted for come only now."""
        known = len(self.warnings)
        yield
        for warning in self.warnings[known:]:
            logging.getLogger("mo").warning("%s", warning)

    def _write(
        self, path: Path, compress_to_fp16: bool | None, progress: Progress, opset: int | None = None
    ) -> WriteReport:
        if path.suffix.lower() != ".onnx":
            return self._write_ir(path, compress_to_fp16, progress)
        data = external_data(path)
        refuse_overwriting(self._sources.paths, [path, data], _OTHER_PLACE)
        self._lower(opset)
        with (
            replacing(
                path, _OTHER_PLACE, self._sources.check_unchanged, lambda: filter(Path.is_file, [data])
            ) as drafts,
            open(drafts / path.name, "xb") as file,
        ):
            return self._write_onnx(file, path.stem, drafts / data.name, compress_to_fp16, opset, progress)

    def _write_onnx(
        self, file: BinaryIO, name: str, data: Path | None, compress: bool | None, opset: int | None, progress: Progress
    ) -> WriteReport:
        lowered = self._lower(opset)
        from mo.back.onnx.writer import write_onnx

        self._sources.check_unchanged()
        return write_onnx(lowered, name, file, data, self._compress if compress is None else compress, progress)

    def to_onnx(self, opset: int | None = None) -> Any:
        """The model as an `onnx.ModelProto`, without touching the disk."""
        file = io.BytesIO()
        with self._logging_warnings():
            self._write_onnx(file, "model", None, None, opset, Progress())
        self._sources.check_unchanged()
        import onnx

        return onnx.ModelProto.FromString(file.getvalue())

    def _write_ir(self, xml: Path, compress_to_fp16: bool | None, progress: Progress) -> WriteReport:
        if self._xml and same_file(self._xml, xml):
            return self._write_in_place(self._xml, xml, compress_to_fp16, progress)
        refuse_overwriting(self._sources.paths, [xml, xml.with_suffix(".bin")], _OTHER_PLACE)
        with replacing(xml, _OTHER_PLACE, self._sources.check_unchanged) as drafts:
            return self._write_drafts(drafts / xml.name, compress_to_fp16, progress)

    def _write_in_place(self, old: Path, xml: Path, compress_to_fp16: bool | None, progress: Progress) -> WriteReport:
        """Windows cannot rename a mapped file, so the graph is dropped, and read again afterwards."""

        def unmap() -> None:
            self._sources.check_unchanged()
            del self._graph, self._legalized
            self._lowered = {}
            gc.collect()  # ops and values refer to each other

        reshapes = self._reshapes
        try:
            with replacing(xml, _OTHER_PLACE, unmap) as drafts:
                report = self._write_drafts(drafts / xml.name, compress_to_fp16, progress)
        except BaseException:  # an interrupt too must leave a usable model
            if not hasattr(self, "_graph"):
                self._read(old)
                for shapes in reshapes:
                    self._apply_shapes(shapes)
            raise
        self._read(xml)
        return report

    def _write_drafts(self, xml: Path, compress_to_fp16: bool | None, progress: Progress) -> WriteReport:
        compress = self._compress if compress_to_fp16 is None else compress_to_fp16
        self._sources.check_unchanged()
        with open(xml, "xb") as text, open(xml.with_suffix(".bin"), "xb") as weights:
            return write_ir(self._legalized, xml.stem, text, weights, compress, progress)

    def _read(self, xml: Path) -> None:
        from mo.back.ir.reader import read_ir  # a plain conversion parses no XML

        if not os.path.lexists(xml):
            recover(xml.parent)
        with recording() as sources:
            record(xml)
            record(xml.with_suffix(".bin"))
            graph = read_ir(xml)
        sources.check_unchanged()  # or the two files might be of different models
        self._graph = self._legalized = graph
        self._target = Target.recorded_in(graph.conversion_parameters)._replace(onnx=False)
        self._sources, self._xml, self._reshapes = sources, xml.absolute(), ()

    def to_openvino(self) -> Any:
        """The model as an `openvino.Model`, without touching the disk."""
        try:
            import openvino
        except ImportError as error:
            raise ConversionError("to_openvino() needs OpenVINO.", "Install it: pip install openvino") from error
        for op in (op for graph in self._legalized.nested() for op in graph if isinstance(op.version(), str)):
            way_out = "Load the saved IR after Core.add_extension; or cut it off with --input or --output."
            raise UnsupportedError("it is a custom layer, which mo cannot run.", way_out).at(op.origin, op.type_name)
        core = core_with_tokenizers() if needs_tokenizers(self._legalized) else _core()
        text, weights = io.BytesIO(), io.BytesIO()
        self._sources.check_unchanged()
        write_ir(self._legalized, "model", text, weights, self._compress, Progress())
        self._sources.check_unchanged()
        data = openvino.Tensor(np.frombuffer(weights.getbuffer(), np.uint8))
        return core.read_model(text.getvalue().decode(), data)


@functools.cache
def _core() -> Any:
    """Making one takes longer than reading a small model."""
    import openvino

    return openvino.Core()


def read_model(path: str | os.PathLike[str]) -> Model:
    """An IR that mo wrote, from its .xml file and the .bin beside it."""
    model = Model(Graph(), False, [])
    model._read(Path(path))
    return model
