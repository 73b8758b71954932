import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, run_model

INF, NAN = np.inf, np.nan


class SpecialFunctionTest(OracleTest):
    def check_relative(self, function, *arrays, tolerance=2e-5):
        """Each element is right beside its own magnitude, as TensorFlow computes it in float64."""
        arrays = [np.float32(array) for array in arrays]
        exact = lambda *inputs: tf.cast(function(*(tf.cast(x, tf.float64) for x in inputs)), tf.float32)
        model = self.check(function, *arrays, twin=exact, tolerance=tolerance)
        (got,) = run_model(model, {f"x{i}:0": array for i, array in enumerate(arrays)})
        np.testing.assert_allclose(got, exact(*arrays), tolerance)

    @covers("Lgamma")
    def test_log_gamma(self):
        near_zeros = [1, 2, 1.0001, 0.9999, 2.0001, 1.9999]
        self.check_relative(tf.math.lgamma, [*np.geomspace(1e-30, 1e30, 61), *floats(99, low=0, high=9), *near_zeros])
        self.check(tf.math.lgamma, [*floats(50, low=-30, high=0), 0, -1, -7, -1e-9, INF, -INF, NAN])
        self.check(tf.math.lgamma, floats(2, 3, low=0.1, dtype=np.float16))

    @covers("Digamma")
    def test_digamma(self):
        self.check_relative(tf.math.digamma, np.geomspace(1e-30, 1e30, 61))
        self.check(tf.math.digamma, [*floats(99, low=-9, high=9), 0, -3, -0.5, INF, NAN])

    @covers("Zeta")
    def test_zeta(self):
        self.check_relative(tf.math.zeta, [[1.01], [1.5], [2], [3], [9.5]], np.geomspace(0.01, 1e3, 11))
        self.check(tf.math.zeta, [[2.0], [3], [2.5], [1], [0.5], [60]], [-0.75, 0, -2, 1])
        self.check_relative(tf.math.zeta, [[2], [3]], [-12.3, -6.75])

    @covers("Erfinv", "Ndtri")
    def test_the_inverse_error_function(self):
        self.check_relative(tf.math.erfinv, [*floats(99, low=-1, high=1), *(1 - np.geomspace(1e-7, 0.1, 20)), 1e-4])
        self.check_relative(tf.math.ndtri, [*floats(99, low=0, high=1), *np.geomspace(1e-37, 0.1, 50), 0.5])
        self.check(tf.math.erfinv, [0, 1, -1, NAN])
        self.check(tf.math.ndtri, [0, 1, NAN])

    @covers("Igamma", "Igammac")
    def test_the_incomplete_gamma_function(self):
        for function in tf.math.igamma, tf.math.igammac:
            self.check_relative(function, [[0.1], [1], [2.5], [9]], np.geomspace(0.01, 50, 12), tolerance=5e-5)
            self.check(function, [[200.0]], [150.0, 195, 201.5, 260], tolerance=1e-3)
            self.check(function, [[-1.0], [0], [2]], [0, INF, -1, 1, NAN])
            self.check(function, 2.0, 3.0)
