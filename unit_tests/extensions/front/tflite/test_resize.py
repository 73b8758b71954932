import itertools

import numpy as np

from unit_tests.utils.lite import LiteTest, options
from unit_tests.utils.oracle import covers, floats, ints

METHODS = {"RESIZE_BILINEAR": "ResizeBilinearOptions", "RESIZE_NEAREST_NEIGHBOR": "ResizeNearestNeighborOptions"}
GRIDS = {}, {"alignCorners": True}, {"halfPixelCenters": True}


def resized(g, images, **quantization):
    x = g.input(images, **quantization)
    return [
        g.op(name, [x, g.const(size)], options(METHODS[name], **grid), g.tensor(images.dtype, **quantization))
        for name, grid, size in itertools.product(METHODS, GRIDS, [[12, 8], [4, 7]])
    ]


class ResizeTest(LiteTest):
    @covers(*(f"TFL.{name}" for name in METHODS))
    def test_floats(self):
        self.check(lambda g: resized(g, floats(2, 6, 4, 3)))

    def test_quantised(self):
        self.check(lambda g: resized(g, ints(1, 6, 4, 2, low=-99, high=99, dtype=np.int8), scale=0.1), steps=1)

    def test_integers_without_a_scale(self):
        self.check(lambda g: resized(g, ints(1, 6, 4, 2, low=0, high=256, dtype=np.uint8)), steps=1)

    def test_the_nearest_pixels_of_8_bit_images_are_found_in_fixed_point(self):
        def build(g):
            x = g.input(ints(1, 14, 1500, 1, low=-128, high=128, dtype=np.int8), (1, 2), scale=0.1)
            sizes = g.const([46, 1777]), g.const([28, 750]), g.input([5, 4001], ())
            given = options("ResizeNearestNeighborOptions")
            return [g.op("RESIZE_NEAREST_NEIGHBOR", [x, size], given, g.tensor(np.int8, scale=0.1)) for size in sizes]

        self.check(build)
