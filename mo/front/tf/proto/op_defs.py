"""TensorFlow's op definitions: what a graph leaves out because every TensorFlow knows it."""

from __future__ import annotations

import functools
import json
from pathlib import Path
from typing import Any, NamedTuple


class OpDef(NamedTuple):
    """An argument is `name`, or `name*ATTR` for a list whose length that attribute gives."""

    inputs: list[str]
    outputs: list[str]
    defaults: dict[str, Any]
    input_types: list[int | str]  # for each argument, a type's number or the attribute that holds it
    output_types: list[int | str]
    allowed_types: dict[str, list[int]]  # by type attribute of the inputs, unless it takes every type


@functools.cache
def _rows() -> dict[str, str]:
    lines = Path(__file__).with_name("op_defs.tsv").read_text("utf-8").splitlines()[1:]
    return dict(line.split("\t") for line in lines)


@functools.lru_cache(maxsize=4096)
def op_def(op: str) -> OpDef | None:
    row = _rows().get(op)
    return OpDef(*json.loads(row)) if row else None
