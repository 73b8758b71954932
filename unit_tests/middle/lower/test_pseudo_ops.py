"""Graphs that OpenVINO's own rewrites would get wrong, were they written plainly."""

import numpy as np
import tensorflow as tf

from unit_tests.utils.dialects import frames
from unit_tests.utils.oracle import OracleTest, floats


class LoweringTest(OracleTest):
    def test_arithmetic_on_an_empty_broadcast_stays_empty(self):
        def function(x):
            stretched = tf.broadcast_to([1.0, 2.0], tf.concat([tf.shape(x), [2]], 0))
            return tf.zeros_like(x) + 2, 3 * tf.fill(tf.shape(x), 5), -tf.ones_like(x), stretched - 1

        self.check(function, floats(2, 3), also=[[floats(0, 3)], [floats(2, 0)]])
        self.check(function, floats(0, 3))

    def test_a_dimension_from_a_constant_over_a_reduction(self):
        def function(x):
            size = tf.cast(tf.shape(x), tf.float32)
            scales = 600 / tf.reduce_min(size), 90 / (tf.reduce_max(size) + 1), [990, 980] - tf.reduce_sum(size)
            return [tf.range(tf.cast(tf.round(size * scale), tf.int32)[0]) for scale in scales]

        self.check(function, floats(9, 8), also=[[np.zeros((533, 400), np.float32)], [floats(107, 80)]])

    def test_a_reduction_as_the_second_operand(self):
        def function(x):
            kinds = tf.subtract, tf.divide, tf.pow, tf.math.floormod
            return [kind(tf.constant([[3.0], [5.0]]), tf.reduce_sum(x + n, 1, True)) for n, kind in enumerate(kinds)]

        self.check(function, floats(2, 3, low=0))

    def test_a_conditional_that_only_orders_the_parts_of_a_split(self):
        def function(x):
            first, second = tf.split(x, 2, 1)
            return tf.cond(first[0, 0] < second[0, 0], lambda: (first, second), lambda: (second, first))

        with frames():
            self.check(function, floats(3, 4), also=[[-floats(3, 4)]])
