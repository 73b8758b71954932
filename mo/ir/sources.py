"""The files that a model was read from. They must not change until it is written, and no output may replace them."""

from __future__ import annotations

import contextlib
import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from mo.errors import ModelError, OutputError

_CHECKSUM_BYTES = 256 << 10  # a file this small can be written, read and rewritten within one tick of the file clock


class _Version(NamedTuple):
    content: tuple[int | None, ...]
    metadata: tuple[int, ...]
    ctime: int

    def differs(self, other: _Version) -> bool:
        """The ctime reveals an edit whose mtime was set back, but chmod and new hard links move it too."""
        return self.content != other.content or (self.ctime != other.ctime and self.metadata == other.metadata)


def version_of(path: Path) -> _Version | None:
    """None if the file is gone, or is a pipe."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        checksum = zlib.crc32(path.read_bytes()) if status.st_size <= _CHECKSUM_BYTES else None
    except OSError:
        return None
    content = status.st_ino, status.st_size, status.st_mtime_ns, checksum
    return _Version(content, (status.st_mode, status.st_nlink, status.st_uid, status.st_gid), status.st_ctime_ns)


def changed_error(path: Path) -> ModelError:
    return ModelError(f"{path} has changed since it was read.", "Wait until nothing writes to it, and try again.")


class Sources:
    def __init__(self) -> None:
        self._versions: dict[Path, _Version] = {}
        self._kept: list[object] = []

    @property
    def paths(self) -> list[Path]:
        return list(self._versions)

    def check_unchanged(self) -> None:
        """Deleting a file is no change, because its mapping keeps the contents."""
        for path, version in self._versions.items():
            if (now := version_of(path)) and now.differs(version):
                raise changed_error(path)


_recordings: ContextVar[tuple[Sources, ...]] = ContextVar("recordings", default=())


@contextlib.contextmanager
def recording() -> Iterator[Sources]:
    """Collects every file that is passed to `record` inside the block."""
    sources = Sources()
    token = _recordings.set((*_recordings.get(), sources))
    try:
        yield sources
    except BaseException:
        sources._kept.clear()  # or they would last as long as the traceback
        raise
    finally:
        _recordings.reset(token)


def record(path: Path) -> None:
    """Call this before reading a file. `map_file` does."""
    path = path.absolute()
    if version := version_of(path):
        for sources in _recordings.get():
            sources._versions.setdefault(path, version)


def keep(owner: object) -> bool:
    """Make the owner of temporary files live as long as the current recordings. False if there are none."""
    for sources in _recordings.get():
        sources._kept.append(owner)
    return bool(_recordings.get())


def same_file(first: Path, second: Path) -> bool:
    try:
        return os.path.samefile(first, second)
    except OSError:
        return False


def refuse_overwriting(sources: Iterable[Path], outputs: Iterable[Path], way_out: str) -> None:
    """Raise if an output is one of `sources` under any name, or is a folder that holds one."""
    # realpath, because `new/../model.bin` names a file only once `new` has been created.
    existing = [(output, real) for output in outputs if os.path.exists(real := Path(os.path.realpath(output)))]
    for source in sources if existing else ():
        places = [source, *source.parents, *Path(os.path.realpath(source)).parents]
        for output, real in existing:
            if any(same_file(real, place) for place in (places if real.is_dir() else [source])):
                raise OutputError(f"Cannot write {output}: that would replace the source file {source}.", way_out)
