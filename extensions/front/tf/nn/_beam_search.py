"""CTC prefix beam search over one sequence, with TensorFlow's pruning. All probabilities are logarithms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mo.ir.types import boolean, i64
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder
from mo.ops.elementwise import Exp, Log
from mo.ops.reduction import ReduceLogicalOr, ReduceMax, ReduceSum
from mo.ops.sorting import TopK

from .._common.grouping import occurrences

IMPOSSIBLE = -1e30  # finite, so that differences are never NaN


class Beam(NamedTuple):
    """A fixed number of prefixes, the likeliest first. An unused entry is IMPOSSIBLE."""

    total: Value
    in_blank: Value  # the part of `total` whose alignments end in a blank
    in_label: Value  # the rest
    labels: Value  # [width, steps + 1], padded with -1
    last: Value  # the last label, or -1
    lengths: Value
    shared: Value  # [width, width]: how many leading labels two prefixes have in common


def search(b: Builder, scores: Value, length: Value, width: int) -> Beam:
    """The beam after `length` rows of `scores`, which is [steps, classes] with the blank last."""
    nothing = b.full([width], IMPOSSIBLE, scores.dtype)
    root = b.select(b.equal(b.range(0, width), 0), 0, nothing)
    labels = b.full([width, b.add(b.dim(scores, 0), 1)], -1, i64)
    last, lengths, shared = b.full([width], -1, i64), b.full([width], 0, i64), b.full([width, width], 0, i64)

    def step(body: Builder, time: Value, *beam: Value) -> Sequence[Value]:
        return _advanced(body, Beam(*beam), body.gather(scores, time), width)

    return Beam(*nesting.repeat(b, length, Beam(root, root, nothing, labels, last, lengths, shared), step))


def _advanced(b: Builder, beam: Beam, scores: Value, width: int) -> Beam:
    blank = b.sub(b.dim(scores, 0), 1)
    parents = _parents(b, beam, width)
    has_parent, parent = b.less_equal(0, parents), b.maximum(parents, 0)

    # Each prefix with one more label. A label can be repeated only after a blank.
    repeats = b.equal(_column(b, beam.last), b.range(0, blank))
    longer = b.add(b.select(repeats, _column(b, beam.in_blank), _column(b, beam.total)), b.slice(scores, 0, 0, -1))
    places = b.select(has_parent, b.add(b.mul(parent, blank), beam.last), -1)
    inherited = b.select(has_parent, b.gather(b.flatten(longer), b.maximum(places, 0)), IMPOSSIBLE)
    in_beam = b.reshape(occurrences(b, places, b.mul(blank, width)), [width, blank])
    longer = b.select(b.equal(in_beam, 0), longer, IMPOSSIBLE)

    in_label = _log_sum(b, b.add(beam.in_label, b.gather(scores, b.maximum(beam.last, 0))), inherited)
    in_blank = b.add(beam.total, b.gather(scores, blank))
    total = _log_sum(b, in_label, in_blank)

    best, best_labels = b.multi(TopK(longer, b.minimum(blank, width), 1, index_element_type=i64))
    pruned = _pruned(b, total, longer, best, parents, beam.last, width)
    offers = b.concat([total, b.flatten(b.select(_column(b, pruned), IMPOSSIBLE, best))], 0)
    total, chosen = b.multi(TopK(offers, b.const(width), 0, index_element_type=i64))

    entries = b.range(0, width)
    sources = b.gather(b.concat([entries, b.flatten(b.broadcast(_column(b, entries), b.shape_of(best)))], 0), chosen)
    added = b.gather(b.concat([b.full([width], -1, i64), b.flatten(best_labels)], 0), chosen)
    grew = b.less_equal(0, added)
    total = b.maximum(total, IMPOSSIBLE)
    in_blank = b.select(grew, IMPOSSIBLE, b.maximum(b.gather(in_blank, sources), IMPOSSIBLE))
    in_label = b.select(grew, total, b.maximum(b.gather(in_label, sources), IMPOSSIBLE))
    return Beam(total, in_blank, in_label, *_appended(b, beam, sources, added, width))


def _parents(b: Builder, beam: Beam, width: int) -> Value:
    """For each prefix, the entry that is it without its last label, or -1."""
    used = b.greater(beam.total, IMPOSSIBLE / 2)
    is_prefix = b.equal(beam.shared, beam.lengths)
    is_parent = b.logical_and(is_prefix, b.equal(_column(b, beam.lengths), b.add(beam.lengths, 1)))
    is_parent = b.logical_and(is_parent, b.logical_and(_column(b, used), used))
    return b.reduce(ReduceMax, b.select(is_parent, b.range(0, width), -1), [1])


def _pruned(b: Builder, total: Value, longer: Value, best: Value, parents: Value, last: Value, width: int) -> Value:
    """The prefixes that TensorFlow does not extend.

    It offers the longer prefixes to the beam one by one, by entry and then by label. If an entry has been displaced by
    the time that its parent offers it again, it is forgotten, and offers nothing when its own turn comes. That depends
    only on earlier entries, so repeating the test reaches a fixed point.
    """
    entries, parent, own = b.range(0, width), b.maximum(parents, 0), _column(b, total)
    earlier_labels = b.less(b.range(0, b.dim(longer, 1)), _column(b, last))
    siblings = b.logical_and(earlier_labels, b.greater(b.gather(longer, parent), own))
    ahead = b.add(_count(b, b.greater(total, own)), _count(b, siblings))
    offered = _count(b, b.greater(best, _column(b, own)))  # [i, j]: how many of j's offers are likelier than i
    offered = b.select(b.less(entries, _column(b, parents)), offered, 0)
    at_risk = b.logical_and(b.less_equal(0, parents), b.less(parents, entries))

    def step(body: Builder, pruned: Value) -> list[Value]:
        rank = body.add(ahead, body.reduce(ReduceSum, body.select(pruned, 0, offered), [1]))
        reached = body.logical_and(at_risk, body.logical_not(body.gather(pruned, parent)))
        found = body.logical_and(reached, body.less_equal(width, rank))
        return [body.reduce(ReduceLogicalOr, body.not_equal(found, pruned), [0]), found]

    return nesting.loop(b, b.const(True), [b.full([width], False, boolean)], step)[0]


def _appended(b: Builder, beam: Beam, sources: Value, added: Value, width: int) -> tuple[Value, Value, Value, Value]:
    """The last four fields of the beam whose prefixes are `sources`, each followed by its `added` label unless -1."""
    room, lengths, grew = b.dim(beam.labels, 1), b.gather(beam.lengths, sources), b.less_equal(0, added)
    at_end = b.equal(b.range(0, room), _column(b, lengths))
    labels = b.select(at_end, _column(b, added), b.gather(beam.labels, sources))
    shared = b.gather(b.gather(beam.shared, sources), sources, 1)
    following = b.gather(b.flatten(labels), b.add(_column(b, b.mul(b.range(0, width), room)), shared))
    agree = b.logical_and(b.equal(following, b.transpose(following, [1, 0])), b.less_equal(0, following))
    last = b.select(grew, added, b.gather(beam.last, sources))
    return labels, last, b.add(lengths, b.cast(grew, i64)), b.add(shared, b.cast(agree, i64))


def _column(b: Builder, x: Value) -> Value:
    return b.unsqueeze(x, [-1])


def _count(b: Builder, flags: Value) -> Value:
    return b.reduce(ReduceSum, b.cast(flags, i64), [-1])


def _log_sum(b: Builder, x: Value, y: Value) -> Value:
    larger = b.maximum(x, y)
    return b.add(larger, b(Log(b.add(b(Exp(b.sub(b.minimum(x, y), larger))), 1))))
