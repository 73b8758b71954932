"""How the command line prints. It is imported before the process is set up, so it must not load numpy."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

from mo.errors import OptionError, printable


class UsageError(OptionError):
    """The command line cannot be read at all: exit status 2."""


class CheckInterrupt(KeyboardInterrupt):
    """An interrupt before the verdict of `--check`: a failure, even if the IR has been written."""


class GuardedStream:
    """A standard stream that keeps its first error, so that a closed pipe or a full disk does not stop the work."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, call: Callable[..., object], *arguments: str) -> None:
        try:
            call(*arguments)
        except OSError as error:
            self.error = self.error or error

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def guard_stream(name: str) -> GuardedStream:
    """Put a guard around `sys.stdout` or `sys.stderr`."""
    stream = getattr(sys, name)
    # A closed stream's descriptor is taken, or the next file to be opened would get what libraries print.
    guarded = GuardedStream(stream or open(os.devnull, "w"))  # noqa: SIM115
    if stream is None:
        guarded.error = OSError(errno.EBADF, "it is closed")
    setattr(sys, name, guarded)
    return guarded


def say(level: str, message: str) -> None:
    """Print each line of `message` behind `[ LEVEL ]`."""
    stream = sys.stderr if level in ("ERROR", "WARNING") else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in message.split("\n"):
        print(f"[ {level} ] {printable(line)}".encode(encoding, "backslashreplace").decode(encoding), file=stream)
