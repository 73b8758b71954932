"""Converts cases with `--openvino_version`, runs the IR on that release, and compares with TensorFlow's answers.

A case is a folder with a model, a case.json that names it (`model`, `inputs`, `outputs`, and perhaps `mo_args` and
`tolerance`), and a data_N.npz for each feed, with the inputs as i0, i1, ... and the answers as o0, o1, ...
"""

import argparse
import collections
import contextlib
import io
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mo.cli.main import main as mo

WORKER = Path(__file__).with_name("worker.py")


def convert(folder, xml, flags):
    """A verdict and its reason if there is no IR, or else None."""
    case = json.loads((folder / "case.json").read_text())
    model = folder / case["model"]
    argv = [str(model), "--output_model", str(xml), "--compress_to_fp16=False", *flags]
    if not model.is_dir() and not case.get("own_outputs"):
        argv += ["--output", ",".join(case["outputs"])]
    argv += [word.replace("{case}", str(folder)) for word in case.get("mo_args", [])]
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as errors:
        if not mo(argv):
            return None
    message = " ".join(errors.getvalue().split())
    return "refused" if "--openvino_version" in message else "failed", message


def score(python, roots, only, flags):
    """Prints each case that is wrong or does not run, and the totals of each root. Returns how many such cases."""
    query = "import importlib.metadata as m; print(m.version('openvino'))"
    release = subprocess.check_output([python, "-c", query], text=True).strip()
    flags, failures = ["--openvino_version", release, *flags], 0
    worker = subprocess.Popen([python, "-I", WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with worker, tempfile.TemporaryDirectory() as scratch:
        xml = Path(scratch, "model.xml")
        for root in roots:
            counts = collections.Counter()
            for folder in sorted(path.parent for path in root.rglob("case.json") if re.search(only, str(path))):
                if not (outcome := convert(folder, xml, flags)):
                    print(json.dumps([str(xml), str(folder)]), file=worker.stdin, flush=True)
                    outcome = json.loads(worker.stdout.readline())
                verdict, reason = outcome
                counts[verdict] += 1
                if verdict != "ok":
                    print(f"{release} {verdict} {folder.name}: {reason[:300]}", flush=True)
            failures += counts.total() - counts["ok"] - counts["refused"]
            totals = ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())
            print(f"OpenVINO {release}, {counts.total()} cases in {root}: {totals}", flush=True)
    return failures


def main():
    parser = argparse.ArgumentParser("python -m unit_tests.old_openvino", description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="these are searched for cases")
    parser.add_argument("--python", action="append", required=True, help="an interpreter with the release to score")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the cases whose path matches")
    parser.add_argument("--disable_workarounds", default="", metavar="NAME,...", help="to see the bugs that they avoid")
    arguments = parser.parse_args()
    if empty := [str(root) for root in arguments.folders if not any(root.rglob("case.json"))]:
        parser.error(f"there is no case in {', '.join(empty)}")
    flags = ["--disable_workarounds", arguments.disable_workarounds]
    return int(sum(score(python, arguments.folders, arguments.only, flags) for python in arguments.python) > 0)


if __name__ == "__main__":
    sys.exit(main())
