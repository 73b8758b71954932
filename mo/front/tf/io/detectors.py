"""Chooses the tensors of a detector that are repacked into Intel's layouts, and the shape of its image."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mo.errors import OptionError
from mo.front.tf.graph.declared import declared_shape
from mo.front.tf.graph.graph import SourceModel
from mo.front.tf.io import boundary
from mo.front.tf.io.pipeline_config import read_pipeline, resized
from mo.ir.dims import unknown
from mo.ir.types import f32
from mo.options import Options
from mo.options.detection import BOXES, CLASSES, COUNT, MASKS, PARTS, ROWS, SCORES, Detection, Family

_PACKED = {name for family in Family for name in family.value} | {"masks"}
_NAME_THEM = (
    "Pass --detection_output without a config, and name its tensors in this order: "
    "--output BOXES,SCORES,CLASSES,COUNT. `mo inspect` lists the model's outputs."
)


def detector_outputs(model: SourceModel, detection: Detection, given: Sequence[str]) -> list[boundary.Output]:
    """The parts of the detections, each with its standard name, and then whatever else --output lists."""
    family, others = detection.family, [x for x in given if x.removesuffix(":0") not in (*PARTS, *_PACKED)]
    if family is Family.AUTOML:
        parts = {ROWS: ROWS}
    elif family is Family.RETINANET:
        parts = dict(zip(PARTS, detection.end_points, strict=False))
        others = [name for name in others if name.removesuffix(":0") not in parts.values()]
    elif family is Family.ANY and others and not _has(model, BOXES):
        if len(given) not in (3, 4, 5):
            raise OptionError(f"--detection_output cannot repack the {len(given)} tensors in --output.", _NAME_THEM)
        parts, others = dict(zip(PARTS, given, strict=False)), []
    else:
        has_masks = family is Family.MASK or (family is Family.ANY and _has(model, MASKS))
        parts = {name: name for name in (BOXES, SCORES, CLASSES, COUNT, *[MASKS] * has_masks)}
    outputs = []
    for part, name in parts.items():
        if not _has(model, name):
            raise OptionError(f"The model has no {name!r}, so it is not the detector that the flags say.", _NAME_THEM)
        outputs.append(boundary.Output(boundary.named_outputs(model, [name])[0].ref, (part,)))
    return outputs + boundary.named_outputs(model, others)


def _has(model: SourceModel, name: str) -> bool:
    try:
        return bool(boundary.named_outputs(model, [name]))
    except OptionError:
        return False


def with_image_shape(
    model: SourceModel, inputs: list[boundary.Input], options: Options, warn: Callable[[str], None]
) -> list[boundary.Input]:
    """Intel's configs for the Object Detection API gave a batch of one, and the pipeline config gives the size."""
    pipeline = read_pipeline(options.pipeline_config)
    family = options.detection.family if options.detection else None
    fed = [entry for entry in inputs if not entry.frozen]
    if not fed or not boundary.is_source(model.graph, (image := fed[0]).ref):  # a cut is past the resizer
        return inputs
    given, declared = image.spec.shape, declared_shape(model.graph, image.ref) or ()
    shape = tuple(unknown() if dim is None else dim for dim in declared) if given is None else given
    if len(shape) != 4:
        return inputs
    if given is None and declared[0] is None and family in (Family.SINGLE_SHOT, Family.TWO_STAGE, Family.MASK):
        shape = 1, *shape[1:]
    shape = resized(pipeline, shape, given is not None, warn)
    names = list(image.names)
    if family not in (None, Family.ANY):
        bare = names[0].removesuffix(":0")
        names += [bare, f"{bare}:0", *[f"{bare}/placeholder_port_0"] * (family is Family.AUTOML)]
    spec = image.spec._replace(shape=shape)
    if family is Family.AUTOML and spec.dtype is None:  # applications written for Intel's IR feed floats
        spec = spec._replace(dtype=f32)
    sized = image._replace(names=tuple(dict.fromkeys(names)), spec=spec)
    return [sized if entry is image else entry for entry in inputs]
