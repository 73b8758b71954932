import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

FLAGS = list(itertools.product([False, True], repeat=2))


class CumulativeTest(OracleTest):
    @covers("Cumsum")
    def test_sums(self):
        for x in floats(3, 5), ints(3, 5, high=2**30), ints(3, 5, high=127, dtype=np.int8), floats(0, 2):
            self.check(lambda x: [tf.cumsum(x, axis, *flags) for axis in (0, -1) for flags in FLAGS], x)

    @covers("Cumprod")
    def test_products(self):
        x = np.float32([[2, -3, 0, 5, 1], [1, 2, 3, -4, 0.5]])
        longer = floats(1, 70, low=0.5, high=1.5)
        self.check(lambda x: [tf.math.cumprod(x, -1, *flags) for flags in FLAGS], x, also=[[longer], [floats(2, 0)]])
        self.check(tf.math.cumprod, ints(20, 2, low=1))

    def test_axis_known_only_at_inference_time(self):
        x = floats(2, 3, 4)
        self.check(lambda x, axis: [tf.cumsum(x, axis), tf.math.cumprod(x, axis)], x, 1, also=[[x, -1], [x, 0]])
