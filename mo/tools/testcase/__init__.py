"""Writes a conversion together with inputs and the source's outputs, so that it can be checked anywhere."""

from __future__ import annotations

import contextlib
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mo.back.files import replacing
from mo.convert import convert
from mo.errors import OptionError, OutputError
from mo.ir.sources import Sources, refuse_overwriting
from mo.ir.types import type_name
from mo.model import Model, external_data
from mo.options import Options
from mo.options.messages import parse_messages
from mo.options.parse import parse_options
from mo.progress import Progress, progress_display
from mo.tools.check.steps import write_grids
from mo.tools.inputs.random import read_inputs, seeded_inputs
from mo.tools.inputs.tensor_files import DATA_SET, numbered, tensor_bytes
from mo.tools.lite_tensors import Grid, LiteTensors, is_lite
from mo.tools.reference.resizing import Feeds, on_accepted_inputs
from mo.tools.reference.runtimes import reference_for

FilePath = str | os.PathLike[str]
Tensors = list[tuple[str, np.ndarray]]

_OTHER_FOLDER = "Choose another folder with -o."


def testcase(
    input_model: Any,
    output_dir: FilePath,
    *,
    input_data: FilePath | Sequence[FilePath] | None = None,
    data_sets: int | None = None,
    seed: int = 0,
    **flags: Any,
) -> dict[str, Any]:
    """Write a test case. The keywords are the flags of `mo testcase`, and the result is its JSON."""
    options = parse_options({"input_model": input_model, **flags})
    messages = parse_messages(flags, "WARNING")
    files = [input_data] if isinstance(input_data, str | os.PathLike) else input_data or ()
    with progress_display(bool(messages.progress), messages.as_lines) as progress:
        summary = write_test_case(options, Path(output_dir), files, data_sets, seed, progress)
    for warning in summary["warnings"] if messages.shows("WARNING") else ():
        logging.getLogger("mo").warning("%s", warning)
    return summary


testcase.__test__ = False  # type: ignore[attr-defined]  # or pytest would take it for a test wherever it is imported


def write_test_case(
    options: Options, folder: Path, files: Sequence[FilePath], count: int | None, seed: int, progress: Progress
) -> dict[str, Any]:
    if files and count is not None:
        raise OptionError("--data_sets counts seeded data sets, so it cannot be used with -i.", "Keep one of them.")
    for flag, number, minimum in ("--data_sets", 1 if count is None else count, 1), ("--seed", seed, 0):
        if not isinstance(number, int) or number < minimum:
            raise OptionError(f"{flag} must be an integer of at least {minimum}, not {number!r}.")
    options.refuse_transforms()
    if options.target.onnx and os.path.lexists(folder / "model.xml"):
        raise OutputError(f"{folder} holds model.xml, which would be taken for the test case's model.", _OTHER_FOLDER)
    model = convert(options, progress)
    if files:
        feeds = read_inputs(files, model, seed, options)
    else:
        feeds = [seeded_inputs(model, seed + n, options=options) for n in range(count or 1)]
    grids = LiteTensors(options).output_grids(model) if is_lite(model) else []

    def write(accepted: Feeds) -> list[dict[str, Any]]:
        return _write(model, options, grids, accepted, folder, progress)

    data_sets = on_accepted_inputs(write, feeds, model, options, files, seed)
    return {"folder": str(folder.absolute()), "data_sets": data_sets, "warnings": model.warnings}


def _write(
    model: Model, options: Options, grids: Sequence[Grid | None], feeds: Feeds, folder: Path, progress: Progress
) -> list[dict[str, Any]]:
    """Returns the description of each data set."""
    data_sets, reference = [], reference_for(options, model)
    name, states = "model.xml", list[str]()
    if model._target.onnx:
        name = "model.onnx"
        states = [op.attributes()["names"][0] for op in model._lower().graph.results[len(model.outputs) :]]
    with _replacing(folder / name, model._sources) as draft:
        _write_model(model, draft / name, progress)
        for n, feed in enumerate(progress.over("Running", feeds)):
            if states and n:
                reference = reference_for(options, model)  # ONNX's runners carry no state between data sets
            inputs = [(port.name, feed[port.name]) for port in model.inputs]
            outputs = list(zip((port.name for port in model.outputs), reference.run(feed)[0], strict=True))
            sides = {"input": inputs, "output": outputs + _next_states(draft / name, states, inputs)}
            (draft / f"{DATA_SET}{n}").mkdir()
            write_grids(draft / f"{DATA_SET}{n}", [*grids, *[None] * len(states)])
            listed: dict[str, Any] = {"folder": f"{DATA_SET}{n}", "inputs": [], "outputs": []}
            for side, tensors in sides.items():
                for k, (port, array) in enumerate(tensors):
                    (draft / f"{DATA_SET}{n}" / f"{side}_{k}.pb").write_bytes(tensor_bytes(port, array))
                    listed[f"{side}s"].append({"name": port, "type": type_name(array.dtype), "shape": [*array.shape]})
            data_sets.append(listed)
    model.warnings += filter(None, [reference.caveat])
    return data_sets


def _write_model(model: Model, path: Path, progress: Progress) -> None:
    if model._target.onnx:
        with open(path, "xb") as file:
            model._write_onnx(file, path.stem, external_data(path), None, None, progress)
    else:
        model._write_drafts(path, None, progress)


def _next_states(path: Path, names: Sequence[str], inputs: Tensors) -> Tensors:
    """From ONNX Runtime, because the source has no such outputs."""
    if not names:
        return []
    from mo.tools.check.onnx_runtime import Network, OnnxRuntime

    runner = OnnxRuntime().compile(Network(path, names))
    return list(zip(names, runner.run([array for _, array in inputs]), strict=True))


@contextlib.contextmanager
def _replacing(model: Path, sources: Sources) -> Iterator[Path]:
    """A draft folder. If the block succeeds, its entries replace the model and the data sets beside it."""
    folder, weights = model.parent, external_data(model) if model.suffix == ".onnx" else model.with_suffix(".bin")

    def obsolete() -> list[Path]:
        return [*numbered(folder, DATA_SET).values(), *filter(Path.is_file, [weights])]

    def check_sources() -> None:
        refuse_overwriting(sources.paths, [model, weights, *obsolete()], _OTHER_FOLDER)
        sources.check_unchanged()

    is_new = not os.path.lexists(folder)
    try:
        with replacing(model, _OTHER_FOLDER, check_sources, obsolete) as draft:
            check_sources()  # also now, because running the model takes long
            yield draft
    finally:
        if is_new:
            with contextlib.suppress(OSError):
                folder.rmdir()  # only if nothing was written
