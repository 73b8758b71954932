import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, OracleTest, covers, floats, ints

raw = tf.raw_ops

GRIDS = {}, {"align_corners": True}, {"half_pixel_centers": True}


def on_every_grid(op):
    return lambda images, size: [op(images=images, size=size, **grid) for grid in GRIDS]


bilinear, nearest = on_every_grid(raw.ResizeBilinear), on_every_grid(raw.ResizeNearestNeighbor)


def numbered(height, width):
    return np.arange(height * width, dtype=np.float32).reshape(1, height, width, 1)


class ResizingTest(OracleTest):
    @covers("ResizeBilinear", "ResizeNearestNeighbor")
    def test_up_and_down(self):
        x, sizes = floats(2, 5, 6, 3), [[10, 12], [3, 4], [1, 1], [5, 6], [7, 2], [5, 13]]
        for resize in bilinear, nearest:
            self.check(lambda x, resize=resize: [resize(x, size) for size in sizes], x, also=[[floats(1, 1, 1, 2)]])
            self.check(resize, x, [8, 9], also=[(x, size) for size in sizes])

    def test_other_types(self):
        for x in (
            ints(1, 3, 4, 2, low=0, high=256, dtype=np.uint8),
            ints(1, 3, 4, 2) + 2**30,
            floats(1, 3, 4, 2, dtype=np.float16),
        ):
            with self.subTest(dtype=x.dtype):
                self.check(lambda x: [bilinear(x, [6, 7]), nearest(x, [6, 7])], x)

    def test_nearest_pixel_at_awkward_non_constant_ratios(self):
        also = [(numbered(old, new), [new, old]) for old in range(2, 48, 4) for new in range(old, 90, 4)]
        self.check(nearest, numbered(14, 26), [46, 22], also=also, tolerance=0)

    def test_nearest_pixel_at_awkward_fixed_ratios(self):
        sizes = [[46, 22], [18, 44], [82, 6], [21, 39], [6, 10], [41, 82], [23, 11]]
        also = [[numbered(old, old + 1)] for old in range(2, 60, 4)]
        self.check(lambda x: [nearest(x, size) for size in sizes], numbered(14, 26), also=also, tolerance=0)

    def test_upsampling_of_any_size_is_interpolate(self):
        def upsample(x):
            return [nearest(x, tf.shape(x)[1:3] * factor) for factor in (2, 3)]

        model = self.check(upsample, numbered(7, 11), also=[[numbered(41, 97)]], modes=[DYNAMIC], tolerance=0)
        self.assertEqual(sum(op.type_name == "Interpolate" for op in model._legalized.ordered()), 6)
