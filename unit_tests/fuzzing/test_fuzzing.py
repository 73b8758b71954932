import subprocess
import sys
import unittest
from pathlib import Path

from .trials import FIRST_IDIOM_SEED, Source, draw


class FuzzingTest(unittest.TestCase):
    def assert_clean(self, start):
        command = [sys.executable, "-m", "unit_tests.fuzzing", "--start", str(start), "--count", "150"]
        run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)

        self.assertIn("150 graphs, 0 failed", run.stdout, run.stderr[-2000:])

    def test_random_graphs_give_tensorflows_answers(self):
        self.assert_clean(0)

    def test_idioms_give_tensorflows_answers(self):
        self.assert_clean(FIRST_IDIOM_SEED)

    def test_a_wrong_answer_is_noticed(self):
        program, (trial, _) = draw(0)
        output = trial.outputs[0]
        output.samples[1] = (output.samples[1] == 0).astype(output.dtype)

        self.assertIn("in feed 1", Source(program, trial.outputs).fault(trial))
