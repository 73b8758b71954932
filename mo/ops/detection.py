"""Ops that choose boxes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mo.ir import dims
from mo.ir.op import ALL_PORTS, Op
from mo.ir.tensor import Stored, Tensor
from mo.ir.types import DType, TensorType, i32, unify
from mo.ir.value import Value, common_dtype


class NonMaxSuppression(Op, opset=9):
    """Rows of (batch, class, box), rows of (batch, class, score), and how many of them are valid.

    A box is dropped if its IoU with a better one reaches the threshold. With a positive sigma, its score decays
    instead, whatever the threshold.
    """

    boxes: Value  # [batch, box, 4]
    scores: Value  # [batch, class, box]
    most_per_class: Value
    iou_threshold: Value
    score_threshold: Value
    sigma: Value
    box_encoding: str = "corner"
    sort_result_descending: bool = False
    output_type: DType = i32

    exact_ports = ALL_PORTS

    def infer(self) -> list[TensorType]:
        batch, classes, count = self.scores.expect_rank(3, "the scores")
        batch, count, _ = unify([self.boxes.shape, (batch, count, 4)])
        rows: dims.Dim = dims.unknown(0, dims.high(batch * classes * count))
        constants = [x.tensor for x in self.inputs if x.tensor is not None]
        if len(constants) == len(self.inputs):  # the CPU plugin cannot compile this, so it must fold
            rows = self.deferred(*constants)[0].shape[0]
        return [
            TensorType(self.output_type, (rows, 3)),
            TensorType(common_dtype(self.boxes, self.scores), (rows, 3)),
            TensorType(self.output_type, (1,)),
        ]

    def evaluate(self, boxes: np.ndarray, scores: np.ndarray, *limits: np.ndarray) -> list[np.ndarray]:
        kept = [
            (*group, *chosen)
            for group in np.ndindex(scores.shape[:2])
            for chosen in _survivors(boxes[group[0]], scores[group], *limits)
        ]
        table = np.array(kept, np.float64).reshape(-1, 4)
        count = np.array([len(kept)], self.output_type)
        return [table[:, :3].astype(self.output_type), table[:, [0, 1, 3]].astype(scores.dtype), count]

    def deferred(self, *tensors: Tensor) -> list[Tensor]:
        with np.errstate(all="ignore"):
            return [Stored(array) for array in self.evaluate(*(tensor.array() for tensor in tensors))]


def _survivors(boxes: np.ndarray, scores: np.ndarray, *limits: np.ndarray) -> Iterator[tuple[int, float]]:
    most, iou_threshold, score_threshold, sigma = limits
    low, high = np.minimum(boxes[:, :2], boxes[:, 2:]), np.maximum(boxes[:, :2], boxes[:, 2:])
    areas, alive = (high - low).prod(1), scores > score_threshold
    for _ in range(int(most)):
        if not alive.any():
            return
        best = int(np.where(alive, scores, -np.inf).argmax())
        yield best, scores[best]
        alive[best] = False
        shared = (np.minimum(high, high[best]) - np.maximum(low, low[best])).clip(0).prod(1)
        overlaps = np.where(shared > 0, shared / (areas + areas[best] - shared), 0)
        if sigma > 0:
            scores = scores * np.exp(-0.5 / sigma * overlaps * overlaps)
        alive &= scores > score_threshold if sigma > 0 else overlaps < iou_threshold
