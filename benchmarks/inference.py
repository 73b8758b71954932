"""Runs IRs in OpenVINO on the CPU."""

import time
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov

TOLERANCE = 1e-3
FEWEST_ROUNDS = 5


def _port(ports: list[Any], name: str) -> Any:
    return next((port for port in ports if port.names & {name, name.removesuffix(":0")}), None)


def _agrees(actual: np.ndarray, expected: np.ndarray, tolerance: float) -> bool:
    if expected.dtype.kind == "S" and actual.dtype.kind == "U":
        actual = np.char.encode(actual)
    if expected.dtype.kind != "f":
        return np.array_equal(actual, expected)
    # The absolute term keeps values near zero from being held to a precision that their neighbours lack.
    finite = np.abs(expected[np.isfinite(expected)])
    slack = tolerance * float(finite.mean()) if finite.size else 0
    alike = (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    return alike and np.allclose(actual, expected, rtol=tolerance, atol=slack, equal_nan=True)


def _run_once(xml: Path, case: dict[str, Any], sample: Path) -> Any:
    """A request that holds the sample and its answer."""
    model, arrays = ov.Core().compile_model(xml, "CPU", {"INFERENCE_PRECISION_HINT": "f32"}), np.load(sample)
    ports = [_port(model.inputs, name) for name in case["inputs"]]
    feed = {port: arrays[f"i{index}"] for index, port in enumerate(ports) if port is not None}
    if len(feed) < len(model.inputs):
        raise RuntimeError(f"the IR has inputs other than {case['inputs']}")
    request = model.create_infer_request()
    request.infer(feed)
    return request


def is_right(xml: Path, case: dict[str, Any], sample: Path) -> bool:
    """Whether the IR gives TensorFlow's answer."""
    request, arrays = _run_once(xml, case, sample), np.load(sample)
    answers, ports = request.results, [_port(request.model_outputs, name) for name in case["outputs"]]
    return all(
        port is not None and _agrees(answers[port], arrays[f"o{index}"], case.get("tolerance", TOLERANCE))
        for index, port in enumerate(ports)
    )


def latencies(irs: dict[str, Path], case: dict[str, Any], sample: Path, seconds: float) -> dict[str, float]:
    """Each converter's best time for one inference, in milliseconds."""
    requests = {converter: _run_once(xml, case, sample) for converter, xml in irs.items()}
    best = dict.fromkeys(irs, float("inf"))
    rounds, deadline = 0, time.perf_counter() + seconds
    while rounds < FEWEST_ROUNDS or time.perf_counter() < deadline:
        rounds += 1
        for converter, request in requests.items():
            started = time.perf_counter()
            request.infer()
            best[converter] = min(best[converter], 1000 * (time.perf_counter() - started))
    return best


def runtime_facts() -> dict[str, str]:
    return {"Processor": ov.Core().get_property("CPU", "FULL_DEVICE_NAME").strip(), "OpenVINO": ov.get_version()}
