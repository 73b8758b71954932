"""Model files mapped into memory, so that weights stay on disk until the writer streams them.

Touching the mapping of a truncated file kills the process with SIGBUS. So a view of it mostly serves as an address, and
`fetch` reads the elements with system calls, which fail cleanly.
"""

from __future__ import annotations

import contextlib
import mmap
import os
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mo.errors import ModelError
from mo.ir import sources

_SPARE_DESCRIPTORS = 256
_CHUNK_BYTES = 1 << 20
_GAP_BYTES = 4096  # reading over a gap this long costs about as much as another system call


class MappedFile(mmap.mmap):
    """A read-only mapping. Any numpy view of it can be traced back here with `locate`."""

    path: Path
    descriptor: int
    address: int
    size_and_mtime: tuple[int, int]

    def release(self, start: int, length: int) -> None:
        """Stop counting these pages against the process. They come back if they are read again."""
        if hasattr(mmap, "MADV_DONTNEED"):  # elsewhere the system evicts them under pressure
            aligned = start - start % mmap.PAGESIZE
            self.madvise(mmap.MADV_DONTNEED, aligned, length + start - aligned)

    def check_unchanged(self) -> None:
        if _size_and_mtime(self.descriptor) != self.size_and_mtime:
            raise sources.changed_error(self.path)

    def read_pieces(self, offsets: Sequence[int], length: int) -> bytes:
        """`length` bytes from each offset, joined."""
        descriptor = self.descriptor
        try:
            data = b"".join([os.pread(descriptor, length, offset) for offset in offsets])
        except OSError as error:
            raise _unreadable(self.path, error) from error
        if len(data) != length * len(offsets):
            raise sources.changed_error(self.path)
        return data


def _unreadable(path: Path, error: OSError) -> ModelError:
    return ModelError(f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions.")


def _size_and_mtime(descriptor: int) -> tuple[int, int]:
    status = os.fstat(descriptor)
    return status.st_size, status.st_mtime_ns


def map_file(path: Path) -> memoryview:
    """The bytes of a file, read on demand. Every file of a model is read through here, and so is recorded."""
    sources.record(path)
    try:
        with open(path, "rb") as file:
            if not os.fstat(file.fileno()).st_size:  # empty, or a pipe: neither can be mapped
                return memoryview(file.read())
            mapped = MappedFile(file.fileno(), 0, access=mmap.ACCESS_READ)
            mapped.descriptor = os.dup(file.fileno())
    except OSError as error:
        raise _unreadable(path, error) from error
    weakref.finalize(mapped, os.close, mapped.descriptor)
    mapped.path, mapped.size_and_mtime = path, _size_and_mtime(mapped.descriptor)
    mapped.address = _address(np.frombuffer(mapped, np.uint8))
    return memoryview(mapped)


def allow_open_shards(count: int) -> None:
    """A mapping holds two descriptors, and a large model has more shards than the usual soft limit allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * count + _SPARE_DESCRIPTORS
        if 0 <= soft < wanted:
            with contextlib.suppress(OSError, ValueError):  # opening the shards will report it
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted if hard < 0 else min(wanted, hard), hard))


def _address(array: np.ndarray) -> int:
    return array.__array_interface__["data"][0]


def file_of(array: np.ndarray) -> MappedFile | None:
    """The mapping that an array views."""
    owner: object = array
    while isinstance(owner, np.ndarray | memoryview):
        owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
    return owner if isinstance(owner, MappedFile) and array.size else None


def locate(array: np.ndarray) -> tuple[MappedFile, int] | None:
    """The file and offset of a contiguous array that views a mapping."""
    file = file_of(array)
    return (file, _address(array) - file.address) if file and array.flags.c_contiguous else None


def fetch(array: np.ndarray) -> np.ndarray:
    """`array` in memory: a copy if it views a mapping. Raises if the file has changed."""
    file = file_of(array)
    if file is None:
        return array
    # Windows has no pread, and lets nobody truncate a mapped file.
    result = array.copy() if sys.platform == "win32" else _read(file, array)
    file.check_unchanged()
    return result


def fetch_bytes(data: bytes | memoryview) -> bytes:
    return fetch(np.frombuffer(data, np.uint8)).tobytes()


def _read(file: MappedFile, view: np.ndarray) -> np.ndarray:
    start = _address(view) - file.address
    reaches = [stride * (size - 1) for stride, size in zip(view.strides, view.shape, strict=True)]
    before, span = -sum(reach for reach in reaches if reach < 0), sum(map(abs, reaches)) + view.itemsize
    if view.flags.c_contiguous and span <= 16 * _CHUNK_BYTES:
        return np.frombuffer(file.read_pieces([start], span), view.dtype).reshape(view.shape)
    if span <= _CHUNK_BYTES:
        return np.ndarray(view.shape, view.dtype, file.read_pieces([start - before], span), before, view.strides)
    result = _empty_like(view)
    axis = max(range(view.ndim), key=lambda axis: abs(view.strides[axis]) * (view.shape[axis] > 1))
    rows, target, stride = view.swapaxes(0, axis), result.swapaxes(0, axis), view.strides[axis]
    row = rows[0, ...]
    # A few columns of a wide matrix are read row by row. Anything else is read in chunks, with its gaps.
    by_row = row.flags.c_contiguous and row.nbytes <= _CHUNK_BYTES and stride > row.nbytes + _GAP_BYTES
    count = max(1, min(_CHUNK_BYTES // (row.nbytes + 64 if by_row else abs(stride)), len(rows) // 2))
    for first in range(0, len(rows), count):
        part = rows[first : first + count]
        if by_row:
            offsets = range(start + first * stride, start + (first + len(part)) * stride, stride)
            data = np.frombuffer(file.read_pieces(offsets, row.nbytes), view.dtype).reshape(part.shape)
        else:
            data = _read(file, part)
        target[first : first + count] = data
    return result


def _empty_like(view: np.ndarray) -> np.ndarray:
    """A large array gets pages of its own, because malloc would keep a freed one for each thread."""
    if view.nbytes <= 2 * _CHUNK_BYTES:
        return np.empty(view.shape, view.dtype)
    try:
        pages = mmap.mmap(-1, view.nbytes, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    if hasattr(mmap, "MADV_HUGEPAGE"):  # as numpy does
        with contextlib.suppress(OSError):
            pages.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(view.shape, view.dtype, pages)


def release(array: np.ndarray) -> None:
    """Give back the pages under `array`, if it views a mapping."""
    if place := locate(array):
        place[0].release(place[1], array.nbytes)
