import math
import unittest

import numpy as np

from mo.tools.check.metrics import METRICS, Difference, comparable, difference


def measured(got, want, kind="diff"):
    return difference(comparable(got), comparable(want), kind)


class DifferenceTest(unittest.TestCase):
    def test_the_metrics_are_relative(self):
        for scale in 1.0, 1e200:
            got, want = np.array([4.0, 3.0]) * scale, np.array([3.0, 4.0]) * scale
            for kind, error in ("diff", 1 / 4), ("mse", 1 / 12.5), ("cosine", 1 - 24 / 25):
                self.assertAlmostEqual(measured(got, want, kind).error, error)

    def test_noise_around_zero_is_small_and_a_lost_signal_is_not(self):
        for kind in METRICS:
            self.assertLess(measured([1e-8, 0.0], [-1e-8, 1e-9], kind).error, 1e-4)
            self.assertGreaterEqual(measured([0.0, 0.0], [1.0, 2.0], kind).error, 1)
            self.assertGreaterEqual(measured([1.0, 2.0], [0.0, 0.0], kind).error, 1)

    def test_nan_and_infinity_must_be_in_the_same_places(self):
        want = [math.nan, math.inf, 2.0]
        self.assertEqual(measured([math.nan, math.inf, 1.0], want), Difference(0.5, "", True))
        for got in [0.0, math.inf, 2.0], [math.nan, -math.inf, 2.0], [math.nan, math.inf, math.nan]:
            self.assertTrue(measured(got, want).exceeds(1e30))

    def test_integers_booleans_and_strings_must_be_equal(self):
        for got, want in ([2**60, 1], [2**60 + 1, 1]), ([True, True], [False, True]), (["a", "b"], [b"c", b"b"]):
            self.assertEqual(measured(got, want).error, 0.5)
            self.assertTrue(measured(got, want).exceeds(1))
            self.assertFalse(measured(want, want).exceeds(0))

    def test_shapes_and_types_must_be_equal(self):
        self.assertEqual(measured([[1.0]], [1.0]).problem, "it is f64[1,1], but should be f64[1]")
        self.assertTrue(measured(np.float32(1), np.float64(1)).exceeds(1))
        self.assertTrue(measured(np.zeros((0, 2)), np.zeros((0, 3))).exceeds(1))
        self.assertFalse(measured(np.zeros((0, 2)), np.zeros((0, 2))).exceeds(0))
