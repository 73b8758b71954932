"""Compares mo with ovc and tf2onnx: conversion time, peak memory, and the latency of what they write."""

import argparse
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

from .catalog import CONVERTERS, GRAPHS, MODELS, WORKLOADS, Model
from .measure import Contest
from .onnx_contest import OnnxContest
from .processes import call_apart
from .summary import Results, blocks, describe, rewrite

ROOT = Path(__file__).resolve().parent.parent
README_ONLY = {"cases-headline", "onnx-headline"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--models", type=Path, default=ROOT / "build/models", metavar="DIR", help="where built models are kept")
    add("--only", nargs="+", default=[""], metavar="TEXT", help="parts of model names, 'scaling', 'cases', 'onnx'")
    add("--cases", type=Path, metavar="DIR", help="also measure each folder in DIR that has a case.json")
    add("--runs", type=int, default=3, help="runs of each conversion (default: 3)")
    add("--seconds", type=float, default=10, help="time spent on each model's latency (default: 10)")
    for name in CONVERTERS:
        beside_python = [str(Path(sys.executable).with_name(name))]
        add(f"--{name}", type=shlex.split, default=beside_python, metavar="COMMAND", help=f"how to start {name}")
    tf2onnx = [str(ROOT / "build/tf2onnx-venv/bin/python"), "-m", "tf2onnx.convert"]
    add("--tf2onnx", type=shlex.split, default=tf2onnx, metavar="COMMAND", help="how to start tf2onnx")
    add("--tf2onnx-runs", type=int, default=1, metavar="RUNS", help="runs of each of its conversions (default: 1)")
    add("--json", type=Path, metavar="FILE", help="save the measurements")
    add("--from-json", type=Path, metavar="FILE", help="report saved measurements, and measure nothing")
    add("--write-docs", action="store_true", help="update README.md, docs/performance.md and its chart")
    args = parser.parse_args()
    names = [*MODELS, *WORKLOADS, "scaling", *(["cases"] if args.cases else [])]
    parts = [part for part in args.only if part != "onnx"] or [""]
    chosen = [name for name in names if any(part in name for part in parts)]
    args.onnx = [name for name in chosen if name in MODELS] if {"", "onnx"} & set(args.only) else []
    args.only = [] if "onnx" in args.only else chosen
    if not args.only and not args.onnx:
        parser.error(f"--only matches none of: {', '.join(names)}")
    if args.cases and not any(args.cases.rglob("case.json")):
        parser.error(f"there is no case.json under {args.cases}")
    if args.onnx and not args.from_json and not shutil.which(args.tf2onnx[0]):
        parser.error(f"there is no {args.tf2onnx[0]}: run `make bench`, or pass --tf2onnx")
    if min(args.runs, args.tf2onnx_runs) < 1:
        parser.error("--runs and --tf2onnx-runs must be at least 1")
    return args


def built(model: Model, folder: Path) -> Path:
    if not all((folder / file).exists() for file in ("case.json", "data_0.npz")):
        print(f"Building {folder.name}", flush=True)
        call_apart("export", "export", model, folder)
    return folder


def measure(args: argparse.Namespace) -> Results:
    os.environ["CI"] = "true"  # keeps OpenVINO's usage reports off
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    contest = Contest({name: getattr(args, name) for name in CONVERTERS}, args.runs, args.seconds)
    ours = Contest({"mo": args.mo}, args.runs, args.seconds, "onnx_inference")
    onnx_contest = OnnxContest(ours, args.tf2onnx, args.tf2onnx_runs)
    results = Results(setup={}, models={}, failures={}, scaling={}, workloads={}, cases={}, onnx_setup={}, onnx={})
    results["setup"] = contest.setup() if args.only else {}
    results["onnx_setup"] = onnx_contest.setup() if args.onnx else {}
    catalog = MODELS | WORKLOADS
    for name in filter(catalog.__contains__, args.only):
        try:
            folder = built(catalog[name], args.models / name)
            print(f"Measuring {name}", flush=True)
            outcome = contest.on_model(folder)
            if name in WORKLOADS:
                results["workloads"][name] = outcome
            elif outcome["failures"]:
                raise RuntimeError(describe(outcome["failures"]))
            else:
                results["models"][name] = outcome["figures"]
        except (RuntimeError, OSError) as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            results["failures"][name] = str(error)
    if "cases" in args.only:
        for folder in sorted(file.parent for file in args.cases.rglob("case.json")):
            name = folder.relative_to(args.cases).as_posix()
            print(f"Measuring {name}", flush=True)
            results["cases"][name] = contest.on_model(folder, ["fp32"])
    if "scaling" in args.only:
        for title, (writer, size) in GRAPHS.items():
            print(f"Measuring: {title}", flush=True)
            results["scaling"][title] = contest.on_graph(writer, size)
    for name in args.onnx:
        try:
            folder = built(MODELS[name], args.models / name)
            print(f"Measuring {name} as ONNX", flush=True)
            results["onnx"][name] = onnx_contest.on_model(folder)
        except (RuntimeError, OSError) as error:
            print(f"{name} failed: {error}", file=sys.stderr)
            results["failures"][name] = str(error)
    return results


def write_docs(results: Results) -> None:
    texts = blocks(results)
    pages = {
        "docs/performance.md": texts.keys() - README_ONLY,
        "README.md": texts.keys() & {"headline", *README_ONLY},
    }
    for page, markers in pages.items():
        content = (ROOT / page).read_text(encoding="utf-8")
        for marker in markers:
            content = rewrite(content, marker, texts[marker])
        (ROOT / page).write_text(content, encoding="utf-8")
    if results["models"]:
        call_apart("chart", "draw", results["models"], ROOT / "docs/performance.svg")


def main() -> int:
    args = parse_arguments()
    results: Results = json.loads(args.from_json.read_text()) if args.from_json else measure(args)
    if args.json:
        args.json.parent.mkdir(parents=True, exist_ok=True)
        args.json.write_text(json.dumps(results, indent=2) + "\n")
    print("", *(text for marker, text in blocks(results).items() if marker not in ("chart", *README_ONLY)), sep="\n\n")
    if args.write_docs:
        write_docs(results)
    unconverted = any(isinstance(times["mo"], str) for times in results["scaling"].values())
    outcomes = [
        *results.get("workloads", {}).values(),
        *results.get("cases", {}).values(),
        *results.get("onnx", {}).values(),
    ]
    return 1 if results["failures"] or unconverted or any("mo" in x["failures"] for x in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
