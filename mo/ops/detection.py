"""Ops that score and choose boxes."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

import numpy as np

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.op import ALL_PORTS, Op
from mo.ir.tensor import Stored, Tensor
from mo.ir.types import DType, Shape, TensorType, i32, normal_axis, static, unify
from mo.ir.value import Value, common_dtype
from mo.ops.activation import Sigmoid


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
    areas, kept = (high - low).prod(1), list[int]()
    # A score decays only when its turn comes. That matters for a negative one, which rises.
    queue = sorted((-scores[box], box, 0) for box in np.flatnonzero(scores > score_threshold).tolist())
    while queue and len(kept) < most:
        negated, box, compared = heapq.heappop(queue)
        rivals, score = kept[compared:], -negated
        shared = (np.minimum(high[rivals], high[box]) - np.maximum(low[rivals], low[box])).clip(0).prod(1)
        overlaps = np.where(shared > 0, shared / (areas[rivals] + areas[box] - shared), 0)
        if sigma > 0:
            score = score * np.exp(-0.5 / sigma * overlaps * overlaps).prod()
        elif (overlaps >= iou_threshold).any():
            continue
        if score == -negated:
            kept.append(box)
            yield box, score
        elif score > score_threshold:
            heapq.heappush(queue, (-score, box, len(kept)))


class RegionYolo(Op, opset=1):
    """The activations of a YOLO head. For each anchor the channels are a box, its objectness and the classes' scores.

    The box's x and y and the objectness get a sigmoid. With `do_softmax` there are `num` anchors, the scores get a
    softmax, and the axes from `axis` to `end_axis` are flattened. Without it there is an anchor for each entry of
    `mask`, and the scores get a sigmoid. Only the application reads `anchors`.
    """

    x: Value  # [batch, channel, height, width]
    coords: int
    classes: int
    num: int
    do_softmax: bool
    mask: tuple[int, ...] = ()
    anchors: tuple[float, ...] = ()
    axis: int = 1
    end_axis: int = 3

    def infer(self) -> TensorType:
        batch, channels, height, width = self.x.expect_rank(4)
        wanted = (self.num if self.do_softmax else len(self.mask)) * (self.coords + 1 + self.classes)
        if dims.provably_different(channels, wanted):
            raise ShapeError(f"the input must have {wanted} channels, but is {self.x.type}.")
        return TensorType(self.x.dtype, self._flattened((batch, wanted, height, width)))

    def evaluate(self, x: np.ndarray) -> np.ndarray:
        batch, channels, height, width = x.shape
        fields = self.coords + 1 + self.classes
        raw = x.reshape(batch, channels // fields, fields, height, width)
        with np.errstate(over="ignore"):
            y = Sigmoid.function(raw)
        y[:, :, 2 : self.coords] = raw[:, :, 2 : self.coords]
        if self.do_softmax:
            scores = raw[:, :, self.coords + 1 :]
            powers = np.exp(scores - scores.max(2, keepdims=True))
            y[:, :, self.coords + 1 :] = powers / powers.sum(2, keepdims=True)
        return y.reshape(static(self._flattened(x.shape)))

    def _flattened(self, shape: Shape) -> Shape:
        if not self.do_softmax:
            return shape
        start, stop = normal_axis(self.axis, 4), normal_axis(self.end_axis, 4) + 1
        return (*shape[:start], dims.product(shape[start:stop]), *shape[stop:])
