import numpy as np
import tensorflow as tf

from unit_tests.extensions.front.tf.math.test_arithmetic import apply
from unit_tests.utils.oracle import OracleTest, covers, floats, ints

SMOOTH = (
    "Sqrt", "Rsqrt", "Exp", "Expm1", "Log", "Log1p", "Erf", "Erfc", "Sin", "Cos", "Tan", "Asin", "Acos", "Atan",
    "Sinh", "Cosh", "Asinh", "Acosh", "Atanh",
)  # fmt: skip
ROUNDINGS = "Floor", "Ceil", "Round", "Rint"
TESTS = "IsNan", "IsInf", "IsFinite"
SPECIAL = np.float32([0, -0.0, 1, -1, np.inf, -np.inf, np.nan])


class ElementaryTest(OracleTest):
    @covers(*SMOOTH)
    def test_inside_and_outside_the_domain(self):
        for dtype in np.float32, np.float64:
            self.check(lambda x: apply(SMOOTH, x), floats(4, 20, dtype=dtype))
        self.check(lambda x: apply(["Rsqrt", "Expm1", "Log1p", "Erfc"], x), floats(20, dtype=np.float16))

    @covers(*TESTS)
    def test_special_values(self):
        self.check(lambda x: apply([*TESTS, "Sqrt", "Rsqrt", "Log", "Log1p", "Expm1", "Erfc"], x), SPECIAL)

    def test_relative_accuracy_near_zero(self):
        x = np.float32(np.outer([1, -1], np.logspace(-20, -0.1, 200)))
        self.check(lambda x: [tf.math.expm1(x) / x, tf.math.log1p(x) / x], x)

    def test_relative_accuracy_in_the_tail_of_erfc(self):
        self.check(lambda x: tf.math.erfc(x) * tf.exp(x * x), np.linspace(0, 9, 100, dtype=np.float32))

    @covers(*ROUNDINGS)
    def test_rounding_ties(self):
        self.check(lambda x: apply(ROUNDINGS, x), np.append(np.arange(-3, 3, 0.25, np.float32), SPECIAL), tolerance=0)
        self.check(lambda x: apply(["Round"], x), ints(5, high=2**30))

    @covers("Xlogy", "Xlog1py")
    def test_zero_times_any_logarithm(self):
        self.check(lambda x, y: apply(["Xlogy", "Xlog1py"], x, y), [[0.0], [2.0]], [0, -1, 0.25, 3, np.nan])

    @covers("Atan2")
    def test_atan2_in_every_quadrant(self):
        values = np.append(SPECIAL, floats(9))
        self.check(tf.atan2, values[:, None], values)
