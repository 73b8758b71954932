"""Finds the model's file, given a path to it or to its folder."""

from __future__ import annotations

import glob
import os
from pathlib import Path

from mo.errors import ModelError, suggestion
from mo.front.formats.recognise import CHECKPOINT, wrong_kind
from mo.front.tfjs.stripped import MANIFEST

_STANDARD_NAMES = ("saved_model.pb", "saved_model.pbtxt", "model.json")
_SUFFIXES = (".pb", ".pbtxt", ".meta", ".tflite", ".keras", ".h5", ".hdf5")
_COMPANIONS = ("fingerprint.pb", "keras_metadata.pb", "tfhub_module.pb", MANIFEST)
_MOST_LISTED = 5


def model_file(given: str | os.PathLike[str]) -> Path:
    if "://" in os.fspath(given) and not os.path.exists(given):
        raise ModelError(f"{os.fspath(given)!r} is an address, and mo reads only local files.", "Download it first.")
    path = Path(given)
    if os.path.isdir(path):
        return _in_folder(path)
    if not os.path.exists(path):
        raise _missing(path)
    if path.is_char_device() or path.is_block_device():
        raise ModelError(f"{path} is a device, not a model file.")
    # Raw weights have no magic number.
    if path.match("*.data-?????-of-?????"):
        raise wrong_kind(*CHECKPOINT)
    if path.name in _COMPANIONS:
        raise wrong_kind("only a part of an exported model", "Pass the folder that holds it.")
    return path


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except (OSError, ValueError):
        return []


def _missing(path: Path) -> ModelError:
    if os.path.exists(f"{path}.meta"):
        return ModelError(f"{path} is a checkpoint's prefix, not a file.", f"Pass its graph, {path}.meta.")
    if os.path.exists(f"{path}.index"):
        return wrong_kind(*CHECKPOINT)
    way_out = suggestion(path.name, _names_in(path.parent)) or "Check the path and its permissions."
    return ModelError(f"Cannot read {path}: No such file or folder.", way_out)


def _in_folder(folder: Path) -> Path:
    names = _names_in(folder)
    for name in _STANDARD_NAMES:
        if name in names:
            return folder / name
    models = [name for name in names if name.lower().endswith(_SUFFIXES) and name not in _COMPANIONS]
    if len(models) == 1 and os.path.isfile(folder / models[0]):
        return folder / models[0]
    below = sorted(os.path.dirname(found) for found in glob.glob("*/saved_model.pb*", root_dir=folder))
    if choices := models + below:
        listed = ", ".join(map(repr, choices[:_MOST_LISTED])) + (", ..." if choices[_MOST_LISTED:] else "")
        raise ModelError(f"The folder {folder} is not itself a model, but it holds {listed}.", "Pass the one you want.")
    if any(name.endswith(".index") for name in names):
        raise wrong_kind(*CHECKPOINT)
    raise ModelError(
        f"The folder {folder} holds no model: no saved_model.pb, model.json, or .pb, .meta, .tflite or Keras file.",
        "Check the path.",
    )
