import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.data_format import channels_first
from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
WINDOWS = [
    {"ksize": [1, *kernel, 1], "strides": [1, *strides, 1], "padding": padding}
    for kernel, strides, padding in itertools.product([(3, 2), (1, 4)], [(1, 1), (2, 3)], ["SAME", "VALID"])
]


class PoolingTest(OracleTest):
    @covers("MaxPool", "MaxPoolV2", "AvgPool")
    def test_windows(self):
        self.check(
            lambda x: [
                [raw.MaxPool(input=x, **w), raw.MaxPoolV2(input=x, **w), raw.AvgPool(value=x, **w)] for w in WINDOWS
            ],
            floats(2, 7, 8, 3, high=0.5),
            also=[[floats(1, 6, 4, 5)]],
        )

    def test_kernel_larger_than_the_input(self):
        pools = tf.nn.max_pool2d, tf.nn.avg_pool2d
        self.check(lambda x: [pool(x, [7, 6], s, "SAME") for pool in pools for s in (1, 2)], floats(1, 2, 3, 2))

    def test_explicit_padding_never_wins(self):
        pads = [[0, 0], [2, 1], [0, 2], [0, 0]]
        self.check(lambda x: tf.nn.max_pool2d(x, 3, 2, pads), floats(1, 6, 5, 2, high=-1))

    def test_types(self):
        for dtype in np.float16, np.float64, np.int8, np.int32:
            self.check(lambda x: tf.nn.max_pool2d(x, 2, 2, "SAME"), ints(1, 5, 5, 2, dtype=dtype))

    def test_over_the_depth(self):
        self.check(
            lambda x: raw.MaxPool(input=x, ksize=[1, 1, 1, 3], strides=[1, 1, 1, 3], padding="VALID"),
            floats(2, 3, 4, 6),
        )

    def test_channels_first(self):
        for pool in tf.nn.max_pool2d, tf.nn.avg_pool2d:
            self.check(
                lambda x, pool=pool: pool(x, [3, 2], [2, 1], "SAME", "NCHW"),
                floats(2, 3, 6, 5),
                twin=channels_first(lambda x, pool=pool: pool(x, [3, 2], [2, 1], "SAME")),
            )

    @covers("MaxPool3D", "AvgPool3D")
    def test_volumes(self):
        pools = tf.nn.max_pool3d, tf.nn.avg_pool3d
        self.check(
            lambda x: [pool(x, [2, 3, 2], [2, 1, 3], padding) for pool in pools for padding in ("SAME", "VALID")],
            floats(2, 5, 4, 6, 3),
        )

    @covers("MaxPoolWithArgmax")
    def test_argmax_takes_the_first_of_equals(self):
        self.check(
            lambda x: [
                list(raw.MaxPoolWithArgmax(input=x, include_batch_in_index=batch, **window))
                for window, batch in itertools.product(WINDOWS, (False, True))
            ],
            ints(2, 5, 8, 3, low=-3, high=1, dtype=np.float32),
            also=[[floats(3, 6, 4, 2)]],
        )

    def test_kernel_size_computed_at_inference_time_is_refused(self):
        pool = lambda x, k: raw.MaxPoolV2(input=x, ksize=k, strides=[1] * 4, padding="SAME")
        self.assertIn("the kernel size must be known", self.refusal(pool, floats(1, 4, 4, 1), [1, 2, 2, 1]))
