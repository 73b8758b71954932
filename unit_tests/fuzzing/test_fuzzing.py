import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

from .conditioning import RealProgram
from .generators.strings import StringProgram
from .kinds import FIRST_IDIOM_SEED, FIRST_SERVING_SEED, draw
from .trials import Source, Trial


class FuzzingTest(unittest.TestCase):
    def assert_clean(self, start):
        """One shard, so that the test runner can spread the seeds over its workers."""
        command = [sys.executable, "-m", "unit_tests.fuzzing", "--start", str(start), "--count", "75"]
        run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)

        self.assertIn("75 graphs, 0 failed", run.stdout, run.stderr[-2000:])

    def test_the_first_random_graphs(self):
        self.assert_clean(0)

    def test_the_next_random_graphs(self):
        self.assert_clean(75)

    def test_the_first_idioms(self):
        self.assert_clean(FIRST_IDIOM_SEED)

    def test_the_next_idioms(self):
        self.assert_clean(FIRST_IDIOM_SEED + 75)

    def test_text_and_the_rarer_ops(self):
        self.assert_clean(FIRST_SERVING_SEED)

    def test_through_the_lite_converter(self):
        command = [sys.executable, "-m", "unit_tests.fuzzing", "--lite", "--count", "25"]
        run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)

        self.assertRegex(run.stdout, r"(?m)^([5-9]|\d\d) graphs, 0 failed", run.stderr[-2000:])

    def test_a_wrong_answer_is_noticed(self):
        program, (trial, _) = draw(0)
        output = trial.outputs[0]
        output.samples[1] = (output.samples[1] == 0).astype(output.dtype)

        self.assertRegex(Source(program, trial.outputs).fault(trial), "in ONNX: .* in feed 1.*; in IR: .* in feed 1")

    def test_a_missing_trailing_nul_is_noticed(self):
        program = StringProgram(0, {})
        y = program.apply(tf.identity, program.given([np.array([b"a"], object)] * 2))
        y.samples[1] = np.array([b"a\0"], object)

        self.assertIn("in feed 1", Source(program, [y]).fault(Trial((y,), optimize=True)))

    def test_only_compressed_weights_widen_the_tolerance(self):
        for columns, is_noticed in (16, True), (17, False):
            program = RealProgram(0, {})
            x = program.fed([(2, 2), (64, 64)], program.normal)
            y = program.apply(tf.matmul, x, program.constant(program.normal([64, columns])))
            y.samples[1] = y.samples[1] * np.float32(1.005)

            fault = Source(program, [y]).fault(Trial((y,), optimize=True, fp16=True))
            self.assertEqual("in feed 1" in str(fault), is_noticed, fault)
            self.assertEqual(fault is None, not is_noticed, fault)


class ConditioningTest(unittest.TestCase):
    def tolerances(self, function, values):
        program = RealProgram(0, {})
        return program.apply(function, program.given([np.float32(values)] * 2)).tolerances[0]

    def test_the_tolerance_is_relative_in_a_tail(self):
        self.assertLess(self.tolerances(tf.nn.softplus, [-40])[0], 1e-3 * np.exp(-40))

    def test_cancellation_keeps_the_absolute_error_of_the_operands(self):
        (tolerance,) = self.tolerances(lambda x: x - 37.75, [37.77])

        self.assertTrue(np.spacing(np.float32(37.77)) < tolerance < np.spacing(np.float16(37.77)) / 20, tolerance)

    def test_only_an_element_beside_a_discontinuity_may_jump(self):
        beside, far = self.tolerances(tf.floor, [np.nextafter(np.float32(3), 0), 2.5])

        self.assertGreaterEqual(beside, 1)
        self.assertLess(far, 1e-4)
