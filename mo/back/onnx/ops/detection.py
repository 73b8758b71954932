"""Ops that score and choose boxes."""

from __future__ import annotations

import math
from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import TensorType, f32, i64, normal_axis
from mo.ir.value import Value
from mo.ops.activation import Clamp, Sigmoid, Softmax
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression, RegionYolo
from mo.ops.elementwise import Exp
from mo.ops.indexing import GatherND
from mo.ops.nesting import loop
from mo.ops.reduction import ReduceLogicalOr, ReduceProd
from mo.ops.sorting import TopK


@translates(NonMaxSuppression)
def non_max_suppression(b: OnnxBuilder, op: NonMaxSuppression) -> Sequence[Value] | None:
    if op.sort_result_descending:
        return None
    if op.sigma.scalar != 0:
        return _soft(b, op) if op.scores.shape[:2] == (1, 1) and op.box_encoding == "corner" else None
    # IR drops a box whose IoU reaches the threshold, and ONNX one whose IoU exceeds it. This gives the float below.
    overlap = b(Clamp(b.mul(b.cast(op.iou_threshold, f32), 1 - 2**-24), 0.0, 1.0))
    limits = [b.flatten(x) for x in (b.cast(op.most_per_class, i64), overlap, b.cast(op.score_threshold, f32))]
    operands = b.cast(op.boxes, f32), b.cast(op.scores, f32), *limits
    centred = int(op.box_encoding == "center")
    rows = b.node("NonMaxSuppression", *operands, like=TensorType(i64, op.output.shape), center_point_box=centred)
    scores = b.unsqueeze(b(GatherND(op.scores, rows)), [1])
    scored = b.concat([b.cast(b.slice(rows, 1, 0, 2), scores.dtype), scores], 1)
    return b.cast(rows, op.output_type), scored, b.cast(b.dims(rows, [0]), op.output_type)


def _soft(b: OnnxBuilder, op: NonMaxSuppression) -> Sequence[Value]:
    """A Loop that takes the best box, and lowers the scores of those that overlap it.

    A negative score rises instead. As in TensorFlow's queue, it keeps its old rank until it comes first.
    """
    # One more box, which is never chosen, keeps the tensors non-empty for TopK.
    boxes = b.pad(b.squeeze(op.boxes, [0]), [0, 0], [1, 0])
    scores = b.pad(b.squeeze(op.scores, [0, 1]), [0], [1], -math.inf)
    corners = b.slice(boxes, 1, 0, 2), b.slice(boxes, 1, 2, 4)
    low, high = b.minimum(*corners), b.maximum(*corners)
    areas, numbers = b.reduce(ReduceProd, b.sub(high, low), [1]), b.range(0, b.dim(scores, 0))
    is_soft = b.greater(op.sigma, 0)
    decay = b.select(is_soft, b.div(-0.5, op.sigma), 0)

    def unfinished(b: Builder, alive: Value, chosen: Value) -> Value:
        has_room = b.less(b.dim(chosen, 0), b.cast(op.most_per_class, i64))
        return b.logical_and(b.reduce(ReduceLogicalOr, alive, [0]), has_room)

    def take_best(b: Builder, alive: Value, scores: Value, ranks: Value, chosen: Value, kept: Value) -> list[Value]:
        _, best = b.multi(TopK(b.select(alive, ranks, -math.inf), b.const(1), 0, index_element_type=i64))
        score, is_best = b.gather(scores, best), b.equal(numbers, best)
        is_taken = b.equal(score, b.gather(ranks, best))
        taken = b.scalar(b.cast(is_taken, i64))
        chosen, kept = (b.concat([x, b.slice(new, 0, 0, taken)], 0) for x, new in [(chosen, best), (kept, score)])
        sides = b.sub(b.minimum(high, b.gather(high, best)), b.maximum(low, b.gather(low, best)))
        shared = b.reduce(ReduceProd, b.maximum(sides, 0), [1])
        union = b.sub(b.add(areas, b.gather(areas, best)), shared)
        overlaps = b.select(b.logical_and(is_taken, b.greater(shared, 0)), b.div(shared, union), 0)
        scores = b.mul(scores, b(Exp(b.mul(b.mul(decay, overlaps), overlaps))))
        ranks = b.select(is_best, scores, b.minimum(ranks, scores))
        alive = b.logical_and(alive, b.logical_not(b.logical_and(is_best, is_taken)))
        alive = b.logical_and(alive, b.greater(scores, op.score_threshold))
        alive = b.logical_and(alive, b.logical_or(is_soft, b.less(overlaps, op.iou_threshold)))
        return [unfinished(b, alive, chosen), alive, scores, ranks, chosen, kept]

    alive, chosen = b.greater(scores, op.score_threshold), b.const([], i64)
    start = [alive, scores, scores, chosen, b.const([], scores.dtype)]
    *_, chosen, kept = loop(b, unfinished(b, alive, chosen), start, take_best)
    rows, scored = (b.pad(b.unsqueeze(x, [1]), [0, 2], [0, 0]) for x in (chosen, kept))
    return b.cast(rows, op.output_type), scored, b.cast(b.dims(chosen, [0]), op.output_type)


@translates(RegionYolo)
def region_yolo(b: OnnxBuilder, op: RegionYolo) -> Value:
    x, anchors, first_score = op.x, op.num if op.do_softmax else len(op.mask), op.coords + 1
    fields = b.reshape(x, [b.dim(x, 0), anchors, first_score + op.classes, b.dims(x, [2, 3])])
    limits = (0, 2), (2, op.coords), (op.coords, first_score), (first_score, None)
    centres, sizes, objectness, scores = (b.slice(fields, 2, *pair) for pair in limits)
    scores = b(Softmax(scores, 2) if op.do_softmax else Sigmoid(scores))
    y = b.concat([b(Sigmoid(centres)), sizes, b(Sigmoid(objectness)), scores], 2)
    if not op.do_softmax:
        return b.reshape(y, b.shape_of(x))
    start, stop = normal_axis(op.axis, 4), normal_axis(op.end_axis, 4) + 1
    merged = b.reduce(ReduceProd, b.dims(x, range(start, stop)), [0])
    return b.reshape(y, [b.dims(x, range(start)), merged, b.dims(x, range(stop, 4))])
