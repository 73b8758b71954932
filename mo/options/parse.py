"""From flags to `Options`: read each, then check them against each other."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

import numpy as np

from mo.errors import OptionError, suggestion
from mo.options.detection import Detection, Family
from mo.options.flags import FLAGS, Flag
from mo.options.options import InputSpec, LayoutSpec, Options
from mo.options.per_port import join_layouts
from mo.target import Target, version_text

MODEL_FLAGS = ("input_model", "saved_model_dir", "input_meta_graph")
_CONFIG_FLAGS = ("transformations_config", "tensorflow_use_custom_operations_config")
_PIPELINE_FLAG = "tensorflow_object_detection_api_pipeline_config"
_PATH_FLAGS = (*MODEL_FLAGS, "input_checkpoint", "extensions", *_CONFIG_FLAGS, _PIPELINE_FLAG)
_RECORDED = (
    *_PATH_FLAGS, "saved_model_tags", "signature", "input", "input_shape", "batch", "freeze_placeholder_with_value",
    "output", "static_shape", "layout", "source_layout", "target_layout", "reverse_input_channels", "mean_values",
    "scale_values", "scale", "fast_int8", "input_names", "output_names", "openvino_version", "disable_workarounds",
    "detection_output", "transform", "onnx", "onnx_opset",
)  # fmt: skip
_OPENVINO_FLAGS = ("openvino_version", "disable_workarounds", "fast_int8")
_AXES_NOTE = "Unlike Model Optimizer 2021, mo keeps the model's order of axes. For NCHW, pass --layout 'nhwc->nchw'."


def parse_options(given: Mapping[str, Any], compress_by_default: bool = False) -> Options:
    """`given` maps the names of flags to their text, or to Python's forms of it."""
    values = read_flags(given)
    _exclusive(values, *MODEL_FLAGS)
    _exclusive(values, *_CONFIG_FLAGS, "detection_output")
    _exclusive(values, "transform", "check")
    _exclusive(values, "scale", "scale_values")
    _exclusive(values, "layout", "source_layout")
    _exclusive(values, "layout", "target_layout")
    models = [values[name] for name in MODEL_FLAGS if name in values]
    if not models:
        raise OptionError("No model is given.", "Pass its path as input_model.")
    if values.get("scale") == 0 or any(0 in entry.numbers for entry in values.get("scale_values", ())):
        raise OptionError("A scale of 0 would divide the input by zero.")
    if values.get("example_input") == () and isinstance(models[0], str | os.PathLike):
        raise OptionError("The inputs of a model in a file are not nested.", "Give example_input as one list or dict.")
    inputs = _inputs(values)
    named = tuple(spec for spec in inputs if spec.name)
    unnamed = [spec for spec in inputs if not spec.name]
    parameters = tuple((name, _record(name, given[name])) for name in _RECORDED if _is_on(values.get(name)))
    target = Target.recorded_in(dict(parameters))
    return Options(
        models[0],
        inputs=named,
        outputs=values.get("output", ()),
        compress_to_fp16=_compression(values, compress_by_default and not target.onnx),
        input_checkpoint=values.get("input_checkpoint"),
        saved_model_tags=values.get("saved_model_tags"),
        signature=values.get("signature"),
        input_shapes=tuple(spec.shape for spec in unnamed if spec.shape is not None),
        input_types=tuple(spec.dtype for spec in unnamed) if any(spec.dtype is not None for spec in unnamed) else (),
        frozen=_frozen(values.get("freeze_placeholder_with_value", ()), named),
        batch=values.get("batch"),
        target=target,
        static_shape=values.get("static_shape", False),
        extensions=values.get("extensions", ()),
        op_libraries=values.get("tensorflow_custom_layer_libraries", ()),
        mean_values=values.get("mean_values", ()),
        scale_values=values.get("scale_values", ()),
        scale=values.get("scale"),
        reverse_input_channels=values.get("reverse_input_channels", False),
        layouts=_layouts(values),
        legacy_frontend=values.get("use_legacy_frontend", False),
        example_input=given["example_input"] if "example_input" in values else None,
        input_names=values.get("input_names", ()),
        output_names=values.get("output_names", ()),
        detection=_detection(values),
        pipeline_config=values.get(_PIPELINE_FLAG),
        transforms=values.get("transform", ()),
        notes=_notes(values),
        parameters=parameters,
    )


def read_flags(given: Mapping[str, Any]) -> dict[str, Any]:
    """The value of each flag. One that is None or empty counts as not given."""
    values = {}
    for name, value in given.items():
        if name not in FLAGS:
            raise OptionError(f"There is no flag {name!r}.", suggestion(name, FLAGS))
        if value is not None and not (isinstance(value, str | tuple | list | dict) and len(value) == 0):
            values[name] = read_flag(FLAGS[name], value)
        elif name == "input_shape" and value == []:
            values[name] = ((),)  # one scalar
    return values


def read_flag(flag: Flag, value: Any) -> Any:
    if flag.refusal:
        raise OptionError(f"--{flag.name} is not supported, and would have changed the model.", flag.refusal)
    try:
        return flag.read(value)
    except OptionError as error:
        raise OptionError(f"--{flag.name}: {error.cause}", error.way_out) from None


def _is_on(value: Any) -> bool:
    return value is not None and value is not False


def _exclusive(values: Mapping[str, Any], *names: str) -> None:
    if len(both := [f"--{name}" for name in names if _is_on(values.get(name))]) > 1:
        raise OptionError(f"{' and '.join(both)} cannot be used together.", "Keep one of them.")


def _inputs(values: Mapping[str, Any]) -> list[InputSpec]:
    """--input, with the shapes of --input_shape in it."""
    specs: list[InputSpec] = list(values.get("input", ()))
    has_shapes = any(spec.shape is not None and spec.value is None for spec in specs)
    _exclusive(values, "input_shape", "batch")
    for other in "input_shape", "batch":
        if has_shapes and other in values:
            raise OptionError(f"--{other} cannot be used with shapes in --input.", "Give the shapes in one place.")
    shapes = values.get("input_shape", ())
    if not (shapes or has_shapes or "batch" in values) and (examples := values.get("example_input")):
        if not specs:
            return list(examples)
        by_name = {example.name: example.shape for example in examples}
        shapes = [by_name[s.name] for s in specs if s.name in by_name] or [example.shape for example in examples]
    if shapes:
        specs = specs or [InputSpec("")] * len(shapes)
        takers = [n for n, spec in enumerate(specs) if len(shapes) == len(specs) or spec.value is None]
        if len(takers) != len(shapes):
            raise OptionError(f"--input lists {len(specs)} inputs, but --input_shape has {len(shapes)} shapes.")
        for n, shape in zip(takers, shapes, strict=True):
            specs[n] = specs[n]._replace(shape=shape)
    kinds = {(bool(spec.name), bool(spec.name) or spec.shape is None) for spec in specs}
    if len(kinds) > 1 or any(not spec.name and spec.value is not None for spec in specs):
        raise OptionError("An entry of --input lacks its name.", "Name every input, or give each only a shape.")
    return specs


def _frozen(specs: tuple[InputSpec, ...], inputs: tuple[InputSpec, ...]) -> tuple[InputSpec, ...]:
    """Without the entries that only repeat another."""
    seen = {spec.name.removesuffix(":0"): spec for spec in inputs if spec.value is not None}
    kept = []
    for spec in specs:
        first = seen.setdefault(spec.name.removesuffix(":0"), spec)
        if first is spec:
            kept.append(spec)
        elif not np.array_equal(first.value, spec.value):
            raise OptionError(f"{spec.name!r} is frozen to two values, {first.value!r} and {spec.value!r}.")
    return tuple(kept)


def _layouts(values: Mapping[str, Any]) -> tuple[LayoutSpec, ...]:
    return values.get("layout") or join_layouts(values.get("source_layout", ()), values.get("target_layout", ()))


def _detection(values: Mapping[str, Any]) -> Detection | None:
    plain = Detection(Family.ANY) if values.get("detection_output") else None
    return next((values[name] for name in _CONFIG_FLAGS if name in values), plain)


def _compression(values: Mapping[str, Any], default: bool) -> bool:
    if "data_type" not in values:
        return values.get("compress_to_fp16", default)
    half = values["data_type"] in ("FP16", "half")
    if values.get("compress_to_fp16", half) != half:
        raise OptionError(f"--data_type {values['data_type']} contradicts --compress_to_fp16.", "Keep one of them.")
    return half


def _notes(values: Mapping[str, Any]) -> tuple[str, ...]:
    flags = [FLAGS[name] for name, value in values.items() if _is_on(value)]
    notes = [f"--{flag.name} has no effect: {flag.note}." for flag in flags if flag.note]
    if (detection := _detection(values)) and detection.note:
        notes.append(detection.note)
    if values.get("disable_nhwc_to_nchw"):
        notes.append("--disable_nhwc_to_nchw has no effect: the model's order of axes is always kept.")
    elif any(flag.era == 2021 for flag in flags) and not _layouts(values):
        notes.append(_AXES_NOTE)
    if values.get("onnx") or "onnx_opset" in values:
        notes += [f"--{name} has no effect on ONNX." for name in _OPENVINO_FLAGS if _is_on(values.get(name))]
    elif disabled := values.get("disable_workarounds"):
        notes.append(f"--disable_workarounds leaves out {', '.join(disabled)}, so OpenVINO may fail or be wrong.")
    if 0 < values.get("scale", 1) < 1:
        notes.append(f"--scale divides, so {values['scale']} makes the inputs larger.")
    return tuple(notes)


def _record(name: str, given: Any) -> str:
    """A flag as text that is the same on every run and every machine: no folders, and no addresses of objects."""
    if name == "extensions":
        return ",".join(_record("input_model", item) for item in FLAGS[name].read(given))
    if name in _PATH_FLAGS:
        return PurePath(os.path.abspath(given)).name if isinstance(given, str | os.PathLike) else type(given).__name__
    if name == "openvino_version":
        return version_text(FLAGS[name].read(given))
    if name in ("disable_workarounds", "transform"):
        return ",".join(map(str, FLAGS[name].read(given)))
    if FLAGS[name].is_switch:
        return "True"
    return given if isinstance(given, str) else _plain(FLAGS[name].read(given))


def _plain(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"array{list(value.shape)}"
    if isinstance(value, tuple | list):
        return f"[{','.join(_plain(item) for item in value if item is not None)}]"
    return str(value)
