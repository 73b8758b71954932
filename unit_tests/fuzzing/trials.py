"""The ways in which a program is converted, run and compared."""

import contextlib
import math
import re
import tempfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import onnx
import openvino as ov
import tensorflow as tf

from mo.convert import convert
from mo.errors import UnsupportedError
from mo.ir.verify import verify
from mo.model import read_model
from mo.options import Options
from mo.options.options import InputSpec
from unit_tests.utils.dialects import frames
from unit_tests.utils.onnx_runtime import onnx_session, run_session
from unit_tests.utils.oracle import assert_shapes_inferred, run_compiled

TARGETS = ONNX, IR = "ONNX", "IR"
BY_OPENVINO, BY_MO, AFTER_READING = "by OpenVINO", "by mo", "by mo after read_model"
TOLERANCE = 1e-5  # of the program's largest float; exact tensors have none
FP16_TOLERANCE = 2e-2  # of the value plus of a typical value, where weights were compressed
LEAST_COMPRESSED = 1025  # elements
_SETTINGS = {
    "INFERENCE_PRECISION_HINT": "f32",
    "INFERENCE_NUM_THREADS": 1,
    "NUM_STREAMS": 0,
    "ENABLE_CPU_PINNING": False,
}
_core = ov.Core()


class Trial(NamedTuple):
    outputs: tuple
    optimize: bool
    reshape: str | None = None  # convert for the first feed's shapes, and reshape the IR in this way for the second
    fp16: bool = False
    opset: int | None = None  # for ONNX

    def __str__(self):
        reshaped = f", reshaped {self.reshape}" if self.reshape else ""
        opset = f", opset {self.opset}" if self.opset else ""
        return f"passes {'on' if self.optimize else 'off'}{', FP16' * self.fp16}{reshaped}{opset}"


class Source:
    """The part of a program that computes `outputs`, as a TensorFlow graph. The tensors in `cuts` become inputs."""

    def __init__(self, program, outputs, cuts=()):
        self.program, self.inputs = program, program.needed(outputs, cuts)[1]
        with tf.Graph().as_default() as graph, frames() if program.frames else contextlib.nullcontext():
            values = {
                x: tf.compat.v1.placeholder(x.dtype, program.inputs.get(x, x.shape), f"x{i}")
                for i, x in enumerate(self.inputs)
            }
            values |= zip(outputs, program.replay(values, outputs), strict=True)
            self.names = {x: (value if x in self.inputs else tf.identity(value)).name for x, value in values.items()}
        self.graph_def = graph.as_graph_def()

    def convert(self, trial):
        inputs = self.program.needed(trial.outputs, self.inputs)[1] if trial.reshape else ()
        specs = tuple(InputSpec(self.names[x], x.samples[0].shape) for x in inputs)
        outputs = tuple(self.names[x] for x in trial.outputs)
        return convert(Options(self.graph_def, specs, outputs, compress_to_fp16=trial.fp16, optimize=trial.optimize))

    def fault(self, trial, targets=TARGETS):
        """What goes wrong in a trial, and in which targets, or None."""
        faults, model = [], None
        for target in targets:
            try:
                # The IR's run reshapes the model, so it comes last.
                model = model or self.convert(trial)
                with tempfile.TemporaryDirectory() as folder:
                    (self._run_onnx if target == ONNX else self._run_ir)(trial, model, Path(folder))
            except Exception as error:  # a refusal, a crash of the converter and a failure of the runtime all count
                if model is None:
                    return f"in conversion: {one_line(error)}"
                faults.append(f"in {target}: {one_line(error)}")
        return "; ".join(faults) or None

    def _run_onnx(self, trial, model, folder):
        session = None
        for index in 0, 1:
            feed = {self.names[x]: x.samples[index] for x in self.inputs}
            if trial.reshape and index == 1:  # ONNX Runtime cannot reshape, and an IR is not read back for ONNX
                model, session = self.convert(trial), None
                read = {name for port in model.inputs for name in port.names}
                if shapes := {name: list(x.shape) for name, x in feed.items() if name in read}:
                    model.reshape(shapes)
            if session is None:
                if (proto := onnx_of(model, trial.opset)) is None:
                    return
                session = onnx_session(proto)
            if not all(map(is_text, [*feed.values(), *(x.samples[index] for x in trial.outputs)])):
                continue
            halves = (x.dims for x in proto.graph.initializer if x.data_type == x.FLOAT16)
            compressed = trial.fp16 and any(math.prod(dims) >= LEAST_COMPRESSED for dims in halves)
            self._compare(trial, run_session(session, model, feed), index, compressed)

    def _compare(self, trial, results, index, compressed):
        for x, got in zip(trial.outputs, results, strict=True):
            compare(got, x.samples[index], self._tolerance(x, index, compressed), f"{self.names[x]} in feed {index}")

    def _run_ir(self, trial, model, folder):
        verify(model._legalized)
        path = model.save(folder / "converted.xml")
        network = _core.read_model(path)
        compiled = compiled_for_fuzzing(network)
        for index in 0, 1:
            feed = {self.names[x]: x.samples[index] for x in self.inputs}
            if trial.reshape and index == 1:
                read = {name for port in network.inputs for name in port.get_names()}
                shapes = {name: list(x.shape) for name, x in feed.items() if name in read}
                if trial.reshape == BY_OPENVINO:
                    model = None  # what it inferred holds no longer
                    network.reshape({name: ov.PartialShape(shape) for name, shape in shapes.items()})
                else:
                    model = read_model(path) if trial.reshape == AFTER_READING else model
                    verify(model.reshape(shapes)._legalized if shapes else model._legalized)
                    network = _core.read_model(path := model.save(folder / "reshaped.xml"))
                compiled = compiled_for_fuzzing(network)
            results = run_compiled(compiled, feed)
            self._compare(trial, results, index, trial.fp16 and _has_compressed_weights(path))
            if model:
                assert_shapes_inferred(model, results)

    def _tolerance(self, x, index, compressed):
        tolerance = tolerance_of(self.program, x, index)
        if compressed and "float" in x.dtype:
            magnitudes = np.nan_to_num(np.abs(x.samples[index].astype(np.float64)), posinf=0)
            typical = np.median(magnitudes[magnitudes > 0]) if magnitudes.any() else 0
            return tolerance + FP16_TOLERANCE * (magnitudes + typical)
        return tolerance


def newest_opset():
    """That ONNX Runtime has kernels for. It loads a newer one, but lacks the ops that changed in it."""
    graph = "g (float[2] x, float scale) => (uint8[2] y) { y = QuantizeLinear(x, scale) }"
    for opset in range(onnx.defs.onnx_opset_version(), 21, -1):
        proto = onnx.parser.parse_model(f'<opset_import: ["": {opset}]> {graph}')
        proto.ir_version = onnx.helper.find_min_ir_version_for(proto.opset_import)
        with contextlib.suppress(Exception):  # its errors share no other base
            onnx_session(proto)
            return opset
    return 21


def onnx_of(model, opset):
    """None if the model has strings that ONNX cannot express. An opset that is too old gives way to the default."""
    try:
        return model.to_onnx(opset)
    except UnsupportedError as error:
        if opset and "before opset" in error.cause:
            return onnx_of(model, None)
        if re.search("string", error.cause, re.IGNORECASE):
            return None
        raise


def is_text(array):
    """ONNX's strings are UTF-8."""
    return array.dtype != object or all(x.decode(errors="ignore").encode() == x for x in array.flat)


def compiled_for_fuzzing(network):
    return _core.compile_model(network, "CPU", _SETTINGS)


def one_line(error):
    text = " ".join(line for line in str(error).split("\n") if not line.startswith("Exception from"))
    return f"{type(error).__name__}: {' '.join(text.split())[:400]}"


def tolerance_of(program, x, index):
    return x.tolerances[index] if x.tolerances else 0 if x.exact else TOLERANCE * program.peak


def _has_compressed_weights(path):
    """Only large weights earn the wider tolerance, so a small constant that is rounded shows as a wrong answer."""
    constants = ElementTree.parse(path).iterfind(".//layer[@type='Const']/data[@element_type='f16']")
    return any(int(data.get("size")) >= 2 * LEAST_COMPRESSED for data in constants)


def compare(got, want, tolerance, label):
    """An element whose tolerance is infinite may be anything."""
    assert (got.dtype, got.shape) == (want.dtype, want.shape), (
        f"{label} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}"
    )
    if want.dtype == object:
        wrong = np.asarray(got != want)
    else:
        with np.errstate(invalid="ignore"):
            wrong = ~(np.abs(got.astype(np.float64) - want.astype(np.float64)) <= tolerance) & np.isfinite(tolerance)
    assert not wrong.any(), f"{label} has {got[wrong][:4]} for {want[wrong][:4]}: {wrong.sum()} of {wrong.size} differ"
