import contextlib
import io
import tempfile
import unittest
from pathlib import Path

import numpy as np

from mo import read_model
from mo.cli.main import main
from mo.target import Target

GRAPH = """
node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "y" op: "Placeholder" attr { key: "dtype" value { type: DT_INT32 } } }
node { name: "z" op: "OP" input: "x" input: "y" attr { key: "T" value { type: DT_INT32 } } }
"""


class OpenvinoVersionTest(unittest.TestCase):
    def setUp(self):
        self.xml = Path(self.enterContext(tempfile.TemporaryDirectory()), "model.xml")

    def convert(self, op, *flags):
        """The exit status, and all that was printed."""
        source, text = self.xml.with_suffix(".pbtxt"), io.StringIO()
        source.write_text(GRAPH.replace("OP", op))
        with contextlib.redirect_stdout(text), contextlib.redirect_stderr(text):
            status = main([str(source), "--input", "x[4],y[4]", "--output_model", str(self.xml), *flags])
        return status, text.getvalue()

    def test_the_summary_names_the_release_only_if_it_matters(self):
        note = "needs OpenVINO 2024.6 or later; for an older one, pass --openvino_version (2023.3 or later)."
        self.assertIn(note, self.convert("RightShift")[1])
        self.assertNotIn("needs OpenVINO", self.convert("AddV2")[1])
        self.assertNotIn("needs OpenVINO", self.convert("RightShift", "--openvino_version", "2024.6")[1])

    def test_each_release_gets_its_own_opsets(self):
        for version, has_opset15 in ("2023.3", False), ("2024.1.0", False), ("2024.6", True), ("2031.0", True):
            self.assertEqual(self.convert("RightShift", "--openvino_version", version)[0], 0)
            self.assertEqual("opset15" in self.xml.read_text(), has_opset15, version)

    def test_the_ir_records_its_target(self):
        name = "decompose_integer_abs"
        _, text = self.convert("Less", "--openvino_version", "2023.3.0-13775", "--disable_workarounds", name)
        self.assertIn(f"[ WARNING ] --disable_workarounds leaves out {name}", text)
        model = read_model(self.xml).reshape({"x": [2], "y": [2]})
        self.assertEqual(model._target, Target((2023, 3), disabled=frozenset([name])))
        self.assertEqual(model.outputs[0][2:], (np.dtype(bool), (2,)))

    def test_a_disabled_workaround_is_left_out(self):
        for flags, is_kept in ([], False), (["--disable_workarounds", "compare_integers_by_difference"], True):
            self.convert("Less", "--openvino_version", "2024.6", *flags)
            self.assertEqual('type="Less"' in self.xml.read_text(), is_kept)

    def test_bad_values_are_refused(self):
        for flag, value, message in (
            ("--openvino_version", "2022.3", "Use 2023.3 or later"),
            ("--openvino_version", "2024", "as in 2024.6"),
            ("--disable_workarounds", "lower_rigth_shift", "Did you mean 'lower_right_shift'"),
        ):
            status, text = self.convert("Less", flag, value)
            self.assertNotEqual(status, 0)
            self.assertIn(message, text)
            self.assertFalse(self.xml.exists())
