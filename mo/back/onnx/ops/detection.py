"""Ops that score and choose boxes."""

from __future__ import annotations

from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import TensorType, f32, i64
from mo.ir.value import Value
from mo.ops.activation import Clamp
from mo.ops.detection import NonMaxSuppression
from mo.ops.indexing import GatherND


@translates(NonMaxSuppression)
def non_max_suppression(b: OnnxBuilder, op: NonMaxSuppression) -> Sequence[Value] | None:
    if op.sigma.scalar != 0 or op.sort_result_descending:
        return None
    # IR drops a box whose IoU reaches the threshold, and ONNX one whose IoU exceeds it. This gives the float below.
    overlap = b(Clamp(b.mul(b.cast(op.iou_threshold, f32), 1 - 2**-24), 0.0, 1.0))
    limits = [b.flatten(x) for x in (b.cast(op.most_per_class, i64), overlap, b.cast(op.score_threshold, f32))]
    operands = b.cast(op.boxes, f32), b.cast(op.scores, f32), *limits
    centred = int(op.box_encoding == "center")
    rows = b.node("NonMaxSuppression", *operands, like=TensorType(i64, op.output.shape), center_point_box=centred)
    scores = b.unsqueeze(b(GatherND(op.scores, rows)), [1])
    scored = b.concat([b.cast(b.slice(rows, 1, 0, 2), scores.dtype), scores], 1)
    return b.cast(rows, op.output_type), scored, b.cast(b.dims(rows, [0]), op.output_type)
