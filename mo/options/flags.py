"""Every flag. The command line, its help and the keywords of `convert_model` are all made from this table."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from mo.errors import OptionError
from mo.options import detection, grammar, inputs, per_port, transforms
from mo.options.grammar import parse_bool, parse_names, parse_text
from mo.target import parse_opset, parse_version


class Flag(NamedTuple):
    name: str
    read: Callable[[Any], Any] = parse_bool  # a flag that reads a boolean may stand alone
    metavar: str = "BOOL"
    help: str = ""
    aliases: tuple[str, ...] = ()  # other names on the command line
    era: int = 2024  # 2024 and 2021 are Intel's releases; 0 is a flag of ovc's or our own
    note: str = ""  # it has no effect, for this reason
    refusal: str = ""  # it is refused, with this way out
    only: str = ""  # "command" or "python"

    @property
    def is_switch(self) -> bool:
        return self.read is parse_bool


def _one_of(*choices: str) -> Callable[[Any], str]:
    def read(given: Any) -> str:
        for choice in choices:
            if choice.lower() == str(given).lower():
                return choice
        raise OptionError(f"{given!r} is not one of {', '.join(choices)}.")

    return read


def _as_given(given: Any) -> Any:
    return given


def _extensions(given: Any) -> tuple[Any, ...]:
    if isinstance(given, str):
        return (given,) if os.path.exists(given) else tuple(filter(None, map(str.strip, given.split(","))))
    return tuple(given) if isinstance(given, list | tuple) else (given,)


def _paths(given: Any) -> tuple[str, ...]:
    return tuple(map(parse_text, _extensions(given)))


def _unused(name: str, note: str, metavar: str = "", era: int = 2024) -> Flag:
    return Flag(name, _as_given if metavar else parse_bool, metavar or "BOOL", era=era, note=note)


def _refused(name: str, way_out: str, metavar: str = "FILE", era: int = 2024) -> Flag:
    return Flag(name, _as_given, metavar, era=era, refusal=way_out)


_ALWAYS_EXACT = "the optimisations are always on, and keep the model's results"
_VERSION_11 = "the IR is always version 11"
LOG_LEVELS = ("CRITICAL", "ERROR", "WARN", "WARNING", "INFO", "DEBUG", "NOTSET")

# fmt: off
GROUPS: dict[str, tuple[Flag, ...]] = {
    "the model": (
        Flag("input_model", _as_given, "PATH", "a model in any format; the same as MODEL", ("-m", "-w")),
        Flag("saved_model_dir", parse_text, "DIR", "a SavedModel; the same as MODEL"),
        Flag("input_meta_graph", parse_text, "FILE", "a .meta file beside its checkpoint; the same as MODEL"),
        Flag("input_checkpoint", parse_text, "PATH", "the variables of an unfrozen graph: a prefix, file or folder"),
        Flag("saved_model_tags", parse_names, "A,B", "the tags of the MetaGraph, if there are several"),
        Flag("signature", parse_text, "KEY", "a signature or saved function (default: serving_default)", era=0),
        Flag("extensions", _extensions, "PATH,...", "Python files or folders of extractors and rules",
             ("--extension",)),
        Flag("tensorflow_custom_layer_libraries", _paths, "LIB,...",
             "libraries of custom ops, for TensorFlow to load in a check or a test case"),
    ),
    "inputs and outputs": (
        Flag("input", inputs.parse_inputs, "NAME[SHAPE]{TYPE}->VALUE,...",
             "the inputs, in order; an inner tensor cuts the graph, and a value freezes it"),
        Flag("input_shape", grammar.parse_shapes, "[SHAPE],...", "a shape for each input; ? is dynamic, 1..8 a range"),
        Flag("example_input", inputs.parse_examples, "ARRAYS", "arrays to trace or take shapes from", only="python"),
        Flag("batch", grammar.parse_count, "N", "the batch size of every input", ("-b",)),
        Flag("freeze_placeholder_with_value", inputs.parse_frozen, "NAME->VALUE,...", "make inputs constants"),
        Flag("output", parse_names, "A,B", "the outputs, in order (default: the model's own)"),
        Flag("input_names", per_port.parse_new_names, "OLD=NEW,...", "rename inputs; or a name for each", era=0),
        Flag("output_names", per_port.parse_new_names, "OLD=NEW,...", "rename outputs; or a name for each", era=0),
        Flag("transform", transforms.parse_transforms, "NAME[ARGS],...",
             "keep state between inferences: LowLatency2 or MakeStateful"),
        Flag("static_shape", help="fold shape computations; the IR may then not be reshaped"),
        Flag("fast_int8", help="run fake-quantised layers in integers; wrong on x86 without VNNI", era=0),
    ),
    "preprocessing, applied in this order": (
        Flag("layout", per_port.parse_layouts, "NAME(FROM->TO),...", "the model's order of axes, and the IR's"),
        Flag("source_layout", per_port.parse_plain_layouts, "NAME(LAYOUT),...", "the model's order of axes"),
        Flag("target_layout", per_port.parse_plain_layouts, "NAME(LAYOUT),...", "the IR's order of axes"),
        Flag("reverse_input_channels", help="turn BGR into RGB, or the reverse"),
        Flag("mean_values", per_port.parse_channel_values, "NAME[R,G,B],...", "subtract from each channel", ("-ms",)),
        Flag("scale_values", per_port.parse_channel_values, "NAME[R,G,B],...", "divide each channel"),
        Flag("scale", grammar.parse_number, "S", "divide every floating-point input", ("-s",)),
    ),
    "detectors": (
        Flag("detection_output", help="one output of rows (image, label, score, xmin, ymin, xmax, ymax)", era=0),
        Flag("transformations_config", detection.parse_config, "FILE", "one of Intel's configs, for its output layout"),
        Flag("tensorflow_object_detection_api_pipeline_config", parse_text, "FILE",
             "the model's pipeline.config, for the input's size"),
    ),
    "the result": (
        Flag("output_dir", parse_text, "DIR", "where to write (default: here)", ("-o",), only="command"),
        Flag("model_name", parse_text, "NAME", "the name of the .xml and .bin (default: the model's)", ("-n",),
             only="command"),
        Flag("output_model", parse_text, "PATH", "the .xml or .onnx file, or a folder for it", era=0, only="command"),
        Flag("onnx", help="convert to ONNX, as an --output_model that ends in .onnx does", era=0),
        Flag("onnx_opset", parse_opset, "N", "ONNX's opset, from 17 on (default: the oldest that will do)", era=0),
        Flag("compress_to_fp16", help="store weights as FP16 (default: on for IR, off for ONNX)"),
        Flag("openvino_version", parse_version, "YEAR.N", "the oldest OpenVINO that must run the IR, from 2023.3 on",
             era=0),
        Flag("disable_workarounds", parse_names, "NAME,...", "leave out these work-arounds for OpenVINO bugs", era=0),
        Flag("check", help="then compare the IR's outputs with TensorFlow's", era=0, only="command"),
    ),
    "messages": (
        Flag("silent", help="print only warnings, errors and the [ SUCCESS ] lines"),
        Flag("verbose", help="also print the flags as they were read", era=0),
        Flag("log_level", _one_of(*LOG_LEVELS), "LEVEL", "ERROR, WARNING, INFO (the default) or DEBUG"),
        Flag("progress", help="show progress (default: on a terminal)"),
        Flag("stream_output", help="show progress as lines, not as a bar"),
    ),
    "accepted for older scripts": (
        Flag("framework", _one_of("tf"), "tf"),
        _unused("input_model_is_text", "a text model is recognised by its content"),
        _unused("use_new_frontend", "there is only one front end"),
        Flag("use_legacy_frontend"),
        Flag("data_type", _one_of("FP32", "float", "FP16", "half"), "TYPE", era=2021),
        Flag("disable_nhwc_to_nchw", era=2021),
        Flag("tensorflow_use_custom_operations_config", detection.parse_config, "FILE", era=2021),
        _unused("share_weights", "weights always stay in the model's files until they are written"),
        _unused("tensorboard_logdir", "nothing is written for TensorBoard", "DIR"),
        _unused("keep_shape_ops", "shape computations are kept unless --static_shape is given", era=2021),
        _unused("generate_deprecated_IR_V7", _VERSION_11, era=2021),
        _unused("legacy_ir_generation", _VERSION_11, era=2021),
        _unused("disable_fusing", _ALWAYS_EXACT, era=2021),
        _unused("disable_gfusing", _ALWAYS_EXACT, era=2021),
        _unused("finegrain_fusing", _ALWAYS_EXACT, "REGEX", era=2021),
        _unused("disable_resnet_optimization", _ALWAYS_EXACT, era=2021),
        _unused("enable_concat_optimization", _ALWAYS_EXACT, era=2021),
        _unused("move_to_preprocess", "means and scales are always part of the graph", era=2021),
        _unused("disable_weights_compression", "only --compress_to_fp16 changes how weights are stored", era=2021),
    ),
    "refused, with what to do instead": (
        _refused("tensorflow_custom_operations_config_update", "Leave it out: a config is recognised by its ids, "
                 "so its lists of nodes need no update."),
    ),
}
# fmt: on
FLAGS = {flag.name: flag for group in GROUPS.values() for flag in group}
