"""Ops that the CPU plugin does not compute as specified stay plain in `Model.graph`, and are rewritten in the IR."""

import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf

import mo
from mo.middle.workarounds import op_semantics
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats, ints
from unit_tests.utils.workarounds import WorkaroundTest, recording_workarounds, regression_test_of


class OpSemanticsTest(WorkaroundTest):
    def check_plain(self, function, *arrays, ops, mode=DYNAMIC, **options):
        """The answer is right, the optimised graph holds only `ops`, and IR that is read back is not rewritten."""
        model = self.check(function, *arrays, modes=[mode], **options)

        self.assertEqual({op.type_name for op in model.graph} - {"Parameter", "Const", "Result"}, ops)
        with tempfile.TemporaryDirectory() as folder, recording_workarounds() as fired:
            read = mo.read_model(model.save(Path(folder) / "model.xml"))
            read.reshape({port.name: port.shape for port in read.inputs})
        self.assertEqual(fired & vars(op_semantics).keys(), set())

    @regression_test_of(op_semantics.mirror_float_greater)
    def test_nan_is_not_greater(self):
        x, y = np.float32([np.nan, 1, np.nan, 2, 1]), np.float32([1, np.nan, np.nan, 1, 1])
        self.check_plain(lambda x, y: [x > y, x >= y], x, y, ops={"Greater", "GreaterEqual"})

    @regression_test_of(op_semantics.decompose_lrn_of_dynamic_channels)
    def test_lrn_of_dynamic_channels(self):
        also = [[floats(1, 2, 3, 17)]]
        self.check_plain(
            lambda x: tf.nn.lrn(x, 2, 1.5, 0.3, 0.75), floats(2, 3, 4, 7), ops={"Transpose", "LRN"}, also=also
        )

    @regression_test_of(op_semantics.factor_out_lrn_bias)
    def test_lrn_with_a_fractional_bias(self):
        self.check_plain(
            lambda x: tf.nn.lrn(x, 2, 1.5, 0.3, 0.75), floats(2, 3, 4, 7), ops={"Transpose", "LRN"}, mode=STATIC
        )

    @regression_test_of(op_semantics.unsqueeze_scalar_one_hot)
    def test_one_hot_of_a_scalar(self):
        self.check_plain(lambda index, depth: tf.one_hot(index, depth), 1, 3, ops={"OneHot"}, also=[[0, 1]])

    @regression_test_of(op_semantics.fix_empty_unique)
    def test_unique_of_an_empty_input(self):
        self.check_plain(lambda x: tf.unique(x, tf.int64).idx, ints(9), ops={"Unique"}, also=[[ints(0)]])
        self.check_plain(lambda x: tf.unique(x, tf.int64).idx, ints(0), ops={"Unique"}, mode=STATIC)

    @regression_test_of(op_semantics.fix_top_k_of_zero)
    def test_top_k_of_zero(self):
        for x in np.float32([[1, -np.inf, 3, -np.inf]]), np.int32([[1, -(2**31), 3, -(2**31)]]):
            also = [[x, 0], [x, 4], [x[:, :0], 0]]
            self.check_plain(tf.math.top_k, x, 2, ops={"Convert", "TopK"}, also=also)
            self.check_plain(lambda x: tf.math.top_k(x, 0), x, ops={"TopK"}, mode=STATIC)

    @regression_test_of(op_semantics.select_pad_value)
    def test_pad_value_that_is_large_or_not_constant(self):
        def pad(x, value=2**24 + 1):
            return tf.pad(x, [[1, 2], [0, 1]], constant_values=value)

        self.check_plain(pad, ints(2, 3), ops={"Pad"})
        self.check_plain(pad, floats(2, 3), 2.5, ops={"Pad"}, mode=STATIC)

    def test_ordinary_operands_are_left_alone(self):
        def function(x, n):
            pad = tf.pad(n, [[1, 1]], constant_values=7)
            return [tf.nn.lrn(x, 2, 2.0), tf.math.top_k(x, 2), n > 1, tf.one_hot(n, 3), pad]

        with recording_workarounds() as fired:
            self.check(function, floats(1, 2, 2, 5), ints(4), modes=[STATIC])
        self.assertEqual(fired & vars(op_semantics).keys(), set())
