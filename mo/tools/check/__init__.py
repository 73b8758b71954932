"""`mo check`: compares a converted model with its source or saved outputs, and finds the first tensor that differs."""

from __future__ import annotations

import contextlib
import copy
import functools
import importlib.util
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from mo.convert import convert
from mo.errors import ConversionError, OptionError
from mo.ir.types import string
from mo.model import Model, Port, read_model
from mo.options import Options
from mo.options.messages import parse_messages
from mo.options.parse import parse_options
from mo.progress import Progress, progress_display
from mo.tools.check.layers import Segments
from mo.tools.check.measure import Comparison, Criteria, Layers
from mo.tools.check.metrics import BY_PRECISION, METRICS
from mo.tools.check.rankings import ranked_groups
from mo.tools.check.runtime import Device, ProbedNetwork
from mo.tools.check.saved import Arrays, Dump, Replay, Saved, read_saved
from mo.tools.check.steps import Grids, read_grids
from mo.tools.check.verdict import (
    AGREES,
    FAULT,
    FP16_IS_CAUSE,
    SUBJECTS,
    Measurements,
    Verdict,
    conclude,
    explain,
    judge,
)
from mo.tools.inputs.files import read_given
from mo.tools.inputs.random import read_inputs, seeded_inputs
from mo.tools.inputs.tensor_files import model_of_test_case
from mo.tools.lite_tensors import LiteTensors, is_lite
from mo.tools.reference.resizing import on_accepted_inputs
from mo.tools.reference.runtimes import Runnable, reference_for

if TYPE_CHECKING:
    from mo.tools.check.onnx_runtime import OnnxRuntime

Location = str | os.PathLike[str]
Report = dict[str, Any]


class Settings(NamedTuple):
    input_data: Sequence[Location] = ()
    reference: Location | None = None
    device: str = "CPU"
    precision: str = "f32"
    compare_type: str = "diff"
    tolerance: float | None = None
    outputs_only: bool = False
    seed: int = 0
    dump: Location | None = None
    html: Location | None = None
    tolerance_steps: int | None = None

    def criteria(self) -> Criteria:
        for name, choices in ("compare_type", METRICS), ("precision", BY_PRECISION):
            if getattr(self, name) not in choices:
                raise OptionError(f"--{name}: {getattr(self, name)!r} is not one of {', '.join(choices)}.")
        if self.tolerance is not None and not (
            isinstance(self.tolerance, int | float) and 0 <= self.tolerance < math.inf
        ):
            raise OptionError(f"--tolerance must be a finite number of at least 0, but is {self.tolerance!r}.")
        for name, number in ("seed", self.seed), ("tolerance_steps", self.tolerance_steps or 0):
            if not isinstance(number, int) or number < 0:
                raise OptionError(f"--{name} must be an integer of at least 0, but is {number!r}.")
        return Criteria(self.compare_type, self.tolerance, self.precision, self.tolerance_steps)

    def refuse_openvino_flags(self) -> None:
        for name in "device", "precision":
            if getattr(self, name) != self._field_defaults[name]:
                cause = f"--{name} applies only to OpenVINO: ONNX Runtime runs on the CPU, in the model's own types."
                raise OptionError(cause, "Leave it out, or check the IR.")


def check(input_model: Any = None, **flags: Any) -> Report:
    """Compare a model's conversion with its source. The keywords are the flags of `mo check`, the result its JSON."""
    own = {name: value for name in Settings._fields if (value := flags.pop(name, None)) is not None}
    if isinstance(own.get("input_data"), str | os.PathLike):
        own["input_data"] = [own["input_data"]]
    options = parse_options({"input_model": input_model, **flags})
    messages = parse_messages(flags, "WARNING")
    with progress_display(bool(messages.progress), messages.as_lines) as progress:
        return check_source(options, Settings(**own), progress, flags)


def check_source(options: Options, settings: Settings, progress: Progress, given: Mapping[str, Any]) -> Report:
    """`given` has the flags that `options` were read from, for the page of a model that does not convert."""
    settings.criteria()
    options.refuse_transforms()
    source = options.input_model
    if isinstance(source, str | os.PathLike):
        path = model_of_test_case(Path(source)) or Path(source)
        if path.suffix.lower() in (".xml", ".onnx") and not os.path.isdir(path):
            return _check_file(path, options, settings, progress)
    if options.target.onnx:
        settings.refuse_openvino_flags()
    try:
        model = convert(options, progress)
    except ConversionError as error:
        if settings.html:
            from mo.tools.inspection.describe import describe

            describe(options, given, settings.html, progress, _given(settings), error)
        raise
    return check_model(model, options, settings, progress)


def check_model(
    model: Model, options: Options, settings: Settings, progress: Progress, written: Path | None = None
) -> Report:
    """`written` is the model's .xml or .onnx file, if it has been saved."""
    progress.update("Loading", 0, 1)
    saved = read_saved(Path(settings.reference), model.inputs, model.outputs) if settings.reference else []
    feeds = _feeds(model, None if model._preprocessing is None else options, settings, saved)
    with contextlib.closing(_device(model, settings)) as device:
        task = functools.partial(_check_feeds, model, device, options, settings, progress, written, saved)
        return on_accepted_inputs(task, feeds, model, options, settings.input_data, settings.seed)


def _device(model: Model, settings: Settings) -> Device | OnnxRuntime:
    if not model._target.onnx:
        return Device(settings.device, settings.precision)
    from mo.tools.check.onnx_runtime import OnnxRuntime

    return OnnxRuntime()


def _check_feeds(
    model: Model,
    device: Device | OnnxRuntime,
    options: Options,
    settings: Settings,
    progress: Progress,
    written: Path | None,
    saved: Sequence[Saved],
    feeds: Sequence[Arrays],
) -> Report:
    criteria, resets = settings.criteria(), any(x.starts_anew for x in saved)
    ranked, bare = ranked_groups(model._target_graph), bool(saved) and not any(x.has_inner_tensors for x in saved)
    grids, references = _grids(model, options, settings), list[Runnable]()
    comparison = Comparison(
        device, criteria, model.inputs, model.outputs, feeds, progress, [], ranked, bare, grids, resets
    )
    segments = Segments(model._target_graph, model._compress)
    tolerance = criteria.tolerance(segments.tolerance)

    def oracle() -> Runnable:
        """A new one for each measurement, since a model may have state."""
        if saved:
            return Replay(saved, [port.name for port in model.outputs])
        references[:] = [reference_for(options, model)]
        return references[0]

    def measure(checked: Model, limit: float, by_layer: bool, dump: Dump | None = None) -> list[Measurements]:
        layers = Layers(checked, device, criteria, grids.tensors) if by_layer else None
        file = written if checked is model else None
        if layers and isinstance(layers.probed, ProbedNetwork) and not file:
            network = layers.probed.network  # it is unmodified too, and spares writing the IR again
        else:
            network = device.load(checked, file)
        return comparison.measure(network, oracle(), limit, layers, dump)

    by_layer = not settings.outputs_only
    runs = measure(
        model, tolerance, by_layer, Dump(Path(settings.dump), model._sources.paths) if settings.dump else None
    )
    verdict = judge(runs, tolerance)
    differs_in_place = verdict.first_mismatch or any(row.measurement.match for row in verdict.outputs)
    if differs_in_place and not by_layer and not segments.is_continuous_and_deterministic and not saved:
        by_layer = True  # only a layer-by-layer comparison can tell a near tie from a wrong layer
        verdict = judge(runs := measure(model, tolerance, by_layer), tolerance)
    exact = criteria.tolerance(Segments(model._target_graph, False).tolerance)
    # A small error in a layer can hide within the FP16 tolerance.
    suspect = any(row.measurement.own and row.measurement.own.exceeds(exact) for row in verdict.layers)
    fp16_is_cause = False
    if segments.rounds_weights and (verdict.outcome != AGREES or suspect):
        uncompressed = copy.copy(model)
        uncompressed._compress = False
        second = judge(measure(uncompressed, exact, by_layer), exact)
        verdict = judge(runs, tolerance, {row.measurement.tensor for row in second.layers if row.status == FAULT})
        if fp16_is_cause := verdict.outcome != AGREES and second.outcome == AGREES:
            comparison.notes.append(FP16_IS_CAUSE.format(SUBJECTS[device.runtime]))
    caveats = [reference.caveat for reference in references if reference.caveat]
    report = _report(
        verdict, device.runtime, settings, tolerance, comparison.notes + caveats, model.warnings, fp16_is_cause
    )
    if caveats and report["verdict"] == AGREES:
        report["conclusion"] = report["conclusion"].replace("the reference", "LiteRT on dequantised weights")
    if settings.html:
        from mo.tools.report import write_report
        from mo.tools.report.summary import checked_rows, of_check

        source = options.input_model
        title = Path(source).absolute().name if isinstance(source, str | os.PathLike) else type(source).__name__
        rows, summary = checked_rows(report), of_check(report)
        write_report(Path(settings.html), model, f"mo check {title}", rows, read=_given(settings), summary=summary)
    return report


def _grids(model: Model, options: Options, settings: Settings) -> Grids:
    if is_lite(model):
        source = LiteTensors(options)
        tensors, outputs = source.grids(), source.output_grids(model)
    else:
        count = len(model.outputs)
        tensors, outputs = {}, read_grids(Path(settings.reference), count) if settings.reference else [None] * count
    # Saved outputs go by the names of the ports.
    return Grids({port.name: x for port, x in zip(model.outputs, outputs, strict=True) if x} | tensors, outputs)


def _given(settings: Settings) -> list[Path]:
    """The input and reference files. An input's file may follow `NAME=`."""
    texts = [os.fspath(item) for item in (*settings.input_data, settings.reference) if item]
    return [Path(text.split("=", count)[-1]) for text in texts for count in range(text.count("=") + 1)]


def _feeds(model: Model, options: Options | None, settings: Settings, saved: Sequence[Saved]) -> Sequence[Arrays]:
    feeds: Sequence[Arrays]
    if not settings.input_data and saved and all(answers.inputs is not None for answers in saved):
        feeds = _saved_feeds(saved, model.inputs)
    elif model._target.onnx and options is None:  # inputs are generated to suit ops, which are not read from ONNX
        feeds = read_given(settings.input_data, model)
        if missing := [port.name for port in model.inputs if any(port.name not in feed for feed in feeds)]:
            way_out = "Give the inputs that the reference is for with -i, or check the source model."
            raise OptionError(f"The input {missing[0]!r} has no value.", way_out)
    elif settings.input_data:
        feeds = read_inputs(settings.input_data, model, settings.seed, options)
    else:
        feeds = [seeded_inputs(model, settings.seed, options=options)]
    if saved and len(saved) != len(feeds):
        raise OptionError(
            f"There are {len(feeds)} sets of inputs, but {settings.reference} has outputs for {len(saved)}."
        )
    return feeds


def _saved_feeds(saved: Sequence[Saved], ports: Sequence[Port]) -> list[Arrays]:
    feeds = [answers.inputs or {} for answers in saved]
    for feed in feeds:
        for port in ports:
            if port.name not in feed:
                raise OptionError(f"The saved tensors lack the input {port.name!r}.")
            if feed[port.name].dtype != port.dtype:
                raise OptionError(f"The input {port.name!r} is {port.dtype}, but was saved as {feed[port.name].dtype}.")
    return feeds


def _check_file(path: Path, options: Options, settings: Settings, progress: Progress) -> Report:
    is_onnx = path.suffix.lower() == ".onnx"
    usable = ("input_model", "onnx") if is_onnx else ("input_model",)
    if unusable := [name for name, _ in options.parameters if name not in usable]:
        kind = "an ONNX model" if is_onnx else "an IR"
        raise OptionError(f"--{unusable[0]} does not apply to {kind}.", "Check the source model instead.")
    own_model = None if settings.reference else model_of_test_case(path.parent)
    if not settings.reference:
        if own_model is None:
            raise OptionError(
                f"There is nothing to compare {path} with.", "Check the source model, or pass --reference."
            )
        if settings.input_data:
            raise OptionError(
                "A test case has reference outputs only for its own inputs.", "Leave out -i, or pass --reference."
            )
        settings = settings._replace(reference=path.parent, outputs_only=True)
    if is_onnx:
        settings.refuse_openvino_flags()
        return check_model(_read_onnx(path, shows_state=own_model == path), options, settings, progress, path)
    if own_model:
        return _check_test_case(path, options, settings, progress)
    return check_model(read_model(path), options, settings, progress, path)


def _read_onnx(path: Path, shows_state: bool) -> Model:
    if importlib.util.find_spec("onnx") is None:
        raise ConversionError("Checking ONNX needs the onnx package.", "Install it: pip install onnx onnxruntime")
    from mo.tools.check.onnx_file import OnnxFile

    return OnnxFile(path, shows_state)


def _check_test_case(xml: Path, options: Options, settings: Settings, progress: Progress) -> Report:
    """In format version 1 (no `MO_format_version`), string constants end in a NUL that only our reader removes."""
    model = read_model(xml)
    values = (x for graph in model._target_graph.nested() for op in graph for x in op.outputs)
    has_strings = any(x.dtype == string and x.tensor is not None for x in values)
    if has_strings and not Device(settings.device, settings.precision).read(xml).has_rt_info("MO_format_version"):
        model.warnings.append(
            f"{xml} is from an earlier release, which ended every string constant in a NUL. It is checked without "
            "those NULs, but OpenVINO keeps them. Convert the source model again before you deploy it."
        )
        return check_model(model, options, settings, progress)
    return check_model(model, options, settings, progress, xml)


def _report(
    verdict: Verdict,
    runtime: str,
    settings: Settings,
    tolerance: float,
    notes: list[str],
    warnings: list[str],
    fp16_is_cause: bool,
) -> Report:
    notes = explain(verdict, runtime) + notes
    if settings.outputs_only:
        verdict = Verdict([], verdict.outputs)
    first_mismatch = verdict.first_mismatch
    totals = (row.measurement.total for row in verdict.layers + verdict.outputs)
    limits = [total.max_steps for total in totals if total.steps is not None]
    return {
        "agrees": first_mismatch is None,
        "verdict": verdict.outcome,
        "conclusion": conclude(verdict, fp16_is_cause, bool(settings.input_data), runtime),
        "first_mismatch": first_mismatch.measurement.tensor if first_mismatch else None,
        "compare_type": settings.compare_type,
        "tolerance": tolerance,
        "tolerance_steps": max(limits, default=None),
        "runtime": runtime,
        "device": settings.device,
        "precision": settings.precision,
        "layers": [row.as_json() for row in verdict.layers],
        "outputs": [row.as_json() for row in verdict.outputs],
        "notes": list(dict.fromkeys(notes)),
        "warnings": warnings,
    }
