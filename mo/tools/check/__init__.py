"""`mo check`: compares an IR with its source or with saved outputs, and finds the first tensor that differs."""

from __future__ import annotations

import copy
import functools
import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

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
from mo.tools.check.runtime import Device
from mo.tools.check.saved import Arrays, Dump, Replay, Saved, read_saved
from mo.tools.check.steps import Grids, read_grids
from mo.tools.check.verdict import AGREES, FAULT, FP16_IS_CAUSE, Measurements, Verdict, conclude, explain, judge
from mo.tools.inputs.random import read_inputs, seeded_inputs
from mo.tools.inputs.tensor_files import DATA_SET, numbered
from mo.tools.lite_tensors import LiteTensors, is_lite
from mo.tools.reference.resizing import on_accepted_inputs
from mo.tools.reference.runtimes import Runnable, reference_for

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
        path = Path(source, "model.xml") if _is_test_case(Path(source)) else Path(source)
        if path.suffix.lower() == ".xml" and not os.path.isdir(path):
            return _check_ir(path, options, settings, progress)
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
    """`written` is the model's .xml, if it has been saved."""
    progress.update("Loading", 0, 1)
    saved = read_saved(Path(settings.reference), model.inputs, model.outputs) if settings.reference else []
    feeds = _feeds(model, None if model._preprocessing is None else options, settings, saved)
    task = functools.partial(_check_feeds, model, options, settings, progress, written, saved)
    return on_accepted_inputs(task, feeds, model, options, settings.input_data, settings.seed)


def _check_feeds(
    model: Model,
    options: Options,
    settings: Settings,
    progress: Progress,
    written: Path | None,
    saved: Sequence[Saved],
    feeds: Sequence[Arrays],
) -> Report:
    criteria, device = settings.criteria(), Device(settings.device, settings.precision)
    ranked, bare = ranked_groups(model._legalized), bool(saved) and not any(x.has_inner_tensors for x in saved)
    grids, references = _grids(model, options, settings), list[Runnable]()
    comparison = Comparison(device, criteria, model.inputs, model.outputs, feeds, progress, [], ranked, bare, grids)
    segments = Segments(model._legalized, model._compress)
    tolerance = criteria.tolerance(segments.tolerance)

    def oracle() -> Runnable:
        """A new one for each measurement, since a model may have state."""
        if saved:
            return Replay(saved, [port.name for port in model.outputs])
        references[:] = [reference_for(options, model)]
        return references[0]

    def measure(checked: Model, limit: float, by_layer: bool, dump: Dump | None = None) -> list[Measurements]:
        layers = Layers(checked, device, criteria, grids.tensors) if by_layer else None
        if written and checked is model:
            return comparison.measure(device.read(written), oracle(), limit, layers, dump)
        network = layers.probed.network if layers else checked.to_openvino()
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
    exact = criteria.tolerance(Segments(model._legalized, False).tolerance)
    # A small error in a layer can hide within the FP16 tolerance.
    suspect = any(row.measurement.own and row.measurement.own.exceeds(exact) for row in verdict.layers)
    fp16_is_cause = False
    if segments.rounds_weights and (verdict.outcome != AGREES or suspect):
        uncompressed = copy.copy(model)
        uncompressed._compress = False
        second = judge(measure(uncompressed, exact, by_layer), exact)
        verdict = judge(runs, tolerance, {row.measurement.tensor for row in second.layers if row.status == FAULT})
        if fp16_is_cause := verdict.outcome != AGREES and second.outcome == AGREES:
            comparison.notes.append(FP16_IS_CAUSE)
    caveats = [reference.caveat for reference in references if reference.caveat]
    report = _report(verdict, settings, tolerance, comparison.notes + caveats, model.warnings, fp16_is_cause)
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
    if settings.input_data:
        feeds = read_inputs(settings.input_data, model, settings.seed, options)
    elif saved and all(answers.inputs is not None for answers in saved):
        feeds = _saved_feeds(saved, model.inputs)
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


def _is_test_case(folder: Path) -> bool:
    """A SavedModel's folder may hold its IR too."""
    return os.path.isfile(folder / "model.xml") and bool(numbered(folder, DATA_SET))


def _check_ir(xml: Path, options: Options, settings: Settings, progress: Progress) -> Report:
    if unusable := [name for name, _ in options.parameters if name != "input_model"]:
        raise OptionError(f"--{unusable[0]} does not apply to an IR.", "Check the source model instead.")
    if not settings.reference:
        if not _is_test_case(xml.parent):
            raise OptionError(
                f"There is nothing to compare {xml} with.", "Check the source model, or pass --reference."
            )
        if settings.input_data:
            raise OptionError(
                "A test case has reference outputs only for its own inputs.", "Leave out -i, or pass --reference."
            )
        return _check_test_case(xml, options, settings._replace(reference=xml.parent, outputs_only=True), progress)
    return check_model(read_model(xml), options, settings, progress, xml)


def _check_test_case(xml: Path, options: Options, settings: Settings, progress: Progress) -> Report:
    """In format version 1 (no `MO_format_version`), string constants end in a NUL that only our reader removes."""
    model = read_model(xml)
    values = (x for graph in model._legalized.nested() for op in graph for x in op.outputs)
    has_strings = any(x.dtype == string and x.tensor is not None for x in values)
    if has_strings and not Device(settings.device, settings.precision).read(xml).has_rt_info("MO_format_version"):
        model.warnings.append(
            f"{xml} is from an earlier release, which ended every string constant in a NUL. It is checked without "
            "those NULs, but OpenVINO keeps them. Convert the source model again before you deploy it."
        )
        return check_model(model, options, settings, progress)
    return check_model(model, options, settings, progress, xml)


def _report(
    verdict: Verdict, settings: Settings, tolerance: float, notes: list[str], warnings: list[str], fp16_is_cause: bool
) -> Report:
    notes = explain(verdict) + notes
    if settings.outputs_only:
        verdict = Verdict([], verdict.outputs)
    first_mismatch = verdict.first_mismatch
    totals = (row.measurement.total for row in verdict.layers + verdict.outputs)
    limits = [total.max_steps for total in totals if total.steps is not None]
    return {
        "agrees": first_mismatch is None,
        "verdict": verdict.outcome,
        "conclusion": conclude(verdict, fp16_is_cause, bool(settings.input_data)),
        "first_mismatch": first_mismatch.measurement.tensor if first_mismatch else None,
        "compare_type": settings.compare_type,
        "tolerance": tolerance,
        "tolerance_steps": max(limits, default=None),
        "device": settings.device,
        "precision": settings.precision,
        "layers": [row.as_json() for row in verdict.layers],
        "outputs": [row.as_json() for row in verdict.outputs],
        "notes": list(dict.fromkeys(notes)),
        "warnings": warnings,
    }
