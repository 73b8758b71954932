import unittest
from unittest import mock

import numpy as np

import mo
from mo.errors import ConversionError, InternalError, ModelError
from mo.front.tf.io.input_types import InputTypes
from mo.ops import Tanh
from unit_tests.utils.graph_defs import FLOAT, AttrValue, const, graph_def, node, placeholder

X = placeholder("x", [2])
TEXT = const("text", np.array([b"a"], object), string_val=[b"a"])
TANH = node("y", "Tanh", "x", T=FLOAT)


class DiagnosisTest(unittest.TestCase):
    def refusal(self, *nodes):
        with self.assertRaises(ConversionError) as caught:
            mo.convert_model(graph_def(X, *nodes), output="y")
        return caught.exception

    def test_a_bug_in_an_extractor_is_reported_as_ours(self):
        for bug in AttributeError("typo"), TypeError("typo"):
            with mock.patch.object(Tanh, "infer", side_effect=bug):
                error = self.refusal(TANH)
            self.assertEqual((type(error), error.node, error.__cause__), (InternalError, "y", bug))
            self.assertRegex(str(error), r"typo.*\n.*bug in mo \(\w+\.py, line \d+\)")

    def test_a_bug_in_typing_an_input_is_reported_as_ours(self):
        with mock.patch.object(InputTypes, "of", side_effect=AttributeError):
            error = self.refusal(TANH)
        self.assertEqual((type(error), error.node), (InternalError, "x"))

    def test_running_out_of_memory_does_not_blame_the_model(self):
        with mock.patch.object(Tanh, "infer", side_effect=MemoryError):
            error = self.refusal(TANH)
        self.assertEqual((type(error), error.node), (ConversionError, "y"))
        self.assertIn("out of memory", error.cause)

    def test_a_bug_in_dead_code_does_not_stop_the_conversion(self):
        graph = graph_def(X, node("dead", "Tanh", "x"), node("y", "Relu", "x", "^dead"))
        with mock.patch.object(Tanh, "infer", side_effect=TypeError) as infer:
            self.assertEqual(mo.convert_model(graph).outputs[0].shape, (2,))
        infer.assert_called()

    def test_a_malformed_node_is_named_with_what_it_breaks(self):
        for cause, *nodes in [
            ("input 'x' cannot be string", TEXT, node("y", "Exp", "text")),
            ("input 'input_handle' cannot be f32", node("y", "TensorListLength", "x")),
            ("declare 2 inputs, but it has 0", node("y", "AddN", N=AttrValue(i=2))),
            ("'value' is of the wrong kind", node("y", "Const", value=AttrValue(i=1))),
            ("'num' is of the wrong kind", node("y", "Unpack", "x", num=AttrValue(f=2))),
        ]:
            with self.subTest(cause):
                error = self.refusal(*nodes)
                self.assertEqual((type(error), error.node), (ModelError, "y"))
                self.assertIn(cause, error.cause)
