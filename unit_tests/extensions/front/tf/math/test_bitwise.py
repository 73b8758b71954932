import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, ints

bits = tf.bitwise
TYPES = np.int8, np.uint8, np.int16, np.uint16, np.int32, np.int64


def anywhere(dtype, seed=0):
    """Over the whole range of the type, or of the 32 bits in which the CPU plugin computes."""
    limits = np.iinfo(np.int32 if dtype == np.int64 else dtype)
    return ints(3, 8, low=limits.min, high=limits.max + 1, dtype=dtype, seed=seed)


class BitsTest(OracleTest):
    @covers("BitwiseAnd", "BitwiseOr", "BitwiseXor", "Invert", "PopulationCount")
    def test_logic(self):
        def function(x, y):
            pairs = [f(x, y) for f in (bits.bitwise_and, bits.bitwise_or, bits.bitwise_xor)]
            return pairs, bits.invert(x), tf.raw_ops.PopulationCount(x=x)

        for dtype in TYPES:
            with self.subTest(dtype):
                self.check(function, anywhere(dtype), anywhere(dtype, 1)[0])

    @covers("LeftShift", "RightShift")
    def test_shifts_wrap_and_clamp_their_distance(self):
        for dtype in TYPES[:-1]:
            with self.subTest(dtype):
                distances = np.array([0, 1, 3, 7, 15, 31, 100, -1]).astype(dtype)
                self.check(lambda x, y: [bits.left_shift(x, y), bits.right_shift(x, y)], anywhere(dtype), distances)

    def test_shifts_of_wide_integers(self):
        function = lambda x, y: [bits.left_shift(x, y), bits.right_shift(x, y * 10)]
        self.check(function, ints(3, 4, low=-999, high=999, dtype=np.int64), np.int64([0, 1, 4, 20]))
