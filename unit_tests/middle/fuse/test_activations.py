import math

import numpy as np
import tensorflow as tf

from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X = floats(4, 6, low=-4, high=4)
MIX = np.eye(6, dtype=np.float32)  # fixes the channels, which a reshape could make 1
TANH_SCALE = math.sqrt(2 / math.pi)


def softmax(x, max_axis, sum_axis, keepdims=True):
    powers = tf.exp(x - tf.reduce_max(x, max_axis, keepdims))
    return powers / tf.reduce_sum(powers, sum_axis, keepdims)


DECOMPOSITIONS = {
    "Gelu": [
        tf.nn.gelu,
        lambda x: tf.nn.gelu(x, approximate=True),
        lambda x: x * (0.5 * (1.0 + tf.math.erf(x / math.sqrt(2)))),
        lambda x: (tf.math.erf(x * 0.70711) + 1) * x / 2,
        lambda x: x * (0.5 + 0.5 * tf.math.erf(x / 1.4142135)),
        lambda x: 0.5 * x * (1 + tf.tanh(TANH_SCALE * (x + 0.044715 * x * x * x))),
        lambda x: 0.5 * x * (1 + tf.tanh(x * TANH_SCALE * (1 + 0.044715 * tf.square(x)))),
    ],
    "Swish": [tf.nn.silu, lambda x: tf.sigmoid(x) * x],
    "HSwish": [lambda x: x * tf.nn.relu6(x + 3) / 6, lambda x: x * (tf.nn.relu6(3 + x) * (1 / 6))],
    "HSigmoid": [lambda x: tf.nn.relu6(x + 3) / 6],
    "SoftMax": [lambda x: softmax(x, 1, -1), lambda x: softmax(x, 0, 0)],
}
NEAR_MISSES = [
    lambda x: 0.5 * x * (1 + tf.math.erf(x * 0.7)),
    lambda x: 0.5 * x * tf.math.erfc(x / math.sqrt(2)),
    lambda x: 0.5 * (x + 1) * (1 + tf.math.erf(x / math.sqrt(2))),
    lambda x: 0.5 * x * (1 + tf.tanh(TANH_SCALE * (x + 0.04 * x**3))),
    lambda x: x * tf.sigmoid(1.702 * x),
    lambda x: x * tf.nn.relu6(x + 2) / 6,
    lambda x: tf.nn.relu6(x + 3) / 5,
    lambda x: softmax(x, 0, 1),
    lambda x: softmax(x, [0, 1], [0, 1]),
    lambda x: softmax(x[:, :4], 1, 1, keepdims=False),
]


class ActivationFusionTest(FusionTest):
    def test_each_decomposition_becomes_one_op(self):
        for op, decompositions in DECOMPOSITIONS.items():
            for n, decomposition in enumerate(decompositions):
                with self.subTest(op, decomposition=n):
                    self.assertEqual(self.layers(lambda x, f=decomposition: f(x @ MIX), X), {"MatMul": 1, op: 1})

    def test_near_misses_stay(self):
        for n, miss in enumerate(NEAR_MISSES):
            with self.subTest(n):
                self.assertFalse(self.layers(miss, X).keys() & DECOMPOSITIONS.keys())
