"""Spares an NMS the boxes that score too little to be among the best that are read.

NMS decides on a box from the better ones alone. So with a higher threshold it keeps the same boxes above that, and if
those are enough, the rest cannot matter.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from mo.ir import dims
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.fuse.nms.survivors import result_of, valid_rows_of
from mo.middle.match.rows import follower_ports
from mo.middle.provenance import absorb
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression
from mo.ops.elementwise import Convert, Minimum
from mo.ops.movement import Gather
from mo.ops.nesting import branch
from mo.ops.reduction import ReduceProd
from mo.ops.shape import ShapeOf
from mo.ops.shape_agnostic import shape_agnostic_entries
from mo.ops.sorting import TopK

_CANDIDATES_PER_RESULT = 5  # with fewer, the first NMS would often not find enough
_LEAST_SAVING = 4  # times fewer candidates


def prune_candidates(b: Builder) -> None:
    """TopK(NMS(scores), k) -> TopK(NMS(the 5k best scores), k), and an If that takes all if that finds too few"""
    for op in [op for op in b.graph if isinstance(op, NonMaxSuppression) and op.sigma.scalar == 0]:
        wanted = _most_read(op)
        if 0 < wanted * _CANDIDATES_PER_RESULT * _LEAST_SAVING < dims.high(dims.product(op.scores.shape)):
            b.origin = op.origin
            _forget_names(op)
            for old, new in zip(op.outputs, _pruned(b, op, int(wanted)), strict=True):
                b.graph.replace(old, new)
            absorb(new.producer, op)
            b.graph.remove_dead([op])


def _forget_names(nms: NonMaxSuppression) -> None:
    """Up to the sort, the tensors will lack rows that TensorFlow's have."""
    pending, seen = list(nms.outputs), set[Op]()
    while pending:
        value = pending.pop()
        value.names, value.permuted_names = [], ()
        for op in value.consumers:
            picks_the_best = isinstance(op, Gather) and isinstance(op.indices.producer, TopK)
            if op not in seen and not picks_the_best and not (isinstance(op, Minimum) and not value.rank):
                seen.add(op)
                pending += op.outputs[1:] if isinstance(op, TopK) else op.outputs


def _pruned(b: Builder, op: NonMaxSuppression, wanted: int) -> Sequence[Value]:
    count = wanted * _CANDIDATES_PER_RESULT
    scores = b.concat([b.flatten(op.scores), b.full([count], -math.inf, op.scores.dtype)], 0)
    least = b.gather(b(TopK(scores, b.const(count), 0, stable=False)), count - 1)
    found = b.multi(op.replace(score_threshold=b.maximum(least, op.score_threshold)))
    is_enough = b.logical_or(b.greater_equal(b.scalar(found[2]), wanted), b.less_equal(least, op.score_threshold))
    return branch(b, is_enough, lambda _: found, lambda b: b.multi(op.replace()))


def _most_read(nms: NonMaxSuppression) -> float:
    """How many of the best boxes decide all that follows."""
    slices = [op for result in nms.outputs[:2] for op in result.consumers]
    if not all(op.outputs and valid_rows_of(op.output) for op in slices):
        return math.inf
    if not all(op.outputs and set(op.output.consumers) <= set(slices) for op in nms.outputs[2].consumers):
        return math.inf
    pending = [op.output for op in slices]
    per_box, steps, most = set(pending), set[Op](), 0.0
    while pending:
        for op, port in pending.pop().uses:
            if isinstance(op, ShapeOf):
                most = max(most, _largest_count(op.output))
            elif port == 0 and isinstance(op, TopK):
                most = max(most, _best_taken(op, nms))
            elif port not in follower_ports(op):
                if not (port == 0 and isinstance(op, Gather) and _best_taken(op.indices.producer, nms) < math.inf):
                    return math.inf
            elif op not in steps:
                steps.add(op)
                per_box.update(op.outputs)
                pending += op.outputs
    sorts = {op for value in per_box for op in value.consumers if isinstance(op, TopK)}
    # A sort's indices count the boxes that were kept, so they may only pick among those.
    picks = all(_picks(op, port, per_box) for sort in sorts for op, port in sort.outputs[1].uses)
    is_closed = all(op.inputs[port] in per_box for op in steps for port in follower_ports(op))
    return most if sorts and picks and is_closed else math.inf


def _best_taken(op: Op, nms: NonMaxSuppression) -> float:
    """At most how many boxes `op` takes, if it takes those of the highest scores."""
    if isinstance(op, TopK) and op.stable and op.mode == "max" and result_of(op.x) is nms.outputs[1]:
        return dims.high(shape_agnostic_entries(op.k)[0])
    return math.inf


def _picks(op: Op, port: int, per_box: set[Value]) -> bool:
    return port == 1 and isinstance(op, Gather) and follower_ports(op) == [1] and op.x in per_box


def _largest_count(x: Value) -> float:
    """Beyond what number of boxes nothing that reads this shape, or this count, changes."""
    most = 0.0
    for op in x.consumers:
        match op:
            case Gather(source, Value(ints=(0,))) | Convert(source) if source is x:
                most = max(most, _largest_count(op.output))
            case ReduceProd(source) if source is x and x.shape == (1,):
                most = max(most, _largest_count(op.output))
            case Minimum(Value(scalar=int(limit)), _) | Minimum(_, Value(scalar=int(limit))) if not x.rank:
                most = max(most, limit)
            case _:
                return math.inf
    return most
