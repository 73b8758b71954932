"""Progress reports for long conversions."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")
_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 30


class Progress:
    """Reports nothing."""

    def update(self, stage: str, done: int, total: int) -> None:
        pass

    def over(self, stage: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self.update(stage, done, len(items))
            yield item


class ProgressBar(Progress):
    """One line on a terminal: by default, only after the first half second."""

    def __init__(self, shown: bool | None = None) -> None:
        wanted = sys.stderr.isatty() if shown is None else shown
        self._next_draw = time.monotonic() + (0 if shown else _QUIET_SECONDS) if wanted else float("inf")
        self._width = 0

    def update(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now < self._next_draw:
            return
        self._next_draw = now + _REDRAW_SECONDS
        share = done / max(total, 1)
        line = f"{stage:16} [{'#' * round(share * _BAR_WIDTH):{_BAR_WIDTH}}] {share:4.0%}"
        print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)


class ProgressLines(ProgressBar):
    """For a log: a line for each tenth of a stage."""

    _last = ""

    def update(self, stage: str, done: int, total: int) -> None:
        line = f"Progress: {stage} {done * 10 // max(total, 1) * 10}%"
        if line != self._last:
            self._last = line
            print(line, file=sys.stderr, flush=True)


def progress_display(shown: bool | None, as_lines: bool = False) -> ProgressBar:
    """If `shown` is None, only a terminal gets one."""
    return ProgressLines() if shown and (as_lines or not sys.stderr.isatty()) else ProgressBar(shown)
