"""`mo reshape`: give an IR other input shapes."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from mo.cli.convert_command import port_lines
from mo.cli.parser import Parser
from mo.cli.terminal import say
from mo.ir.types import type_name
from mo.model import Port
from mo.tools.reshaping import reshape, target_path

_EXAMPLES = """\
examples:
  mo reshape model.xml --input "x[4,320,320,3]" -o larger
  mo reshape model.xml --input "ids[?,1..512],mask[?,1..512]" -o . -n flexible"""


def run(argv: Sequence[str]) -> int:
    parser = Parser("mo reshape", "Give an IR that mo wrote other input shapes, without its source model.", _EXAMPLES)
    parser.add_argument("model", metavar="MODEL", help="the .xml file, with its .bin beside it")
    parser.add_argument("--input", required=True, metavar="NAME[SHAPE],...", help="other inputs keep their shapes")
    parser.add_argument("--output_dir", "-o", required=True, metavar="DIR", help="it may be the model's own folder")
    parser.add_argument("--model_name", "-n", metavar="NAME", help="of the new files (default: that of the old)")
    parser.add_argument("--json", action="store_true", help="print the paths, inputs and outputs as JSON")
    flags = parser.read(argv)
    model = reshape(flags.model, flags.input, flags.output_dir, flags.model_name)
    xml = target_path(flags.model, flags.output_dir, flags.model_name)
    if flags.json:
        ports = {"inputs": list(map(_record, model.inputs)), "outputs": list(map(_record, model.outputs))}
        print(json.dumps({"xml": str(xml), "bin": str(xml.with_suffix(".bin")), **ports}))
        return 0
    for line in port_lines(model):
        say("INFO", line)
    say("SUCCESS", f"Reshaped the model.\nXML file: {xml}\nBIN file: {xml.with_suffix('.bin')}")
    return 0


def _record(port: Port) -> dict[str, Any]:
    return {"name": port.name, "type": type_name(port.dtype), "shape": port.shape}
