import json
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
import onnxruntime
import tensorflow as tf
from onnx import numpy_helper

import mo
from mo.back.onnx import builder, writer
from mo.ops.activation import Tanh
from mo.tools.check import onnx_runtime
from unit_tests.tools.check.test_check import IMAGE, CheckCase, convolutions, statuses
from unit_tests.utils.oracle import floats

ROOT = Path(mo.__file__).parents[1]


def wrong_tanh():
    return mock.patch.dict(builder.TRANSLATIONS, {Tanh: [lambda b, op: b.node("Sigmoid", op.x, like=op.x)]})


class Counter(tf.Module):
    def __init__(self):
        self.total = tf.Variable([1.0, 2.0, 3.0])

    @tf.function(input_signature=[tf.TensorSpec([3], name="x")])
    def step(self, x):
        return {"y": tf.tanh(self.total.assign_add(x) / 8)}


class OnnxCase(CheckCase):
    def setUp(self):
        super().setUp()
        self.enterContext(mock.patch("mo.model.legalize", side_effect=AssertionError("legalised for OpenVINO")))

    def save_counter(self):
        counter = Counter()
        tf.saved_model.save(counter, "counter", counter.step)


class CheckTest(OnnxCase):
    def test_agrees_layer_by_layer(self):
        self.save(convolutions, IMAGE, shapes=[[None, None, None, 3]])
        report = self.check("--onnx", "--html", "page.html")
        self.assertEqual(report["runtime"], "ONNX Runtime")
        rows = {row["tensor"]: row for row in report["layers"]}
        self.assertEqual(rows["squashed:0"]["type"], "Tanh")
        self.assertLess(rows["squashed:0"]["own_error"], 1e-5)
        self.assertIn("The ONNX model agrees", Path("page.html").read_text())
        out = self.mo("net.pb", "--output_model", "m.onnx", "--check")[1]
        self.assertRegex(out, "The ONNX model agrees .* in ONNX Runtime")

    def test_finds_a_wrong_translation_at_its_layer(self):
        self.save(convolutions, IMAGE)
        with wrong_tanh():
            report = self.check("--onnx_opset", "18", status=3)
            self.assertIn("The ONNX model differs", self.mo("check", "net.pb", "--onnx")[2])
        found = statuses(report)
        self.assertEqual(report["first_mismatch"], "squashed:0")
        self.assertEqual((found["first:0"], found["squashed:0"], found["last:0"]), ("ok", "fault", "inherited"))

    def test_feeds_what_a_loop_reads_from_outside(self):
        def looped(x):
            outer = tf.tanh(x, name="squashed")
            return tf.while_loop(lambda y: tf.reduce_sum(y) < 50, lambda y: [y + outer * outer + 1], [x])[0]

        self.save(looped, floats(4))
        with wrong_tanh():
            found = statuses(self.check("--onnx", status=3))
        self.assertEqual([name for name, status in found.items() if status == "fault"], ["squashed:0"])

    def test_outputs_are_those_of_the_unmodified_model(self):
        self.save(convolutions, IMAGE)
        run = onnx_runtime.Runner.run

        def fused_wrongly(runner, arrays):
            return [x + (len(runner._session.get_outputs()) == 1) for x in run(runner, arrays)]

        with mock.patch.object(onnx_runtime.Runner, "run", fused_wrongly):
            self.assertIn("ONNX Runtime's own fusions", self.check("--onnx", status=3)["notes"][0])

    def test_a_tight_tolerance_blames_fp16(self):
        self.save(convolutions, IMAGE)
        report = self.check("--onnx", "--compress_to_fp16", "--tolerance", "2e-5", status=3)
        self.assertIn("the ONNX model agrees", report["conclusion"])

    def test_state_lasts_from_one_set_of_inputs_to_the_next(self):
        self.save_counter()
        np.save("x.npy", floats(3))
        self.check("--onnx", "-i", "x.npy", "-i", "x.npy", "-i", "x.npy", model="counter")

    def test_strings_and_bfloat16(self):
        self.save(lambda x: tf.reverse(x, [0]), np.array(["é\0".encode(), b""], object))
        self.check("--onnx")
        self.save(lambda x: tf.cast(tf.cast(x, tf.bfloat16), tf.float32) * 3, floats(4))
        self.check("--onnx")

    def test_external_data(self):
        self.save(convolutions, IMAGE)
        with mock.patch.object(writer, "MOST_BYTES", 100):
            self.check("--onnx", "--dump", "dump")
            self.mo("net.pb", "--output_model", "out/m.onnx")
        self.assertTrue(Path("out/m.onnx.data").exists())
        self.assertTrue(self.check("--reference", "dump", model="out/m.onnx")["layers"])

    def test_a_file_is_compared_with_a_dump_layer_by_layer(self):
        self.save(lambda x: tf.abs(tf.tanh(tf.matmul(x, floats(40, 40) / 6, name="first"), "squashed")), floats(2, 40))
        self.check("--onnx", "--dump", "dump")
        self.mo("net.pb", "--output_model", "half.onnx", "--compress_to_fp16")
        with wrong_tanh():
            self.mo("net.pb", "--output_model", "wrong.onnx")
        with self.without_tensorflow():
            self.assertEqual(self.check("--reference", "dump", model="half.onnx")["tolerance"], 0.02)
            report = self.check("--reference", "dump", "--html", "page.html", model="wrong.onnx", status=3)
        self.assertEqual([name for name, status in statuses(report).items() if status == "fault"], ["squashed:0"])

    def test_refusals(self):
        self.save(tf.tanh, floats(3))
        self.mo("net.pb", "--output_model", "m.onnx")
        np.save("y.npy", floats(3))
        Path("bad.onnx").write_bytes(b"\xff" * 9)
        for words, message in (
            ("check net.pb --onnx --device GPU", "--device applies only to OpenVINO"),
            ("check m.onnx --reference y.npy --precision f16", "--precision applies only to OpenVINO"),
            ("check m.onnx", "nothing to compare"),
            ("check m.onnx --reference y.npy", "has no value"),
            ("check m.onnx --batch 2", "does not apply to an ONNX model"),
            ("check bad.onnx --reference y.npy", "is damaged"),
            ("reshape m.onnx --input x0[4] -o out", "Convert the source model again"),
            ("reshape m.xml --input x0[4] -o . -n m.onnx", "writes only IR"),
        ):
            with self.subTest(words):
                code, _, err = self.mo(*words.split())
                self.assertEqual(code, 1)
                self.assertIn(message, err)


class TestCaseTest(OnnxCase):
    def run_as_onnx_does(self, folder):
        """Each data set by itself, with the tensors in the order of the graph's ports."""
        model = onnx.load(f"{folder}/model.onnx")
        onnx.checker.check_model(model, full_check=True)
        stored = {x.name for x in model.graph.initializer}
        ports = {"input": [x.name for x in model.graph.input if x.name not in stored]}
        ports["output"] = [x.name for x in model.graph.output]
        session = onnxruntime.InferenceSession(f"{folder}/model.onnx")
        data_sets = list(Path(folder).glob("test_data_set_*"))
        self.assertEqual(len(data_sets), 2)
        for data_set in data_sets:
            arrays = {}
            for side, names in ports.items():
                tensors = [onnx.load_tensor(path) for path in sorted(data_set.glob(f"{side}_*.pb"))]
                self.assertEqual([x.name for x in tensors], names)
                arrays[side] = {x.name: numpy_helper.to_array(x) for x in tensors}
            for got, want in zip(session.run(None, arrays["input"]), arrays["output"].values(), strict=True):
                np.testing.assert_allclose(got, want, rtol=1e-3, atol=1e-5, strict=True)

    def test_a_standard_runner_passes_it(self):
        self.save(lambda x, y: [convolutions(x), tf.argmax(y, 1)], IMAGE, floats(2, 5))
        with mock.patch.object(writer, "MOST_BYTES", 100):
            mo.testcase("net.pb", "case", onnx=True, data_sets=2)
        self.run_as_onnx_does("case")
        mo.testcase("net.pb", "case", onnx=True, data_sets=2)
        self.assertFalse(Path("case/model.onnx.data").exists())
        self.run_as_onnx_does("case")

    def test_each_data_set_of_a_stateful_model_stands_alone(self):
        self.save_counter()
        summary = mo.testcase("counter", "case", onnx=True, data_sets=2)
        self.assertRegex(summary["data_sets"][1]["outputs"][1]["name"], "^next_state/")
        self.run_as_onnx_does("case")
        self.assertEqual(len(self.check(model="case")["outputs"]), 2)
        self.check("--onnx", "--reference", "case", model="counter")

    def test_is_checked_without_tensorflow_and_openvino(self):
        self.save(convolutions, IMAGE)
        with wrong_tanh():
            mo.testcase("net.pb", "case", onnx=True)
        script = (
            "import json, sys; sys.modules.update(openvino=None, tensorflow=None); import mo; "
            "print(json.dumps([mo.check(sys.argv[1]), mo.check(sys.argv[2], onnx=True, reference=sys.argv[1])]))"
        )
        paths = [Path(name).absolute() for name in ("case", "net.pb")]
        done = subprocess.run([sys.executable, "-c", script, *paths], cwd=ROOT, capture_output=True, check=True)
        self.assertEqual([report["verdict"] for report in json.loads(done.stdout)], ["differs", "agrees"])

    def test_refuses_a_folder_with_an_ir(self):
        self.save(tf.tanh, floats(3))
        Path("model.xml").touch()
        self.assertIn("holds model.xml", self.mo("testcase", "net.pb", "--onnx", "-o", ".")[2])
