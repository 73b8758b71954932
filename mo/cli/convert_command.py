"""`mo --input_model ...`: convert a model, and write its IR or its ONNX file."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mo import __version__
from mo.back.ir.writer import WriteReport
from mo.back.tokenizers import INSTALL_TOKENIZERS
from mo.cli.console import Console
from mo.cli.parser import Parser, conversion_options
from mo.cli.terminal import CheckInterrupt, UsageError
from mo.convert import convert
from mo.errors import UnsupportedError
from mo.ir.types import type_name
from mo.middle.workarounds.releases import oldest_release
from mo.model import Model, Port, external_data
from mo.ops.tokenizers import needs_tokenizers
from mo.options import Options
from mo.progress import Progress
from mo.target import OLDEST, version_text

_EXAMPLES = """\
examples:
  mo model.pb
  mo saved_model/ --output_model ir/model.xml --compress_to_fp16=False
  mo saved_model/ --output_model model.onnx
  mo model.pb --input "image[1,?,?,3],training->False" --output logits
  mo model.pb --input "image{u8}" --mean_values "[123.7,116.3,103.5]" --scale 58
  mo model.pb --layout "nhwc->nchw" --reverse_input_channels

other commands, each with its own --help:
  mo inspect MODEL
  mo check MODEL
  mo ops
  mo reshape
  mo testcase MODEL -o DIR

exit status: 0 done, 1 failed, 2 the command line cannot be read, 3 --check found a difference"""


def make_parser() -> Parser:
    parser = Parser("mo", "Convert a TensorFlow model to OpenVINO IR or ONNX.", _EXAMPLES)
    parser.add_argument("--version", action="version", version=f"mo {__version__}")
    parser.add_conversion_flags()
    return parser


def run(argv: Sequence[str]) -> int:
    flags = make_parser().read(argv)
    options = conversion_options(flags)
    try:
        return _convert(flags, options)
    except KeyboardInterrupt:
        if flags.check:
            raise CheckInterrupt from None
        raise


def _convert(flags: argparse.Namespace, options: Options) -> int:
    path = output_path(flags, options.input_model, ".onnx" if options.target.onnx else ".xml")
    console = Console(flags)
    for name, text in options.parameters:
        console.say("DEBUG", f"--{name} {text}")
    with console.progress() as progress:
        model = _converted(options, progress)
        report = model._write(path, None, progress)
    _summarise(console, model, report)
    if options.target.onnx:
        _announce_onnx(console, model, path)
    else:
        _announce_ir(console, model, path, "openvino_version" in dict(options.parameters))
    if flags.check:
        from mo.cli.check_command import check_written

        return check_written(console, model, options, path)
    return 0


def _converted(options: Options, progress: Progress) -> Model:
    try:
        return convert(options, progress)
    except UnsupportedError as error:
        from mo.back.onnx.refusal import OnnxRefusal

        if isinstance(error, OnnxRefusal):
            from mo.tools.inspection.onnx_cuts import add_cut_advice

            add_cut_advice(error, options)
        raise


def output_path(flags: argparse.Namespace, model: str, suffix: str = ".xml") -> Path:
    source = Path(os.path.abspath(model))
    name = flags.model_name or ("saved_model" if flags.saved_model_dir else source.stem.removesuffix(".tar") or "model")
    if not flags.output_model:
        return Path(flags.output_dir or ".", name + suffix).absolute()
    if flags.output_dir or flags.model_name:
        raise UsageError("--output_model cannot be used with --output_dir or --model_name.", "Keep one of them.")
    target = flags.output_model
    if target.endswith(("/", os.sep)) or os.path.isdir(target):
        return Path(target, name + suffix).absolute()
    if (given := Path(target).suffix.lower()) in {".xml", ".onnx"} - {suffix}:
        wanted = "ONNX" if suffix == ".onnx" else "IR"
        raise UsageError(f"--output_model ends in {given}, but this command writes {wanted}.", f"End it in {suffix}.")
    return Path(target if given == suffix else target + suffix).absolute()


def port_text(port: Port) -> str:
    return f"{port.name}  {type_name(port.dtype)}[{','.join('?' if dim is None else str(dim) for dim in port.shape)}]"


def port_lines(model: Model) -> Iterator[str]:
    graph = model.graph
    for label, ports, ops in ("Input: ", model.inputs, graph.parameters), ("Output:", model.outputs, graph.results):
        for port, op in zip(ports, ops, strict=True):
            quantization = op.attributes()["quantization"]
            note = "  scale {:.9g}, zero point {}".format(*quantization) if quantization else ""
            yield f"{label} {port_text(port)}{note}"


def _summarise(console: Console, model: Model, report: WriteReport) -> None:
    for warning in model.warnings:
        console.say("WARNING", warning)
    for line in port_lines(model):
        console.say("INFO", line)
    if report.compressed or report.kept_fp32:
        console.say("INFO", _compression_text(report))


def _announce_onnx(console: Console, model: Model, path: Path) -> None:
    data = f"\nWeights: {weights}" if (weights := external_data(path)).exists() else ""
    console.say("SUCCESS", f"Generated ONNX model of opset {model._lower().opset}.\nONNX file: {path}{data}")


def _announce_ir(console: Console, model: Model, xml: Path, has_target: bool) -> None:
    if not has_target and (note := _release_text(model)):
        console.say("INFO", note)
    if needs_tokenizers(model._legalized):
        usage = "import openvino_tokenizers before you create a Core"
        console.say(
            "INFO", f"This IR needs openvino-tokenizers for its regular expressions: {usage}. {INSTALL_TOKENIZERS}"
        )
    console.say("SUCCESS", f"Generated IR version 11 model.\nXML file: {xml}\nBIN file: {xml.with_suffix('.bin')}")


def _compression_text(report: WriteReport) -> str:
    count = f"{report.compressed} of {report.compressed + report.kept_fp32} large weight tensors"
    return f"{count} compressed to FP16, saving {report.saved_bytes:,} bytes (--compress_to_fp16=False keeps FP32)."


def _release_text(model: Model) -> str:
    needed, possible = oldest_release(model._legalized)
    if needed == OLDEST:
        return ""
    way_out = f"; for an older one, pass --openvino_version ({version_text(possible)} or later)" * (possible < needed)
    return f"This IR needs OpenVINO {version_text(needed)} or later{way_out}."
