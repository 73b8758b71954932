"""Non-maximum suppression."""

from __future__ import annotations

import math

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i32, i64
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression
from mo.ops.indexing import GatherND
from mo.ops.reduction import ReduceLogicalOr, ReduceSum
from mo.ops.shape_agnostic import is_always_empty
from mo.ops.sorting import TopK

_FLOAT = np.finfo(f32)
_VACANT = -1.0  # the score and the class that CombinedNonMaxSuppression gives to an output slot that holds no box


@extractor(*(f"NonMaxSuppression{version}" for version in ("", "V2", "V3", "V4", "V5")))
def non_max_suppression(
    b: Builder, node: SourceNode, boxes: Value, scores: Value, most: Value, *thresholds: Value
) -> list[Value]:
    boxes.expect_rank(2, "the boxes")
    scores.expect_rank(1, "the scores")
    # Not Unsqueeze: OpenVINO must know that a box has four coordinates.
    batched = b.reshape(b.cast(boxes, f32), [1, -1, 4]), b.unsqueeze(b.cast(scores, f32), [0, 1])
    rows, kept = suppress(b, *batched, most, *(thresholds or [b.const(node.real("iou_threshold"))]))
    results = [b.gather(rows, 2, 1)]
    if node.op.endswith("V5"):
        results.append(b.cast(kept, scores.dtype))
    if node.flag("pad_to_max_output_size", False):
        results = [b.slice(b.concat([x, b.full([most], 0, x.dtype)], 0), 0, 0, most) for x in results]
    return [*results, b.cast(b.dim(rows, 0), i32)] if node.op.endswith(("V4", "V5")) else results


def suppress(
    b: Builder,
    boxes: Value,
    scores: Value,
    most: Value,
    iou_threshold: Value,
    score_threshold: Value | None = None,
    sigma: Value | None = None,
) -> tuple[Value, Value]:
    """A row of (batch, class, box) for each box that is kept, and its score."""
    if is_always_empty(scores) or most.scalar == 0:
        return b.const(np.empty((0, 3), i32)), b.const(np.empty(0, f32))
    overlap = _next_float(b, b.cast(iou_threshold, f32))  # TensorFlow keeps a box that only reaches the threshold
    least = b.const(_FLOAT.min) if score_threshold is None else b.cast(score_threshold, f32)
    softness = b.const(0.0) if sigma is None else b.cast(sigma, f32)
    if softness.scalar != 0:
        boxes = _without_zero_area_boxes(b, boxes)
    most, overlap, least, softness = map(b.scalar, (most, overlap, least, softness))
    rows, kept, count = b.multi(NonMaxSuppression(boxes, scores, most, overlap, least, softness))
    # A device may pad the results with -1.
    return b.slice(rows, 0, 0, count), b.gather(b.slice(kept, 0, 0, count), 2, 1)


def _without_zero_area_boxes(b: Builder, boxes: Value) -> Value:
    """The CPU plugin's IoU of two zero-area boxes is NaN, so each becomes a strip of its own, far from the others."""
    top, left, bottom, right = (b.gather(boxes, [side], 2) for side in range(4))
    numbers = b.unsqueeze(b.cast(b.range(0, b.dim(boxes, 1)), f32), [1])
    strips = b.add(b.mul(numbers, np.array([0, 1, 0, 1])), np.array([1e30, 0, 2e30, 1]))
    return b.select(b.equal(b.mul(b.sub(bottom, top), b.sub(right, left)), 0), strips, boxes)


def _next_float(b: Builder, x: Value) -> Value:
    """The least normal f32 above `x`, which is not negative. The step is 0.625 to 1.25 of the gap, and rounds to it."""
    return b.maximum(b.add(x, b.mul(x, 1.25 * 2**-24)), float(_FLOAT.tiny))


@extractor("NonMaxSuppressionWithOverlaps")
def with_overlaps(
    b: Builder, node: SourceNode, overlaps: Value, scores: Value, most: Value, threshold: Value, score_threshold: Value
) -> Value:
    overlaps.expect_rank(2, "the overlaps")
    scores.expect_rank(1, "the scores")
    # One more box, which is never chosen, keeps the tensors non-empty for the CPU plugin.
    overlaps, scores = b.pad(overlaps, [0, 0], [1, 1]), b.pad(scores, [0], [1], -math.inf)
    numbers = b.cast(b.range(0, b.dim(scores, 0)), i32)

    def unfinished(b: Builder, alive: Value, chosen: Value) -> Value:
        return b.logical_and(b.reduce(ReduceLogicalOr, alive, [0]), b.less(b.dim(chosen, 0), b.cast(most, i64)))

    def choose_best(b: Builder, alive: Value, chosen: Value) -> list[Value]:
        _, best = b.multi(TopK(b.select(alive, scores, -math.inf), b.const(1), 0))
        covered = b.less(threshold, b.gather(overlaps, b.scalar(best), 1))
        alive = b.logical_and(alive, b.logical_not(b.logical_or(covered, b.equal(numbers, best))))
        chosen = b.concat([chosen, best], 0)
        return [unfinished(b, alive, chosen), alive, chosen]

    start = b.less(score_threshold, scores), b.const([], i32)
    return nesting.loop(b, unfinished(b, *start), start, choose_best)[1]


@extractor(
    "CombinedNonMaxSuppression",
    limits="Among equal scores the lowest class and box come first; TensorFlow leaves their order to its C++ library.",
)
def combined(
    b: Builder, node: SourceNode, boxes: Value, scores: Value, per_class: Value, total: Value, *thresholds: Value
) -> list[Value]:
    boxes.expect_rank(4, "the boxes")
    scores.expect_rank(3, "the scores")
    per_class, total, classes = b.cast(per_class, i64), b.cast(total, i64), b.dim(scores, 2)
    places = b.mul(b.minimum(per_class, b.dim(scores, 1)), classes)
    if node.flag("pad_per_class"):
        total = b.minimum(total, b.mul(b.minimum(per_class, total), classes))
    images, labels, corners, kept = _suppress_each_class(b, boxes, scores, per_class, *thresholds)
    if node.flag("clip_boxes"):
        corners = b.maximum(b.minimum(corners, 1), 0)

    own = b.equal(b.cast(images, i64), b.unsqueeze(b.range(0, b.dim(scores, 0)), [1]))
    found = b.reduce(ReduceSum, b.pad(b.cast(own, i64), [0, 0], [0, 1]), [1], keep_dims=True)
    ranks = b.range(0, total)
    # Vacant slots are ranked with the boxes, and so displace those that score less than they do.
    vacancies = b.select(b.less(ranks, b.sub(places, found)), b.const(_VACANT), -math.inf)
    _, best = b.multi(TopK(b.concat([b.select(own, kept, -math.inf), vacancies], 1), total, 1))

    vacant = b.cast(b.dim(kept, 0), i32)
    chosen = b.select(b.less(ranks, found), b.minimum(best, vacant), b.add(vacant, 1))
    columns = (corners, np.zeros((2, 4))), (kept, [_VACANT, 0]), (b.cast(labels, f32), [_VACANT, 0])
    results = [b.gather(b.concat([column, b.const(fillers, f32)], 0), chosen) for column, fillers in columns]
    return [*results, b.cast(b.minimum(b.flatten(found), total), i32)]


def _suppress_each_class(b: Builder, boxes: Value, scores: Value, *limits: Value) -> list[Value]:
    """The image, the class, the corners and the score of each box that is kept."""
    by_class, shared = b.transpose(scores, [0, 2, 1]), boxes.shape[2] == 1
    if shared:
        boxes = b.reshape(boxes, [0, 0, 4], special_zero=True)
    else:  # IR's classes share their boxes, so each class is passed as an image of its own
        groups = b.mul(b.dim(scores, 0), b.dim(scores, 2))
        boxes = b.broadcast(b.transpose(boxes, [0, 2, 1, 3]), [b.shape_of(by_class), 4])
        boxes = b.reshape(boxes, [groups, b.dim(scores, 1), 4])
        by_class = b.reshape(by_class, [groups, 1, b.dim(scores, 1)])
    rows, kept = suppress(b, boxes, by_class, *limits)
    if is_always_empty(rows):
        return [kept, kept, b.const(np.empty((0, 4), f32)), kept]
    corners, first = b(GatherND(boxes, b.gather(rows, [0, 2], 1))), b.gather(rows, 0, 1)
    if shared:
        return [first, b.gather(rows, 1, 1), corners, kept]
    classes = b.cast(b.dim(scores, 2), i32)
    # The CPU plugin's division is inexact, so the quotient must not land on an integer.
    images = b.cast(b.div(b.add(b.cast(first, f32), 0.5), b.cast(classes, f32)), i32)
    return [images, b.sub(first, b.mul(images, classes)), corners, kept]
