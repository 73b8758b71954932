"""Compares mo with ovc: conversion time, peak memory, and the latency of their IRs."""

import argparse
import json
import os
import shlex
import sys
from pathlib import Path

from .catalog import CONVERTERS, GRAPHS, MODELS, WORKLOADS, Model
from .measure import Contest
from .processes import call_apart
from .summary import Results, blocks, describe, rewrite

ROOT = Path(__file__).resolve().parent.parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("--models", type=Path, default=ROOT / "build/models", metavar="DIR", help="where built models are kept")
    add("--only", nargs="+", default=[""], metavar="TEXT", help="parts of model names, 'scaling' or 'cases'")
    add("--cases", type=Path, metavar="DIR", help="also measure each folder in DIR that has a case.json")
    add("--runs", type=int, default=3, help="runs of each conversion (default: 3)")
    add("--seconds", type=float, default=10, help="time spent on each model's latency (default: 10)")
    for name in CONVERTERS:
        beside_python = [str(Path(sys.executable).with_name(name))]
        add(f"--{name}", type=shlex.split, default=beside_python, metavar="COMMAND", help=f"how to start {name}")
    add("--json", type=Path, metavar="FILE", help="save the measurements")
    add("--from-json", type=Path, metavar="FILE", help="report saved measurements, and measure nothing")
    add("--write-docs", action="store_true", help="update README.md, docs/performance.md and its chart")
    args = parser.parse_args()
    names = [*MODELS, *WORKLOADS, "scaling", *(["cases"] if args.cases else [])]
    args.only = [name for name in names if any(part in name for part in args.only)]
    if not args.only:
        parser.error(f"--only matches none of: {', '.join(names)}")
    if args.cases and not any(args.cases.rglob("case.json")):
        parser.error(f"there is no case.json under {args.cases}")
    if args.runs < 1:
        parser.error("--runs must be at least 1")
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
    results = Results(setup=contest.setup(), models={}, failures={}, scaling={}, workloads={}, cases={})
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
    return results


def write_docs(results: Results) -> None:
    texts = blocks(results)
    pages = {
        "docs/performance.md": texts.keys() - {"cases-headline"},
        "README.md": texts.keys() & {"headline", "cases-headline"},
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
    print(
        "", *(text for marker, text in blocks(results).items() if marker not in ("chart", "cases-headline")), sep="\n\n"
    )
    if args.write_docs:
        write_docs(results)
    unconverted = any(isinstance(times["mo"], str) for times in results["scaling"].values())
    outcomes = [*results.get("workloads", {}).values(), *results.get("cases", {}).values()]
    return 1 if results["failures"] or unconverted or any("mo" in x["failures"] for x in outcomes) else 0


if __name__ == "__main__":
    sys.exit(main())
