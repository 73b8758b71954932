"""Reads the Object Detection API's pipeline.config, and sizes the image input by it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from mo.errors import ConversionError, OptionError
from mo.front.tf.proto import wire
from mo.front.tf.proto.messages import parse_message, text_head
from mo.ir.dims import Dim
from mo.ir.mapped import map_file
from mo.ir.types import Shape, shape_text
from mo.options.detection import Pipeline

_FLAG = "--tensorflow_object_detection_api_pipeline_config"


def read_pipeline(path: str | None) -> Pipeline:
    if path is None:
        return Pipeline()
    try:
        data = map_file(Path(path))
        if text_head(data) is None:
            raise OptionError("it is not a text file.")
        models = parse_message("PipelineConfig", data, wire.Payloads()).model.ListFields()
    except ConversionError as error:
        raise OptionError(f"{_FLAG}: cannot read {path}: {error.cause}") from None
    if len(models) != 1:
        raise OptionError(
            f"{_FLAG}: {path} must describe one model, as `model {{ ssd {{ ... }} }}` or with faster_rcnn does.",
            "Pass the pipeline.config that was exported with the model.",
        )
    model = models[0][1]
    pipeline = Pipeline(classes=model.num_classes, has_background=all(model.add_background_class))
    resizer = model.image_resizer
    if resizer.HasField("fixed_shape_resizer"):  # the numbers after `or` are the API's defaults
        fixed = resizer.fixed_shape_resizer
        pipeline = pipeline._replace(size=(fixed.height or 300, fixed.width or 300))
    elif resizer.HasField("keep_aspect_ratio_resizer"):
        kept = resizer.keep_aspect_ratio_resizer
        sides = kept.min_dimension or 600, kept.max_dimension or 1024
        pipeline = pipeline._replace(sides=sides, pads=kept.pad_to_max_dimension)
    if min(pipeline.classes, *(pipeline.size or pipeline.sides or (0,))) < 0:
        raise OptionError(f"{_FLAG}: {path} has a negative size or number of classes.")
    return pipeline


def resized(pipeline: Pipeline, shape: Shape, is_given: bool, warn: Callable[[str], None]) -> Shape:
    """The input's shape as Intel's mo chose it: one at which the model's own resizer changes nothing."""
    batch, height, width, channels = shape
    size: tuple[Dim, ...] = height, width
    is_static = isinstance(height, int) and isinstance(width, int)
    if pipeline.size and not (is_given or is_static):
        size = pipeline.size
    elif pipeline.sides and not (is_given or is_static):
        size = (pipeline.sides[pipeline.pads],) * 2
    elif pipeline.sides and is_given and isinstance(height, int) and isinstance(width, int) and height * width:
        shorter, limit = pipeline.sides
        ratio = min(shorter / min(height, width), limit / max(height, width))
        size = (limit, limit) if pipeline.pads else (round(height * ratio), round(width * ratio))
        if size != (height, width):
            warn(
                f"The input is {shape_text((batch, *size, channels))}, which is what the pipeline's resizer "
                f"makes of {shape_text(shape)}. To keep your size, leave out {_FLAG}."
            )
    return batch, *size, channels
