"""`mo ops`: list the supported ops."""

from __future__ import annotations

import json
from collections.abc import Sequence

from mo.cli.parser import Parser
from mo.options.flags import FLAGS
from mo.options.parse import read_flag
from mo.tools.supported import supported_lite_ops, supported_ops


def run(argv: Sequence[str]) -> int:
    parser = Parser("mo ops", "List the TensorFlow and TensorFlow Lite ops that mo converts, with their limits.")
    parser.usage = "%(prog)s [flags]"
    parser.add_argument("--json", action="store_true", help="print an array of the names of TensorFlow's")
    parser.add_argument("--tflite", action="store_true", help="only TensorFlow Lite's, also with --json")
    parser.add_argument("--extensions", metavar="PATHS", help="also those of these extensions")
    flags = parser.read(argv)
    extensions = read_flag(FLAGS["extensions"], flags.extensions) if flags.extensions else ()
    ops = supported_lite_ops(extensions) if flags.tflite else supported_ops(extensions)
    print(json.dumps(list(ops)) if flags.json else _rows(ops))
    if not flags.json and not flags.tflite:
        print(f"\nTensorFlow Lite:\n{_rows(supported_lite_ops(extensions))}")
    return 0


def _rows(ops: dict[str, str]) -> str:
    return "\n".join(f"{op:35} {limits}".rstrip() for op, limits in ops.items())
