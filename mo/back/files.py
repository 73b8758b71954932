"""Replaces a set of files in one folder: all of them, or none.

Each writer has a hidden scratch folder beside its outputs. It writes its drafts into `new`, moves the earlier files to
`old`, renames `new` to `ready`, and moves the drafts into place. The .xml or .onnx file leaves first and arrives
last, so it never lies beside another model's weights. If the writer is killed, the next completes or undoes its moves.
"""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path

from mo.errors import OutputError

_SCRATCH = ".mo-draft-"
_FOLDER_LOCK = ".mo-lock"
_written: ContextVar[list[Path]] = ContextVar("written")


@contextlib.contextmanager
def tracking_writes() -> Iterator[list[Path]]:
    """The outputs that have taken their places inside the block, at any moment."""
    written: list[Path] = []
    token = _written.set(written)
    try:
        yield written
    finally:
        _written.reset(token)


@contextlib.contextmanager
def replacing(
    target: Path,
    way_out: str,
    before_moving: Callable[[], None] = lambda: None,
    obsolete: Callable[[], Iterable[Path]] = tuple,
) -> Iterator[Path]:
    """A folder for drafts. If the block ends well, its entries move to `target`'s folder, and the `obsolete` ones go.

    `before_moving` can still raise, and is called while no other writer can change the folder.
    """
    folder = target.parent
    scratch = folder / f"{_SCRATCH}{os.urandom(8).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as stack:
            stack.callback(_remove, scratch)
            stack.callback(_remove, scratch)  # the first attempt may be interrupted
            with _locked(folder / _FOLDER_LOCK):
                _recover_all(folder)
                (scratch / "new").mkdir(parents=True)
                stack.enter_context(_locked(scratch / "lock"))  # tells the other writers that this one is alive
            yield scratch / "new"
            with _locked(folder / _FOLDER_LOCK):
                _recover_all(folder)
                before_moving()
                _move_in(scratch, obsolete(), way_out)
    except OSError as error:
        raise OutputError(f"Cannot write {target}: {error.strerror or error}.", way_out) from error


def recover(folder: Path) -> None:
    """Put back the files that a killed writer was moving, if the folder is writable."""
    with contextlib.suppress(OSError):
        if _scratch_folders(folder):
            with _locked(folder / _FOLDER_LOCK):
                _recover_all(folder)


@contextlib.contextmanager
def _locked(path: Path, timeout: float = -1) -> Iterator[None]:
    from filelock import FileLock  # slow to import, and only writing needs it

    with FileLock(path, timeout, mode=0o666):  # other users may write to the folder too
        try:
            yield
        finally:
            # Safe while the lock is held: filelock starts again if the file that it has locked was unlinked.
            with contextlib.suppress(OSError):
                path.unlink()


def _graph_last(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (name.lower().endswith((".xml", ".onnx")), name))


def _move_in(scratch: Path, obsolete: Iterable[Path], way_out: str) -> None:
    folder, new = scratch.parent, _graph_last(os.listdir(scratch / "new"))
    for name in new:
        if (folder / name).is_dir() and not (scratch / "new" / name).is_dir():
            raise OutputError(f"Cannot write {folder / name}: it is a folder.", way_out)
    old = _graph_last({*(path.name for path in obsolete), *(name for name in new if os.path.lexists(folder / name))})
    (scratch / "old").mkdir()
    moves = [
        *((folder / name, scratch / "old" / name) for name in reversed(old)),
        (scratch / "new", scratch / "ready"),
        *((scratch / "ready" / name, folder / name) for name in new),
    ]
    written = _written.get([])
    count, started = len(written), []
    try:
        for source, target in moves:
            started.append((source, target))
            os.replace(source, target)
        written += [folder / name for name in new]
    except BaseException:  # an interrupt too
        del written[count:]
        for source, target in reversed(started):
            if not os.path.lexists(source):
                os.replace(target, source)
        raise


def _scratch_folders(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"{_SCRATCH}*"))


def _recover_all(folder: Path) -> None:
    for scratch in _scratch_folders(folder):
        if not any(part.is_symlink() for part in (scratch, scratch / "old", scratch / "ready")):
            with contextlib.suppress(OSError):  # its writer is alive (filelock's Timeout), or is another user
                with _locked(scratch / "lock", timeout=0):
                    _restore(scratch)
                _remove(scratch)


def _stranded(scratch: Path) -> list[Path]:
    """The entries that the folder lacks because the moves stopped halfway, unless others have taken their names."""
    part = scratch / "ready" if (scratch / "ready").is_dir() else scratch / "old"
    names = _graph_last(os.listdir(part)) if part.is_dir() else []
    return [] if any(os.path.lexists(scratch.parent / name) for name in names) else [part / name for name in names]


def _restore(scratch: Path) -> None:
    for path in _stranded(scratch):
        os.replace(path, scratch.parent / path.name)


def _remove(scratch: Path) -> None:
    """If undoing the moves failed too, the earlier files stay for the next writer to restore."""
    with contextlib.suppress(OSError):
        if not _stranded(scratch):
            shutil.rmtree(scratch / "old", ignore_errors=True)  # first, because without `ready` it would be restored
            shutil.rmtree(scratch)
