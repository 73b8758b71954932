"""Parses the regular expressions that can be matched without backtracking, in RE2's syntax.

Such a pattern has one or more branches. Each is a sequence of character classes, perhaps repeated or anchored.
A class that is repeated a variable number of times shares no character with what can follow it.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from mo.ir.types import INT_MAX

from ._re2 import CONTROLS, PERL_CLASSES, POSIX_CLASSES
from ._utf8 import LAST_CODE_POINT

Ranges: TypeAlias = tuple[tuple[int, int], ...]  # of code points: inclusive, ascending, and not adjacent

_MOST_RANGES = 512  # in a whole pattern, because each costs a few ops
_MOST_REPEATS = 1000  # RE2 rejects more
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|x\{[0-9a-fA-F]{1,6}\}|[afnrtv]|[\0-/:-@\[-`{-\x7f])"
_PERL = r"\\[dswDSW]"
_MEMBER = rf"{_ESCAPE}|(?!\[:)[^\\]"
_CLASS_PART = rf"(?P<named>{_PERL}|\[:\^?[a-z]+:\])|(?P<low>{_MEMBER})(?:-(?!\])(?P<high>{_MEMBER}))?"
_ATOM = rf"{_PERL}|{_ESCAPE}|[^\\\[()|^$*+?{{]"
_COUNT = "0|[1-9][0-9]{0,3}"
_QUANTIFIER = rf"[*+?]|\{{(?P<least>{_COUNT})(?P<comma>,(?P<most>{_COUNT})?)?\}}|"


class Item(NamedTuple):
    ranges: Ranges
    least: int = 1
    most: int = 1


class Branch(NamedTuple):
    items: tuple[Item, ...]
    at_start: bool = False
    at_end: bool = False


class Pattern(NamedTuple):
    branches: tuple[Branch, ...]
    is_captured: bool = False  # it is all in group 1


class _NotSimpleError(Exception):
    """The pattern is invalid, or is not of the kind that this module describes."""


def _merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    result: list[tuple[int, int]] = []
    for low, high in sorted(ranges):
        if result and low <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(high, result[-1][1])
        else:
            result.append((low, high))
    return tuple(result)


def _complement(ranges: Ranges) -> Ranges:
    edges = itertools.pairwise([(-1, -1), *ranges, (LAST_CODE_POINT + 1, 0)])
    return tuple((before[1] + 1, after[0] - 1) for before, after in edges if before[1] + 1 < after[0])


def _intersect(first: Ranges, second: Ranges) -> bool:
    return any(low <= other_high and other_low <= high for low, high in first for other_low, other_high in second)


def _named_class(name: str) -> Ranges:
    if name.startswith("\\"):
        pairs, is_negated = PERL_CLASSES[name[1].lower()], name[1].isupper()
    else:
        pairs, is_negated = POSIX_CLASSES.get(name.strip("[:^]"), ""), "^" in name
    if not pairs:
        raise _NotSimpleError
    ranges = _merged(zip(map(ord, pairs[::2]), map(ord, pairs[1::2]), strict=True))
    return _complement(ranges) if is_negated else ranges


def _code_point(token: str) -> int:
    if len(token) == 1:
        return ord(token)
    point = int(token[2:].strip("{}"), 16) if token[1] == "x" else ord(CONTROLS.get(token[1], token[1]))
    if point > LAST_CODE_POINT:
        raise _NotSimpleError
    return point


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.position = text, 0

    def accept(self, expression: str) -> re.Match[str] | None:
        if found := re.compile(expression).match(self.text, self.position):
            self.position = found.end()
        return found

    def expect(self, expression: str) -> re.Match[str]:
        if found := self.accept(expression):
            return found
        raise _NotSimpleError

    def pattern(self) -> Pattern:
        group = self.accept(r"\((\?:)?")
        branches = [self.branch()]
        while self.accept(r"\|"):
            branches.append(self.branch())
        self.expect(r"\)\Z" if group else r"\Z")
        return Pattern(tuple(branches), bool(group and not group[1]))

    def branch(self) -> Branch:
        at_start, items = bool(self.accept(r"\^")), []
        while not self.accept(r"(?=[$|)]|\Z)"):
            items.append(Item(self.atom(), *self.repeats()))
        return Branch(tuple(items), at_start, bool(self.accept(r"\$")))

    def atom(self) -> Ranges:
        if opening := self.accept(r"\[(\^)?"):
            ranges = [*self.class_part()]  # which may be a "]"
            while not self.accept(r"\]"):
                ranges += self.class_part()
            return _complement(_merged(ranges)) if opening[1] else _merged(ranges)
        token = self.expect(_ATOM)[0]
        if token == ".":
            return _complement(((10, 10),))
        return _named_class(token) if re.fullmatch(_PERL, token) else ((_code_point(token),) * 2,)

    def class_part(self) -> Ranges:
        part = self.expect(_CLASS_PART)
        if part["named"]:
            return _named_class(part["named"])
        low, high = _code_point(part["low"]), _code_point(part["high"] or part["low"])
        if high < low or (not part["high"] and self.accept(r"-(?!\])")):
            raise _NotSimpleError
        return ((low, high),)

    def repeats(self) -> tuple[int, int]:
        found = self.expect(_QUANTIFIER)
        if not found["least"]:
            return {"": (1, 1), "?": (0, 1), "*": (0, INT_MAX), "+": (1, INT_MAX)}[found[0]]
        least, most = int(found["least"]), int(found["most"] or found["least"])
        if not least <= most <= _MOST_REPEATS:
            raise _NotSimpleError
        return least, INT_MAX if found["comma"] == "," else most


def _needs_backtracking(items: Sequence[Item]) -> bool:
    for position, item in enumerate(items):
        for follower in items[position + 1 :] if item.least < item.most else ():
            if _intersect(item.ranges, follower.ranges):
                return True
            if follower.least:
                break
    return False


def parse(source: bytes) -> Pattern | None:
    """None for a pattern of another kind."""
    try:
        pattern = _Parser(source.decode()).pattern()
    except (_NotSimpleError, UnicodeDecodeError):
        return None
    if sum(len(item.ranges) or 1 for branch in pattern.branches for item in branch.items) > _MOST_RANGES:
        return None
    return None if any(_needs_backtracking(branch.items) for branch in pattern.branches) else pattern


def of_bytes(text: bytes) -> Pattern:
    """A pattern for these bytes, to be matched without decoding."""
    return Pattern((Branch(tuple(Item(((byte, byte),)) for byte in text)),))


def is_ascii(pattern: Pattern) -> bool:
    return all(high < 0x80 for branch in pattern.branches for item in branch.items for _, high in item.ranges)


def can_be_empty(pattern: Pattern) -> bool:
    return any(not any(item.least for item in branch.items) for branch in pattern.branches)


def can_overlap(pattern: Pattern) -> bool:
    """Whether a match might start inside another."""
    if any(branch.items[0][1:] != (1, 1) for branch in pattern.branches):
        return True
    first = _merged(part for branch in pattern.branches for part in branch.items[0].ranges)
    return any(_intersect(first, item.ranges) for branch in pattern.branches for item in branch.items[1:])
