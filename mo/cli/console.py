"""How much a command prints."""

from __future__ import annotations

import argparse

from mo.cli.terminal import say
from mo.options.messages import parse_messages
from mo.progress import ProgressBar, progress_display


class Console:
    """Prints as much as --silent, --verbose, --log_level and --progress ask for."""

    def __init__(self, flags: argparse.Namespace) -> None:
        self._messages = parse_messages(vars(flags), "INFO")

    def say(self, level: str, message: str) -> None:
        if self._messages.shows(level):
            say(level, message)

    def progress(self) -> ProgressBar:
        return progress_display(self._messages.progress, self._messages.as_lines)
