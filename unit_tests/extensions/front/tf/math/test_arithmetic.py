import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops
BINARY = "Add", "AddV2", "Sub", "Mul", "Maximum", "Minimum"
UNARY = "Neg", "Abs", "Sign", "Square"


def any_ints(*shape, dtype, seed=0):
    """Over the whole range of the type, as far as 32 bits reach."""
    limits = np.iinfo(dtype)
    return ints(*shape, low=max(limits.min, -(2**31)), high=min(limits.max, 2**31 - 1) + 1, dtype=dtype, seed=seed)


def apply(names, *operands):
    return [getattr(raw, name)(**dict(zip("xy", operands, strict=False))) for name in names]


class ArithmeticTest(OracleTest):
    @covers(*BINARY, *UNARY, "SquaredDifference", "AddN", "AccumulateNV2")
    def test_floats_and_wide_integers(self):
        def function(x, y):
            sums = [raw.AddN(inputs=[x, x, -x]), raw.AccumulateNV2(inputs=[x, x], shape=None)]
            return apply([*BINARY, "SquaredDifference"], x, y) + apply(UNARY, x) + sums

        for dtype in np.float32, np.float64, np.float16:
            self.check(function, floats(3, 1, 4, dtype=dtype), floats(5, 4, dtype=dtype))
        self.check(function, any_ints(3, 1, 4, dtype=np.int32), any_ints(5, 4, dtype=np.int32))
        self.check(function, ints(3, 4, dtype=np.int64), ints(4, dtype=np.int64))

    def test_narrow_integers_wrap(self):
        def function(x, y):
            results = apply(["AddV2", "Sub", "Mul", "Maximum", "Minimum"], x, y)
            results += apply(UNARY, x) if x.dtype.min else []
            return results + [tf.cast(result, tf.float32) for result in results]

        for dtype in np.int8, np.uint8, np.int16, np.uint16:
            with self.subTest(dtype=dtype):
                x = np.append(any_ints(39, dtype=dtype), dtype(np.iinfo(dtype).min))
                self.check(function, x, any_ints(40, dtype=dtype))

    @covers("Pow")
    def test_powers(self):
        self.check(lambda x, y: [x**y, x**2, x**-0.5, x**3], [-2.0, -2, 0, 0, 1.5], [3.0, 0.5, 0, -1, -2.5])
        self.check(lambda x, y: [x**y, x**0, x**5, x ** [[2], [7]]], [3, -3, -1, 0, 7], [19, 19, 2**30 + 1, 0, 40])
        self.check(tf.pow, np.int8([3, -2, 5]), np.int8([5, 7, 100]))
        self.assertIn("negative power", self.refusal(lambda x: x**-1, [2]))

    @covers("MulNoNan")
    def test_zero_wins_over_nan(self):
        self.check(tf.math.multiply_no_nan, [np.nan, np.inf, 2, 0], [0, 0, 3, np.inf])

    @covers("ClipByValue")
    def test_clip(self):
        def clip(x, least, most):
            return raw.ClipByValue(t=x, clip_value_min=least, clip_value_max=most)

        self.check(lambda x: [clip(x, -1.0, 0.1), clip(x, 0.0, np.inf), clip(x, 1.0, -1.0)], floats(9))
        self.check(clip, ints(9), ints(9, high=0), ints(9, low=0))
