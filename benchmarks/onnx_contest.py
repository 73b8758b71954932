"""Measures mo's ONNX target beside tf2onnx."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from .measure import Contest, case_flags, cost_figures
from .processes import Cost, cost_of, physical_memory
from .summary import Outcome

TIME_LIMIT = 600
OPSET = 18  # the newest that tf2onnx tests
_VERSIONS = "import tensorflow, tf2onnx; print(f'{tf2onnx.__version__}, with TensorFlow {tensorflow.__version__}')"


class OnnxContest(NamedTuple):
    ours: Contest
    tf2onnx: list[str]
    tf2onnx_runs: int

    def on_model(self, folder: Path) -> Outcome:
        case = json.loads((folder / "case.json").read_text())
        model, costs, failures = folder / case["model"], dict[str, list[Cost]](), dict[str, str]()
        with tempfile.TemporaryDirectory() as scratch:
            files = {name: Path(scratch, f"{name}.onnx") for name in ("mo", "tf2onnx")}
            flags = case_flags("mo", folder, case)
            conversions = {
                "mo": (self.ours.runs, lambda: self.ours.convert("mo", model, files["mo"], *flags)),
                "tf2onnx": (self.tf2onnx_runs, lambda: self._convert(model, files["tf2onnx"], case)),
            }
            for name, (runs, convert) in conversions.items():
                try:
                    costs[name] = [convert() for _ in range(runs)]
                except (RuntimeError, TimeoutError) as error:
                    print(error)
                    failures[name] = "cannot convert" if isinstance(error, RuntimeError) else "takes too long"
            latencies = self.ours.latencies(files, case, folder / "data_0.npz", failures)
        return Outcome(figures=cost_figures("fp32", costs) | {"latency_ms": latencies}, failures=failures)

    def _convert(self, model: Path, file: Path, case: dict[str, Any]) -> Cost:
        file.unlink(missing_ok=True)
        ends = ["--inputs", ",".join(case["inputs"]), "--outputs", ",".join(case["outputs"])]
        source = ["--saved-model", str(model)] if model.is_dir() else ["--input", str(model), *ends]
        command = [*self.tf2onnx, *source, "--opset", str(OPSET), "--output", str(file)]
        return cost_of(command, TIME_LIMIT, physical_memory() * 3 // 4)

    def setup(self) -> dict[str, str]:
        """This also brings tf2onnx's libraries into the page cache, and stops the run if it cannot start."""
        is_module = "-m" in self.tf2onnx
        command = [*self.tf2onnx[: self.tf2onnx.index("-m")], "-c", _VERSIONS] if is_module else [*self.tf2onnx, "-h"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"tf2onnx does not start: {done.stderr[-500:]}")
        version = {"`tf2onnx`": done.stdout.strip()} if is_module else {}
        return self.ours.setup() | version | {"Runs of each conversion by `tf2onnx`": str(self.tf2onnx_runs)}
