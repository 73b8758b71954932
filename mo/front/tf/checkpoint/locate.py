"""Finds a checkpoint's files from its prefix, any one of them, or their folder."""

from __future__ import annotations

import os
import re
from pathlib import Path

from mo.errors import ModelError
from mo.front.tf.checkpoint.bundle import Bundle
from mo.front.tf.checkpoint.reader import Checkpoint
from mo.front.tf.checkpoint.table import MAGIC
from mo.front.tf.checkpoint.v1 import V1Checkpoint
from mo.front.tf.proto.messages import text_head
from mo.ir.mapped import map_file

_STATE_FILE = "checkpoint"  # names the latest checkpoint of its folder
_SUFFIX = r"(\.index|\.meta|(\.data)?-[0-9?]{5}-of-[0-9?]{5})$"


def open_checkpoint(path: Path) -> Checkpoint:
    if found := at_prefix(path, only_v2=True):
        return found
    if os.path.isdir(path):
        return _in_folder(path)
    if path.name == _STATE_FILE and os.path.isfile(path) and not _is_table(path):
        return _in_folder(path.parent)
    prefix = prefix_of(path)
    if found := at_prefix(prefix):
        return found
    raise not_found(prefix)


def prefix_of(file: Path) -> Path:
    return file.parent / re.sub(_SUFFIX, "", file.name)


def at_prefix(prefix: Path, only_v2: bool = False) -> Checkpoint | None:
    if os.path.isfile(f"{prefix}.index"):
        return Bundle(Path(f"{prefix}.index"))
    if only_v2:
        return None
    if os.path.isfile(prefix):
        return V1Checkpoint([prefix])
    pattern = re.escape(prefix.name) + r"-[0-9]{5}-of-([0-9]{5})"
    counts = {int(match[1]) for name in _names(prefix.parent) if (match := re.fullmatch(pattern, name))}
    if len(counts) != 1 or not (count := counts.pop()):
        return None
    return V1Checkpoint([Path(f"{prefix}-{number:05}-of-{count:05}") for number in range(count)])


def not_found(prefix: Path) -> ModelError:
    others = _prefixes(prefix.parent)
    return ModelError(
        f"The checkpoint {str(prefix)!r} is missing: there is no {prefix.name + '.index'!r}, nor a V1 file.",
        f"Choose one with --input_checkpoint. Its folder has {_listed(others)}."
        if others
        else "Copy or download all the files of the model, or name the checkpoint with --input_checkpoint.",
    )


def _in_folder(folder: Path) -> Checkpoint:
    if latest := latest_prefix(folder):
        if found := at_prefix(latest):
            return found
        raise not_found(latest)
    prefixes = _prefixes(folder)
    if len(prefixes) > 1:
        raise ModelError(
            f"The folder {str(folder)!r} has several checkpoints: {_listed(prefixes)}.",
            "Name one of them in --input_checkpoint.",
        )
    if found := at_prefix(folder / prefixes[0] if prefixes else folder / "variables" / "variables"):
        return found
    raise ModelError(
        f"The folder {str(folder)!r} has no checkpoint.", "Give --input_checkpoint the folder that has the .index file."
    )


def latest_prefix(folder: Path) -> Path | None:
    """The checkpoint that the folder's state file names, whether or not it exists.

    Only the last part of the recorded path counts: the rest says where the folder once was.
    """
    from google.protobuf.text_encoding import CUnescape

    state = folder / _STATE_FILE
    if not os.path.isfile(state) or _is_table(state):
        return None
    match = re.search(rb"""(?m)^\s*model_checkpoint_path\s*:\s*(["'])(.+)\1""", text_head(map_file(state)) or b"")
    try:
        recorded = os.fsdecode(CUnescape(match[2].decode())) if match else ""
    except ValueError:
        recorded = ""
    if not (name := re.sub(_SUFFIX, "", re.split(r"[/\\]", recorded)[-1])):
        raise ModelError(
            f"{str(state)!r} is damaged: it does not name the latest checkpoint.",
            "Give --input_checkpoint the prefix of the checkpoint, or its .index file.",
        )
    return folder / name


def _prefixes(folder: Path) -> list[str]:
    tables = [name for name in _names(folder) if name.endswith(".index") or _is_table(folder / name)]
    return sorted({re.sub(_SUFFIX, "", name) for name in tables})


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []


def _is_table(path: Path) -> bool:
    return _end_of(path, len(MAGIC)) == MAGIC


def _end_of(path: Path, size: int) -> bytes:
    """A file's last bytes, or none if it cannot be read."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return file.read()
    except OSError:
        return b""


def _listed(prefixes: list[str]) -> str:
    return ", ".join(map(repr, prefixes[:10])) + (", ..." if len(prefixes) > 10 else "")
