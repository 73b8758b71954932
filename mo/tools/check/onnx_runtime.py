"""Runs an ONNX model three ways: as written, with its inner tensors as outputs, and with its layers fed others."""

from __future__ import annotations

import contextlib
import ctypes
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx

from mo.back.onnx.document import Document
from mo.back.onnx.lowering import lower
from mo.back.onnx.node import Node
from mo.back.onnx.schema import element_type
from mo.back.onnx.writer import write_onnx
from mo.errors import ConversionError
from mo.ir.types import bfloat16, string
from mo.ir.value import Value
from mo.model import Model, external_data
from mo.progress import Progress
from mo.tools.check.layers import Probe
from mo.tools.check.onnx_file import OnnxFile, load_proto, nested_nodes, states_of
from mo.tools.check.runtime import RunError, marked
from mo.tools.check.verdict import ONNX_RUNTIME

_BFLOAT16 = "tensor(bfloat16)"


@contextlib.contextmanager
def _runtime_errors(what: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise RunError(f"ONNX Runtime cannot {what}: a string is not UTF-8, which ONNX requires.") from error
    except Exception as error:  # its exceptions have no base of their own
        raise RunError(f"ONNX Runtime cannot {what}: {' '.join(str(error).split())[:600]}") from error


class Network(NamedTuple):
    path: Path
    outputs: Sequence[str]  # the tensors to fetch


class OnnxRuntime:
    """The models are written to a temporary folder, because one of over 2 GB has no form in memory."""

    runtime = ONNX_RUNTIME

    def __init__(self) -> None:
        try:
            import onnxruntime
        except ImportError as error:
            raise ConversionError("Running ONNX needs ONNX Runtime.", "Install it: pip install onnxruntime") from error
        self.api, self._folders = onnxruntime, contextlib.ExitStack()

    def close(self) -> None:
        self._folders.close()

    def scratch_file(self) -> Path:
        folder = self._folders.enter_context(tempfile.TemporaryDirectory(prefix="mo-", ignore_cleanup_errors=True))
        return Path(folder, "model.onnx")

    def load(self, model: Model, written: Path | None = None) -> Network:
        if written is None:
            written = self.scratch_file()
            with open(written, "xb") as file:
                model._write_onnx(file, written.stem, external_data(written), None, None, Progress())
        return Network(written, [port.name for port in model.outputs])

    def compile(self, network: Network) -> Runner:
        return Runner(self.api, network, load_proto(network.path), is_edited=False)

    def output_layers(self, network: Network) -> list[tuple[str, str]]:
        return _layers(load_proto(network.path).graph, network.outputs)

    def probed(self, model: Model, probes: Sequence[Probe]) -> ProbedModel:
        return ProbedModel(model, probes, self)


def _layers(graph: onnx.GraphProto, tensors: Sequence[str]) -> list[tuple[str, str]]:
    """The name and the type of what gives each tensor."""
    found = {x.name: (x.name, "Input") for x in graph.input}
    found |= {name: (node.name, node.op_type) for node in graph.node for name in node.output}
    return [found.get(name, (name, "Constant")) for name in tensors]


class Runner:
    """One session. Each `next_state/V` is the `state/V` of the next run."""

    def __init__(self, api: Any, network: Network, proto: onnx.ModelProto, is_edited: bool) -> None:
        self._api, self._outputs, self._states = api, network.outputs, states_of(proto.graph)
        self._state: dict[str, np.ndarray] = {}
        options = api.SessionOptions()
        options.log_severity_level = 4  # errors are raised too
        if is_edited:
            folder = str(network.path.absolute().parent)
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
        with _runtime_errors("load the model"):
            source = proto.SerializeToString() if is_edited else str(network.path)
            self._session = api.InferenceSession(source, options, ["CPUExecutionProvider"], enable_fallback=False)
        self._inputs = [x.name for x in self._session.get_inputs()]
        ports = [*self._session.get_inputs(), *self._session.get_outputs()]
        self._has_bfloat16 = any(port.type == _BFLOAT16 for port in ports)

    def reset(self) -> None:
        self._state = {}

    def run(self, arrays: Sequence[np.ndarray]) -> list[np.ndarray]:
        names = list(dict.fromkeys([*self._outputs, *self._states]))
        with _runtime_errors("run the model on these inputs"):
            feed = {name: _given(x) for name, x in (*zip(self._inputs, arrays, strict=True), *self._state.items())}
            found = self._run_with_bfloat16(names, feed) if self._has_bfloat16 else self._session.run(names, feed)
            results = dict(zip(names, map(_taken, found), strict=True))
        self._state = {state: results[name] for name, state in self._states.items()}
        return [results[name] for name in self._outputs]

    def _run_with_bfloat16(self, names: list[str], feed: Mapping[str, np.ndarray]) -> list[np.ndarray]:
        """`run` takes and gives only numpy's own types."""
        wrap = self._api.OrtValue.ortvalue_from_numpy_with_onnx_type
        values = {name: wrap(x, element_type(x.dtype)) for name, x in feed.items()}
        return [
            np.frombuffer(ctypes.string_at(x.data_ptr(), x.tensor_size_in_bytes()), bfloat16()).reshape(x.shape())
            if x.data_type() == _BFLOAT16
            else x.numpy().copy()
            for x in self._session.run_with_ort_values(names, values)
        ]


def _given(array: np.ndarray) -> np.ndarray:
    """ONNX Runtime would take the `repr` of bytes."""
    if array.dtype != string:
        return np.asarray(array, order="C")
    return np.array([text.decode() for text in array.flat], object).reshape(array.shape)


def _taken(array: np.ndarray) -> np.ndarray:
    if array.dtype != string:
        return array
    return np.array([text.encode() for text in array.flat], object).reshape(array.shape)


class ProbedModel:
    """The model with its probes as outputs. `probes` lacks those that one ONNX node computes inside itself."""

    def __init__(self, model: Model, probes: Sequence[Probe], runtime: OnnxRuntime) -> None:
        self._api = runtime.api
        if isinstance(model, OnnxFile):
            self._path, names = model.path, model.tensor_names
        else:
            self._path = runtime.scratch_file()
            names = _write_with_probes(model, probes, self._path)
        self.probes = [probe for probe in probes if probe.value in names]
        self._tensors = [names[probe.value] for probe in self.probes]
        self.layers = _layers(load_proto(self._path).graph, self._tensors)
        self._runners: dict[tuple[int, ...], Runner] = {}

    def reset(self) -> None:
        for runner in self._runners.values():
            runner.reset()

    def run(self, inputs: Sequence[np.ndarray], fed: Mapping[int, np.ndarray]) -> list[np.ndarray]:
        """The value of each probe, when the consumers of those in `fed` get the given arrays instead."""
        if (key := tuple(fed)) not in self._runners:
            self._runners[key] = Runner(self._api, Network(self._path, self._tensors), self._cut(key), is_edited=True)
        return self._runners[key].run([*inputs, *fed.values()])

    def _cut(self, cuts: Sequence[int]) -> onnx.ModelProto:
        proto, stand_ins = load_proto(self._path), dict[str, str]()
        for n in cuts:
            value = self.probes[n].value
            stand_ins[self._tensors[n]] = name = f"mo reference {n}"
            shape = [dim if isinstance(dim, int) else None for dim in value.shape]
            proto.graph.input.append(onnx.helper.make_tensor_value_info(name, element_type(value.dtype), shape))
        for node in nested_nodes(proto.graph.node):
            node.input[:] = [stand_ins.get(name, name) for name in node.input]
        outputs = {x.name for x in proto.graph.output}
        proto.graph.output.extend(onnx.ValueInfoProto(name=x) for x in dict.fromkeys(self._tensors) if x not in outputs)
        return proto


def _write_with_probes(model: Model, probes: Sequence[Probe], path: Path) -> dict[Value, str]:
    """Returns the names in the file of the probes that it has."""
    source = model._target_graph
    with marked(probes) as marks:
        lowered = lower(source, model._lower().opset)
    values, found = dict(zip(marks, (probe.value for probe in probes), strict=True)), dict[Value, Value]()
    for x in (x for op in lowered.graph for x in op.outputs):
        if isinstance(x.producer, Node) or x.producer in lowered.graph.parameters:
            found |= {values[name]: x for name in x.names if name in values}
        x.names = [name for name in x.names if name not in values]
    with open(path, "xb") as file:
        write_onnx(lowered, path.stem, file, external_data(path), model._compress, Progress())
    names = Document(lowered, path.stem, ()).names
    ports = {x: port.name for x, port in zip(source.outputs, model.outputs, strict=True)}
    return ports | {value: names[x] for value, x in found.items()}
