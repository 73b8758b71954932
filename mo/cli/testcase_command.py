"""`mo testcase`: write a conversion with inputs and its source's answers."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from mo.cli.console import Console
from mo.cli.parser import Parser, conversion_options
from mo.cli.terminal import UsageError
from mo.ir.types import shape_text
from mo.tools.testcase import write_test_case

_EXAMPLES = """\
examples:
  mo testcase model.pb -o case
  mo testcase saved_model/ -o case -i image=cat.png --compress_to_fp16=False
  mo testcase model.tflite -o case --onnx
  mo check case"""


def run(argv: Sequence[str]) -> int:
    parser = Parser("mo testcase", "Write a conversion with inputs and its source's answers for them.", _EXAMPLES)
    add = parser.add_argument_group("the test case").add_argument
    add("-o", "--output_dir", dest="folder", metavar="DIR", help="where to write; its earlier data sets are removed")
    add("-i", "--input_data", action="append", metavar="FILE", help=".npy, .npz, .wav, text, an image or a test case")
    add("--data_sets", type=int, metavar="N", help="how many to make up without -i (default: 1)")
    add("--seed", type=int, default=0, metavar="N", help="of the inputs that are made up (default: 0)")
    add("--json", action="store_true", help="print what was written as JSON")
    parser.add_conversion_flags(writes_ir=False)
    flags = parser.read(argv)
    options = conversion_options(flags)
    if not flags.folder:
        raise UsageError("No folder is given.", "Write mo testcase MODEL -o DIR.")
    console = Console(flags)
    with console.progress() as progress:
        files = flags.input_data or ()
        summary = write_test_case(options, Path(flags.folder), files, flags.data_sets, flags.seed, progress)
    for warning in summary["warnings"]:
        console.say("WARNING", warning)
    if flags.json:
        print(json.dumps(summary, indent=2))
        return 0
    first, count = summary["data_sets"][0], len(summary["data_sets"])
    for label, tensors in ("Input: ", first["inputs"]), ("Output:", first["outputs"]):
        for tensor in tensors:
            console.say("INFO", f"{label} {tensor['name']}  {tensor['type']}{shape_text(tensor['shape'])}")
    console.say("SUCCESS", f"Wrote the model and {count} data set{'s' * (count != 1)} to {summary['folder']}")
    return 0
