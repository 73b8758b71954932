"""How the command line prints. It is imported before the process is set up, so it must not load numpy."""

from __future__ import annotations

import sys

from mo.errors import OptionError, printable


class UsageError(OptionError):
    """The command line cannot be read at all: exit status 2."""


def say(level: str, message: str) -> None:
    """Print each line of `message` behind `[ LEVEL ]`."""
    stream = sys.stderr if level in ("ERROR", "WARNING") else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in message.split("\n"):
        print(f"[ {level} ] {printable(line)}".encode(encoding, "backslashreplace").decode(encoding), file=stream)
