from unittest import mock

import numpy as np
import tensorflow as tf

from mo.middle.lower import level_rounding
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest

raw = tf.raw_ops
RANGES = [(-3.1, 2.9, 8), (0.0, 5.3, 8), (0.0, 6.0, 8), (-1e-3, 7e-3, 8), (-90.0, 0.0, 7), (-1.1, 2.3, 2), (0, 765, 8)]
FORMS = {
    "Args": lambda x, low, high, bits: raw.FakeQuantWithMinMaxArgs(inputs=x, min=low, max=high, num_bits=bits),
    "Vars": lambda x, low, high, bits: raw.FakeQuantWithMinMaxVars(inputs=x, min=low, max=high, num_bits=bits),
    "PerChannel": lambda x, low, high, bits: raw.FakeQuantWithMinMaxVarsPerChannel(
        inputs=x, min=[low] * 33, max=[high] * 33, num_bits=bits
    ),
}


def near_ties(form, low, high, bits):
    """The 33 floats around each number at which TensorFlow goes to the next level."""
    quantize = lambda x: FORMS[form](np.tile(x[:, None], 33), low, high, bits).numpy()[:, 0]
    levels = np.unique(quantize(np.linspace(low, high, 4 << bits, dtype=np.float32)))
    below, above = levels[:-1], levels[1:]
    for _ in range(30):
        middle = (below + above) / 2
        is_up = quantize(middle) > levels[:-1]
        below, above = np.where(is_up, below, middle), np.where(is_up, middle, above)
    return (above.view(np.int32)[:, None] + np.arange(-16, 17, dtype=np.int32)).view(np.float32)


class LevelRoundingTest(OracleTest):
    def check_ties(self, form, ranges):
        def function(*inputs):
            return [FORMS[form](x, *limits) for x, limits in zip(inputs, ranges, strict=True)]

        inputs = [near_ties(form, *limits) for limits in ranges]
        return self.check(function, *inputs, modes=[STATIC, DYNAMIC], tolerance=1e-7)

    def test_near_ties_go_where_tensorflow_sends_them(self):
        for form in FORMS:
            with self.subTest(form):
                self.check_ties(form, RANGES)

    def test_a_constant_range_needs_no_long_division(self):
        self.assertNotIn("Divide", {op.type_name for op in self.check_ties("Vars", RANGES[:2])._legalized})

    def test_more_levels_keep_the_long_division(self):
        self.assertIn("Divide", {op.type_name for op in self.check_ties("Vars", [(0.0, 5.3, 10)])._legalized})

    def test_an_inexact_quotient_is_noticed(self):
        with mock.patch.object(level_rounding, "_UPPER_BITS", 22):
            self.assertIn("Divide", {op.type_name for op in self.check_ties("Vars", RANGES[:1])._legalized})
