"""Repacks a detector's own results into the rows of OpenVINO's DetectionOutput.

A row is (image, label, score, xmin, ymin, xmax, ymax). The rows of all images come first. If there is room, a row
whose image is -1 follows them, and the rest are zeros.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mo.errors import OptionError
from mo.ir.dims import provably_different
from mo.ir.types import f32, i32, is_float
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.parameter import Result
from mo.ops.sorting import TopK
from mo.options.detection import BOXES, CLASSES, COUNT, MASKS, ROWS, SCORES, Family, Pipeline

_SHAPES: dict[str, tuple[int | str, ...]] = {
    BOXES: ("batch", "rows", 4),
    SCORES: ("batch", "rows"),
    CLASSES: ("batch", "rows"),
    COUNT: ("batch",),
    MASKS: ("batch", "rows", "height", "width"),
    ROWS: ("batch", "rows", 7),
}
_X_FIRST = [1, 0, 3, 2]


class Repacking(NamedTuple):
    family: Family
    parts: tuple[str, ...]  # the first of the source model's outputs
    pipeline: Pipeline

    def from_source(self, outputs: Sequence[np.ndarray], inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        """What the IR must give for these outputs of TensorFlow. It shares no code with the IR's graph."""
        parts = dict(zip(self.parts, outputs, strict=False))
        rows, masks = [], []
        for image, row in np.ndindex(outputs[0].shape[:2]):
            if (found := self._detection(parts, image, row, inputs[0].shape)) is not None:
                rows.append([image, *found])
                masks += [parts[MASKS][image, row]] if MASKS in parts else []
        table = np.zeros((outputs[0].shape[0] * outputs[0].shape[1], 7), f32)
        table[: len(rows)] = np.reshape(rows, (-1, 7))
        table[len(rows) : len(rows) + 1, 0] = -1
        packed = [table if self.family is Family.MASK else table[None, None]]
        if MASKS in parts:
            packed.append(np.zeros((len(table), max(self.pipeline.classes, 1), *parts[MASKS].shape[2:]), f32))
            packed[1][: len(masks)] = np.reshape(masks, (-1, 1, *parts[MASKS].shape[2:]))
        return [*(packed[::-1] if self.family is Family.MASK else packed), *outputs[len(parts) :]]

    def _detection(
        self, parts: dict[str, np.ndarray], image: int, row: int, shape: tuple[int, ...]
    ) -> list[float] | None:
        if self.family is Family.AUTOML:
            _, top, left, bottom, right, score, label = parts[ROWS][image, row]
            label, is_found = label - 1, score > 0
        elif self.family is Family.RETINANET:
            (left, top, right, bottom), score, label = (parts[part][image, row] for part in (BOXES, SCORES, CLASSES))
            is_found = label >= 0
        else:
            (top, left, bottom, right), score, label = (parts[part][image, row] for part in (BOXES, SCORES, CLASSES))
            label -= not self.pipeline.has_background
            is_found = row < parts[COUNT][image] if COUNT in parts else score > 0
        height, width = shape[1:3] if self.family in (Family.AUTOML, Family.RETINANET) else (1, 1)
        return [label, score, left / width, top / height, right / width, bottom / height] if is_found else None


def repack(b: Builder, family: Family, pipeline: Pipeline) -> Repacking:
    """Replace the Results that have the standard names of a detection's parts."""
    results = {op.names[0]: op for op in b.graph.results if isinstance(op, Result) and op.names[0] in _SHAPES}
    parts = {part: _checked(op) for part, op in results.items()}
    if family is Family.MASK and not pipeline.classes:
        raise OptionError(
            "Intel's masks have a channel for each class, and the number of classes is not known.",
            "Pass --tensorflow_object_detection_api_pipeline_config, or --detection_output in place of the config.",
        )
    others = [op for op in b.graph.results if op not in results.values()]
    b.origin = family.value[0]
    found, columns = _columns(b, family, {part: b.cast(x, f32) for part, x in parts.items()}, pipeline)
    # Among equals, TopK keeps the order.
    found, order = b.multi(TopK(b.cast(b.flatten(found), i32), b.size_of(found), 0))
    is_found = b.unsqueeze(b.greater(found, 0), [1])
    follows_last = b.unsqueeze(b.slice(b.concat([b.const([1], i32), found], 0), 0, 0, -1), [1])
    padding = b.mul(b.cast(follows_last, f32), b.const([[-1, 0, 0, 0, 0, 0, 0]], f32))
    table = b.select(is_found, b.gather(b.reshape(columns, [-1, 7]), order), padding)
    b.result(table if family is Family.MASK else b.unsqueeze(table, [0, 1]), _with_ports(family.value))
    if MASKS in parts:
        b.origin = "masks"
        b.result(_masks(b, b.cast(parts[MASKS], f32), order, is_found, pipeline.classes), _with_ports(["masks"]))
    for op in results.values():
        b.graph.remove(op)
    b.graph.results.sort(key=others.__contains__)
    if family is Family.MASK:  # Intel's masks came before the rows
        b.graph.results[:2] = b.graph.results[1::-1]
    return Repacking(family, tuple(parts), pipeline)


def add_image_info(b: Builder) -> None:
    """Applications written for Intel's two-stage detectors feed it. TensorFlow's own proposals do not read it."""
    if all("image_info" not in op.attributes()["names"] for op in b.graph.parameters):
        b.parameter("image_info", f32, (1, 3), ("image_info", "image_info:0"))


def _with_ports(names: Sequence[str]) -> list[str]:
    return [*names, *(f"{name}:0" for name in names)]


def _checked(op: Result) -> Value:
    x, wanted = op.x, _SHAPES[op.names[0]]
    differs = any(isinstance(n, int) and provably_different(dim, n) for dim, n in zip(x.shape, wanted, strict=False))
    if x.rank != len(wanted) or differs or (op.names[0] in (BOXES, SCORES) and not is_float(x.dtype)):
        kind = "floats" if op.names[0] in (BOXES, SCORES) else "numbers"
        raise OptionError(
            f"it is {x.type}, but the {op.names[0]} must be {kind} of the shape [{', '.join(map(str, wanted))}].",
            "Name the right tensors with --detection_output --output BOXES,SCORES,CLASSES,COUNT.",
        ).at(op.origin)
    return x


def _columns(b: Builder, family: Family, parts: dict[str, Value], pipeline: Pipeline) -> tuple[Value, Value]:
    """Which rows hold a detection, [batch, rows], and the rows, [batch, rows, 7]."""
    if family is Family.AUTOML:
        rows = parts[ROWS]
        boxes, scores, labels = b.gather(rows, [2, 1, 4, 3], 2), b.gather(rows, 5, 2), b.sub(b.gather(rows, 6, 2), 1)
        boxes, found = _normalized(b, boxes), b.greater(scores, 0)
    elif family is Family.RETINANET:
        boxes, scores, labels = _normalized(b, parts[BOXES]), parts[SCORES], parts[CLASSES]
        found = b.greater_equal(labels, 0)
    else:
        boxes, scores = b.gather(parts[BOXES], _X_FIRST, 2), parts[SCORES]
        labels = parts[CLASSES] if pipeline.has_background else b.sub(parts[CLASSES], 1)
        found = (
            b.less(_positions(b, scores, 1), b.unsqueeze(parts[COUNT], [1])) if COUNT in parts else b.greater(scores, 0)
        )
    images = b.broadcast(b.unsqueeze(_positions(b, scores, 0), [1]), b.shape_of(scores))
    return found, b.concat([b.stack([images, labels, scores], 2), boxes], 2)


def _positions(b: Builder, x: Value, axis: int) -> Value:
    return b.cast(b.range(0, b.dim(x, axis)), f32)


def _normalized(b: Builder, pixels: Value) -> Value:
    if not b.graph.inputs or b.graph.inputs[0].rank != 4:
        raise OptionError(
            "This detector's boxes are in pixels, and its first input is not a batch of images to measure them by.",
            "Convert it from its image input, or leave out the config.",
        )
    return b.div(pixels, b.cast(b.dims(b.graph.inputs[0], [2, 1, 2, 1]), f32))


def _masks(b: Builder, masks: Value, order: Value, is_found: Value, classes: int) -> Value:
    """TensorFlow keeps only the mask of the detected class, so every class's channel gets that one."""
    size = b.dims(masks, [2, 3])
    rows = b.gather(b.reshape(masks, [-1, 1, size]), order)
    rows = b.select(b.unsqueeze(is_found, [2, 3]), rows, 0)
    return b.broadcast(rows, [b.dim(rows, 0), classes, size]) if classes > 1 else rows
