"""Compares detections and top-k results as sets of rows, because near ties reorder them.

A row is one detection: its entries in all the outputs that share the order, such as a box, a score and a class.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mo.ir.types import is_float
from mo.tools.check.metrics import MIN_SCALE, Difference, difference

_CANDIDATES = 16  # partners that are considered for a row
_NOISE_FACTOR = 4  # two scores move towards each other, and the largest error may be in a row that is not seen


class Match(NamedTuple):
    difference: Difference  # between the rows that are paired
    rows: int
    reordered: int
    swapped: int  # at the cut-off, for a row that the reference leaves out
    has_scores: bool  # which show that only near ties have moved


class _Table(NamedTuple):
    """One side's outputs as [batch, row, column]."""

    labels: np.ndarray  # a number for each distinct combination of the exact columns; [batch, row]
    numbers: np.ndarray  # the other columns, each relative to its largest magnitude in the reference


def match_outputs(
    groups: Sequence[Sequence[int]],
    got: Sequence[np.ndarray],
    want: Sequence[np.ndarray],
    compare_type: str,
    tolerance: float,
) -> dict[int, Match]:
    """The outputs that differ in place but agree as sets, with those that share their order."""
    limit = tolerance if compare_type == "diff" else math.sqrt(tolerance)
    matches: dict[int, Match] = {}
    for group in groups:
        in_place = {k: ranked_difference(got[k], want[k], compare_type) for k in group}
        if not all(found.same_type for found in in_place.values()):
            continue
        wrong = [k for k in group if in_place[k].exceeds(tolerance)]
        for axis, members in _candidate_axes(group, wrong, want):
            if matches.keys().isdisjoint(members):
                found = _match([got[k] for k in members], [want[k] for k in members], axis, compare_type, limit)
                if found and not any(match.difference.exceeds(tolerance) for match in found):
                    matches.update(zip(members, found, strict=True))
    return matches


def ranked_difference(got: np.ndarray, want: np.ndarray, compare_type: str) -> Difference:
    """In rows of (box, score, class), a class of 90 would set the scale and hide the error of a box."""
    if is_float(want.dtype) and (got.dtype, got.shape) == (want.dtype, want.shape) and want.ndim > 1 and want.size:
        leading = tuple(range(want.ndim - 1))
        is_label = ((got == np.round(got)) & (want == np.round(want))).all(leading)
        if is_label.any() and not is_label.all() and np.isfinite(scale := np.abs(want[..., ~is_label]).max()):
            got, want = np.where(is_label, (got != want) * scale, got), np.where(is_label, 0, want)
    return difference(got, want, compare_type)


def _candidate_axes(
    group: Sequence[int], wrong: Sequence[int], want: Sequence[np.ndarray]
) -> Iterator[tuple[int, list[int]]]:
    """Each axis that may hold the rows, and the outputs that have the same dimensions up to it."""
    for leading in dict.fromkeys(want[k].shape[: axis + 1] for k in wrong for axis in range(want[k].ndim)):
        if leading[-1] > 1:
            yield len(leading) - 1, [k for k in group if want[k].shape[: len(leading)] == leading and want[k].size]


def _match(
    got: Sequence[np.ndarray], want: Sequence[np.ndarray], axis: int, compare_type: str, limit: float
) -> list[Match] | None:
    packed = len(want) == 1 and want[0].ndim == axis + 2  # as in rows of (box, score, class)
    shape = math.prod(want[0].shape[:axis]), want[0].shape[axis], -1
    got, want = [x.reshape(shape) for x in got], [x.reshape(shape) for x in want]
    ours, theirs, may_be_score = _tables(got, want, packed)
    steps = np.diff(theirs.numbers, axis=1)
    is_score = may_be_score & ((steps <= 0).all((0, 1)) | (steps >= 0).all((0, 1)))
    our_scores, their_scores = ours.numbers[..., is_score], theirs.numbers[..., is_score]
    if (noise := np.abs(our_scores - their_scores).max(initial=0)) > limit:
        return None
    partners = np.stack([_partners(ours, theirs, batch, limit) for batch in range(shape[0])])
    paired = partners >= 0
    pairs = np.nonzero(paired)[0], partners[paired]
    if swapped := int((~paired).sum()):
        if not is_score.any() or swapped > paired.sum():
            return None
        taken = np.zeros_like(paired)
        taken[pairs] = True
        if not all(np.isfinite(x[~taken]).all() for x in got if is_float(x.dtype)):
            return None
        noise = max(noise, np.abs(our_scores[pairs] - their_scores[paired]).max())
        margin = min(limit, _NOISE_FACTOR * noise)
        for scores, kept in (our_scores, taken), (their_scores, paired):
            if np.abs(scores - scores[:, -1:])[~kept].max() > margin:
                return None
    reordered = int((paired & (partners != np.arange(shape[1]))).sum())
    found = (ranked_difference(x[pairs], y[paired], compare_type) for x, y in zip(got, want, strict=True))
    return [Match(each, paired.size, reordered, swapped, bool(is_score.any())) for each in found]


def _tables(got: Sequence[np.ndarray], want: Sequence[np.ndarray], packed: bool) -> tuple[_Table, _Table, np.ndarray]:
    """Both sides, and which of their columns of numbers could be the score."""
    sides = 2, *want[0].shape[:2]
    exact, numbers, may_be_score = [np.zeros((*sides, 1), np.int64)], [np.zeros((*sides, 0))], []
    for both in map(np.stack, zip(got, want, strict=True)):
        if is_float(both.dtype):
            both = both.astype(np.float64)
            finite = np.isfinite(both)
            # Classes are often floats, and class 89 is not class 90 with an error of 1%.
            is_whole = (~finite | (both == np.round(both))).all((0, 1, 2))
            columns = np.where(finite, both, 0)[..., ~is_whole]
            numbers.append(columns / np.maximum(np.abs(columns[1]).max((0, 1)), MIN_SCALE))
            may_be_score += [packed or both.shape[-1] == 1] * columns.shape[-1]
            both = both[..., is_whole]
        exact.append(np.unique(both, return_inverse=True)[1].reshape(both.shape))
    rows = np.concatenate(exact, -1).reshape(math.prod(sides), -1)
    labels = np.unique(rows, axis=0, return_inverse=True)[1].reshape(sides)
    ours, theirs = map(_Table, labels, np.concatenate(numbers, -1))
    return ours, theirs, np.array(may_be_score, bool)


def _partners(ours: _Table, theirs: _Table, batch: int, limit: float) -> np.ndarray:
    """For each of the reference's rows, the IR's row that equals it within `limit`, or -1. The closest pair first."""
    labels, numbers = ours.labels[batch], ours.numbers[batch]
    same = (labels == theirs.labels[batch]) & (numbers == theirs.numbers[batch]).all(-1)  # such as padding
    partners, taken = np.where(same, np.arange(len(same)), -1), same.copy()
    by_label: dict[int, list[int]] = {}
    for row in np.flatnonzero(~same):
        by_label.setdefault(labels[row], []).append(int(row))
    pairs = []
    for row in np.flatnonzero(~same):
        others = np.array(by_label.get(theirs.labels[batch, row], []), int)
        errors = np.abs(numbers[others] - theirs.numbers[batch, row]).max(-1, initial=0)
        distances = np.abs(others - row)
        closest = np.lexsort((distances, errors))[:_CANDIDATES]
        pairs += [(errors[n], distances[n], row, others[n]) for n in closest if errors[n] <= limit]
    for *_, row, other in sorted(pairs):
        if partners[row] < 0 and not taken[other]:
            partners[row], taken[other] = other, True
    return partners
