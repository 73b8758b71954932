"""The ways in which a program is converted, run and compared."""

import contextlib
import random
from typing import NamedTuple

import numpy as np
import openvino as ov
import tensorflow as tf

from mo.convert import convert
from mo.ir.verify import verify
from mo.options import Options
from mo.options.options import InputSpec
from unit_tests.utils.dialects import frames
from unit_tests.utils.oracle import assert_shapes_inferred, run_compiled

from .generators import GENERATORS, IDIOMS
from .program import Program

FIRST_IDIOM_SEED = 1_000_000
TOLERANCE = 1e-5  # of the program's largest float; exact tensors have none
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
    reshape: bool = False  # convert for the first feed's shapes, and reshape the IR for the second

    def __str__(self):
        return f"passes {'on' if self.optimize else 'off'}{', reshaped' * self.reshape}"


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
        return convert(Options(self.graph_def, specs, outputs, optimize=trial.optimize))

    def fault(self, trial):
        """What goes wrong in a trial, or None."""
        try:
            self._run(trial)
        except Exception as error:  # a refusal, a crash of the converter and a failure of the runtime all count
            text = " ".join(line for line in str(error).split("\n") if not line.startswith("Exception from"))
            return f"{type(error).__name__}: {' '.join(text.split())[:400]}"
        return None

    def _run(self, trial):
        model = self.convert(trial)
        verify(model._graph)
        network = model.to_openvino()
        compiled = _core.compile_model(network, "CPU", _SETTINGS)
        for index in 0, 1:
            feed = {self.names[x]: x.samples[index] for x in self.inputs}
            reshaped = trial.reshape and index == 1
            if reshaped:
                compiled = _core.compile_model(self._reshaped(model, network, feed), "CPU", _SETTINGS)
            results = run_compiled(compiled, feed)
            for x, got in zip(trial.outputs, results, strict=True):
                tolerance = 0 if x.exact else TOLERANCE * self.program.peak
                _compare(got, x.samples[index], tolerance, f"{self.names[x]} in feed {index}")
            if not reshaped:
                assert_shapes_inferred(model, results)

    def _reshaped(self, model, network, feed):
        read = {name for port in network.inputs for name in port.get_names()}
        shapes = {name: list(x.shape) for name, x in feed.items() if name in read}
        if self.program.allows_empty:  # OpenVINO crashes on some statically empty tensors, which mo's reshape removes
            return model.reshape(shapes).to_openvino()
        network.reshape({name: ov.PartialShape(shape) for name, shape in shapes.items()})
        return network


def _compare(got, want, tolerance, label):
    assert (got.dtype, got.shape) == (want.dtype, want.shape), (
        f"{label} is {got.dtype}{got.shape}, not {want.dtype}{want.shape}"
    )
    wrong = ~(np.abs(got.astype(np.float64) - want.astype(np.float64)) <= tolerance)
    assert not wrong.any(), f"{label} has {got[wrong][:4]} for {want[wrong][:4]}: {wrong.sum()} of {wrong.size} differ"


def draw(seed):
    """A seed's program and its trials: one of the last tensors alone, so that ops can fuse, and one of them all."""
    program = Program(seed, GENERATORS)
    if seed < FIRST_IDIOM_SEED:
        program.grow(program.integer(5, 10))
    else:
        for table in [GENERATORS] * program.chance(0.2) + [IDIOMS] + [GENERATORS] * program.chance(0.3):
            program.grow(1, table)
    computed = tuple(x for step in program.steps if step.operands for x in step.results)
    read = {x for step in program.steps for x in step.operands}
    last = tuple(x for x in computed if x not in read)
    luck = random.Random(f"trials {seed}").random
    optimize_last = luck() < 0.8
    return program, [
        Trial(last, optimize_last, program.reshapeable and luck() < 0.2),
        Trial(computed, not optimize_last),
    ]


def fault_of(seed, once=False):
    program, trials = draw(seed)
    source = Source(program, trials[-1].outputs)
    for trial in [trials[seed % 3 == 0]] if once else trials:
        if fault := source.fault(trial):
            return f"{trial}: {fault}"
    return None
