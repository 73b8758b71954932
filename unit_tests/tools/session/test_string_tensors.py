from pathlib import Path

import numpy as np
import openvino as ov
import tensorflow as tf
from openvino import opset15

import mo
from mo.tools.check.saved import read_saved
from mo.tools.session.string_tensors import string_array, string_tensor
from unit_tests.tools.check.test_check import CheckCase

TEXTS = np.array([[b"cat\0", b""], [b"\0\0", b"\xff\0a"]], object)
# In format version 1. Never write it again: it proves that users' folders still open.
STORED = Path(__file__).with_name("stored_string_test_case")
APPENDING_NUL = """
import numpy as np
from mo.front.extractor import extractor

@extractor("GatherV2")
def gather(b, node, words, ids, axis):
    return b.gather(b.const(np.array([word + b"\\0" for word in words.require("words")], object)), ids, 0)
"""


class StringsTest(CheckCase):
    def test_openvino_sees_the_exact_lengths(self):
        texts = opset15.parameter([2, 2], ov.Type.string)
        unpack = ov.compile_model(ov.Model(opset15.string_tensor_unpack(texts).outputs(), [texts]), "CPU")
        begins, ends, _ = unpack(string_tensor(TEXTS)).to_tuple()
        self.assertEqual((ends - begins).tolist(), [[4, 0], [2, 3]])

    def test_any_shape_comes_back(self):
        for texts in TEXTS, TEXTS.T, TEXTS[:0], TEXTS[0, 0, ...], TEXTS[0, 1:], TEXTS[1, 1, ...]:
            back = string_array(string_tensor(texts))
            self.assertEqual((back.shape, back.tolist()), (texts.shape, texts.tolist()))

    def test_a_session_keeps_them(self):
        self.save(lambda x: tf.concat([x, x], 0), TEXTS)
        session = mo.Session(mo.convert_model("net.pb"))
        for given in TEXTS, TEXTS.tolist():
            self.assertEqual(session.run({"x0": given})[0].tolist(), TEXTS.tolist() * 2)

    def test_check_and_its_files_keep_them(self):
        self.save(lambda x: tf.concat([x, x], 0), TEXTS[0])
        Path("words.txt").write_bytes(b"cat\0\ndog\n")
        mo.testcase("net.pb", "case", input_data="words.txt")
        self.check(model="case")
        self.check("-i", "words.txt", "--dump", "dump")
        self.check("--reference", "dump")
        for folder in "case", "dump":
            (saved,) = read_saved(Path(folder), [], mo.convert_model("net.pb").outputs)
            self.assertEqual(saved.outputs[0].tolist(), [b"cat\0", b"dog"] * 2)

    def test_check_reports_a_trailing_nul(self):
        self.save(lambda ids: tf.gather(["cat", "dog"], ids), np.int32([0, 1]))
        self.check("-i", "inputs.npz")
        Path("nul.py").write_text(APPENDING_NUL)
        report = self.check("-i", "inputs.npz", "--extensions", "nul.py", status=3)
        self.assertIn(r"b'cat\x00' should be b'cat'", report["outputs"][0]["problem"])

    def test_a_test_case_whose_constants_end_in_nuls_verifies_with_a_warning(self):
        (warning,) = self.check(model=str(STORED))["warnings"]
        self.assertIn("NUL", warning)
        self.check("--reference", str(STORED), model=str(STORED / "model.xml"), status=3)

    def test_a_new_test_case_keeps_the_nuls_that_belong_to_its_constants(self):
        self.save(lambda ids: tf.gather(tf.constant(TEXTS), ids), np.int32([0, 1]))
        mo.testcase("net.pb", "case", input_data="inputs.npz")
        self.assertEqual(self.check(model="case")["warnings"], [])
