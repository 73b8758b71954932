import unittest
from types import SimpleNamespace
from unittest import mock

import numpy as np
import tensorflow as tf

import mo
from extensions.front.tf.const_ext import ConstExtractor
from mo.front.extractor import FrontExtractorOp
from mo.front.tf.extractors import const as const_module
from mo.front.tf.extractors.const import tf_const_ext
from mo.ops.const import Const
from unit_tests.utils.extractors import PB
from unit_tests.utils.graph_defs import AttrValue, const, graph_def, node, placeholder
from unit_tests.utils.oracle import OracleTest, covers, floats, ints, run_model

WEIGHTS = np.array([[1, 2, 3]], np.int32)
TEXT = const("text", np.array([b""]), string_val=["grüß".encode()])


def node_defs():
    """The same constant as TensorFlow writes it, and as a stand-in."""
    with tf.Graph().as_default():
        real = tf.constant(WEIGHTS).op.node_def
    tensor = PB(dtype=3, tensor_shape=PB(dim=[PB(size=1), PB(size=3)]), int_val=[1, 2, 3])
    return real, PB(attr=PB(value=PB(tensor=tensor)))


class ContractTest(unittest.TestCase):
    def assert_describes_weights(self, attrs):
        self.assertIs(attrs["data_type"], np.int32)
        np.testing.assert_array_equal(attrs["shape"], np.array([1, 3], np.int64), strict=True)
        np.testing.assert_array_equal(attrs["value"], WEIGHTS, strict=True)

    def test_tf_const_ext_describes_a_node_def(self):
        for pb in node_defs():
            attrs = tf_const_ext(pb)
            self.assertEqual(attrs.keys(), {"data_type", "shape", "value", "infer"})
            self.assert_describes_weights(attrs)
            self.assertEqual(attrs["infer"](PB(attrs)).tolist(), [1, 3])

    def test_the_extractor_sets_attrs_on_any_kind_of_node(self):
        self.assertTrue(issubclass(ConstExtractor, FrontExtractorOp))
        self.assertEqual(ConstExtractor.op, "Const")
        for pb in node_defs():
            mapping, plain = PB(pb=pb), SimpleNamespace(pb=pb)
            self.assertIs(ConstExtractor.extract(mapping), True)
            self.assertIs(ConstExtractor.extract(plain), True)
            self.assert_describes_weights(mapping)
            self.assert_describes_weights(vars(plain))

    def test_the_extractor_returns_enabled(self):
        with mock.patch.object(ConstExtractor, "enabled", False):
            self.assertIs(ConstExtractor.extract(PB(pb=node_defs()[1])), False)

    def test_a_conversion_goes_through_the_public_functions(self):
        with (
            mock.patch.object(const_module, "tf_tensor_content", wraps=const_module.tf_tensor_content) as decode,
            mock.patch.object(Const, "update_node_stat", wraps=Const.update_node_stat) as update,
        ):
            mo.convert_model(graph_def(const("w", WEIGHTS)), output="w")
        decode.assert_called_once()
        self.assert_describes_weights(update.call_args.args[1])


class ConversionTest(OracleTest):
    @covers("Const")
    def test_constants_of_each_type(self):
        kinds = np.float16, np.float32, np.float64, np.int8, np.int16, np.int32, np.int64, np.uint8, np.uint16, np.bool_
        arrays = [*(ints(2, 3).astype(kind) for kind in kinds), np.float32(-0.5), floats(0, 2), floats(40, 50)]
        self.check(lambda x: [x, tf.constant(7, shape=[300, 300]), *map(tf.constant, arrays)], floats(2))

    def test_text_that_is_pruned_logs_nothing(self):
        pruned = graph_def(
            placeholder("x", [2]), TEXT, node("y", "Print", "x", "text", U=AttrValue(list={"type": [7]}))
        )
        with self.assertNoLogs():
            self.assertEqual(mo.convert_model(pruned).outputs[0].shape, (2,))

    def test_text_that_is_an_output_keeps_its_bytes_and_logs_nothing(self):
        with self.assertNoLogs():
            model = mo.convert_model(graph_def(TEXT), output="text")
        self.assertEqual(run_model(model, {})[0].tolist(), ["grüß".encode()])

    def test_short_tensor_content_warns_with_the_nodes_name(self):
        short = const("stub", np.zeros(5, np.int32), tensor_content=WEIGHTS.tobytes())
        with self.assertLogs("mo", "WARNING") as logs:
            model = mo.convert_model(graph_def(short), output="stub")
        self.assertRegex(logs.output[0], "'stub'.* 3 of its 5 values")
        self.assertEqual(run_model(model, {})[0].tolist(), [1, 2, 3, 3, 3])

    def test_a_short_typed_list_is_usual(self):
        model = mo.convert_model(graph_def(const("w", np.zeros(3, np.int32), int_val=[4])), output="w")
        self.assertEqual(model.warnings, [])

    def test_too_many_values_name_the_node(self):
        with self.assertRaises(mo.ConversionError) as caught:
            mo.convert_model(graph_def(const("w", np.zeros(1, np.int32), int_val=[1, 2])), output="w")
        self.assertEqual((caught.exception.node, caught.exception.op), ("w", "Const"))
