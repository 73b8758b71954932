"""Writes flags as the command line takes them."""

from __future__ import annotations

import os
import shlex
from typing import Any

import numpy as np

from mo.ir import dims
from mo.ir.types import Shape, type_name
from mo.options.options import InputSpec


def input_text(spec: InputSpec, placeholder: str = "") -> str:
    """One item of --input. `placeholder` stands for its value if it is frozen, and otherwise for its shape."""
    shape = "" if spec.shape is None else f"[{(spec.value is None and placeholder) or _shape_text(spec.shape)}]"
    dtype = "" if spec.dtype is None else f"{{{type_name(spec.dtype)}}}"
    value = "" if spec.value is None else f"->{placeholder or _value(spec.value)}"
    return spec.name + shape + dtype + value


def shell_line(words: list[str]) -> str:
    if os.name == "nt":  # cmd.exe has no single quotes
        return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)
    return shlex.join(words)


def _shape_text(shape: Shape) -> str:
    return ",".join(map(_dim_text, shape))


def _dim_text(dim: dims.Dim) -> str:
    low, high = dims.bounds(dim)
    if low == high:
        return str(int(low))
    if high == np.inf:
        return f"{int(low)}.." if low > 0 else "?"
    return f"{int(low)}..{int(high)}"


def _value(value: Any) -> str:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(_value, value))}]"
    if isinstance(value, str | bytes):
        text = os.fsdecode(value)
        return f"'{text}'" if '"' in text else f'"{text}"'
    return str(value)
