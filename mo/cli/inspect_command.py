"""`mo inspect`: describe a model, and suggest the command that converts it."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence

from mo.cli.console import Console
from mo.cli.parser import Parser, conversion_options
from mo.options.flags import FLAGS
from mo.tools.inspection.describe import describe
from mo.tools.inspection.text import as_text

_EXAMPLES = """\
examples:
  mo inspect model.pb
  mo inspect saved_model/ --signature encode --json
  mo inspect ir/model.xml --html model.html

exit status: 0 described, even if it does not convert; 1 the model cannot be read; 2 the command line cannot be read"""


def run(argv: Sequence[str]) -> int:
    parser = Parser("mo inspect", "Describe a model or an IR, and suggest the command that converts it.", _EXAMPLES)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--html", metavar="FILE", help="also write a page that shows the graph")
    parser.add_conversion_flags(writes_ir=False)
    flags = parser.read(argv)
    options = conversion_options(flags)
    given = {name: value for name, value in vars(flags).items() if name in FLAGS}
    with Console(flags).progress() as progress:
        facts = describe(options, given, flags.html, progress)
    encoding = sys.stdout.encoding or "utf-8"
    text = json.dumps(facts, indent=2) if flags.json else as_text(facts)
    print(text.encode(encoding, "backslashreplace").decode(encoding))
    return 0
