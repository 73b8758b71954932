"""Runs IRs in OpenVINO on the CPU."""

from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov

from .trials import TOLERANCE, agrees, best_times


def _port(ports: list[Any], name: str) -> Any:
    return next((port for port in ports if port.names & {name, name.removesuffix(":0")}), None)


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
        port is not None and agrees(answers[port], arrays[f"o{index}"], case.get("tolerance", TOLERANCE))
        for index, port in enumerate(ports)
    )


def latencies(irs: dict[str, Path], case: dict[str, Any], sample: Path, seconds: float) -> dict[str, float]:
    """Each converter's best time for one inference, in milliseconds."""
    return best_times({converter: _run_once(xml, case, sample).infer for converter, xml in irs.items()}, seconds)


def runtime_facts() -> dict[str, str]:
    return {"Processor": ov.Core().get_property("CPU", "FULL_DEVICE_NAME").strip(), "OpenVINO": ov.get_version()}
