"""Writes a conversion together with inputs and the source's outputs, so that it can be checked anywhere."""

from __future__ import annotations

import contextlib
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from mo.back.files import replacing
from mo.convert import convert
from mo.errors import OptionError
from mo.ir.sources import Sources, refuse_overwriting
from mo.ir.types import type_name
from mo.model import Model
from mo.options import Options
from mo.options.messages import parse_messages
from mo.options.parse import parse_options
from mo.progress import Progress, progress_display
from mo.tools.check.steps import write_grids
from mo.tools.inputs.random import read_inputs, seeded_inputs
from mo.tools.inputs.tensor_files import DATA_SET, numbered, tensor_bytes
from mo.tools.lite_tensors import Grid, LiteTensors, is_lite
from mo.tools.reference.resizing import Feeds, on_accepted_inputs
from mo.tools.reference.runtimes import Runnable, reference_for

FilePath = str | os.PathLike[str]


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
    model = convert(options, progress)
    if files:
        feeds = read_inputs(files, model, seed, options)
    else:
        feeds = [seeded_inputs(model, seed + n, options=options) for n in range(count or 1)]
    grids = LiteTensors(options).output_grids(model) if is_lite(model) else []

    def write(accepted: Feeds) -> list[dict[str, Any]]:
        reference = reference_for(options, model)
        written = _write(model, reference, grids, accepted, folder, progress)
        model.warnings += filter(None, [reference.caveat])
        return written

    data_sets = on_accepted_inputs(write, feeds, model, options, files, seed)
    return {"folder": str(folder.absolute()), "data_sets": data_sets, "warnings": model.warnings}


def _write(
    model: Model, reference: Runnable, grids: Sequence[Grid | None], feeds: Feeds, folder: Path, progress: Progress
) -> list[dict[str, Any]]:
    """Returns the description of each data set."""
    data_sets = []
    with _replacing(folder, model._sources) as draft:
        model._write_drafts(draft / "model.xml", None, progress)
        for n, feed in enumerate(progress.over("Running", feeds)):
            outputs = zip(model.outputs, reference.run(feed)[0], strict=True)
            sides = {"input": list(feed.items()), "output": [(port.name, array) for port, array in outputs]}
            (draft / f"{DATA_SET}{n}").mkdir()
            write_grids(draft / f"{DATA_SET}{n}", grids)
            listed: dict[str, Any] = {"folder": f"{DATA_SET}{n}", "inputs": [], "outputs": []}
            for side, tensors in sides.items():
                for k, (name, array) in enumerate(tensors):
                    (draft / f"{DATA_SET}{n}" / f"{side}_{k}.pb").write_bytes(tensor_bytes(name, array))
                    listed[f"{side}s"].append({"name": name, "type": type_name(array.dtype), "shape": [*array.shape]})
            data_sets.append(listed)
    return data_sets


@contextlib.contextmanager
def _replacing(folder: Path, sources: Sources) -> Iterator[Path]:
    """A draft folder. If the block succeeds, its entries replace `folder`'s model and data sets."""
    xml, way_out = folder / "model.xml", "Choose another folder with -o."

    def data_sets() -> list[Path]:
        return list(numbered(folder, DATA_SET).values())

    def check_sources() -> None:
        refuse_overwriting(sources.paths, [xml, xml.with_suffix(".bin"), *data_sets()], way_out)
        sources.check_unchanged()

    is_new = not os.path.lexists(folder)
    try:
        with replacing(xml, way_out, check_sources, data_sets) as draft:
            check_sources()  # also now, because running the model takes long
            yield draft
    finally:
        if is_new:
            with contextlib.suppress(OSError):
                folder.rmdir()  # only if nothing was written
