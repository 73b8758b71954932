import contextlib
import io
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

import mo
from mo.cli.main import main
from mo.convert import convert
from mo.errors import ConversionError, OptionError, UnsupportedError
from mo.middle.lower import linear_quantization
from mo.options.parse import parse_options
from mo.tools.inputs.random import seeded_inputs
from mo.tools.reference import lite
from mo.tools.reference.runtimes import reference_for
from unit_tests.utils.lite import LiteGraph, options, run_litert

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-1, 1, (2, 4)).astype(np.float32)
WEIGHTS = RANDOM.integers(-127, 128, (4, 4)).astype(np.int8)


def named(graph, name, dtype=np.float32, **quantization):
    return graph.tensor(dtype, (2, 4), name=name, **quantization)


def arithmetic(last="NEG", custom=None):
    """y = last(x + w) * (x + w)"""
    g = LiteGraph()
    total = g.op("ADD", [g.input(X, name="x:0"), g.input(X, name="w")], options("AddOptions"), named(g, "sum"))
    other = g.op(last, [total], custom, named(g, "other"))
    return g.finish(g.op("MUL", [other, total], options("MulOptions"), named(g, "y")))


def dense(g, x, output):
    return g.op("FULLY_CONNECTED", [x, g.const(WEIGHTS, scale=0.01), None], options("FullyConnectedOptions"), output)


def quantized():
    g = LiteGraph()
    x = g.input(np.zeros((2, 4), np.int8), name="x", scale=0.02, zero_point=3)
    hidden = dense(g, x, named(g, "hidden", np.int8, scale=0.05, zero_point=-7))
    y = dense(g, hidden, named(g, "y", np.int8, scale=0.125, zero_point=5))
    return g.finish([y, g.op("DEQUANTIZE", [y], outputs=named(g, "real"))])


def reference(content, **flags):
    parsed = parse_options({"input_model": content, **flags})
    return reference_for(parsed, convert(parsed))


def printed(*argv):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(output):
        status = main(list(map(str, argv)))
    return status, output.getvalue()


class ReferenceTest(unittest.TestCase):
    def test_flags_apply_to_the_source(self):
        large = np.tile(X, (3, 1))
        for flags, feed, want in [
            ({}, {"x:0": X, "w": 2 * X}, -9 * X * X),
            ({"input": "sum"}, {"sum": X}, -X * X),
            ({"input": "other,sum"}, {"other": X, "sum": 2 * X}, 2 * X * X),
            ({"input": "1:y"}, {"1:y": 3 * X, "x:0": X, "w": X}, -6 * X * X),
            ({"output": "other"}, {"x:0": X, "w": X}, -2 * X),
            ({"input": "w[1]->[2]", "output": "sum"}, {"x:0": X}, X + 2),
            ({"input": "sum[?,4]"}, {"sum": large}, -large * large),
            ({"input": "sum", "mean_values": "[1]", "scale": 2}, {"sum": X}, -(((X - 1) / 2) ** 2)),
            ({"input": "sum", "layout": "sum(nc->cn)"}, {"sum": X.T}, -X * X),
        ]:
            with self.subTest(**flags):
                np.testing.assert_allclose(reference(arithmetic(), **flags).run(feed)[0][0], want, 1e-5)
                self.assertEqual(mo.check(arithmetic(), **flags)["verdict"], "agrees")

    def test_each_signature_runs_its_subgraph(self):
        g, other = LiteGraph(), LiteGraph()
        other.model = g.model
        g.model.subgraphs.append(other.subgraph)
        other.subgraph.outputs = [other.op("ABS", [other.input(X)])]
        ports = {"inputs": [schema.TensorMapT("a", 0)], "outputs": [schema.TensorMapT("b", 1)]}
        g.model.signatureDefs = [
            schema.SignatureDefT(**ports, signatureKey=x, subgraphIndex=n) for n, x in enumerate("fg")
        ]
        content = g.finish(g.op("NEG", [g.input(X)]))
        for signature, want in ("f", -X), ("g", abs(X)):
            np.testing.assert_array_equal(reference(content, signature=signature).run({"a": X})[0][0], want)
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "m.tflite")).write_bytes(content)
            facts = mo.inspect(path)
        self.assertEqual(facts["signatures"][1], {"name": "g", "tags": [], "inputs": ["a"], "outputs": ["b"]})
        self.assertTrue(facts["verified"] and facts["command"].endswith("--signature f"))

    def test_state_lasts_from_run_to_run(self):
        g = LiteGraph()
        state = named(g, "state")
        g.subgraph.tensors[state].isVariable = True
        identity, bias = g.const(np.eye(4, dtype=np.float32)), g.const(np.zeros(4, np.float32))
        inputs = [g.input(X, name="x"), identity, identity, bias, state]
        source = reference(g.finish(g.op("RNN", inputs, options("RNNOptions"), named(g, "y"))))
        for count in 1, 2, 3:
            np.testing.assert_allclose(source.run({"x": X})[0][0], count * X, 1e-6)

    def test_litert_never_sees_a_flex_op(self):
        content = arithmetic("FlexNeg", flexbuffers.Dumps(["Neg", ""]))
        with mock.patch.object(lite, "Interpreter", wraps=lite.Interpreter) as interpreter:
            self.assertTrue(mo.check(content, output="sum")["agrees"])
            self.assertNotIn(b"Flex", interpreter.call_args.kwargs["model_content"])
            interpreter.reset_mock()
            with self.assertRaisesRegex(UnsupportedError, "LiteRT cannot run the op TFL.Custom.FlexNeg"):
                mo.check(content)
            interpreter.assert_not_called()

    def test_a_custom_op_that_litert_lacks_is_named(self):
        with self.assertRaisesRegex(UnsupportedError, r"(?s)LiteRT cannot run the op TFL\.Custom\.Odd\..*--reference"):
            lite._Run(arithmetic("Odd")).invoke({0: X, 1: X}, [4])

    def test_without_litert_the_extra_is_named(self):
        with mock.patch.dict(sys.modules, {"ai_edge_litert.interpreter": None}):
            del sys.modules[lite.__name__]
            with self.assertRaisesRegex(ConversionError, r"(?s)needs LiteRT.*check"):
                reference(arithmetic())

    def test_tensorflow_is_not_imported(self):
        code = "import sys, mo; print(mo.check(sys.stdin.buffer.read())['agrees'], 'tensorflow' in sys.modules)"
        root = Path(mo.__file__).parents[1]
        done = subprocess.run(
            [sys.executable, "-c", code], input=quantized(), capture_output=True, cwd=root, check=True
        )
        self.assertEqual(done.stdout.split(), [b"True", b"False"])

    def test_dynamic_range_weights_are_dequantised_and_the_verdict_says_so(self):
        g = LiteGraph()
        content = g.finish(dense(g, g.input(X, name="x"), named(g, "y")))
        source, exact = reference(content), X @ WEIGHTS.T * 0.01
        np.testing.assert_allclose(source.run({"x": X})[0][0], exact, 1e-5)
        gap = abs(run_litert(content, [g.feed])[0][0] - exact).max() / abs(exact).max()
        self.assertIn(f"by {gap:.1e} of", source.caveat)
        self.assertEqual(mo.check(content)["conclusion"], "The IR agrees with LiteRT on dequantised weights.")


class QuantizedTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder, self.path = Path(folder.name), Path(folder.name, "m.tflite")
        self.path.write_bytes(quantized())

    def test_inner_tensors_are_compared_in_steps(self):
        report = mo.check(self.path, html=self.folder / "page.html")
        self.assertLessEqual({"x", "hidden", "y"}, {row["tensor"] for row in report["layers"]})
        self.assertTrue(all(row["own_steps"] <= 1 for row in report["layers"]))
        self.assertIn('"own_steps"', (self.folder / "page.html").read_text("utf-8"))
        self.assertRegex(printed("check", self.path)[1], r"(?s)ok +\d steps? +\d steps? +hidden.*5 steps if quantised")

    def test_a_wrong_layer_is_found(self):
        with mock.patch.object(linear_quantization, "tie_breakers", return_value=(0.2, 0)):
            report = mo.check(self.path)
        self.assertEqual((report["verdict"], report["first_mismatch"]), ("differs", "hidden"))

    def test_a_test_case_keeps_the_steps(self):
        mo.testcase(self.path, case := self.folder / "case")
        self.assertEqual([row["steps"] <= 1 for row in mo.check(case)["outputs"]], [True, True])
        (file := case / "test_data_set_0/quantization.json").write_text(json.dumps([{"scale": 0}]))
        with self.assertRaisesRegex(OptionError, f"{file.name} is damaged"):
            mo.check(case)

    def test_the_tolerance_is_in_steps_for_integers_and_floats(self):
        feed = {"x": np.full((2, 4), 3, np.int8)}  # zeros, so the outputs are too
        for off, flags, agrees in (5, {}, True), (6, {}, False), (6, {"tolerance_steps": 6}, True):
            outputs = {"y": np.full((2, 4), 5 + off, np.int8), "real": np.full((2, 4), off * 0.125, np.float32)}
            np.savez(saved := self.folder / "saved.npz", **feed, **outputs)
            rows = mo.check(self.path, reference=saved, **flags)["outputs"]
            self.assertEqual([(row["steps"], row["agrees"]) for row in rows], [(off, agrees)] * 2)

    def test_seeded_inputs_span_the_quantised_range(self):
        for dtype, low, high in (np.int8, -128, 127), (np.int16, -32768, 32767), (np.float32, 0, 127.5):
            g = LiteGraph()
            x = g.input(np.zeros((1, 500), dtype), name="x", scale=0.5)
            content = g.finish(g.op("QUANTIZE", [x], outputs=g.tensor(np.int8, scale=0.5, zero_point=-128)))
            parsed = parse_options({"input_model": content})
            values = seeded_inputs(convert(parsed), options=parsed)["x"]
            np.testing.assert_allclose([values.min(), values.max()], [low, high], atol=0.03 * high)

    def test_inspect_gives_scales_and_zero_points(self):
        port = {"name": "y", "type": "i8", "shape": [2, 4], "scale": 0.125, "zero_point": 5}
        self.assertEqual(mo.inspect(self.path)["outputs"][0], port)
        mo.convert_model(self.path).save(xml := self.folder / "m.xml")
        self.assertEqual(mo.inspect(xml)["outputs"][0], port)
        self.assertIn("i8[2,4]  scale 0.125, zero point 5", printed("inspect", self.path)[1])

    def test_a_suggested_cut_has_bare_names(self):
        g = LiteGraph()
        odd = g.op("Odd", [g.input(X)], outputs=named(g, "first"))
        last = g.op("Odd", [dense(g, odd, named(g, "inner"))], outputs=named(g, "last"))
        facts = mo.inspect(g.finish(last))
        self.assertTrue(facts["verified"])
        self.assertRegex(facts["command"], r"--input .?first\[2,4\].? --output inner$")
