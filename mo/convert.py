"""The pipeline: load, extract, optimise, legalise. `Model.save` does the rest."""

from __future__ import annotations

import contextlib
import gc
import logging
from collections.abc import Iterator
from typing import Any, Literal, overload

from mo import plugins
from mo.errors import OptionError, printable
from mo.front.formats import load
from mo.front.tf.driver import extract
from mo.ir.sources import recording
from mo.middle.io.preprocess import Preprocessing, preprocess
from mo.middle.io.renaming import prefer_tensor_names, rename_ports
from mo.middle.legalize import legalize
from mo.middle.passes import optimize
from mo.middle.workarounds.releases import check_disabled
from mo.model import Model
from mo.ops.builder import Builder
from mo.ops.targets import notes_for, warnings_for
from mo.options import Options
from mo.options.detection import Family
from mo.options.flags import FLAGS
from mo.options.messages import parse_messages
from mo.options.parse import parse_options
from mo.progress import Progress, progress_display


def convert(options: Options, progress: Progress | None = None) -> Model:
    progress = progress or Progress()
    check_disabled(options.target)
    with collector_paused(), recording() as sources:
        registry, rules = plugins.load_plugins(options.extensions)
        source = load(options)
        builder = Builder(warnings=list(options.notes))
        builder.graph.conversion_parameters = dict(options.parameters)
        extract(source, options, registry, builder, progress)
        if options.target.onnx and source.graph.library.bare_names:
            prefer_tensor_names(builder)
        preprocessing = _adapt_detector(builder, options) if options.detection else preprocess(builder, options)
        if options.transforms:
            from mo.middle.io.stateful import apply_transforms  # a plain conversion does not need it

            optimize(builder, options._replace(optimize=False), progress, rules)  # the user's rules still come first
            apply_transforms(builder, options.transforms)
        optimize(builder, options, progress, () if options.transforms else rules)
        rename_ports(builder, options)
        legalized = None if options.target.onnx else legalize(builder.graph, options.target, builder.warnings, progress)
    warnings = warnings_for(builder.warnings, options.target.onnx)
    model = Model(builder.graph, options.compress_to_fp16, warnings, preprocessing, sources, options.target, legalized)
    model._source_format = source.format_name
    model._other_notes = notes_for(builder.warnings, not options.target.onnx)
    if options.target.onnx:
        with collector_paused():
            model._lower()  # so that what ONNX lacks is refused now
    return model


def _adapt_detector(b: Builder, options: Options) -> Preprocessing:
    from mo.front.tf.io.pipeline_config import read_pipeline
    from mo.middle.io.detection_output import add_image_info, repack
    from mo.middle.io.region_yolo import add_regions

    assert options.detection is not None
    if options.detection.yolo:
        regions = add_regions(b, options.detection.yolo)
        return preprocess(b, options)._replace(repacked=regions.from_source)
    repacking = repack(b, options.detection.family, read_pipeline(options.pipeline_config))
    preprocessing = preprocess(b, options)._replace(repacked=repacking.from_source)
    if options.detection.family in (Family.TWO_STAGE, Family.MASK):
        add_image_info(b)  # last, so that no preprocessing flag counts it
    return preprocessing


@overload
def convert_model(input_model: Any = None, *, help: Literal[True], **flags: Any) -> None: ...
@overload
def convert_model(input_model: Any = None, **flags: Any) -> Model: ...
def convert_model(input_model: Any = None, *, help: bool = False, **flags: Any) -> Model | None:
    """Convert a TensorFlow model, or raise ConversionError. The keywords are the flags; `help=True` lists them."""
    if help:
        print("\n".join(f"{f.name}: {f.help}" for f in FLAGS.values() if f.help and f.only != "command"))
        return None
    if "extension" in flags and "extensions" not in flags:
        flags["extensions"] = flags.pop("extension")
    for name, value in flags.items():
        if name in FLAGS and FLAGS[name].only == "command" and value is not None:
            raise OptionError(
                f"convert_model writes no files, so it takes no {name}.", "Call save(path) on its result."
            )
    options = parse_options({"input_model": input_model, **flags})
    messages = parse_messages(flags, "WARNING")
    if messages.shows("DEBUG"):
        for name, text in options.parameters:
            print(printable(f"[ DEBUG ] {name}: {text}"))
    with progress_display(bool(messages.progress), messages.as_lines) as progress:
        model = convert(options, progress)
    if messages.shows("WARNING"):
        for warning in model.warnings:
            logging.getLogger("mo").warning("%s", warning)
    if messages.shows("INFO"):
        for label, ports in ("Input: ", model.inputs), ("Output:", model.outputs):
            for port in ports:
                print(printable(f"[ INFO ] {label} {port.name}  {port.dtype}{list(port.shape)}"))
    return model


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """A conversion allocates many objects and frees few, so garbage collection only makes it quadratic."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
