import numpy as np
import tensorflow as tf

from extensions.front.tf.image._filter_kernels import KERNELS
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats, ints

GRIDS = [{}, {"align_corners": True}, {"half_pixel_centers": True}]
SHAPES = [[None] * 4, [2]]
OTHER_SIZES = [
    (floats(1, *old, 2), new)
    for old, new in [((2, 2), (1, 7)), ((9, 6), (9, 6)), ((21, 15), (7, 10)), ((7, 10), (21, 6)), ((301, 3), (448, 1))]
]


def scaled(images, size, scale, shift, kernel, antialias=True):
    return tf.raw_ops.ScaleAndTranslate(
        images=images, size=size, scale=scale, translation=shift, kernel_type=kernel, antialias=antialias
    )


class ResamplingTest(OracleTest):
    @covers("ResizeBicubic")
    def test_bicubic_on_each_grid(self):
        def resize(x, size):
            return [tf.raw_ops.ResizeBicubic(images=x, size=size, **grid) for grid in GRIDS]

        also = [*OTHER_SIZES, (floats(1, 1, 3, 1), (4, 2048))]
        self.check(resize, floats(2, 7, 9, 3), [11, 4], dynamic=SHAPES, also=also)

    @covers("ResizeArea")
    def test_area(self):
        def resize(x, size):
            return [tf.raw_ops.ResizeArea(images=x, size=size, **grid) for grid in GRIDS[:2]]

        self.check(resize, floats(2, 7, 9, 3), [11, 4], dynamic=SHAPES, also=OTHER_SIZES)

    def test_methods_of_image_resize(self):
        def resize(x, size):
            methods = "bilinear", "bicubic", "lanczos3", "gaussian", "mitchellcubic"
            return [tf.image.resize(x, size, method, antialias=True) for method in methods]

        self.check(resize, floats(2, 7, 9, 3), [11, 3], dynamic=SHAPES, also=OTHER_SIZES, modes=[STATIC, DYNAMIC])

    def test_bytes_to_a_fixed_size(self):
        def resize(x):
            return [tf.image.resize(x, [5, 12], method) for method in ("bicubic", "area", "gaussian")]

        self.check(resize, ints(1, 15, 8, 3, low=0, high=256, dtype=np.uint8))

    @covers("ScaleAndTranslate")
    def test_each_kernel_with_a_translation(self):
        def resize(*operands):
            return [scaled(*operands, kernel) for kernel in KERNELS] + [scaled(*operands, "box", False)]

        also = [
            (floats(1, 8, 6, 1), (5, 9), (0.5, 1.0), (0.0, 0.5)),
            (floats(1, 3, 1, 1), (2, 4), (0.1, 3.0), (0.4, 0.0)),
        ]
        operands = floats(2, 7, 9, 3), [11, 6], [1.7, 0.4], [-2.25, 1.5]
        self.check(resize, *operands, dynamic=[*SHAPES, [2], [2]], also=also)

    def test_an_unknown_kernel_is_refused(self):
        message = self.refusal(lambda x: scaled(x, [2, 2], [1.0, 1.0], [0.0, 0.0], "sinc"), floats(1, 2, 2, 1))
        self.assertIn("the kernel 'sinc' is not one of", message)
