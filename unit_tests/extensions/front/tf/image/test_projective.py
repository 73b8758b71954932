import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, covers, floats, ints

TURNS = [[0.8, -0.6, 2.3, 0.6, 0.8, -3.1, 0.01, -0.02], [3.1, 0.4, -17.0, -0.3, -2.6, 19.0, 0.0, 0.0]]
HALF_PIXELS = [[0.5, 0.0, -1.5, 0.0, 1.5, -12.0, 0.0, 0.0]]
HORIZON = [[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, -0.25, 0.0]]
TENTHS = [[0.1, 0.3, 0.1, 0.7, -0.1, 0.2, 0.0, 0.0]]


def warps(*modes):
    def warp(images, transforms, size, fill):
        operands = {"images": images, "transforms": transforms, "output_shape": size, "fill_value": fill}
        return [
            tf.raw_ops.ImageProjectiveTransformV3(**operands, interpolation=interpolation, fill_mode=mode)
            for mode in modes
            for interpolation in ("NEAREST", "BILINEAR")
        ]

    return warp


class ProjectiveTransformTest(OracleTest):
    @covers("ImageProjectiveTransformV3")
    def test_each_interpolation_and_fill_mode(self):
        also = [(floats(2, 5, 4, 1), transform, (20, 18), -1.0) for transform in (HALF_PIXELS, HORIZON, TENTHS)]
        also.append((floats(2, 1, 2, 1), TURNS, (4, 5), 0.0))
        warp = warps("CONSTANT", "NEAREST", "REFLECT", "WRAP")
        self.check(warp, floats(2, 6, 7, 3), TURNS, [9, 8], 0.5, also=also)

    def test_integers_are_truncated(self):
        images = ints(2, 6, 7, 3, low=0, high=256, dtype=np.uint8)
        also = [(np.full_like(images, 255), TENTHS, (9, 9), 3.0)]
        self.check(warps("CONSTANT"), images, TURNS, [9, 8], 7.9, also=also, modes=[DYNAMIC])

    @covers("ImageProjectiveTransformV2")
    def test_the_older_op_fills_with_zeros(self):
        def warp(x):
            return tf.raw_ops.ImageProjectiveTransformV2(
                images=x, transforms=TURNS[:1], output_shape=tf.shape(x)[1:3], interpolation="BILINEAR"
            )

        self.check(warp, floats(2, 6, 7, 3))
