"""What goes wrong in a conversion, in words for the user."""

from __future__ import annotations

import heapq
from collections.abc import Iterable
from typing import Any, Self

INSTALL_CHECK_EXTRA = 'Install it, from mo\'s source folder: pip install ".[check]".'  # private
CUT_IT_OFF = "Cut it off with --input or --output."  # private


class ConversionError(Exception):
    """The model cannot be converted. Holds the cause and, where they are known, the node and a way out."""

    _refusal: Any = None  # the front end's `Refusal`, if nodes could not be translated

    def __init__(self, cause: str, way_out: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.way_out = way_out
        self.node: str | None = None
        self.op: str | None = None

    def at(self, node: str, op: str | None = None) -> Self:
        """Name the node that caused it, unless a more exact one is named already."""
        if self.node is None:
            self.node, self.op = node, op
        return self

    def __str__(self) -> str:
        place = ""
        if self.node is not None:
            place = f"Node {self.node!r} ({printable(self.op)}): " if self.op else f"Node {self.node!r}: "
        lines = f"{place}{self.cause}\n{self.way_out}".rstrip().split("\n")
        return "\n".join(map(printable, lines))


class ModelError(ConversionError):
    """The file is not a model, is damaged, or holds a malformed graph."""


class ShapeError(ConversionError):
    """Shapes or types do not fit together."""


class UnsupportedError(ConversionError):
    """The model is valid, but has no exact equivalent in IR."""


class NotKnownError(UnsupportedError):  # private
    """A dimension or a value must be known when converting. The front end finds out whether flags can make it so."""

    def __init__(self, cause: str, way_out: str = CUT_IT_OFF) -> None:
        super().__init__(cause, way_out)


class OptionError(ConversionError):
    """A flag is malformed, or does not fit the model."""


class OutputError(ConversionError):
    """The result cannot be written."""


class InternalError(ConversionError):  # private
    """A bug in mo stopped the conversion of a node."""


def printable(text: str) -> str:
    """Escape control characters, so that a name from a model cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def suggestion(name: str, candidates: Iterable[str]) -> str:
    """A sentence that offers the nearest candidates, or nothing."""
    names = list(dict.fromkeys(candidates))
    # A name given without its scope, or in the wrong case, may be far off by the count of letters.
    import difflib  # only an error needs it

    wanted, ending = name.lower(), f"/{name.lower()}"
    near = [known for known in names if known.lower() == wanted or known.lower().endswith(ending)][:3]
    near = near or difflib.get_close_matches(name, _shortlist(name, names), n=3)
    return f"Did you mean {' or '.join(map(repr, near))}?" if near else ""


def _shortlist(name: str, names: list[str], length: int = 200) -> list[str]:
    """The names that share most pieces with `name`. difflib would take many seconds over a large graph."""
    if len(names) <= length:
        return names
    pieces = [name[start : start + 3] for start in range(max(len(name) - 2, 1))]
    pieces = pieces[:: -(len(pieces) // 16 + 1)]
    return heapq.nlargest(
        length, names, key=lambda known: sum(map(known.__contains__, pieces)) - abs(len(known) - len(name)) / 8
    )
