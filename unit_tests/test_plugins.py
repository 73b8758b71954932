import importlib
import re
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from flatbuffers import flexbuffers

import mo
from mo.front.extractor import extractor
from mo.middle.rules import rule
from mo.ops.elementwise import Multiply
from unit_tests.utils.graph_defs import AttrValue, graph_def, node, placeholder
from unit_tests.utils.lite import LiteGraph
from unit_tests.utils.oracle import assert_same, run_model

OP_EXAMPLE, LITE_EXAMPLE, RULE_EXAMPLE = re.findall(
    r"```python\n(.*?)```", (Path(__file__).parents[1] / "docs/extensions.md").read_text("utf-8"), re.DOTALL
)
X = np.array([-1, 0.5, 2], np.float32)
CUSTOM = graph_def(placeholder("x", [3]), node("y", "ScaledTanh", "x", scale=AttrValue(f=3)))
CUBE = graph_def(placeholder("x", [3]), node("square", "Mul", "x", "x"), node("y", "Mul", "square", "x"))
RELU = graph_def(placeholder("x", [3]), node("y", "Relu", "x"))
HEADER = "from mo.front.extractor import extractor\n"


def answer(graph, *extensions):
    return run_model(mo.convert_model(graph, extensions=list(extensions)), {"x:0": X})[0]


class PluginsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def test_the_documented_op(self):
        self.assertLessEqual(len(OP_EXAMPLE.splitlines()), 10)
        assert_same(answer(CUSTOM, str(self.write("my_ops.py", OP_EXAMPLE))), 3 * np.tanh(X))

    def test_the_documented_lite_op(self):
        path = self.write("affine.py", LITE_EXAMPLE)
        for options, want in ({"scale": 2.5}, 2.5 * X), ({"scale": 2, "shift": -1.0}, 2 * X - 1):
            g = LiteGraph()
            content = g.finish(g.op("Affine", [g.input(X)], flexbuffers.Dumps(options)))
            assert_same(run_model(mo.convert_model(content, extensions=path), g.feed)[0], want)

    def test_the_documented_rule(self):
        model = mo.convert_model(CUBE, extensions=self.write("cube.py", RULE_EXAMPLE))
        kinds = [op.get_type_name() for op in model.to_openvino().get_ordered_ops()]
        self.assertEqual((kinds.count("Power"), kinds.count("Multiply")), (1, 0))
        assert_same(run_model(model, {"x:0": X})[0], X**3)

    def test_a_folder_is_a_package(self):
        self.write("util.py", "STEP = 5")
        body = "from ..util import STEP\n@extractor('Relu')\ndef f(b, node, x): return b.add(x, STEP)"
        self.write("front/relu.py", HEADER + body)
        assert_same(answer(RELU, self.folder), X + 5)

    def test_an_override_holds_for_one_conversion_and_the_last_wins(self):
        double = extractor("Relu")(lambda b, node, x: b.mul(x, 2))
        triple = extractor("Relu", accepts=(object,))(lambda b, node, x: b.mul(x, 3))
        assert_same(answer(RELU, triple), X * 3)
        assert_same(answer(RELU, triple, double), X * 2)
        assert_same(answer(RELU), np.maximum(X, 0))

    def test_modules_and_entry_points(self):
        self.write("installed_ops.py", OP_EXAMPLE)
        self.addCleanup(sys.modules.pop, "installed_ops", None)
        with mock.patch.object(sys, "path", [str(self.folder), *sys.path]):
            assert_same(answer(CUSTOM, importlib.import_module("installed_ops")), 3 * np.tanh(X))
            self.assertRaisesRegex(mo.ConversionError, "unsupported op", answer, CUSTOM)
            self.write("ops-1.dist-info/METADATA", "Name: ops\nVersion: 1\n")
            self.write("ops-1.dist-info/entry_points.txt", "[mo.extensions]\nops = installed_ops\n")
            assert_same(answer(CUSTOM), 3 * np.tanh(X))

    def test_errors_in_an_extension_are_explained(self):
        relu = HEADER + "@extractor('Relu')\ndef f(b, node, x):\n"
        cases = {
            "syntax.py": ("\ndef (", r"SyntaxError.*syntax.py, line 2"),
            "imports.py": ("\n\nimport no_such_module", r"no_such_module.*imports.py, line 3"),
            "raises.py": (relu + "    return b.no_such_method(x)", r"'y'.*AttributeError.*raises.py, line 4"),
            "silent.py": (relu + "    pass", "returned None"),
            "empty.py": ("", "no extractor"),
            "libops.so.1": ("", "compiled library.*Python file"),
        }
        for name, (text, pattern) in cases.items():
            with self.subTest(name), self.assertRaisesRegex(mo.ConversionError, f"(?s){pattern}"):
                answer(RELU, self.write(name, text))
        self.assertRaisesRegex(mo.ConversionError, "does not exist", answer, RELU, self.folder / "missing")

    def test_a_broken_rule_is_explained(self):
        cases = {
            r"ZeroDivisionError.*test_plugins.py, line": lambda b, op: 1 / 0,
            "in place of": lambda b, op: b.unsqueeze(op.inputs[0], [0]),
            "reads the op that it replaces": lambda b, op: b.add(op.output, 1),
        }
        for pattern, rewrite in cases.items():
            with self.subTest(pattern), self.assertRaisesRegex(mo.ConversionError, f"(?s){pattern}"):
                answer(CUBE, rule(Multiply)(rewrite))
