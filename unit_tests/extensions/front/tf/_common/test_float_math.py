import unittest

import numpy as np

from extensions.front.tf._common.float_math import nearest_quotient
from mo.ir.types import f32
from mo.middle.lower.targets import choose_sides
from mo.model import Model
from mo.ops.builder import Builder
from unit_tests.utils.oracle import floats, run_model


class NearestQuotientTest(unittest.TestCase):
    def test_every_bit_is_that_of_true_division(self):
        b = Builder()
        x, y = (b.parameter(name, f32, [None], [name]) for name in "xy")
        b.result(nearest_quotient(b, x, y), ["quotient"])
        choose_sides(b.graph, onnx=False)
        pairs = np.hstack([np.mgrid[0:700, 1:700].reshape(2, -1), floats(2, 100_000, low=-50, high=50)]).astype(f32)

        (got,) = run_model(Model(b.graph, False, []), dict(zip("xy", pairs, strict=True)))

        np.testing.assert_array_equal(got, pairs[0] / pairs[1])
