"""Runs an IR three ways: unmodified, with its inner tensors as outputs, and with each layer fed reference tensors."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mo.back.tokenizers import core_with_tokenizers, has_tokenizers_layers
from mo.errors import INSTALL_CHECK_EXTRA, ConversionError
from mo.ir.types import bfloat16, string, type_name
from mo.model import Model
from mo.tools.check.layers import Probe
from mo.tools.check.verdict import OPENVINO
from mo.tools.session.string_tensors import string_array, string_tensor


class RunError(ConversionError):
    """The runtime cannot load or run the converted model."""


def _openvino() -> Any:
    try:
        import openvino
    except ImportError as error:
        raise ConversionError("Checking needs OpenVINO.", INSTALL_CHECK_EXTRA) from error
    return openvino


@contextlib.contextmanager
def _openvino_errors(what: str, way_out: str = "") -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Exception from")]
        raise RunError(f"OpenVINO cannot {what}: {' '.join(lines)[:600]}", way_out) from error


class Device:
    runtime = OPENVINO

    def __init__(self, name: str, precision: str) -> None:
        self.name, self.precision = name, precision
        self._core = _openvino().Core()

    def close(self) -> None:
        """It holds no files."""

    def load(self, model: Model, written: Path | None = None) -> Any:
        return self.read(written) if written else model.to_openvino()

    def output_layers(self, network: Any) -> list[tuple[str, str]]:
        nodes = [result.input_value(0).get_node() for result in network.get_results()]
        return [(node.get_friendly_name(), node.get_type_name()) for node in nodes]

    def probed(self, model: Model, probes: Sequence[Probe]) -> ProbedNetwork:
        return ProbedNetwork(model, probes, self)

    def read(self, xml: Path) -> Any:
        if xml.is_file() and has_tokenizers_layers(xml):
            self._core = core_with_tokenizers()
        with _openvino_errors(f"read {xml}"):
            return self._core.read_model(xml)

    def compile(self, network: Any) -> Runner:
        try:
            with _openvino_errors(f"compile the IR for {self.name!r}"):
                compiled = self._core.compile_model(network, self.name, {"INFERENCE_PRECISION_HINT": self.precision})
        except RunError as error:
            if self.name not in (devices := self._core.available_devices):
                error.way_out = f"The devices here are {', '.join(devices)}."
            raise
        return Runner(compiled)


class Runner:
    """One infer request, so that a model's state lasts from one run to the next."""

    def __init__(self, compiled: Any) -> None:
        self._compiled, self._request = compiled, compiled.create_infer_request()

    def reset(self) -> None:
        self._request.reset_state()

    def run(self, arrays: Sequence[np.ndarray]) -> list[np.ndarray]:
        with _openvino_errors("run the IR on these inputs"):
            for n, array in enumerate(arrays):
                self._request.set_input_tensor(n, _tensor(array))
            self._request.start_async()  # `infer` would convert strings, with a warning
            self._request.wait()
            return [_array(self._request.get_output_tensor(n)) for n in range(len(self._compiled.outputs))]


def _tensor(array: np.ndarray) -> Any:
    ov = _openvino()
    if array.dtype == string:
        return string_tensor(array)
    tensor = ov.Tensor(getattr(ov.Type, type_name(array.dtype)), ov.Shape(array.shape))
    tensor.data[...] = array.view(tensor.data.dtype)
    return tensor


def _array(tensor: Any) -> np.ndarray:
    kind = tensor.element_type.get_type_name()
    if kind == "string":
        return string_array(tensor)
    return tensor.data.copy().view(bfloat16()) if kind == "bf16" else tensor.data.copy()


def _probe_name(number: int) -> str:
    return f"mo probe {number}"


@contextlib.contextmanager
def marked(probes: Sequence[Probe]) -> Iterator[list[str]]:
    """Inside the block, each probe has one more name, by which it is found in what is made of its graph."""
    marks = list(map(_probe_name, range(len(probes))))
    for probe, mark in zip(probes, marks, strict=True):
        probe.value.names.append(mark)
    try:
        yield marks
    finally:
        for probe in probes:
            probe.value.names.pop()


class ProbedNetwork:
    """The IR with its probes as outputs. They are added after OpenVINO has read it, so layers and weights are kept."""

    def __init__(self, model: Model, probes: Sequence[Probe], device: Device) -> None:
        self._device, self.probes, self._count = device, probes, len(probes)
        graph = model._legalized
        numbers = {probe.value: n for n, probe in enumerate(probes)}
        self._inputs = {numbers[value]: k for k, value in enumerate(graph.inputs) if value in numbers}
        self._outputs = {numbers[value]: k for k, value in enumerate(graph.outputs)}
        with marked(probes), _openvino_errors("read the IR"):
            self.network = model.to_openvino()
        nodes = [port.get_node() for port in self._ports(self.network)]
        self.layers = [(node.get_friendly_name(), node.get_type_name()) for node in nodes]
        self._runners: dict[tuple[int, ...], tuple[Runner, dict[int, int]]] = {}

    def reset(self) -> None:
        for runner, _ in self._runners.values():
            runner.reset()

    def run(self, inputs: Sequence[np.ndarray], fed: Mapping[int, np.ndarray]) -> list[np.ndarray]:
        """The value of each probe, when the consumers of those in `fed` get the given arrays instead."""
        if (key := tuple(fed)) not in self._runners:
            self._runners[key] = self._compile(key)
        runner, positions = self._runners[key]
        results = runner.run([*inputs, *fed.values()])
        return [inputs[self._inputs[n]] if n in self._inputs else results[positions[n]] for n in range(self._count)]

    def _ports(self, network: Any) -> list[Any]:
        """Inputs and outputs are found by position, because the IR gives them only their public names."""
        named = {name: port for op in network.get_ops() for port in op.outputs() for name in port.get_names()}
        results, parameters = network.get_results(), network.get_parameters()
        named |= {_probe_name(n): results[k].input_value(0) for n, k in self._outputs.items()}
        named |= {_probe_name(n): parameters[k].output(0) for n, k in self._inputs.items()}
        return [named[_probe_name(n)] for n in range(self._count)]

    def _compile(self, cuts: Sequence[int]) -> tuple[Runner, dict[int, int]]:
        ov, network = _openvino(), self.network.clone()
        ports, first = self._ports(network), len(network.get_results())
        inner = [n for n in range(self._count) if n not in self._outputs and n not in self._inputs]
        with _openvino_errors("cut the IR at its inner tensors"):
            parameters = [ov.op.Parameter(ports[n].get_element_type(), ports[n].get_partial_shape()) for n in cuts]
            for n, parameter in zip(cuts, parameters, strict=True):
                for consumer in ports[n].get_target_inputs():
                    if consumer.get_node().get_type_name() != "Result":
                        consumer.replace_source_output(parameter.output(0))
            network.add_parameters(parameters)
            network.add_results([ov.op.Result(ports[n]) for n in inner])
            network.validate_nodes_and_infer_types()
        try:
            runner = self._device.compile(network)
        except RunError:  # the CPU plugin's LSTMCell fusion fails on FP16 weights if its inner tensors are outputs
            runner = self._device.compile(_decompressed(network))
        return runner, self._outputs | {n: first + k for k, n in enumerate(inner)}


def _decompressed(network: Any) -> Any:
    """The same model, with its FP16 weights stored as f32."""
    ov = _openvino()
    for op in network.get_ops():
        if op.get_type_name() == "Convert" and op.get_output_element_type(0) == ov.Type.f32:
            stored = op.input_value(0).get_node()
            if stored.get_type_name() == "Constant" and stored.get_output_element_type(0) == ov.Type.f16:
                op.output(0).replace(ov.op.Constant(stored.data.astype(np.float32)).output(0))
    return network
