"""Reads the keys and values of a table from a text file."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.paths import confined
from mo.front.tf.graph.node import SourceNode
from mo.ir.mapped import fetch_bytes, map_file
from mo.ir.types import DType, is_float, string, type_name

_WHOLE_LINE, _LINE_NUMBER = -2, -1


def read_columns(node: SourceNode, filename: str, key_type: DType, value_type: DType) -> list[np.ndarray]:
    """The keys and the values that an InitializeTableFromTextFile node reads."""
    path = _located(filename, node.scope.graph.library.folder)
    lines = _lines(path, node.integer("vocab_size"))
    columns = []
    for index, dtype in (node.integer("key_index"), key_type), (node.integer("value_index"), value_type):
        try:
            columns.append(_column(node, lines, index, dtype))
        except (IndexError, ValueError, OverflowError):
            part = "a line" if index < 0 else f"column {index} of a line"
            raise ModelError(f"{part} of {str(path)!r} is missing, or is not a valid {type_name(dtype)}.") from None
    return columns


def _located(name: str, folder: Path | None) -> Path:
    if folder is None:
        raise UnsupportedError(
            f"it reads the file {name!r}, and a model in memory has no folder to read files from.",
            "Save it as a SavedModel, and convert that.",
        )
    path = confined(folder / name, folder)
    if not path.is_file():
        raise ModelError(f"the table's file {str(path)!r} is missing.", "Copy it there from the original model.")
    return path


def _lines(path: Path, count: int) -> list[bytes]:
    lines = fetch_bytes(map_file(path)).replace(b"\r", b"").split(b"\n")
    if not lines[-1]:
        lines.pop()
    if not lines:
        raise ModelError(
            f"the table's file {str(path)!r} is empty, which TensorFlow does not allow.",
            "Copy it there again from the original model.",
        )
    if len(lines) < count:
        raise ModelError(f"vocab_size is {count}, but {str(path)!r} has {len(lines)} lines.")
    lines = lines[:count] if count >= 0 else lines
    if b"" in lines:
        raise ModelError(f"line {lines.index(b'') + 1} of {str(path)!r} is empty, which TensorFlow does not allow.")
    return lines


def _column(node: SourceNode, lines: list[bytes], index: int, dtype: DType) -> np.ndarray:
    if index == _LINE_NUMBER:
        return np.arange(len(lines), dtype=dtype) + node.integer("offset")
    delimiter = node.text("delimiter").encode("latin-1")
    fields = lines if index == _WHOLE_LINE else [line.split(delimiter)[index] for line in lines]
    if dtype == string:
        return np.array(fields, string)
    if any(b"_" in field for field in fields):
        raise ValueError("only Python reads 1_000 as a number")
    return np.array([float(field) if is_float(dtype) else int(field) for field in fields], dtype)
