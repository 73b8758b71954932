import numpy as np
import tensorflow as tf

from mo.ir.types import f32
from mo.middle.fuse.scale_shift import scale_into_weights
from mo.ops.builder import Builder
from unit_tests.utils.graphs import op_counts, rewritten
from unit_tests.utils.oracle import OracleTest, floats


def batch_norm(x, channels):
    scale, offset, mean = (floats(channels, seed=seed) for seed in range(3))
    variance = floats(channels, low=0.5)
    return tf.compat.v1.nn.fused_batch_norm(x, scale, offset, mean, variance, is_training=False)[0]


class AffineFoldingTest(OracleTest):
    def counts(self, function, x):
        return op_counts(self.check(function, x, dynamic=[[None, *x.shape[1:]]], tolerance=1e-4))

    def test_batch_norm_folds_into_every_kind_of_convolution(self):
        layers = {
            "plain": lambda x: tf.nn.conv2d(x, floats(3, 3, 4, 8), 1, "SAME"),
            "large": lambda x: tf.nn.conv2d(x, floats(7, 7, 4, 8), 1, "SAME"),
            "depthwise": lambda x: tf.nn.depthwise_conv2d(x, floats(3, 3, 4, 2), [1] * 4, "SAME"),
            "transposed": lambda x: tf.nn.conv2d_transpose(x, floats(2, 2, 8, 4), [1, 10, 10, 8], 2),
        }
        for name, layer in layers.items():
            with self.subTest(name):
                counts = self.counts(lambda x, layer=layer: batch_norm(layer(x) + floats(8), 8), floats(1, 5, 5, 4))
                self.assertEqual((counts["Multiply"], counts["Add"]), (0, 1))

    def test_a_decomposed_batch_norm_folds_into_a_matmul(self):
        def dense(x, transpose):
            return (tf.matmul(x, floats(6, 6), transpose_b=transpose) - floats(6)) / floats(6, low=1) * 3 + floats(6)

        for transpose in False, True:
            counts = self.counts(lambda x, transpose=transpose: dense(x, transpose), floats(2, 6))
            self.assertEqual(counts, {"MatMul": 1, "Add": 1})

    def test_a_scale_along_another_axis_stays(self):
        counts = self.counts(lambda x: tf.matmul(x, floats(6, 6)) * floats(6, 1), floats(6, 6))
        self.assertEqual(counts["Multiply"], 1)

    def test_a_layer_with_another_consumer_stays(self):
        counts = self.counts(lambda x: [y := tf.matmul(x, floats(6, 6)), y * floats(6)], floats(2, 6))
        self.assertEqual(counts, {"MatMul": 1, "Multiply": 1})

    def test_an_infinite_scale_stays(self):
        b = Builder()
        y = b.mul(b.matmul(b.parameter("x", f32, [2, 6]), b.const(floats(6, 2))), np.float32([np.inf, 1]))
        self.assertRegex(rewritten(b, y, scale_into_weights), "^Multiply")
