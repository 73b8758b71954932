"""Keeps the files that a model refers to inside the model's folder."""

from __future__ import annotations

import os
from pathlib import Path

from mo.errors import ModelError

SAVED_MODEL_FILES = ("saved_model.pb", "saved_model.pbtxt")


def confined(path: Path, folder: Path, main_file: Path | None = None) -> Path:
    """`path`, if it is in `folder` once links are followed.

    Download caches and build tools make every file of a model a link into a store. So the folder where the model's
    `main_file` really lies counts too. By default that is a SavedModel's graph.
    """
    main_files = [main_file] if main_file else [folder / name for name in SAVED_MODEL_FILES]
    homes = [_real(folder), *(_real(file).parent for file in main_files if os.path.isfile(file))]
    if "\0" in str(path) or not any(map(_real(path).is_relative_to, homes)):
        raise ModelError(
            f"The model refers to {str(path)!r}, which leads outside the model's folder.",
            "If you trust it, put a copy of the file in the folder (`cp -rL` copies a folder and replaces its links).",
        )
    return path


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike Path.resolve, this does not raise on a loop of links
