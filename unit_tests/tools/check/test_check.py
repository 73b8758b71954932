import json
from pathlib import Path
from unittest import mock

import numpy as np
import tensorflow as tf

import mo
from mo.tools import report as report_page
from mo.tools.check import runtime as check_runtime
from mo.tools.check.saved import Dump
from mo.tools.inputs.tensor_files import tensor_bytes
from unit_tests.cli.test_main import CommandTest
from unit_tests.utils.oracle import build_graph, floats

FAULTY = """
from mo.front.extractor import extractor
from mo.ops.activation import Sigmoid, Tanh

@extractor("Tanh")
def tanh(b, node, x):
    return {}
"""
IMAGE = floats(1, 6, 5, 3)
# Large enough to be compressed. FP16 makes the first two columns equal, and they give the largest results.
TIED = np.hstack([np.float32([[1, 1.0002], [0, 0]]), floats(2, 600) / 20])


def convolutions(x):
    x = tf.nn.relu(tf.nn.conv2d(x, floats(3, 3, 3, 40) / 4, 1, "SAME"), name="first")
    x = tf.tanh(x, name="squashed")
    return tf.nn.conv2d(x, floats(3, 3, 40, 2), 1, "SAME", name="last")


def statuses(report):
    return {row["tensor"]: row["status"] for row in report["layers"]}


class CheckCase(CommandTest):
    def save(self, function, *arrays, shapes=None):
        graph, _ = build_graph(function, arrays, shapes or [array.shape for array in arrays])
        self.write("net.pb", graph.as_graph_def())
        np.savez("inputs.npz", **{f"x{n}": array for n, array in enumerate(arrays)})

    def plant(self, expression):
        name = f"fault_{len(self.files())}.py"
        Path(name).write_text(FAULTY.format(expression))
        return "--extensions", name

    def check(self, *flags, status=0, model="net.pb"):
        code, out, err = self.mo("check", model, "--json", *flags)
        self.assertEqual(code, status, out + err)
        report = json.loads(out, parse_constant=self.fail)
        self.assertEqual((report["agrees"], report["first_mismatch"] is None), (not status, not status))
        return report

    def without_tensorflow(self):
        return mock.patch("mo.tools.reference.runtimes.Reference", side_effect=AssertionError("TensorFlow is asked"))


class AgreementTest(CheckCase):
    def test_fp16_passes_and_its_cost_is_shown_where_it_arises(self):
        self.save(convolutions, IMAGE)
        for kind in "cosine", "mse", "diff":
            rows = {row["tensor"]: row for row in self.check("--compare_type", kind)["layers"]}
        self.assertEqual(rows["squashed:0"]["shape"], [1, 6, 5, 40])
        self.assertGreater(rows["squashed:0"]["error"], 1e-4)
        self.assertLess(rows["squashed:0"]["own_error"], 1e-5)
        self.assertLess(mo.check("net.pb")["outputs"][0]["error"], 1e-5)

    def test_a_tight_tolerance_blames_fp16(self):
        self.save(convolutions, IMAGE)
        self.assertIn("FP16 weights cause", self.check("--tolerance", "2e-5", status=3)["notes"][-1])

    def test_compiles_three_times_whatever_the_number_of_layers_and_inputs(self):
        self.save(convolutions, IMAGE)
        with mock.patch.object(check_runtime, "Runner", wraps=check_runtime.Runner) as runner:
            self.check("-i", "inputs.npz", "-i", "inputs.npz")
        self.assertEqual(runner.call_count, 3)

    def test_cuts_and_preprocessing(self):
        self.save(convolutions, IMAGE, shapes=[[None, None, None, 3]])
        self.check("--layout", "x0(nhwc->nchw),y0(nhwc->nchw)", "--mean_values", "[1,2,3]", "--reverse_input_channels")
        self.assertNotIn("last:0", statuses(self.check("--input", "first[1,4,4,40]", "--output", "squashed")))

    def test_an_archive_may_hold_a_frozen_input(self):
        self.save(tf.multiply, floats(3), np.float32(2))
        np.savez("numbered.npz", i0=floats(3), i1=np.float32(2))
        self.check("--input", "x0,x1->2.0", "-i", "numbered.npz")
        self.assertIn("names 'i1'", self.mo("check", "net.pb", "--output", "x0", "-i", "numbered.npz")[2])

    def test_a_near_tie_that_changes_an_output_is_inconclusive(self):
        self.save(lambda x: tf.argmax(tf.matmul(x, TIED), 1, name="best") + 1, np.ones((1, 2), np.float32))
        for flags in [], ["--outputs_only"]:
            report = self.check("-i", "inputs.npz", *flags)
            self.assertEqual(report["outputs"][0]["status"], "amplified")
            self.assertIn("changes the output 'y0:0'", report["notes"][0])
            self.assertEqual(report["verdict"], "inconclusive")
        status, out, err = self.mo("check", "net.pb", "-i", "inputs.npz")
        self.assertEqual((status, "SUCCESS" in out), (0, False))
        self.assertRegex(err, "inconclusive.*FP16 weights cause.*real inputs")

    def test_a_near_tie_inside_a_loop(self):
        def looped(x):
            def step(i, total):
                return i + 1, total + tf.argmax(tf.matmul(x * tf.cast(i, tf.float32), TIED), 1)

            return tf.while_loop(lambda i, _: i < 40, step, [1, tf.zeros([1], tf.int64)])[1]

        self.save(looped, np.ones((1, 2), np.float32))
        report = self.check("-i", "inputs.npz", "--output", "y0")
        self.assertEqual(report["outputs"][0]["status"], "amplified")
        self.assertEqual([row["type"] for row in report["layers"] if row["status"] != "ok"], ["Loop"])

    def test_random_numbers_do_not_hide_a_fault_after_them(self):
        self.save(lambda x: tf.tanh(x + tf.random.uniform([8]), name="squashed"), floats(8))
        self.assertEqual(self.check()["outputs"][0]["status"], "random")
        self.assertEqual(self.check(*self.plant("b(Sigmoid(x))"), status=3)["first_mismatch"], "squashed:0")

    def test_strings_nan_halves_and_empty_tensors(self):
        def mixed(text, x):
            return tf.concat([text, text], 0), tf.sqrt(x), tf.where(x > 9), tf.cast(x, tf.bfloat16)

        self.save(mixed, np.array(["a", "bc"]), floats(8))
        self.assertIn("proves little", self.check("-i", "inputs.npz", "--dump", "dump")["notes"][0])
        self.check("--reference", "dump")


class WorkaroundTest(CheckCase):
    def test_tells_the_layer_that_makes_an_error_from_those_that_inherit_it(self):
        self.save(convolutions, IMAGE)
        report = self.check(*self.plant("b(Sigmoid(x))"), status=3)
        found = statuses(report)
        self.assertEqual(report["first_mismatch"], "squashed:0")
        self.assertEqual([found[f"{name}:0"] for name in ("first", "squashed", "last")], ["ok", "fault", "inherited"])

    def test_the_page_has_the_rows(self):
        self.save(convolutions, IMAGE)
        with mock.patch.object(report_page, "write_report", wraps=report_page.write_report) as write:
            report = self.check(*self.plant("x"), "--html", "page.html", status=3)
        self.assertEqual(write.call_args.args[3], report["layers"])
        self.assertIn("page.html", self.files())

    def test_a_small_fault_a_dropped_op_and_nan(self):
        self.save(lambda x: tf.tanh(tf.matmul(x, floats(4, 4)) + 1, name="squashed") + x, floats(3, 4))
        for expression in "b(Tanh(b.mul(x, 1.01)))", "x", "b.power(x, 0.5)", "b.slice(x, 0, 0, 1)":
            with self.subTest(expression):
                self.assertEqual(self.check(*self.plant(expression), status=3)["first_mismatch"], "squashed:0")

    def test_a_fault_ahead_of_an_argmax_is_not_excused(self):
        self.save(lambda x: tf.argmax(tf.tanh(x, name="squashed"), 1), floats(3, 4))
        flags = self.plant("b.sub(0.0, x)")
        self.assertEqual(self.check(*flags, status=3)["first_mismatch"], "squashed:0")
        report = self.check(*flags, "--outputs_only", status=3)
        self.assertEqual((report["first_mismatch"], report["layers"]), ("y0:0", []))

    def test_the_cpu_computes_int64_in_32_bits(self):
        self.save(lambda x: tf.multiply(x + 1, x, name="product") - 1, np.array([3, 100_000]))
        status, _, err = self.mo("check", "net.pb", "-i", "inputs.npz")
        self.assertEqual(status, 3)
        self.assertRegex(err, "First mismatch: 'product:0'.* should be 10000100000")

    def test_after_a_conversion(self):
        self.save(convolutions, IMAGE)
        status, out, _ = self.mo("net.pb", "--check")
        self.assertEqual((status, "The IR agrees" in out), (0, True))
        self.assertEqual(self.mo("net.pb", "--check", "-n", "bad", *self.plant("x"))[0], 3)
        self.assertIn("bad.xml", self.files())


class SavedTest(CheckCase):
    def test_a_dump_replays_layer_by_layer(self):
        self.save(convolutions, IMAGE)
        self.check("--dump", "dump", "--seed", "5")
        index = json.loads(Path("dump/index.json").read_text())["set_0"]
        ours, theirs = (np.load(f"dump/set_0/{side}/{index[side]['first:0']}") for side in ("ir", "reference"))
        np.testing.assert_allclose(ours, theirs, atol=1e-2)
        with self.without_tensorflow():
            report = self.check("--reference", "dump", *self.plant("b(Sigmoid(x))"), status=3)
        self.assertEqual(report["first_mismatch"], "squashed:0")

    def test_any_name_stays_inside_the_dump(self):
        names = ["../../up", "..\\..\\up", "CON", "a" * 400, "\0"]
        Dump(Path("dump")).write(0, {"ir": dict.fromkeys(names, IMAGE)})
        self.assertEqual([path.parent for path in Path().rglob("*.npy")], [Path("dump/set_0/ir")] * len(names))

    def test_saved_outputs(self):
        x = floats(3)
        self.save(tf.tanh, x)
        np.save("plain.npy", np.tanh(x))
        np.savez("named.npz", y0=np.tanh(x))
        np.savez("both.npz", i0=x, o0=np.tanh(x) + 0.1)
        with self.without_tensorflow():
            self.check("-i", "inputs.npz", "--reference", "plain.npy")
            self.check("-i", "inputs.npz", "--reference", "named.npz")
            self.check("--reference", "both.npz", status=3)
            self.mo("net.pb")
            self.check("-i", "inputs.npz", "--reference", "plain.npy", model="net.xml")
            self.check("--reference", "both.npz", "--tolerance", "0.5")

    def test_a_test_case(self):
        x = floats(3)
        self.save(tf.tanh, x)
        self.mo("net.pb", "--output_model", "case/model.xml")
        for number, shift in enumerate([0, 1]):
            (folder := Path(f"case/test_data_set_{number}")).mkdir()
            (folder / "input_0.pb").write_bytes(tensor_bytes("x0:0", x))
            (folder / "output_0.pb").write_bytes(tensor_bytes("y0:0", np.tanh(x + shift)))
            with self.without_tensorflow():
                report = self.check(model="case", status=3 * shift)
        self.assertEqual(report["first_mismatch"], "y0:0")
        done = self.python("-c", "import sys, mo; print(mo.check('case')['agrees'], 'tensorflow' in sys.modules)")
        self.assertEqual(done.stdout, "False False\n", done.stderr)

    def test_what_cannot_run_is_status_1_and_a_bad_flag_2(self):
        self.save(tf.tanh, floats(3))
        Path("junk.npz").write_text("junk")
        for flags, status, message in [
            (["--reference", "gone.npz"], 1, "Cannot read"),
            (["--reference", "junk.npz"], 1, "is damaged"),
            (["--reference", "inputs.npz"], 1, "lacks the output 'y0:0'"),
            (["--device", "ABACUS"], 1, "The devices here are"),
            (["--dump", "net.pb"], 1, "Cannot write"),
            (["--tolerance", "nan"], 2, "finite"),
        ]:
            with self.subTest(flags):
                code, out, err = self.mo("check", "net.pb", *flags)
                self.assertEqual((code, out), (status, ""))
                self.assertIn(message, err)
