"""Runs ONNX files in ONNX Runtime on the CPU."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from .trials import TOLERANCE, agrees, best_times


def _runner(file: Path, case: dict[str, Any], sample: Path) -> Callable[[], list[np.ndarray]]:
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Otherwise the threads of one session would spin through the other's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session, arrays = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"]), np.load(sample)
    given = {name.removesuffix(":0"): arrays[f"i{index}"] for index, name in enumerate(case["inputs"])}
    feed = {port.name: given[port.name.removesuffix(":0")] for port in session.get_inputs()}
    names = {port.name.removesuffix(":0"): port.name for port in session.get_outputs()}
    return functools.partial(session.run, [names[name.removesuffix(":0")] for name in case["outputs"]], feed)


def is_right(file: Path, case: dict[str, Any], sample: Path) -> bool:
    """Whether the model gives TensorFlow's answer."""
    try:
        answers = _runner(file, case, sample)()
    except Exception as error:  # ONNX Runtime's errors have no narrower base
        raise RuntimeError(f"{file.name}: {error!r}") from None
    arrays, tolerance = np.load(sample), case.get("tolerance", TOLERANCE)
    return all(agrees(answer, arrays[f"o{index}"], tolerance) for index, answer in enumerate(answers))


def latencies(files: dict[str, Path], case: dict[str, Any], sample: Path, seconds: float) -> dict[str, float]:
    """Each converter's best time for one inference, in milliseconds."""
    return best_times({converter: _runner(file, case, sample) for converter, file in files.items()}, seconds)


def runtime_facts() -> dict[str, str]:
    return {"ONNX Runtime": onnxruntime.__version__}
