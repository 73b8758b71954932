import unittest

import numpy as np
import tensorflow as tf

from mo.ir.types import f32
from mo.middle.simplify.transpose_sinking import sink_transposes
from mo.ops.activation import Relu
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceMean
from unit_tests.utils.graphs import op_counts, rewritten
from unit_tests.utils.oracle import OracleTest, floats

TO_LAST, TO_FIRST = [0, 2, 3, 1], [0, 3, 1, 2]


class TransposeSinkingTest(unittest.TestCase):
    def setUp(self):
        self.b = Builder()
        self.x = self.b.parameter("x", f32, [2, 3, 4, 5])
        self.last = self.b.transpose(self.x, TO_LAST)

    def swept(self, y):
        return rewritten(self.b, y, sink_transposes)

    def test_applies_the_inner_permutation_first(self):
        y = self.b.transpose(self.last, [1, 0, 2, 3])
        self.assertEqual(self.swept(y), "Transpose(x, [2, 0, 3, 1]) : f32[4,2,5,3]")

    def test_transposes_cancel_across_elementwise_ops(self):
        y = self.b.transpose(self.b(Relu(self.b.add(self.last, np.arange(3)))), TO_FIRST)
        self.assertEqual(self.swept(y), "ReLU(Add(x, [[[[0.0]], [[1.0]], [[2.0]]]])) : f32[2,3,4,5]")

    def test_a_reduction_can_absorb_the_transpose(self):
        y = self.b.reduce(ReduceMean, self.last, [1, 2])
        self.assertEqual(self.swept(y), "ReduceMean(x, [2, 3]) : f32[2,3]")

    def test_a_shape_needs_no_transpose(self):
        self.assertNotIn("Transpose", self.swept(self.b.shape_of(self.last)))

    def test_does_not_transpose_another_operand_for_nothing(self):
        other = self.b.parameter("other", f32, [2, 4, 5, 3])
        self.assertEqual(
            self.swept(self.b.add(self.last, other)), "Add(Transpose(x, [0, 2, 3, 1]), other) : f32[2,4,5,3]"
        )

    def test_a_source_name_stays_with_its_permutation(self):
        inner = self.b(Relu(self.last))
        inner.names.append("relu:0")
        self.swept(self.b.transpose(self.b.mul(inner, 2), TO_FIRST))
        relu = next(op for op in self.b.graph if isinstance(op, Relu)).output
        self.assertEqual((relu.names, relu.permuted_names), ([], (("relu:0", tuple(TO_LAST)),)))


class ConvolutionalNetworkTest(OracleTest):
    def transposes(self, between):
        """With `between` placed between two convolutions."""

        def network(x):
            y = between(tf.nn.conv2d(x, floats(3, 3, 3, 4), 1, "SAME"))
            return tf.nn.conv2d(y, floats(1, 1, y.shape[-1], 2), 1, "SAME")

        model = self.check(network, floats(2, 6, 8, 3), dynamic=[[None, None, None, 3]], tolerance=1e-4)
        return op_counts(model)["Transpose"]

    def test_only_the_inputs_and_outputs_are_transposed(self):
        cases = {
            "residual": lambda y: tf.nn.relu(y) + y,
            "concat": lambda y: tf.concat([y, y * 2], -1),
            "split": lambda y: tf.multiply(*tf.split(y, 2, 3)),
            "uneven split": lambda y: tf.add(*tf.split(y, [1, 3], -1)),
            "pad": lambda y: tf.pad(y, [[0, 0], [1, 2], [3, 0], [0, 1]]),
            "slice": lambda y: y[:, 1:, ::2, 1:3],
            "gather": lambda y: tf.gather(y, [3, 1], axis=3),
            "tile": lambda y: tf.tile(y, [1, 2, 1, 3]),
            "softmax": tf.nn.softmax,
            "excite": lambda y: y * tf.reduce_mean(y, [1, 2], keepdims=True),
            "one-dimensional": lambda y: tf.expand_dims(tf.nn.relu(tf.squeeze(y[:, :1], 1)), 1),
            "map per pixel": lambda y: y + tf.reduce_max(y, -1, keepdims=True),
        }
        for name, between in cases.items():
            with self.subTest(name):
                self.assertEqual(self.transposes(between), 2)
