"""The runtime that an IR is written for."""

from __future__ import annotations

from typing import NamedTuple

Version = tuple[int, int]

LATEST: Version = (2026, 5)  # the release that the tests run on


def parse_version(text: str) -> Version:
    year, release = text.split(".")[:2]
    return int(year), int(release)


class Target(NamedTuple):
    openvino_version: Version = LATEST
    fast_int8: bool = False
    disabled: frozenset[str] = frozenset()  # the names of work-arounds to leave out
