"""Compares quantised tensors in steps, because two runtimes never round all of their elements alike."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mo.errors import OptionError
from mo.ir.types import is_float
from mo.tools.check.metrics import Difference, difference
from mo.tools.lite_tensors import Grid

GRIDS_FILE = "quantization.json"  # in each data set of a test case
# The default tolerances of a layer by itself, and with all layers before it. LiteRT's 16-bit kernels use tables.
_NARROW, _WIDE = (1, 5), (64, 256)


class Grids(NamedTuple):
    tensors: Mapping[str, Grid]
    outputs: Sequence[Grid | None]


def default_steps(grid: Grid, own: bool) -> int:
    return (_NARROW if np.dtype(grid.type).itemsize == 1 else _WIDE)[not own]


def difference_in_steps(got: np.ndarray, want: np.ndarray, compare_type: str, grid: Grid, limit: int) -> Difference:
    """Its `error` is that of the real numbers."""
    if (got.dtype, got.shape) != (want.dtype, want.shape) or want.dtype.kind not in "iuf":
        return difference(got, want, compare_type)
    if not is_float(want.dtype):
        got, want = ((x.astype(np.float64) - grid.zero_point) * grid.scale for x in (got, want))
    found = difference(got, want, compare_type)
    if found.problem:
        return found
    finite = np.isfinite(want)
    steps = round(float(np.abs(got[finite] - want[finite]).max(initial=0)) / grid.scale, 2)
    return found._replace(steps=steps, max_steps=limit)


def write_grids(data_set: Path, outputs: Sequence[Grid | None]) -> None:
    if any(outputs):
        (data_set / GRIDS_FILE).write_text(json.dumps([grid and grid._asdict() for grid in outputs]), "utf-8")


def read_grids(test_case: Path, count: int) -> list[Grid | None]:
    """For each of its `count` outputs."""
    path = min(test_case.glob(f"*/{GRIDS_FILE}"), default=None)
    if path is None:
        return [None] * count
    try:
        entries = json.loads(path.read_text("utf-8"))
        grids = [x and Grid(float(x["scale"]), int(x["zero_point"]), np.iinfo(x["type"]).dtype.name) for x in entries]
        if len(grids) != count or not all(0 < grid.scale < np.inf for grid in grids if grid):
            raise ValueError(grids)
    except (OSError, ValueError, KeyError, TypeError, OverflowError) as error:
        raise OptionError(f"{path} is damaged, or is for another model.", "Write the test case again.") from error
    return grids
