"""The post-processing of SSD detectors: decoding of boxes, and non-maximum suppression."""

from __future__ import annotations

import math

import numpy as np

from mo.errors import ModelError, ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.custom import custom_options
from mo.ir.types import f32, i32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Exp
from mo.ops.reduction import ReduceMax
from mo.ops.sorting import TopK

from ..tf.image.nms import suppress
from ._operator import dequantized, input_tensors, operator

_LIMITS = (
    "Rows after the last detection are 0; LiteRT's fast NMS leaves them unset. With several classes for each detection,"
    " the lowest of equally scored classes comes first; LiteRT leaves their order to its C++ library."
)


# Raw, because the outputs are f32 whatever the file says of them.
@operator("Custom.TFLite_Detection_PostProcess", raw=True, limits=_LIMITS)
def detection_post_process(b: Builder, node: SourceNode, codes: Value, scores: Value, anchors: Value) -> list[Value]:
    """The boxes, the classes and the scores of a fixed number of rows, and the number of detections."""
    options, inputs = custom_options(node), zip((codes, scores, anchors), input_tensors(node), strict=False)
    codes, scores, anchors = (dequantized(b, x, info) for x, info in inputs)
    codes.expect_rank(3, "the box encodings")
    scores.expect_rank(3, "the scores")
    anchors.expect_rank(2, "the anchors")
    most, per_box = options.integer("max_detections"), options.integer("max_classes_per_detection")
    classes, columns = options.integer("num_classes"), scores.shape[2]
    if min(most, per_box, classes) < 1 or max(most * per_box, classes) > np.iinfo(i32).max:
        raise ModelError("max_detections, max_classes_per_detection and num_classes must be positive 32-bit numbers.")
    if isinstance(columns, int) and columns - classes not in (0, 1):
        raise ShapeError(f"the scores are {scores.type}, which does not fit {classes} classes and a background.")

    boxes = _decoded(b, options, b.squeeze(codes, [0]), anchors)
    scores = b.slice(b.squeeze(scores, [0]), 1, -classes, None)
    is_regular = options.flag("use_regular_nms", False)
    used = 1 if is_regular else min(per_box, classes)
    if is_regular:
        chosen, labels, kept, count = _regular(b, options, boxes, scores, most)
    else:
        chosen, labels, kept, count = _fast(b, options, boxes, scores, most, used)
    is_found = b.reshape(b.less(b.range(0, most), count), [most, 1, 1])
    # Regular NMS leaves its spare rows at the end, and fast NMS after each detection.
    groups = 1 if is_regular else most

    def rows(x: Value, *inner: int) -> Value:
        x = b.select(is_found, b.reshape(b.cast(x, f32), [most, -1, math.prod(inner)]), 0)
        x = b.reshape(b.broadcast(x, [most, used, math.prod(inner)]), [groups, -1, math.prod(inner)])
        return b.reshape(b.pad(x, [0, 0, 0], [0, most * (per_box - used) // groups, 0]), [1, most * per_box, *inner])

    return [rows(b.gather(boxes, chosen), 4), rows(labels), rows(kept), b.reshape(b.cast(count, f32), [1])]


def _decoded(b: Builder, options: SourceNode, codes: Value, anchors: Value) -> Value:
    """The corners of the boxes. A code and an anchor are (y, x, height, width); key points may follow a code."""
    scales = [options.real(f"{name}_scale") for name in "yxhw"]
    codes, sizes = b.div(b.slice(codes, 1, 0, 4), b.const(scales, f32)), b.slice(anchors, 1, 2, 4)
    centres = b.add(b.mul(b.slice(codes, 1, 0, 2), sizes), b.slice(anchors, 1, 0, 2))
    halves = b.mul(b(Exp(b.slice(codes, 1, 2, 4))), b.mul(sizes, 0.5))
    return b.concat([b.sub(centres, halves), b.add(centres, halves)], 1)


def _suppressed(b: Builder, options: SourceNode, boxes: Value, scores: Value, most: int) -> tuple[Value, Value]:
    """`scores` is [class, box]. Unlike TensorFlow, LiteRT keeps a score that only reaches the threshold."""
    threshold = np.float32(options.real("nms_score_threshold"))
    least = np.nextafter(threshold, np.float32(-math.inf)) if threshold else -np.finfo(f32).tiny
    limits = b.const(most), b.const(options.real("nms_iou_threshold")), b.const(least, f32)
    return suppress(b, b.reshape(boxes, [1, -1, 4]), b.unsqueeze(scores, [0]), *limits)


def _fast(b: Builder, options: SourceNode, boxes: Value, scores: Value, most: int, per_box: int) -> list[Value]:
    """Boxes compete by their best score. Gives `most` boxes, a row of classes and of scores for each, and a count."""
    best = b.unsqueeze(b.reduce(ReduceMax, scores, [1]), [0])
    rows, _ = _suppressed(b, options, boxes, best, most)
    chosen = b.gather(b.concat([b.gather(rows, 2, 1), b.full([most], 0, i32)], 0), b.range(0, most))
    kept, labels = b.multi(TopK(b.gather(scores, chosen), b.const(per_box), 1))
    return [chosen, labels, kept, b.dim(rows, 0)]


def _regular(b: Builder, options: SourceNode, boxes: Value, scores: Value, most: int) -> list[Value]:
    """Like `_fast`, but each class is suppressed on its own, and the best of all classes are kept."""
    per_class = options.integer("detections_per_class", 100)
    if per_class < 1:
        raise ModelError("detections_per_class must be positive.")
    found, kept = _suppressed(b, options, boxes, b.transpose(scores, [1, 0]), min(per_class, most))
    kept, best = b.multi(TopK(b.concat([kept, b.full([most], -math.inf, f32)], 0), b.const(most), 0))
    rows = b.gather(b.concat([found, b.full([most, 3], 0, i32)], 0), best)
    return [b.gather(rows, 2, 1), b.gather(rows, [1], 1), b.unsqueeze(kept, [1]), b.minimum(b.dim(found, 0), most)]
