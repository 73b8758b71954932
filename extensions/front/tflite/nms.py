"""Non-maximum suppression. Unlike TensorFlow, LiteRT drops a box whose IoU equals the threshold, even in soft NMS."""

from __future__ import annotations

import math

from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i32, i64
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.builder import Builder
from mo.ops.nesting import loop
from mo.ops.reduction import ReduceMax, ReduceProd
from mo.ops.sorting import TopK

from ._operator import builtin_name, operator

_PREVIOUS_FLOAT = 1 - 2**-24  # a positive f32 times this rounds to the next one below


@operator(
    "NON_MAX_SUPPRESSION_V4",
    "NON_MAX_SUPPRESSION_V5",
    limits="As in TensorFlow, the first of equal scores wins, and a box without area is selected only once. "
    "LiteRT leaves the order to its C++ library, and repeats such a box.",
)
def non_max_suppression(b: Builder, node: SourceNode, boxes: Value, scores: Value, *scalars: Value) -> list[Value]:
    boxes.expect_rank(2, "the boxes")
    scores.expect_rank(1, "the scores")
    most, overlap, least, sigma = [*map(b.scalar, scalars), b.const(0, f32)][:4]
    if sigma.scalar == 0 and (overlap.scalar or 0) > 0:
        thresholds = b.mul(overlap, _PREVIOUS_FLOAT), least, sigma
        chosen, kept, _ = node.scope.apply("NonMaxSuppressionV5", boxes, scores, most, *thresholds)
    else:
        chosen, kept = _one_at_a_time(b, boxes, scores, most, overlap, least, sigma)
    results = [chosen, kept] if builtin_name(node).endswith("V5") else [chosen]
    padded = [b.slice(b.concat([x, b.full([most], 0, x.dtype)], 0), 0, 0, most) for x in results]
    return [*(b.reshape(x, [most]) for x in padded), b.cast(b.dim(chosen, 0), i32)]


def _one_at_a_time(b: Builder, boxes: Value, scores: Value, *scalars: Value) -> list[Value]:
    """The selected boxes and their scores. No mode of IR's NMS both decays scores and drops boxes."""
    most, overlap, least, sigma = scalars
    # One more box, which is never chosen, keeps the tensors non-empty for the CPU plugin.
    boxes, scores = b.pad(boxes, [0, 0], [1, 0]), b.pad(scores, [0], [1], -math.inf)
    corners = b.slice(boxes, 1, 0, 2), b.slice(boxes, 1, 2, 4)
    low, high, numbers = b.minimum(*corners), b.maximum(*corners), b.cast(b.range(0, b.dim(scores, 0)), i32)
    decay = b.select(b.greater(sigma, 0), b.div(-0.5, sigma), 0)

    def unfinished(b: Builder, scores: Value, chosen: Value, kept: Value) -> Value:
        has_room = b.less(b.dim(chosen, 0), b.cast(most, i64))
        return b.logical_and(b.greater(b.reduce(ReduceMax, scores, [0]), least), has_room)

    def choose_best(b: Builder, scores: Value, chosen: Value, kept: Value) -> list[Value]:
        score, best = b.multi(TopK(scores, b.const(1), 0))
        iou = _iou(b, low, high, best)
        dropped = b.logical_or(b.greater_equal(iou, overlap), b.equal(numbers, best))
        decayed = b.mul(scores, b(ew.Exp(b.mul(b.mul(decay, iou), iou))))
        alive = b.logical_and(b.logical_not(dropped), b.greater(scores, least))
        state = b.select(alive, decayed, -math.inf), b.concat([chosen, best], 0), b.concat([kept, score], 0)
        return [unfinished(b, *state), *state]

    start = scores, b.const([], i32), b.const([], f32)
    return list(loop(b, unfinished(b, *start), start, choose_best)[1:])


def _iou(b: Builder, low: Value, high: Value, index: Value) -> Value:
    """Of each box with the one at `index`."""
    areas = b.reduce(ReduceProd, b.sub(high, low), [1])
    sides = b.sub(b.minimum(high, b.gather(high, index)), b.maximum(low, b.gather(low, index)))
    shared = b.reduce(ReduceProd, b.maximum(sides, 0), [1])
    return b.select(b.greater(shared, 0), b.div(shared, b.sub(b.add(areas, b.gather(areas, index)), shared)), 0)
