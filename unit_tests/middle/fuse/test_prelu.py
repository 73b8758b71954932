import numpy as np
import tensorflow as tf

from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats

X, SLOPES = floats(4, 6, low=-4, high=4), np.float32([0.25, -0.5, 0, 1, 1.75, 0.01])
MIX = np.eye(6, dtype=np.float32)  # fixes the channels, which a reshape could make 1
relu = tf.nn.relu

DECOMPOSITIONS = [
    lambda x: relu(x) + SLOPES * -relu(-x),
    lambda x: relu(x) + -SLOPES * relu(-x),
    lambda x: relu(x) - 0.2 * relu(-x),
    lambda x: relu(x) + SLOPES * (x - tf.abs(x)) * 0.5,
    lambda x: (x + tf.abs(x)) / 2 + SLOPES * (x - tf.abs(x)) / 2,
    lambda x: tf.maximum(0.0, x) + SLOPES * tf.minimum(0.0, x),
    lambda x: tf.maximum(tf.zeros_like(x), x) + SLOPES * tf.minimum(tf.zeros_like(x), x),
    lambda x: tf.maximum(0.1 * x, x),
    lambda x: tf.maximum(x, x * np.minimum(SLOPES, 1)),
    lambda x: tf.minimum(x, 1.5 * x),
    lambda x: tf.where(x > 0, x, SLOPES * x),
    lambda x: tf.compat.v1.where(x < 0, 0.3 * x, x),
    lambda x: x * tf.cast(x >= 0, tf.float32) + SLOPES * x * tf.cast(x < 0, tf.float32),
    lambda x: 0.6 * x + 0.4 * tf.abs(x),
]
NEAR_MISSES = [
    lambda x: tf.maximum(1.5 * x, x),
    lambda x: tf.maximum(SLOPES * x, x),
    lambda x: relu(x) + SLOPES * relu(1 - x),
    lambda x: relu(x) + tf.cos(x) * relu(-x),
    lambda x: relu(x) + x * relu(-x),
    lambda x: tf.where(x > 0.5, x, SLOPES * x),
    lambda x: tf.maximum(x, -0.5) + 0.1 * tf.minimum(x, 0.0),
    lambda x: 0.6 * x + 0.4001 * tf.abs(x),
    lambda x: relu(x) - floats(2, 1, 6) * relu(-x),
]


class PReluFusionTest(FusionTest):
    def test_each_decomposition_becomes_one_op(self):
        for n, decomposition in enumerate(DECOMPOSITIONS):
            with self.subTest(n):
                self.assertEqual(self.layers(lambda x, f=decomposition: f(x @ MIX), X), {"MatMul": 1, "PReLU": 1})

    def test_slopes_follow_the_channels_of_a_convolution(self):
        def function(x):
            return DECOMPOSITIONS[0](tf.nn.conv2d(x, floats(3, 3, 2, 6), 1, "SAME"))

        layers = self.layers(function, floats(1, 6, 6, 2), other=[floats(2, 1, 7, 2)])
        self.assertEqual(layers, {"Transpose": 2, "Convolution": 1, "PReLU": 1})

    def test_near_misses_stay(self):
        for n, miss in enumerate(NEAR_MISSES):
            with self.subTest(n):
                model = self.check(lambda x, f=miss: f(x @ MIX), X, dynamic=[[None, 6]], modes=[DYNAMIC])
                self.assertNotIn("PReLU", op_counts(model))

    def test_slopes_that_could_broadcast_after_a_reshape_stay(self):
        self.assertNotIn("PReLU", self.layers(DECOMPOSITIONS[0], X, other=[floats(4, 1)], dynamic=[[None, None]]))

    def test_terms_that_cancel_keep_their_rounding(self):
        def upper_bits(x):
            x = tf.nn.leaky_relu(x)
            stretched = x * 4096 + x
            return stretched - (stretched - x)

        self.check(upper_bits, X, modes=[STATIC], tolerance=1e-6)

    def test_minus_infinity_still_becomes_zero(self):
        model = self.check(lambda x: tf.where(x > 0, x, 0.0), np.float32([-np.inf, -1, 2]), modes=[STATIC])
        self.assertNotIn("PReLU", op_counts(model))
