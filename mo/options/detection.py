"""Which of Intel's output layouts a detector gets, from --transformations_config or --detection_output."""

from __future__ import annotations

import enum
import os
import re
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from mo.errors import OptionError, suggestion
from mo.options.grammar import parse_text
from mo.options.yolo import BUILT_IN, Yolo, read_yolo

# The Object Detection API's names for its outputs. Other detectors' outputs get them as aliases.
BOXES, SCORES, CLASSES = "detection_boxes", "detection_scores", "detection_classes"
COUNT, MASKS = "num_detections", "detection_masks"
PARTS = BOXES, SCORES, CLASSES, COUNT, MASKS
ROWS = "detections"  # AutoML's one output


class Family(enum.Enum):
    """The value lists the names of the IR's first output."""

    ANY = "detection_output", "DetectionOutput"
    SINGLE_SHOT = "DetectionOutput", BOXES, "StatefulPartitionedCall/Identity"  # Intel's for TensorFlow 1, and for 2
    TWO_STAGE = ("detection_output",)
    MASK = ("reshape_do_2d",)
    RETINANET = ("DetectionOutput",)
    AUTOML = (ROWS,)
    YOLO = ()


class Detection(NamedTuple):
    family: Family
    end_points: tuple[str, ...] = ()  # RetinaNet's boxes, scores and labels
    yolo: Yolo | None = None
    note: str = ""


class Pipeline(NamedTuple):
    """What the Object Detection API's pipeline.config says about the IR's ports."""

    size: tuple[int, int] | None = None  # the height and width that the model resizes every image to
    sides: tuple[int, int] | None = None  # or, keeping the aspect ratio: the shorter side, and a limit on the longer
    pads: bool = False  # to a square of that limit
    classes: int = 0
    has_background: bool = True


_API = "ObjectDetectionAPI"
# Of several in one config, the first here decides.
_FAMILIES = {
    f"{_API}MaskRCNNSigmoidReplacement": Family.MASK,
    f"{_API}MaskRCNNROIPoolingSecondReplacement": Family.MASK,
    f"{_API}DetectionOutputReplacement": Family.TWO_STAGE,
    f"{_API}SSDPostprocessorReplacement": Family.SINGLE_SHOT,
    "RetinaNetFilteredDetectionsReplacement": Family.RETINANET,
    "AutomlEfficientDet": Family.AUTOML,
    "TFYOLO": Family.YOLO,
    "TFYOLOV3": Family.YOLO,
}
# These replaced parts of the model that we convert as they are.
_INNER = [
    f"{_API}{name}"
    for name in (
        *("PreprocessorReplacement", "Preprocessor2Replacement", "ProposalReplacement"),
        *("PSROIPoolingReplacement", "OutputReplacement", "ConstValueOverride"),
    )
]
_RETINANET_ENDS = tuple(f"filtered_detections/map/TensorArrayStack{n}/TensorArrayGatherV3" for n in ("", "_1", "_2"))
_INTEL_FILES = {
    r"(ssd|ssd_v2|efficient_det)_support(_api_v[\d.]+)?": Detection(Family.SINGLE_SHOT),
    r"(faster_rcnn|rfcn)_support(_api_v[\d.]+)?": Detection(Family.TWO_STAGE),
    r"mask_rcnn_support(_api_v[\d.]+)?": Detection(Family.MASK),
    "retinanet": Detection(Family.RETINANET, _RETINANET_ENDS),
    "automl_efficientdet": Detection(Family.AUTOML),
}
_OWN_OUTPUTS = (
    "Without the config, the model keeps TensorFlow's own outputs. "
    "To replace a part of it, cut it with --output or pass a rule with --extensions."
)


def parse_config(given: Any) -> Detection:
    path = parse_text(given)
    if not os.path.lexists(path):
        name = PureWindowsPath(path).name  # which splits at either slash
        note = f"{path} does not exist, so the settings of Intel's {name} are used."
        return _intel_file(name, path)._replace(note=note)
    entries = _entries(path)
    for name in entries:
        if name not in _FAMILIES and name not in _INNER:
            hint = suggestion(name, [*_FAMILIES, *_INNER])
            raise OptionError(f"the id {name!r} in {path} is not supported.", hint or _OWN_OUTPUTS)
    name = next((name for name in _FAMILIES if name in entries), "")
    if not name:
        raise OptionError(f"no id in {path} replaces the model's post-processing.", _OWN_OUTPUTS)
    family, entry = _FAMILIES[name], entries[name]
    if family is Family.YOLO:
        return Detection(family, yolo=read_yolo(name, entry.get("custom_attributes")))
    return Detection(family, _end_points(entry, path) if family is Family.RETINANET else ())


def _intel_file(name: str, path: str) -> Detection:
    if name in BUILT_IN:
        return Detection(Family.YOLO, yolo=BUILT_IN[name])
    for pattern, detection in _INTEL_FILES.items():
        if re.fullmatch(rf"{pattern}\.json", name):
            return detection
    raise OptionError(f"{path} does not exist, and is not named as one of the configs in docs/detection.md.")


def _entries(path: str) -> dict[str, dict[str, Any]]:
    import json

    try:
        entries = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise OptionError(f"cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise OptionError(f"{path} is not valid JSON: {error}.") from None
    if not (isinstance(entries, list) and all(isinstance(x, dict) and isinstance(x.get("id"), str) for x in entries)):
        raise OptionError(f'{path} must hold a list of objects, each with an "id".')
    return {entry["id"]: entry for entry in entries}


def _end_points(entry: dict[str, Any], path: str) -> tuple[str, ...]:
    match entry.get("instances"):
        case None:
            return _RETINANET_ENDS
        case {"end_points": [str(boxes), str(scores), str(labels)]}:
            return boxes, scores, labels
    raise OptionError(f'the "end_points" in {path} must name three nodes: the boxes, the scores and the labels.')
