"""Finds the NonMaxSuppression ops whose results are concatenated, and replaces them with one."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

from mo.ir.graph import Graph, needed_by
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.fuse.nms.candidates import Candidates, without_batch
from mo.middle.fuse.nms.families import Mismatch, is_shared, operands, require
from mo.middle.fuse.nms.survivors import Kept, Survivors
from mo.middle.match.rows import row_count
from mo.middle.provenance import absorb_removed
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression
from mo.ops.elementwise import Minimum
from mo.ops.movement import Concat
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries

Group = tuple[NonMaxSuppression, ...]


def batch_suppressions(b: Builder) -> None:
    """Concat(f(NMS(g(class 0))), f(NMS(g(class 1))), ...) -> f(NMS(g(all classes)))

    `g` filters rows and treats each alone; `f` gathers them, treats each alone, and may pad them.
    """
    # Earlier rewrites have merged equal values, whose cached dimensions still have symbols of their own.
    for value in (value for op in b.graph if op.inputs for value in op.outputs):
        value.shape_agnostic = None
    for group, joins in _groups(b.graph).items():
        b.origin = group[0].origin
        b.added.clear()
        try:
            replacements = _batched(b, group, joins)
        except (Mismatch, RecursionError):
            b.graph.remove_dead(b.added)
            continue
        for join, new in zip(joins, replacements, strict=True):
            b.graph.replace(join.output, new)
        heir = next(op for op in b.added if isinstance(op, NonMaxSuppression))
        absorb_removed(group[0], b.graph.remove_dead([*joins, *b.added]), heir)


def _groups(graph: Graph) -> dict[Group, list[Concat]]:
    """The Concats of which each part follows another NMS, by those."""
    latest: dict[Op, tuple[int, NonMaxSuppression]] = {}
    groups: dict[Group, list[Concat]] = {}
    for position, op in enumerate(graph.ordered()):
        before = [latest[x.producer] for x in op.inputs if x.producer in latest]
        if isinstance(op, NonMaxSuppression):
            latest[op] = position, op
        elif isinstance(op, Concat) and not op.axis and len(set(before)) == len(op.parts) > 1:
            groups.setdefault(tuple(nms for _, nms in before), []).append(op)
        elif before:
            latest[op] = max(before)
    return groups


def _batched(b: Builder, group: Group, joins: Sequence[Concat]) -> list[Value]:
    require(all(op in b.graph for op in (*group, *joins)))
    after, candidates = _between(group, joins), Candidates(b, len(group))
    survivors = Survivors(candidates, group, after, _suppress(candidates, group))
    replacements = [survivors.joined(join.parts).rows for join in joins]
    require(needed_by(replacements).isdisjoint(group))
    return replacements


def _between(group: Group, joins: Sequence[Concat]) -> set[Op]:
    """The ops that depend on the group other than through the Concats. None may outlive those."""
    found: set[Op] = set()
    pending: list[Op] = list(group)
    while pending:
        if (op := pending.pop()) not in found and op not in joins:
            require(not op.pinned)
            found.add(op)
            pending += [consumer for value in op.outputs for consumer in value.consumers]
    return found


def _suppress(candidates: Candidates, group: Group) -> Kept:
    b, first, count = candidates.b, group[0], len(group)
    require(all(map(is_shared, operands(group)[3:])) and not first.sort_result_descending)
    require(
        all(op.attributes() == first.attributes() and shape_agnostic(op.scores).shape[:2] == (1, 1) for op in group)
    )
    limits = tuple(op.most_per_class for op in group)
    limits = limits if is_shared(limits) else tuple(map(_own_limit, group))
    boxes = candidates.table(tuple(without_batch(op.boxes, 4) for op in group))
    scores = candidates.table(tuple(without_batch(op.scores, 1) for op in group))
    require(is_shared(limits) and boxes.filters == scores.filters)

    def by_class(rows: Value, shared: bool) -> Value:
        return b.reshape(rows, [1 if shared else count, -1])

    eligible = by_class(candidates.for_each_class(scores), False)
    if masks := [by_class(mask.rows, mask.shared) for mask in map(candidates.table, scores.filters)]:
        eligible = b.select(functools.reduce(b.logical_and, masks), eligible, -math.inf)
    # IR's classes share their boxes. A class with its own is passed as an image.
    corners = b.reshape(boxes.rows, [1 if boxes.shared else count, -1, 4])
    eligible = b.unsqueeze(eligible, [0 if boxes.shared else 1])
    *results, valid = b.multi(first.replace(boxes=corners, scores=eligible, most_per_class=limits[0]))
    rows, kept = (b.slice(result, 0, 0, valid) for result in results)
    return Kept(b.gather(rows, int(boxes.shared), 1), b.gather(rows, 2, 1), b.gather(kept, 2, 1), scores)


def _own_limit(op: NonMaxSuppression) -> Value:
    """Minimum(most, the number of boxes) -> most"""
    if isinstance(limit := op.most_per_class.producer, Minimum):
        for most, other in (limit.x, limit.y), (limit.y, limit.x):
            if shape_agnostic_entries(other)[0] == row_count(without_batch(op.scores, 1)):
                return most
    return op.most_per_class
