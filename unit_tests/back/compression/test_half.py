import unittest

import numpy as np

from mo.back.compression.half import to_half


class HalfTest(unittest.TestCase):
    def assert_as_numpy(self, array):
        with np.errstate(all="ignore"):
            np.testing.assert_array_equal(to_half(array).view(np.uint16), array.astype(np.float16).view(np.uint16))

    def test_every_half_every_tie_and_their_neighbours(self):
        halves = np.arange(0x7C00, dtype=np.uint16).view(np.float16).astype(np.float32)
        points = np.concatenate([halves, (halves[1:] + halves[:-1]) / 2, np.float32([65520, 1e-45, 1e-39])])
        near = np.concatenate([points, np.nextafter(points, np.float32(0)), np.nextafter(points, np.float32(1e9))])
        self.assert_as_numpy(np.concatenate([near, -near]))

    def test_any_bits_in_any_order(self):
        bits = np.random.default_rng(0).integers(0, 2**32, (300, 500), np.uint32)
        self.assert_as_numpy(bits.view(np.float32).T)
        self.assert_as_numpy((bits & np.uint32(0xBFFFFFFF)).view(np.float32)[:, ::2])
