"""Measures both converters, in turns, so that a change in the machine's load falls on both."""

import json
import os
import platform
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .processes import TIME_LIMIT, Cost, call_apart, cost_of, physical_memory
from .summary import Figures, Outcome


class Contest(NamedTuple):
    commands: dict[str, list[str]]
    runs: int
    latency_seconds: float
    runtime: str = "inference"  # the module that runs what the converters write

    def convert(self, converter: str, model: Path, xml: Path, *flags: str) -> Cost:
        # Otherwise a run would be charged for freeing the files of the one before.
        for stale in (xml, xml.with_suffix(".bin")):
            stale.unlink(missing_ok=True)
        return cost_of([*self.commands[converter], str(model), "--output_model", str(xml), *flags])

    def on_model(self, folder: Path, precisions: Sequence[str] = ("fp16", "fp32")) -> Outcome:
        """A converter that fails has no figures from then on. The IRs of the last precision are run."""
        case = json.loads((folder / "case.json").read_text())
        outcome = Outcome(figures={}, failures={})
        figures, failures = outcome["figures"], outcome["failures"]
        with tempfile.TemporaryDirectory() as scratch:
            irs = {converter: Path(scratch, f"{converter}.xml") for converter in self.commands}
            for precision in precisions:
                flags = {
                    name: [f"--compress_to_fp16={precision == 'fp16'}", *case_flags(name, folder, case)] for name in irs
                }
                costs = self._take_turns(folder / case["model"], irs, flags, failures)
                figures |= cost_figures(precision, costs)
            figures["latency_ms"] = self.latencies(irs, case, folder / "data_0.npz", failures)
        return outcome

    def _take_turns(
        self, model: Path, irs: dict[str, Path], flags: dict[str, list[str]], failures: dict[str, str]
    ) -> dict[str, list[Cost]]:
        """The runs of each converter that never fails. The others are added to `failures`."""
        costs: dict[str, list[Cost]] = {name: [] for name in irs}
        for name in list(irs) * self.runs:
            if name in failures:
                continue
            try:
                costs[name].append(self.convert(name, model, irs[name], *flags[name]))
            except TimeoutError:
                failures[name] = f"takes over {TIME_LIMIT} s to convert"
            except RuntimeError as error:
                print(error)
                failures[name] = "cannot convert"
        return {name: runs for name, runs in costs.items() if name not in failures}

    def latencies(
        self, irs: dict[str, Path], case: dict[str, Any], sample: Path, failures: dict[str, str]
    ) -> dict[str, float]:
        # Each is first tried in a process of its own, because a bad model can abort the runtime.
        for name in [name for name in irs if name not in failures]:
            try:
                if not call_apart(self.runtime, "is_right", irs[name], case, sample) and name == "mo":
                    failures[name] = "does not give TensorFlow's answer"
            except RuntimeError as error:
                print(error)
                failures[name] = "gives a model that does not run"
        running = {name: xml for name, xml in irs.items() if name not in failures}
        return call_apart(self.runtime, "latencies", running, case, sample, self.latency_seconds) if running else {}

    def on_graph(self, writer: str, size: int) -> dict[str, float | str]:
        """Each converter's best time in seconds, or why it has none."""
        failures: dict[str, str] = {}
        with tempfile.TemporaryDirectory() as scratch:
            graph, irs = Path(scratch, "graph.pb"), dict.fromkeys(self.commands, Path(scratch, "graph.xml"))
            call_apart("synthetic", writer, graph, size)
            costs = self._take_turns(graph, irs, {name: ["--compress_to_fp16=False"] for name in irs}, failures)
        return {name: failures.get(name) or min(x.seconds for x in costs[name]) for name in self.commands}

    def setup(self) -> dict[str, str]:
        memory = physical_memory()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return {
            "Machine": f"{platform.system()} {platform.machine()}, {cores} logical cores, {memory / 2**30:.0f} GiB",
            **call_apart(self.runtime, "runtime_facts"),
            "Python": platform.python_version(),
            **{f"`{name} --version`": _version(command) for name, command in self.commands.items()},
            "Runs of each conversion": str(self.runs),
            "Inference time per model": f"{self.latency_seconds:g} s",
        }


def cost_figures(precision: str, costs: dict[str, list[Cost]]) -> Figures:
    return {
        f"{precision}_seconds": {name: min(x.seconds for x in runs) for name, runs in costs.items()},
        f"{precision}_mib": {name: max(x.mib for x in runs) for name, runs in costs.items()},
    }


def case_flags(converter: str, folder: Path, case: dict[str, Any]) -> list[str]:
    has_own_outputs = (folder / case["model"]).is_dir() or case.get("own_outputs")
    outputs = [] if has_own_outputs else ["--output", ",".join(case["outputs"])]
    return outputs + [flag.replace("{case}", str(folder)) for flag in case.get(f"{converter}_args", [])]


def _version(command: list[str]) -> str:
    printed = subprocess.run([*command, "--version"], capture_output=True, text=True, check=True).stdout
    return " ".join(printed.split())
