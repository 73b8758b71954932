"""Gives an IR other input shapes, without its source model."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from mo.errors import OptionError
from mo.model import Model, read_model


def reshape(
    model: str | os.PathLike[str], input: Any, output_dir: str | os.PathLike[str], model_name: str | None = None
) -> Model:
    """Read the IR at `model`, reshape it as `Model.reshape(input)` does, and write it into `output_dir`."""
    if Path(model).suffix.lower() == ".onnx":
        cause = "An ONNX model cannot be reshaped, because its static dimensions are built in."
        raise OptionError(cause, "Convert the source model again, with --onnx and the new shapes in --input.")
    if any(os.fspath(name).lower().endswith(".onnx") for name in (output_dir, model_name or "")):
        way_out = "For ONNX, convert the source model again, with --onnx and the new shapes in --input."
        raise OptionError("Reshaping writes only IR.", way_out)
    reshaped = read_model(model).reshape(input)
    reshaped.save(target_path(model, output_dir, model_name))
    return reshaped


def target_path(model: str | os.PathLike[str], output_dir: str | os.PathLike[str], model_name: str | None) -> Path:
    return Path(output_dir, f"{model_name or Path(model).stem}.xml").absolute()
