import numpy as np
import tensorflow as tf

from unit_tests.extensions.front.tf.math.test_arithmetic import any_ints
from unit_tests.utils.oracle import OracleTest, covers, floats

FLOATS = tf.float16, tf.bfloat16, tf.float32, tf.float64
NARROW = tf.int8, tf.uint8, tf.int16, tf.uint16
TYPES = *FLOATS, *NARROW, tf.int32, tf.uint32, tf.int64, tf.uint64, tf.bool


class CastTest(OracleTest):
    @covers("Cast")
    def test_every_pair_of_types(self):
        arrays = [np.array([0, 0.5, 1, 2.75, 100]).astype(dtype.as_numpy_dtype) for dtype in TYPES]
        self.check(lambda *inputs: [tf.cast(x, dtype) for x in inputs for dtype in TYPES], *arrays, tolerance=0)

    def test_floats_are_truncated_even_between_other_ops(self):
        def function(x):
            return [tf.cast(tf.cast(x * 3, dtype), tf.float32) + 0.5 for dtype in (tf.int8, tf.int16, tf.int64)]

        self.check(function, floats(50, low=-40, high=40))

    def test_anything_but_zero_is_true(self):
        self.check(lambda x: tf.cast(tf.cast(x, tf.bool), tf.float32), [0, -0.0, 0.25, -3, 256, np.nan])
        self.check(lambda x: tf.cast(x, tf.bool), [0, 256, -1])

    def test_narrowing_wraps(self):
        def function(x):
            return [[tf.cast(x, dtype), tf.cast(tf.cast(x, dtype), tf.int32)] for dtype in NARROW]

        for dtype in np.int32, np.int64, np.int8, np.uint8, np.uint16:
            self.check(function, any_ints(50, dtype=dtype))

    def test_a_round_iteration_rounds(self):
        ties = 1 + np.arange(32) / 2**11, 1 + np.arange(32) / 2**8, [0, 65519, 65520, np.inf, -np.inf, np.nan, 3.4e38]
        powers = np.outer(2.0 ** np.arange(-30, 30), [1 - 1e-7, 1, 1 + 1e-7, -1.2345]).ravel()
        x = np.float32(np.concatenate([*ties, powers, floats(200)]))
        self.check(lambda x: [tf.cast(tf.cast(x, half), tf.float32) for half in FLOATS[:2]], x, tolerance=0)

    def test_refuses_to_truncate_a_float(self):
        self.assertIn("truncate", self.refusal(lambda x: tf.raw_ops.Cast(x=x, DstT=tf.half, Truncate=True), [1.0]))
