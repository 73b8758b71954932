"""Release 0.1.0 wrote the files in `stored`. Never write them again: they show that users' files still open."""

import collections
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import mo
from mo.tools.inputs.tensor_files import read_data_sets

STORED = Path(__file__).with_name("stored")
EVERY_OP = STORED / "every_op.xml"  # a layer of each op class, in each opset that the release wrote it in
TEST_CASE = STORED / "preprocessed"  # with FP16 weights, a bounded batch, a layout, means, a scale and a renamed output


def layer_counts(xml):
    return collections.Counter((x.get("type"), x.get("version")) for x in ElementTree.parse(xml).iter("layer"))


class StoredFilesTest(unittest.TestCase):
    def test_every_op_is_read_and_computes_the_same_when_saved_again(self):
        saved = mo.read_model(EVERY_OP).save(Path(self.enterContext(tempfile.TemporaryDirectory()), "model"))
        self.assertEqual(layer_counts(EVERY_OP) - layer_counts(saved), {})
        rng = np.random.default_rng(0)
        inputs = {
            "x": rng.uniform(0.1, 0.9, (1, 4)).astype(np.float32),
            "image": rng.uniform(-1, 1, (1, 4, 2, 2)).astype(np.float32),
            "n": np.int32([2, 1]),
            "flags": np.array([True, False]),
            "text": np.array([b"one", b"three"], object),
        }
        expected, actual = (mo.Session(xml).run(inputs) for xml in (EVERY_OP, saved))
        self.assertEqual(list(actual), list(expected))
        for name in expected:
            np.testing.assert_allclose(actual[name], expected[name], 1e-6, err_msg=name)

    def test_a_test_case_still_verifies(self):
        report = mo.check(TEST_CASE)
        self.assertEqual([(x["tensor"], x["status"]) for x in report["outputs"]], [("features", "ok")])

    def test_its_ir_keeps_its_ports_and_preprocessing_after_a_reshape(self):
        model = mo.read_model(TEST_CASE / "model.xml").reshape({"image": [2, 3, 4, 4]})
        ports = [(port.name, port.dtype, port.shape) for port in model.inputs + model.outputs]
        self.assertEqual(ports, [("image:0", np.uint8, (2, 3, 4, 4)), ("features", np.float32, (2, 2, 2, 40))])
        data_sets = read_data_sets(TEST_CASE)
        batch = mo.Session(model).run(np.concatenate([inputs["image:0"] for inputs, _ in data_sets]))["features"]
        released = mo.Session(TEST_CASE / "model.xml")
        for actual, (inputs, _) in zip(batch, data_sets, strict=True):
            np.testing.assert_allclose(actual, released.run(inputs)["features"][0], 1e-5, 1e-5)
