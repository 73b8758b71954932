import pickle
import shlex
import sys
from pathlib import Path
from unittest import mock

import tensorflow as tf

import mo
from mo.back.onnx import builder
from mo.ops.activation import Sigmoid, Tanh
from unit_tests.tools.check.test_check import CheckCase
from unit_tests.utils.oracle import floats


def without_translations():
    return mock.patch.dict(builder.TRANSLATIONS, {Tanh: [lambda b, op: None], Sigmoid: [lambda b, op: None]})


def network(x):
    y = tf.matmul(x, floats(6, 4), name="dense")
    looped = tf.while_loop(lambda z: tf.reduce_sum(z) < 9, lambda z: [z + tf.sigmoid(z, "inner")], [y])[0]
    return tf.tanh(tf.tanh(y, "first") + looped, "second")


class OnnxInspectionTest(CheckCase):
    def converts(self, command):
        code, _, err = self.mo(*shlex.split(command)[1:])
        self.assertEqual(code, 0, err)
        self.assertTrue(Path("net.onnx").exists())

    def test_gives_the_opset_and_the_command(self):
        self.save(tf.bitwise.bitwise_and, *[floats(3).astype("i4")] * 2)
        facts = mo.inspect("net.pb")["onnx"]
        self.assertEqual((facts["opset"], facts["unsupported"], facts["verified"]), (18, [], True))
        self.assertIn(f"opset 18: {facts['command']}", self.mo("inspect", "net.pb")[1])
        self.converts(facts["command"])
        self.assertIn("before opset 18", mo.inspect("net.pb", onnx_opset=17)["unsupported"][0]["reason"])

    def test_lists_every_node_with_a_cut(self):
        self.save(network, floats(2, 6))
        with without_translations():
            facts, own = mo.inspect("net.pb"), mo.inspect("net.pb", onnx=True, html="page.html")
            self.assertEqual((facts["unsupported"], facts["command"]), ([], "mo net.pb"))
            nodes = [node.rpartition("/")[2] for row in facts["onnx"]["unsupported"] for node in row["nodes"]]
            self.assertEqual(nodes, ["first", "second", "inner"])
            self.assertEqual(own["command"], facts["onnx"]["command"])
            self.assertRegex(self.mo("inspect", "net.pb")[1], "ONNX +Tanh at 'first' and 1 more")
            self.converts(own["command"])

    def test_a_conversion_lists_them_together(self):
        self.save(network, floats(2, 6))
        with without_translations():
            code, _, err = self.mo("net.pb", "--onnx")
            self.assertEqual(code, 1)
            self.assertRegex(err, "(?s)3 of the model's nodes.*'first' and 1 more.*Tanh.*inner'.*Sigmoid")
            self.converts("mo net.pb --onnx " + err.partition("the rest with: ")[2].splitlines()[0])
            with self.assertRaises(mo.ConversionError) as caught:
                mo.convert_model("net.pb", onnx=True)
        self.assertEqual(str(pickle.loads(pickle.dumps(caught.exception))), str(caught.exception))

    def test_without_the_onnx_package(self):
        self.save(tf.tanh, floats(3))
        with mock.patch.dict(sys.modules, onnx=None):
            code, out, _ = self.mo("inspect", "net.pb")
        self.assertEqual((code, out.splitlines()[-1]), (0, "mo net.pb"))
        self.assertRegex(out, "ONNX .*pip install onnx")
