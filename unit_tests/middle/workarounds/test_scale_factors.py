"""Constant factors whose product does not fit in f32, though every result does."""

import numpy as np

from mo.middle.workarounds import scale_factors
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import floats
from unit_tests.utils.workarounds import WorkaroundTest, regression_test_of


class ScaleFactorsTest(WorkaroundTest):
    @regression_test_of(scale_factors.block_fusion_of_extreme_factors)
    def test_factors_in_a_row(self):
        self.check(lambda x: x / 1e-29 * 1e20, floats(2, 3) * 1e-25)
        self.check(lambda x: x * 1e-15 * 1e-15 / np.float32([1e15, 2e15, 3e15]), floats(2, 3) * 1e30)

    @regression_test_of(scale_factors.block_fusion_of_extreme_factors)
    def test_a_factor_after_weights(self):
        for size in 3, 40:
            weights = floats(size, size, low=1) * 1e-28
            self.check(lambda x, w=weights: x @ w * 1e-19, floats(2, size, low=1) * 1e25)

    def test_ordinary_factors_are_left_to_fuse(self):
        self.assertEqual(op_counts(self.check(lambda x: x / 255 * 1e-6, floats(2, 3)))["Maximum"], 0)
