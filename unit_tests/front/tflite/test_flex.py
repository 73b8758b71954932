import numpy as np
import tensorflow as tf
from flatbuffers import flexbuffers

import mo
from mo.errors import ConversionError, ModelError
from unit_tests.utils.lite import LiteGraph, LiteTest, from_tensorflow
from unit_tests.utils.oracle import floats

FLEX = tf.lite.TargetSpec([tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS])


class FlexTest(LiteTest):
    def check_against_tensorflow(self, function, *ops, **settings):
        """LiteRT's package has no Flex delegate."""
        content = from_tensorflow(function, tf.TensorSpec([None, 6], name="x"), target_spec=FLEX, **settings)
        for op in ops:
            self.assertIn(f"Flex{op}".encode(), content)
        feeds = [{"x": floats(rows, 6)} for rows in (3, 5)]
        self.compare(content, feeds, answers=[[function(tf.constant(feed["x"])).numpy()] for feed in feeds])

    def test_attributes_several_outputs_and_complex_numbers(self):
        def function(x):
            loss, gradient = tf.raw_ops.SoftmaxCrossEntropyWithLogits(features=x, labels=tf.nn.softmax(x * x))
            spectrum = tf.abs(tf.signal.fft(tf.complex(x, gradient)))
            return tf.math.cumprod(spectrum, 1, exclusive=True, reverse=True) + tf.roll(x, 2, 1) + loss[:, None]

        self.check_against_tensorflow(function, "Cumprod", "FFT", "Roll")

    def test_tensor_lists_in_a_loop(self):
        def function(x):
            return tf.scan(lambda total, row: tf.tanh(total + row), x)

        self.check_against_tensorflow(function, "TensorListReserve", _experimental_lower_tensor_list_ops=False)

    def test_an_op_that_calls_a_function_is_refused_by_name(self):
        node, g = tf.compat.v1.NodeDef(op="PartitionedCall", attr={"f": {"func": {"name": "f"}}}), LiteGraph()
        content = flexbuffers.Dumps([node.op, node.SerializeToString().decode()])
        with self.assertRaisesRegex(ConversionError, "FlexPartitionedCall"):
            mo.convert_model(g.finish(g.op("FlexPartitionedCall", [g.input(np.float32([1]))], content)))

    def test_damaged_options_are_refused(self):
        for content in b"", b"\x01\x02\x03", b"\xff" * 40, bytes([1, 4, 1]):
            g = LiteGraph()
            with self.subTest(content), self.assertRaisesRegex(ModelError, "hold no NodeDef"):
                mo.convert_model(g.finish(g.op("FlexErf", [g.input(np.float32([1]))], content)))
