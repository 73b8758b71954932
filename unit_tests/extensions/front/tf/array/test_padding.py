import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints

raw = tf.raw_ops


class PaddingTest(OracleTest):
    @covers("Pad", "PadV2")
    def test_constant(self):
        def pad(x, paddings, fill):
            return tf.pad(x, paddings), raw.PadV2(input=x, paddings=paddings, constant_values=fill)

        also = [(floats(0, 3), [[1, 1], [0, 0]], 2.0), (floats(2, 3), [[0, 0], [0, 0]], 1.0)]
        self.check(pad, floats(2, 3), [[1, 0], [2, 3]], -np.inf, also=also)
        self.check(pad, ints(2, 3), [[1, 0], [2, 3]], 2**30 + 1)

    def test_a_non_constant_fill_with_constant_paddings(self):
        for x, fill in (floats(2, 3), 1.5), (ints(2, 3, dtype=np.int8), np.int8(-3)), (ints(2, 3) > 0, True):
            self.check(lambda x, fill: raw.PadV2(input=x, paddings=[[1, 0], [2, 3]], constant_values=fill), x, fill)

    @covers("MirrorPad")
    def test_mirrored(self):
        self.check(
            lambda x, p: [tf.pad(x, p, mode) for mode in ("REFLECT", "SYMMETRIC")],
            floats(2, 3, 4),
            [[0, 1], [2, 2], [3, 0]],
        )
        self.check(lambda x: tf.pad(x, [[2, 2], [0, 3]], "SYMMETRIC"), floats(2, 3))

    @covers("Tile")
    def test_tile(self):
        x = floats(2, 1, 3)
        self.check(tf.tile, x, [2, 3, 1], also=[(x, [1, 0, 2]), (x, [1, 1, 1])])
