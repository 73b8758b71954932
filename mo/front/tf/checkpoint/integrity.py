"""Checksums, and the error for a checkpoint that fails a check."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from mo.errors import ModelError
from mo.ir import mapped

_CHUNK_BYTES = 1 << 20
_LFS_POINTER = b"version https://git-lfs"


class DamageError(ModelError):
    """Says what is wrong with some bytes. `reading` adds whose they are."""


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except DamageError as error:
        raise ModelError(
            f"The checkpoint file {str(path)!r} is damaged: {error.cause}.", "Download or export the model again."
        ) from None


@contextlib.contextmanager
def decoding(what: str) -> Iterator[None]:
    """For the protobuf helpers, whose own errors speak of a model file."""
    try:
        yield
    except ModelError:
        raise DamageError(f"{what} cannot be decoded") from None


def map_part(path: Path) -> memoryview:
    """The bytes of one of a checkpoint's files."""
    if not os.path.isfile(path):
        raise ModelError(
            f"The checkpoint file {str(path)!r} is missing.", "Copy or download all the files of the model."
        )
    data = mapped.map_file(path)
    if data[: len(_LFS_POINTER)] == _LFS_POINTER:
        raise ModelError(
            f"The checkpoint file {str(path)!r} is a Git LFS pointer, not the data.", "Fetch it with `git lfs pull`."
        )
    return data


def checksum(*parts: bytes | memoryview) -> int:
    """The CRC32C of `parts`, masked as TensorFlow stores it."""
    import google_crc32c

    crc = 0
    for part in parts:
        for start in range(0, len(part), _CHUNK_BYTES):
            chunk = part[start : start + _CHUNK_BYTES]
            crc = google_crc32c.extend(crc, mapped.fetch_bytes(chunk))
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF
