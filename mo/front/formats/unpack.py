"""Unpacks a zip or tar archive into a temporary folder, which lasts as long as anything refers to it."""

from __future__ import annotations

import contextlib
import lzma
import os
import shutil
import tarfile
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from mo.errors import ModelError
from mo.ir import sources

MAX_UNPACKED_BYTES = 32 << 30
MAX_MEMBERS = 100_000
MAX_FOLDER_DEPTH = 100
_YOURSELF = "If you trust it, unpack it yourself and pass the model that is inside."


class Unpacked:
    def __init__(self) -> None:
        self.folder = Path(os.path.abspath(tempfile.mkdtemp(prefix="mo-")))
        self.remove = weakref.finalize(self, _remove, self.folder)  # also runs at exit


# `check` and `inspect` load a model several times.
_in_use: weakref.WeakValueDictionary[object, Unpacked] = weakref.WeakValueDictionary()


@contextlib.contextmanager
def unpacked(archive: Path, is_zip: bool) -> Iterator[Unpacked]:
    """If the block fails, what was unpacked for it is removed at once, although the traceback still refers to it."""
    key = os.path.realpath(archive), sources.version_of(archive)
    if (result := _in_use.get(key)) and result.folder.is_dir():
        yield result
        return
    with _errors(archive):
        result = Unpacked()
    try:
        with _errors(archive):
            (_unzip if is_zip else _untar)(archive, result.folder)
        yield result
    except BaseException:
        result.remove()
        raise
    _in_use[key] = result


def _remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # what an interrupt has left


@contextlib.contextmanager
def _errors(archive: Path) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        cause = f"The archive {archive} is encrypted, or has a compression that mo does not read."
        raise ModelError(cause, _YOURSELF) from error
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        zipfile.error,
        tarfile.TarError,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        if isinstance(error, OSError) and error.errno:  # gzip and bz2 report damage without one
            way_out = "Set TMPDIR to a folder with room for it, or unpack it yourself."
            raise ModelError(f"Cannot unpack {archive} into a temporary folder: {error.strerror}.", way_out) from error
        raise ModelError(f"The archive {archive} is damaged or cut short.", "Download it again.") from error


class _Limits:
    def __init__(self, archive: Path) -> None:
        self._archive, self._members, self._bytes = archive, 0, 0

    def add(self, name: str, size: int) -> None:
        self._members += 1
        self._bytes += size
        for amount, limit, what in (
            (self._bytes, MAX_UNPACKED_BYTES, f"{MAX_UNPACKED_BYTES >> 30} GiB once unpacked"),
            (self._members, MAX_MEMBERS, f"{MAX_MEMBERS:,} entries"),
            (name.count("/"), MAX_FOLDER_DEPTH, f"{MAX_FOLDER_DEPTH} levels of folders"),
        ):
            if amount > limit:
                raise ModelError(f"The archive {self._archive} exceeds the limit of {what}.", _YOURSELF)


def _unzip(archive: Path, folder: Path) -> None:
    """zipfile keeps every name inside the folder, makes no links, and reads no more than a member's declared size."""
    limits = _Limits(archive)
    with zipfile.ZipFile(archive) as file:
        for member in file.infolist():
            member.filename = member.filename.replace("\\", "/")  # as some tools on Windows write it
            limits.add(member.filename, member.file_size)
        file.extractall(folder, file.infolist())


def _untar(archive: Path, folder: Path) -> None:
    limits = _Limits(archive)

    def checked(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo | None:
        if member.size < 0:
            raise tarfile.ReadError("negative size")
        limits.add(member.name, member.size)
        try:
            # Chains of such links get past the filter of older Pythons (CVE-2025-4517).
            if ".." in PurePosixPath(member.linkname).parts or ".." in PurePosixPath(member.name).parts:
                raise tarfile.FilterError(f"{member.name!r} leads to a parent folder")
            return tarfile.data_filter(member, destination)
        except tarfile.FilterError as error:
            raise ModelError(f"The archive {archive} is not safe to unpack: {error}.", _YOURSELF) from error

    if not hasattr(tarfile, "data_filter"):
        raise ModelError("Unpacking a tar archive safely needs Python 3.11.4 or later.", _YOURSELF)
    if not tarfile.is_tarfile(archive):
        raise ModelError(
            f"The file {archive} is damaged, or is compressed (gzip, bzip2 or xz) but not a tar archive.",
            "Decompress it and pass the result, or download it again.",
        )
    with tarfile.open(archive) as file:
        file.extractall(folder, filter=checked)
        # tarfile stops before the end of the stream, where the checksum of the weights is verified.
        while file.fileobj and (rest := file.fileobj.read(1 << 20)):
            limits.add("", len(rest))
