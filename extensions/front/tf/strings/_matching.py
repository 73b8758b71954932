"""Matches a pattern at every position of a stream at once."""

from __future__ import annotations

import functools
from typing import NamedTuple

from mo.ir.types import INT_MAX, i32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.nesting import loop

from ._bytes import cumulative
from ._patterns import Branch, Pattern, Ranges, can_overlap
from ._stream import END, Stream, indices_of, is_among, last_index, next_true, shifted, where
from ._utf8 import LAST_CODE_POINT, decoded

# What RE2 matches only with a class that holds all of non-ASCII: an overlong form, or too large a code point.
_IRREGULAR = LAST_CODE_POINT + 1


class Units(NamedTuple):
    """What a class matches one of: the bytes of a stream, or its characters."""

    codes: Value  # of characters: -1 for what no class matches
    is_end: Value
    offsets: Value | None = None  # of characters: their positions in the stream


def units_of(b: Builder, stream: Stream, decode: bool) -> Units:
    if not decode:
        return Units(stream.codes, b.equal(stream.codes, END))
    offsets, points, is_complete, is_shortest = decoded(b, stream.codes, strict=False)
    codes = b.select(is_complete, b.select(is_shortest, b.minimum(points, _IRREGULAR), _IRREGULAR), -1)
    return Units(codes, b.equal(b.gather(stream.codes, offsets), END), offsets)


def _is_member(b: Builder, units: Units, ranges: Ranges) -> Value:
    if units.offsets is None:
        return is_among(b, units.codes, [byte for low, high in ranges for byte in range(low, high + 1)])
    tests = []
    for low, high in ranges or [(1, 0)]:
        last = _IRREGULAR if low <= 0x80 and high == LAST_CODE_POINT else high
        tests.append(b.logical_and(b.greater_equal(units.codes, low), b.less_equal(units.codes, last)))
    return functools.reduce(b.logical_or, tests)


def _match_branch(b: Builder, units: Units, branch: Branch, starts: Value) -> tuple[Value, Value]:
    """Whether it matches from each start, and where it then stops. No class matches END, so none is passed."""
    places, tests = starts, []
    if branch.at_start:
        tests.append(b.not_equal(b.gather(shifted(b, b.cast(units.is_end, i32), -1, 1), starts), 0))
    for ranges, least, most in branch.items:
        is_member = _is_member(b, units, ranges)
        if most == 1:
            count = b.gather(b.cast(is_member, i32), places)
        else:
            count = b.sub(next_true(b, b.logical_not(is_member), places), places)
            count = count if most == INT_MAX else b.minimum(count, most)
        tests.append(b.greater_equal(count, least))
        places = b.add(places, count)
    if branch.at_end:
        tests.append(b.not_equal(b.gather(b.cast(units.is_end, i32), places), 0))
    return functools.reduce(b.logical_and, tests), places


def matches_whole(b: Builder, units: Units, pattern: Pattern) -> Value:
    """For each string of the stream, whether the pattern matches all of it."""
    starts = where(b, shifted(b, b.cast(units.is_end, i32), -1, 1))
    tests = [_match_branch(b, units, branch._replace(at_end=True), starts)[0] for branch in pattern.branches]
    return functools.reduce(b.logical_or, tests)


def _without_overlaps(b: Builder, successors: Value) -> Value:
    """The path from candidate 0 through the successors, up to the last candidate, which succeeds itself.

    Pointer doubling finds twice as much of the path in each iteration.
    """
    last = last_index(b, successors)

    def double(body: Builder, path: Value, jumps: Value) -> list[Value]:
        path = body.concat([path, body.gather(jumps, path)], 0)
        return [body.less(body.gather(path, last_index(body, path)), last), path, body.gather(jumps, jumps)]

    state = [b.const([0], i32), successors]
    if successors.tensor is None:
        state = list(loop(b, b.const(True), state, double))
    else:  # unrolled, so that it folds
        for _ in range(successors.tensor.size.bit_length()):
            _, *state = double(b, *state)
    is_new = b.not_equal(state[0], shifted(b, state[0], -1, -1))
    return b.gather(state[0], where(b, is_new))


def find_all(b: Builder, units: Units, pattern: Pattern) -> tuple[Value, Value]:
    """Where in the stream the successive leftmost matches start and stop. A spare empty one is at the last END.

    The pattern cannot match the empty string.
    """
    places = indices_of(b, units.codes)
    stops = places
    for branch in reversed(pattern.branches):
        stops = b.select(*_match_branch(b, units, branch, places), stops)
    is_candidate = b.logical_or(b.greater(stops, places), b.equal(places, last_index(b, places)))
    starts = where(b, is_candidate)
    if can_overlap(pattern):
        successors = b.gather(cumulative(b, is_candidate, exclusive=True), b.gather(stops, starts))
        starts = b.gather(starts, _without_overlaps(b, successors))
    stops = b.gather(stops, starts)
    return (
        (starts, stops) if units.offsets is None else (b.gather(units.offsets, starts), b.gather(units.offsets, stops))
    )
