"""Finds the model's file, given a path to it, to its folder, or to an archive that holds it."""

from __future__ import annotations

import contextlib
import glob
import os
from collections.abc import Iterator
from pathlib import Path

from mo.errors import ConversionError, ModelError, suggestion
from mo.front.formats.recognise import CHECKPOINT, Format, recognise, wrong_kind
from mo.front.tfjs.stripped import MANIFEST
from mo.ir import sources
from mo.ir.mapped import map_file

_STANDARD_NAMES = ("saved_model.pb", "saved_model.pbtxt", "model.json")
_SUFFIXES = (".pb", ".pbtxt", ".meta", ".tflite", ".keras", ".h5", ".hdf5")
_COMPANIONS = ("fingerprint.pb", "keras_metadata.pb", "tfhub_module.pb", MANIFEST)
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")
_CHUNKED = "saved_model.cpb"
_MOST_LISTED = 5
_MOST_MEMBERS_LISTED = 30  # more, because the user cannot see into an archive
MAX_ARCHIVE_NESTING = 4


class Location:
    """Where a model lies once the archives around it are unpacked."""

    def __init__(self, given: str | os.PathLike[str]) -> None:
        self.path = given  # a file or a folder
        self.warnings: list[str] = []
        self.owners: list[object] = []  # of the temporary folders, unless a recording of sources keeps them
        self._folders: list[tuple[Path, Path]] = []  # each archive and its folder, outermost first

    @property
    def file(self) -> Path:
        return _file(self.path)

    def real(self, path: str) -> str:
        """Where another path that leads into the same archives is now."""
        for archive, folder in self._folders:
            if (whole := Path(os.path.abspath(path))).is_relative_to(outer := os.path.abspath(archive)):
                path = str(folder / whole.relative_to(outer))
        return path

    def shown(self, text: str) -> str:
        """A message with the paths that the user knows."""
        for archive, folder in reversed(self._folders):
            text = text.replace(str(folder), str(archive))
        return text

    def _unpack(self, stack: contextlib.ExitStack) -> list[object]:
        owners: list[object] = []
        while found := _archive_on(Path(self.path)):
            from mo.front.formats.unpack import unpacked

            archive, kind = found
            if len(owners) == MAX_ARCHIVE_NESTING:
                raise ModelError(f"Archives are nested more than {len(owners)} deep.", "Unpack them yourself.")
            owners.append(owner := stack.enter_context(unpacked(archive, kind is Format.ZIP)))
            self._folders.append((archive, owner.folder))
            member = Path(self.path).relative_to(archive)
            inside = owner.folder / member
            self.path = self._choose(inside) if os.path.isdir(inside) else inside
        return owners

    def _choose(self, folder: Path) -> Path:
        models = _models_below(folder)
        if not models:
            while len(names := _names_in(folder)) == 1 and not os.path.islink(folder / names[0]):
                folder /= names[0]
            return folder  # a lone file may have any name, and a folder gets its own message
        if len(models) == 1:
            return models[0].parent if models[0].suffix == ".meta" else models[0]  # the folder names the checkpoint
        saved = [model for model in models if os.path.isdir(model)]
        others = [str(model.relative_to(folder)) for model in models if [model] != saved]
        listed, example = _listed(others, _MOST_MEMBERS_LISTED), repr(str(folder / others[0]))
        if len(saved) != 1:
            raise ModelError(f"{folder} holds several models: {listed}.", f"Pass the one you want, as in {example}.")
        self.warnings.append(
            f"{folder} holds several models, and its SavedModel {str(saved[0].relative_to(folder))!r} is used. "
            f"For another ({listed}), pass its path, as in {example}."
        )
        return saved[0]


@contextlib.contextmanager
def located(given: str | os.PathLike[str]) -> Iterator[Location]:
    location = Location(given)
    try:
        with contextlib.ExitStack() as stack:
            location.owners = [owner for owner in location._unpack(stack) if not sources.keep(owner)]
            yield location
    except ConversionError as error:
        error.cause, error.way_out = location.shown(error.cause), location.shown(error.way_out)
        raise


def model_file(given: str | os.PathLike[str]) -> Path:
    """A file from an archive lasts only as long as the current recording of sources."""
    with located(given) as location:
        return location.file


def _archive_on(path: Path) -> tuple[Path, Format] | None:
    """The archive that `path` is, or leads into as if it were a folder."""
    file = next(filter(os.path.exists, [path, *path.parents]), path)
    if os.path.isfile(file):  # not a pipe, which can be read only once
        with contextlib.suppress(ModelError):  # loading it will say what is wrong
            if (kind := recognise(map_file(file))) in (Format.ZIP, Format.TAR):
                return file, kind
    return None


def _models_below(root: Path) -> list[Path]:
    """SavedModels' folders and other models' files, or else the archives that may hold some."""
    models, archives = [], []
    for parent, folders, files in os.walk(root):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        names = sorted(name for name in files if not name.startswith(".") and name not in _COMPANIONS)
        if any(name.startswith("saved_model.") and name.endswith(("pb", ".pbtxt")) for name in names):
            models.append(Path(parent))
            folders[:] = [name for name in folders if name not in ("assets", "variables")]
            names = [name for name in names if not name.startswith("saved_model.")]
        models += [Path(parent, x) for x in names if x == "model.json" or x.lower().endswith((*_SUFFIXES, ".task"))]
        archives += [Path(parent, name) for name in names if name.lower().endswith(_ARCHIVE_SUFFIXES)]
    return models or archives


def _listed(names: list[str], most: int) -> str:
    return ", ".join(map(repr, names[:most])) + (", ..." if names[most:] else "")


def _file(given: str | os.PathLike[str]) -> Path:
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
    if path.name == _CHUNKED:
        raise _chunked(path)
    if path.name in _COMPANIONS:
        raise wrong_kind("only a part of an exported model", "Pass the folder that holds it.")
    return path


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except (OSError, ValueError):
        return []


def _chunked(path: Path) -> ModelError:
    return ModelError(
        f"{path} is a SavedModel in TensorFlow's experimental chunked format, which mo does not read.",
        "Export the model again without experimental_image_format. If its graph then exceeds 2 GB, keep the large "
        "constants in tf.Variables.",
    )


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
    if _CHUNKED in names:
        raise _chunked(folder / _CHUNKED)
    models = [name for name in names if name.lower().endswith(_SUFFIXES) and name not in _COMPANIONS]
    if len(models) == 1 and os.path.isfile(folder / models[0]):
        return folder / models[0]
    below = sorted(os.path.dirname(found) for found in glob.glob("*/saved_model.pb*", root_dir=folder))
    if choices := models + below:
        listed = _listed(choices, _MOST_LISTED)
        raise ModelError(f"The folder {folder} is not itself a model, but it holds {listed}.", "Pass the one you want.")
    if any(name.endswith(".index") for name in names):
        raise wrong_kind(*CHECKPOINT)
    raise ModelError(
        f"The folder {folder} holds no model: no saved_model.pb, model.json, or .pb, .meta, .tflite or Keras file.",
        "Check the path.",
    )
