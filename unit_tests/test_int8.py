"""The recipe in docs/int8.md."""

import importlib.util
import os
import re
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np
import openvino as ov
import tensorflow as tf

import mo
from unit_tests.middle.simplify.test_loops import dense, gru, lstm, unrolled
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import floats

PAGE = Path(__file__).parents[1] / "docs" / "int8.md"


def network(x):
    x = tf.nn.relu(tf.nn.conv1d(x, floats(3, 3, 3, low=-0.5, high=0.5), 1, "SAME"))
    return dense(unrolled(lstm, 2, x)[1][0], unrolled(gru, 1, x)[1][0], width=8)


@unittest.skipUnless(importlib.util.find_spec("nncf"), "needs nncf")
class RecipeTest(unittest.TestCase):
    @mock.patch.dict(os.environ, NNCF_CI="1")  # no telemetry
    def test_a_recurrent_model_stays_accurate(self):
        recipe = {}
        exec(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)[1], recipe)
        function = tf.function(network, autograph=False).get_concrete_function(tf.TensorSpec([None, 6, 3]))
        model, samples = mo.convert_model(function), floats(20, 1, 6, 3)
        self.assertEqual([op_counts(model)[name] for name in ("LSTMSequence", "GRUSequence")], [1, 1])
        with TemporaryDirectory() as folder:
            model.save(f"{folder}/float.xml")
            recipe["quantize"](f"{folder}/float.xml", list(samples), f"{folder}/int8.xml")
            self.assertIn('type="FakeQuantize"', Path(folder, "int8.xml").read_text("utf-8"))
            got = ov.Core().compile_model(f"{folder}/int8.xml", "CPU", {"INFERENCE_PRECISION_HINT": "f32"})(
                samples[:, 0]
            )[0]
        want = function(samples[:, 0]).numpy()
        self.assertLess(np.linalg.norm(got - want) / np.linalg.norm(want), 0.02)
