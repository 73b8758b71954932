"""Graphs that OpenVINO's own rewrites would get wrong, were they written plainly."""

import tensorflow as tf

from unit_tests.utils.dialects import frames
from unit_tests.utils.oracle import OracleTest, floats


class LoweringTest(OracleTest):
    def test_a_conditional_that_only_orders_the_parts_of_a_split(self):
        def function(x):
            first, second = tf.split(x, 2, 1)
            return tf.cond(first[0, 0] < second[0, 0], lambda: (first, second), lambda: (second, first))

        with frames():
            self.check(function, floats(3, 4), also=[[-floats(3, 4)]])
