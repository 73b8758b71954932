"""Runs the code of docs/migrating.md, and the old entry points."""

import contextlib
import re
import subprocess
import sys
import tempfile
import types
import unittest
from pathlib import Path
from unittest import mock

import numpy as np

import mo
from unit_tests.utils.graph_defs import AttrValue, graph_def, node, placeholder
from unit_tests.utils.oracle import assert_same, run_model

ROOT = Path(__file__).parents[1]
OLD_LAYER, LAYER, APPLICATION, OLD_OP, OP, OLD_PATTERN, PATTERN = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/migrating.md").read_text("utf-8"), re.DOTALL
)
X, Y = np.array([[-1, 0.25, 2], [0.5, -3, 1]], np.float32)
INPUTS, FEED = (placeholder("x", [3]), placeholder("y", [3])), {"x:0": X, "y:0": Y}
SHRINK = graph_def(
    INPUTS[0],
    node("a", "SoftShrink", "x", threshold=AttrValue(f=0.5)),
    node("b", "SoftShrink", "x", threshold=AttrValue(f=1.5)),
    node("z", "Sub", "a", "b"),
)
INFERRED = "TensorType(self.x.dtype, self.x.shape)"


def shrunk(x):
    return np.sign(x) * (np.maximum(abs(x) - 0.5, 0) - np.maximum(abs(x) - 1.5, 0))


class MigratingTest(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.enterContext(mock.patch.object(sys, "dont_write_bytecode", True))  # the file changes within a second

    def convert(self, graph, code, **flags):
        Path("extension.py").write_text(code)
        return mo.convert_model(graph, extensions="extension.py", **flags)

    def refusal(self, code):
        with self.assertRaises(mo.ConversionError) as caught:
            self.convert(SHRINK, code).save("model.xml")
        return str(caught.exception)


class ScriptTest(MigratingTest):
    def test_mo_tf_writes_what_mo_writes(self):
        Path("net.pb").write_bytes(graph_def(INPUTS[0], node("z", "Relu", "x")).SerializeToString())
        for script in "mo", "mo_tf":
            command = [sys.executable, ROOT / f"{script}.py", "--input_model", "net.pb", "-o", script]
            subprocess.run(command, check=True, capture_output=True)
        self.assertEqual(Path("mo_tf/net.xml").read_text(), Path("mo/net.xml").read_text())


class PointerTest(MigratingTest):
    def test_intels_imports(self):
        lines = [
            "from mo.front.common.replacement import FrontReplacementOp",
            "from mo.graph.graph import Graph",
            "from mo.ops.op import Op",
            "from mo.middle.replacement import MiddleReplacementPattern",
            "from mo.back.replacement import BackReplacementPattern",
            "from mo.middle.passes.eliminate import remove_op_node_with_data_node",
            "from mo.utils.error import Error",
            "from mo.front.extractor import add_input_op",
            "from mo.front.common.partial_infer.utils import mo_array",
            "import mo.front.extractor; mo.front.extractor.FrontExtractorOpCaffe",
            "import openvino.tools.mo",
            "from openvino.tools import mo",
            "from extensions.ops.elementwise import Add",
        ]
        for code in [*lines, OLD_LAYER, OLD_OP, OLD_PATTERN]:
            with self.subTest(code):
                self.assertRegex(self.refusal(code), r"extension.py, line 1\.\n.*docs/migrating.md")

    def test_without_openvino(self):
        with mock.patch.dict(sys.modules, {"openvino": None}):
            self.assertIn("docs/migrating.md", self.refusal(OLD_OP))

    def test_intels_methods_in_an_extractor(self):
        for call in "node.soft_get('name')", "Op.get_op_class_by_name('Relu')":
            with self.subTest(call):
                self.assertIn("docs/migrating.md", self.refusal(LAYER.replace("return cls.enabled", call)))

    def test_intels_classes_are_not_ignored_where_they_import(self):
        intel = types.ModuleType("openvino.tools.mo.back.replacement")
        intel.BackReplacementPattern = type("BackReplacementPattern", (), {"__module__": intel.__name__})
        code = f"{LAYER}\nfrom {intel.__name__} import *\nclass Mine(BackReplacementPattern): pass"
        with mock.patch.dict(sys.modules, {intel.__name__: intel}):
            self.assertRegex(self.refusal(code), "Mine from Intel's BackReplacementPattern.\n.*docs/migrating.md")

    def test_other_faults_get_no_pointer(self):
        for code in "import mozzarella", "import openvino.nothing", "from . import x", "'text'.nothing", "1 / 0":
            with self.subTest(code):
                self.assertNotIn("migrating", self.refusal(code))


class ReplacementTest(MigratingTest):
    def test_op(self):
        model = self.convert(graph_def(*INPUTS, node("z", "AbsDiff", "x", "y")), OP)
        assert_same(run_model(model, FEED)[0], abs(X - Y))

    def test_pattern_and_a_near_miss(self):
        for op, right, kinds in ("Exp", np.exp(Y), ["Add", "Exp"]), ("Tanh", np.tanh(Y), ["Exp", "Multiply", "Tanh"]):
            graph = graph_def(*INPUTS, node("a", "Exp", "x"), node("b", op, "y"), node("z", "Mul", "a", "b"))
            model = self.convert(graph, PATTERN)
            self.assertEqual(sorted(op.type_name for op in model.graph if op.inputs and op.outputs), kinds)
            assert_same(run_model(model, FEED)[0], np.exp(X) * right)


class CustomLayerTest(MigratingTest):
    def application(self, model):
        model.save("model.xml")
        names = {}
        exec(APPLICATION.replace('"CPU"', '"CPU", {"INFERENCE_PRECISION_HINT": "f32"}'), names)
        return names["compiled"]

    def test_openvino_runs_it(self):
        for flags in {}, {"input_shape": "[?]"}, {"openvino_version": "2024.6", "compress_to_fp16": True}:
            with self.subTest(flags):
                assert_same(self.application(self.convert(SHRINK, LAYER, **flags))(X)[0], shrunk(X))
                layer = 'type="SoftShrink" version="extension">\n\t<data threshold="0.5"/>'
                self.assertIn(layer, Path("model.xml").read_text())

    def test_a_reshape_infers_it_again(self):
        model, x = self.convert(SHRINK, LAYER).reshape({"x": [9]}), np.linspace(-2, 2, 9, dtype=np.float32)
        self.assertEqual(model.outputs[0].shape, (9,))
        assert_same(self.application(model)(x)[0], shrunk(x))

    def test_a_dynamic_output(self):
        model = self.convert(SHRINK, LAYER.replace(INFERRED, "TensorType('float32', [None])"))
        self.assertEqual(model.outputs[0][2:], (np.float32, (None,)))

    def test_the_saved_ir_is_refused(self):
        xml = self.convert(SHRINK, LAYER).save("model.xml")
        for read in mo.read_model, mo.inspect, lambda path: mo.reshape(path, input="x[5]", output_dir="out"):
            with self.assertRaisesRegex(mo.ConversionError, r"\(SoftShrink\): it is a custom layer.*\n.*--extensions"):
                read(xml)

    def test_what_would_run_it_names_it(self):
        self.assertRaisesRegex(mo.ConversionError, "SoftShrink", mo.Session, self.convert(SHRINK, LAYER))
        self.assertRaisesRegex(mo.ConversionError, "SoftShrink", mo.check, SHRINK, extensions="extension.py")

    def test_a_fault_in_a_later_inference_is_the_extensions(self):
        model = self.convert(SHRINK, LAYER.replace("self.x.shape", "[{3: 3}[self.x.shape[0]]]"))
        with self.assertRaisesRegex(mo.ConversionError, "SoftShrink.infer failed: KeyError"):
            model.reshape({"x": [4]})

    def test_mistakes_are_explained(self):
        cases = [
            (', opset="extension"', "", "SoftShrink has no opset"),
            ('"extension"', '"opset8"', "as a number"),
            ('"extension"', "'a\"b'", "cannot be a layer's type or version"),
            ("def infer", "def other", r"define infer\(self\)"),
            (INFERRED, "self.x.shape", "must return a TensorType"),
            ("self.x.shape", "[-1]", "cannot be -1"),
            ('node.pb.attr["threshold"].f', "b'text'", "'threshold' of SoftShrink .* bytes"),
        ]
        for old, new, pattern in cases:
            with self.subTest(pattern):
                self.assertRegex(self.refusal(LAYER.replace(old, new)), pattern)
