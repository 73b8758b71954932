"""Passes programs through TensorFlow's Lite converter, and compares the conversions of those files with LiteRT."""

from typing import NamedTuple

import tensorflow as tf

import mo
from mo.ir.verify import verify
from unit_tests.utils.lite import from_tensorflow, run_litert
from unit_tests.utils.oracle import assert_shapes_inferred, run_compiled

from .isolation import in_parallel
from .kinds import draw
from .trials import compare, compiled_for_fuzzing, one_line, tolerance_of

_BATCH = 50  # seeds


class Case(NamedTuple):
    content: bytes
    feeds: list
    answers: list
    tolerances: list


def faults_of(seeds, jobs):
    """Yields each seed's fault, None, or NotImplemented where LiteRT gives no answer to compare with."""
    for start in range(0, len(seeds), _BATCH):
        # In processes of their own, so that a crash of TensorFlow's converter or of LiteRT is not taken for ours.
        cases = list(in_parallel(case_of, seeds[start : start + _BATCH], jobs))
        faults = in_parallel(fault_of, [case for case in cases if isinstance(case, Case)], jobs)
        yield from (next(faults) if isinstance(case, Case) else NotImplemented for case in cases)


def case_of(seed):
    """None unless LiteRT agrees with TensorFlow, because the tolerances hold only for TensorFlow's values."""
    program, (trial, *_) = draw(seed)
    inputs = {f"x{i}": x for i, x in enumerate(program.needed(trial.outputs)[1])}

    def function(*values):
        return program.replay(zip(inputs.values(), values, strict=True), trial.outputs)

    specs = [tf.TensorSpec(program.inputs.get(x, x.shape), x.dtype, name) for name, x in inputs.items()]
    feeds = [{name: x.samples[index] for name, x in inputs.items()} for index in (0, 1)]
    tolerances = [[tolerance_of(program, y, index) for y in trial.outputs] for index in (0, 1)]
    try:
        content = from_tensorflow(function, *specs)
        answers = [run_litert(content, [feed])[0] for feed in feeds]
        for index, answer in enumerate(answers):
            for got, y, tolerance in zip(answer, trial.outputs, tolerances[index], strict=True):
                compare(got, y.samples[index], tolerance, "LiteRT's answer")
    except Exception:  # the converter and LiteRT refuse in many ways
        return None
    return Case(content, feeds, answers, tolerances)


def fault_of(case):
    try:
        model = mo.convert_model(case.content)
        verify(model._legalized)
        compiled = compiled_for_fuzzing(model.to_openvino())
        for index, feed in enumerate(case.feeds):
            results = run_compiled(compiled, feed)
            expected = zip(model.outputs, results, case.answers[index], case.tolerances[index], strict=True)
            for port, got, want, tolerance in expected:
                # Each of the two may be a whole tolerance from TensorFlow.
                compare(got, want, 2 * tolerance, f"{port.name} in feed {index}")
            assert_shapes_inferred(model, results)
    except Exception as error:
        return one_line(error)
    return None
