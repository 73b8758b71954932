import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints


class HistogramTest(OracleTest):
    @covers("HistogramFixedWidth")
    def test_floats_at_and_beside_the_edges(self):
        cases = [(0.0, 1.0, 10), (-1.0, 1.0, 6), (-0.7, 2.3, 30), (0.0, 255.0, 256), (-3e38, 3e38, 4), (0.0, 1.0, 1)]
        edges = np.float32(np.concatenate([np.linspace(low, high, count + 1) for low, high, count in cases]))
        beside = [np.nextafter(edges[edges != 0], np.float32(side)) for side in (-np.inf, np.inf)]
        x = np.concatenate([edges, *beside, np.float32([np.inf, -np.inf, -0.0, 1e-30, -1e-30])])

        def function(x):
            return [tf.histogram_fixed_width(x, [low, high], count) for low, high, count in cases]

        self.check(function, x, also=[(floats(0),)])

    def test_integers(self):
        def function(x):
            wide = tf.histogram_fixed_width(x, [-(2**30), 2**30 + 1], 4, tf.int64)
            return wide, tf.histogram_fixed_width(x, [-3, 7], 25), tf.histogram_fixed_width(x, [0, 9], 3)

        self.check(function, ints(4, 9), also=[(2**29 + ints(2, 20, low=-2, high=3),)])

    def test_a_computed_range_is_refused(self):
        message = self.refusal(lambda x: tf.histogram_fixed_width(x, [0.0, tf.reduce_max(x)], 4), floats(5))
        self.assertIn("float64", message)
