"""Falls back on other dimensions when the source rejects the seeded inputs, for a reason that the IR does not show."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from mo.errors import OptionError
from mo.ir.types import shape_text
from mo.model import Model
from mo.options import Options
from mo.tools.inputs.files import read_given
from mo.tools.inputs.random import seeded_inputs
from mo.tools.reference import RejectedInputsError
from mo.tools.reference.runtimes import reference_for

Feeds = Sequence[Mapping[str, np.ndarray]]
Result = TypeVar("Result")

_EXTENTS = (8, 4, 2, 1, 24, 128, 256)


def on_accepted_inputs(
    task: Callable[[Feeds], Result],
    feeds: Feeds,
    model: Model,
    options: Options,
    files: Sequence[str | os.PathLike[str]],
    seed: int,
) -> Result:
    """The result of `task`, which runs the source on the feeds. What `files` give is never changed."""
    try:
        return task(feeds)
    except RejectedInputsError as error:
        given = read_given(files, model, options) if files else [{} for _ in feeds]
        others = _accepted(feeds, given, model, options, seed)
        if others is None:
            raise
        shapes = ", ".join(f"{name}{shape_text(array.shape)}" for name, array in others[0].items())
        model.warnings.append(f"The inputs are {shapes}, because other dimensions failed. {error.cause}")
    return task(others)


def _accepted(rejected: Feeds, given: Feeds, model: Model, options: Options, seed: int) -> Feeds | None:
    if not any(None in port.shape and port.name not in feed for feed in given for port in model.inputs):
        return None
    reference, tried = reference_for(options, model), [_shapes(rejected)]
    for extent in _EXTENTS:
        with contextlib.suppress(RejectedInputsError, OptionError):  # the latter if the inputs would be too large
            feeds = [seeded_inputs(model, seed + n, feed, options, extent) for n, feed in enumerate(given)]
            if _shapes(feeds) not in tried:
                tried.append(_shapes(feeds))
                for feed in feeds:
                    reference.run(feed)
                return feeds
    return None


def _shapes(feeds: Feeds) -> list[tuple[int, ...]]:
    return [array.shape for feed in feeds for array in feed.values()]
