import unittest

import numpy as np

from .worker import difference


class DifferenceTest(unittest.TestCase):
    def test_accepts_rounding_and_equal_special_values(self):
        want = np.float32([1, np.nan, np.inf, 0])
        self.assertIsNone(difference(want + np.float32(1e-5), want, 1e-3))

    def test_finds_each_kind_of_difference(self):
        for got, want in (
            (np.float32([1.01]), np.float32([1])),
            (np.float32([np.nan]), np.float32([1])),
            (np.float32([1, 1]), np.float32([1, np.nan])),
            (np.float32([1, 1]), np.float32([1, np.inf])),
            (np.int32([2**24]), np.int32([2**24 + 1])),
            (np.int64([1]), np.int32([1])),
            (np.int32([1]), np.int32([[1]])),
            (np.array([b"a"]), np.array([b"b"])),
        ):
            self.assertTrue(difference(got, want, 1e-3), (got, want))
