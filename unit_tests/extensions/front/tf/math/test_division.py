import numpy as np
import tensorflow as tf

from mo.ops.elementwise import Divide
from unit_tests.extensions.front.tf.math.test_arithmetic import any_ints, apply
from unit_tests.utils.oracle import DYNAMIC, OracleTest, covers, floats, ints

QUOTIENTS = "Div", "FloorDiv", "TruncateDiv"
REMAINDERS = "FloorMod", "Mod", "TruncateMod"


class DivisionTest(OracleTest):
    @covers(*QUOTIENTS, *REMAINDERS)
    def test_integers_are_exact_over_their_whole_range(self):
        edges = np.int32([1, 2, 3, 7, -2, -7, 41, 2**24 + 1, 2**30 + 1, 2**31 - 1, 2**31 - 2, -(2**31), 1 - 2**31])
        x = np.concatenate([edges, np.int32([0, -1]), any_ints(200, dtype=np.int32)])[:, None]
        y = np.concatenate([edges, any_ints(50, dtype=np.int32), ints(50, low=1, high=10**5)])
        for dtype in np.int32, np.int64:
            self.check(lambda x, y: apply(QUOTIENTS + REMAINDERS, x, y), x.astype(dtype), y.astype(dtype))
        self.check(lambda x: [z for y in (3, -41, 256) for z in apply(QUOTIENTS + REMAINDERS, x, y)], x)

    def test_other_integer_types(self):
        for dtype in np.int8, np.uint8, np.int16, np.uint32:
            with self.subTest(dtype=dtype):
                x, y = any_ints(30, dtype=dtype), ints(30, low=1, high=99, dtype=dtype)
                self.check(lambda x, y: apply([*QUOTIENTS, "FloorMod"], x, y), x, y)

    def test_dimensions_need_one_op(self):
        model = self.check(lambda x: tf.shape(x)[0] // 2, floats(7), modes=[DYNAMIC])
        self.assertEqual(sum(isinstance(op, Divide) for op in model._legalized), 1)
        self.check(lambda x: apply(QUOTIENTS + REMAINDERS, -tf.shape(x), 4), floats(7, 8, 1))

    @covers("RealDiv", "Reciprocal", "Inv", "DivNoNan", "Xdivy")
    def test_floats(self):
        names = *QUOTIENTS, "RealDiv", "DivNoNan", "Xdivy"
        x, y = np.float32([[0], [7.5], [-7.5]]), np.float32([0, 2, -2, np.inf])
        self.check(lambda x, y: apply(names, x, y) + apply(["Reciprocal", "Inv"], y), x, y)

    def test_multiples_of_a_constant(self):
        self.check(lambda x: [x // 41.0, x % 41.0, x % 2.0], np.arange(-50, 50, dtype=np.float32) * 41, tolerance=0)

    def test_an_integer_quotient_stays_exact_when_it_is_rounded(self):
        def function(x, y):
            return [tf.floor(x / y), tf.math.ceil(x / y), tf.cast(x / y, tf.int32)]

        y = np.arange(1, 100, dtype=np.float32)
        self.check(function, np.arange(-9, 9, 0.5, np.float32)[:, None] * y, y, tolerance=0)

    def test_a_dimension_computed_in_floats(self):
        def function(x):
            length = tf.cast(tf.shape(x)[0], tf.float32)
            return [x[: tf.cast(rounded(length / 41), tf.int32)] for rounded in (tf.floor, tf.math.ceil, tf.identity)]

        self.check(function, floats(82), also=[[floats(41)], [floats(50)], [floats(3)]])

    def test_float_remainders_are_not_rounded(self):
        x = np.concatenate([np.float32([1, -1, 0.9, 6, 0, np.inf, np.nan]), floats(300, low=-1e5, high=1e5)])[:, None]
        y = np.concatenate([np.float32([0.1, -0.1, 0.3, -3, np.inf, -np.inf, 0, 3e38]), floats(20, low=0.1, high=9)])
        self.check(lambda x, y: apply(REMAINDERS, x, y), x, y, tolerance=1e-6)


class NegativeSizeTest(OracleTest):
    def test_a_quotient_of_dimensions_rounds_down(self):
        def function(x):
            size = tf.shape(x)[0]
            return tf.zeros([-(-size // 7)]), size // -7, (3 - size) // 4, -size % 7, size % -7

        self.check(function, floats(100), also=[[floats(n)] for n in (1, 14, 15)])
