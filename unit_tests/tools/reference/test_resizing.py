import tempfile
import unittest
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.tools.reference import TensorFlowError
from unit_tests.utils.oracle import build_graph, floats


def stepping(x, start=0):
    """Reads a table of 6 rows inside a loop, where shape inference does not see it."""

    def step(i, total):
        return i + 1, total + x[:, i] * tf.gather(floats(6, 3), start + i)

    return tf.while_loop(lambda i, _: i < tf.shape(x)[1], step, (0, tf.zeros([1, 3])))[1]


class FallbackTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.graph, self.outputs = build_graph(stepping, [floats(1, 2, 3)], [(1, None, 3)])

    def test_a_check_falls_back_and_says_so(self):
        report = mo.check(self.graph, output=self.outputs)
        self.assertTrue(report["agrees"])
        self.assertRegex(report["warnings"][-1], r"x0:0\[1,4,3\].*not in \[0, 6\)")

    def test_every_data_set_of_a_test_case_falls_back(self):
        summary = mo.testcase(self.graph, self.folder, output=self.outputs, data_sets=2)
        self.assertEqual([data_set["inputs"][0]["shape"] for data_set in summary["data_sets"]], [[1, 4, 3]] * 2)

    def test_given_inputs_are_not_replaced(self):
        np.save(path := self.folder / "x.npy", floats(1, 7, 3))
        with self.assertRaisesRegex(TensorFlowError, r"not in \[0, 6\)"):
            mo.check(self.graph, output=self.outputs, input_data=path)

    def test_the_error_stands_if_no_dimensions_work(self):
        graph, outputs = build_graph(lambda x: stepping(x, 6), [floats(1, 2, 3)], [(1, None, 3)])
        with self.assertRaisesRegex(TensorFlowError, "with -i"):
            mo.check(graph, output=outputs)
