"""`mo check MODEL`: run the IR or the ONNX model beside its source."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mo.cli.check_table import figure, table
from mo.cli.console import Console
from mo.cli.parser import Parser, conversion_options
from mo.cli.terminal import UsageError
from mo.errors import OptionError
from mo.model import Model
from mo.options import Options
from mo.options.flags import FLAGS
from mo.tools.check import Report, Settings, check_model, check_source
from mo.tools.check.metrics import BY_PRECISION, METRICS
from mo.tools.check.verdict import INCONCLUSIVE, SUBJECTS, steps_text, terms

_DIFFERENT = 3
_EXAMPLES = """\
examples:
  mo check model.pb
  mo check model.pb --onnx
  mo check model.pb -i photo.png --compress_to_fp16=False --html report.html
  mo check model.pb -i inputs.npz --reference outputs.npz
  mo check test_case/ --device GPU --precision f16

exit status: 0 they agree or it is inconclusive, 3 they differ, 1 it could not run, 2 the command line cannot be read"""


def make_parser() -> Parser:
    parser = Parser(
        "mo check", "Run a conversion beside TensorFlow or LiteRT, and name the first tensor that differs.", _EXAMPLES
    )
    add = parser.add_argument_group("the check").add_argument
    add("-i", "--input_data", action="append", metavar="FILE", help=".npy, .npz, .wav, text, an image or a test case")
    add("--seed", type=int, metavar="N", help="of the inputs that are made up without -i (default: 0)")
    add("--reference", metavar="PATH", help="saved answers, in place of the source: .npz, .npy or a --dump")
    add("--device", metavar="NAME", help="an OpenVINO device (default: CPU)")
    add("--precision", type=str.lower, choices=list(BY_PRECISION), help="OpenVINO's arithmetic (default: f32)")
    add("--compare_type", choices=list(METRICS), help="the measure of an error (default: diff)")
    add("--tolerance", type=float, metavar="ERROR", help="the largest that passes (default: to suit the precision)")
    add("--tolerance_steps", type=int, metavar="N", help="the same for quantised tensors, in steps of their scale")
    add("--outputs_only", action="store_true", help="compare only the outputs")
    add("--all_rows", action="store_true", help="print every row of a long table, not only the worst")
    add("--dump", metavar="DIR", help="write both sides' tensors")
    add("--html", metavar="FILE", help="write a page that shows the errors on the graph")
    add("--json", action="store_true", help="print the result as JSON")
    parser.add_conversion_flags(writes_ir=False)
    return parser


def run(argv: Sequence[str]) -> int:
    flags = make_parser().read(argv)
    options = conversion_options(flags)
    settings = Settings(**{name: value for name in Settings._fields if (value := getattr(flags, name)) is not None})
    try:
        settings.criteria()
    except OptionError as error:
        raise UsageError(error.cause) from None
    console, given = Console(flags), {name: value for name, value in vars(flags).items() if name in FLAGS}
    with console.progress() as progress:
        report = check_source(options, settings, progress, given)
    for warning in report["warnings"]:
        console.say("WARNING", warning)
    if not flags.json:
        return _summarise(console, report, flags.all_rows)
    print(json.dumps(report, indent=1, allow_nan=False))
    return 0 if report["agrees"] else _DIFFERENT


def check_written(console: Console, model: Model, options: Options, path: Path) -> int:
    """`--check` on a conversion."""
    with console.progress() as progress:
        report = check_model(model, options, Settings(outputs_only=True), progress, path)
    return _summarise(console, report)


def _summarise(console: Console, report: Report, all_rows: bool = False) -> int:
    """Print the rows and the verdict. Returns the exit status."""
    for title, rows in ("tensor", report["layers"]), ("output", report["outputs"]):
        for line in table(title, rows, all_rows):
            console.say("INFO", line)
    for note in report["notes"]:
        if note not in report["conclusion"] or not report["agrees"]:  # or the last line says it
            console.say("WARNING", note)
    if not report["agrees"]:
        rows = report["layers"] + report["outputs"]
        row = next(row for row in rows if row["tensor"] == report["first_mismatch"] and not row["agrees"])
        subject = SUBJECTS[report["runtime"]]
        console.say("ERROR", f"The {subject} differs from the reference ({terms(report)}).\n{_mismatch(row)}")
        return _DIFFERENT
    if report["verdict"] == INCONCLUSIVE:
        console.say("WARNING", report["conclusion"])
    else:
        console.say("SUCCESS", f"{report['conclusion'].removesuffix('.')} ({terms(report)}).")
    return 0


def _mismatch(row: dict[str, Any]) -> str:
    what = row["problem"] or f"its error is {figure(row['error'])}"
    if row["steps"] is not None:
        own = "" if row["own_steps"] is None else f", and {steps_text(row['own_steps'])} on the reference's inputs"
        what = f"its error is {steps_text(row['steps'])}{own}"
    elif row["own_error"] is not None and not row["problem"]:
        what += f", and {row['own_error']:.1e} on the reference's inputs"
    return f"First mismatch: {row['name']!r}, from the {row['type']} layer {row['layer']!r}: {what}."
