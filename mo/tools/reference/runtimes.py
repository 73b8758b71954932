"""Chooses what runs a model's source: LiteRT for TensorFlow Lite, and TensorFlow for every other format."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np

from mo.model import Model
from mo.options import Options
from mo.tools.lite_tensors import is_lite
from mo.tools.reference import Reference


class Runnable(Protocol):
    """What gives the reference values."""

    @property
    def output_tensors(self) -> Sequence[str]: ...

    @property
    def caveat(self) -> str:
        """How the runs so far differ from what the source's runtime does by itself, if they do."""

    def run(
        self, feed: Mapping[str, np.ndarray], tensors: Sequence[str] = ()
    ) -> tuple[Sequence[np.ndarray], Mapping[str, np.ndarray]]: ...


def reference_for(options: Options, model: Model) -> Runnable:
    """A new run of the model's source, in the runtime of its format."""
    if is_lite(model):
        from mo.tools.reference.lite import LiteReference

        return LiteReference(options, model)
    return Reference(options, model)
