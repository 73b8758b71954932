import tensorflow as tf

from unit_tests.utils.gradients import gradient_of
from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, covers, floats

raw = tf.raw_ops


class ResizeGradientTest(OracleTest):
    def check_grids(self, op):
        def resize(grid):
            return lambda x: op(images=x, size=[7, 3], **grid)

        gradients = gradient_of(*map(resize, [{}, {"align_corners": True}, {"half_pixel_centers": True}]))
        self.check(gradients, floats(2, 4, 5, 3), also=[[floats(1, 9, 1, 2)]], modes=(STATIC, DYNAMIC))

    @covers("ResizeNearestNeighborGrad")
    def test_nearest(self):
        self.check_grids(raw.ResizeNearestNeighbor)

    @covers("ResizeBilinearGrad")
    def test_bilinear(self):
        self.check_grids(raw.ResizeBilinear)

    @covers("ResizeBicubicGrad")
    def test_bicubic(self):
        self.check_grids(raw.ResizeBicubic)

    @covers("ScaleAndTranslateGrad")
    def test_antialiased(self):
        gradients = gradient_of(lambda x: tf.image.resize(x, [7, 3], antialias=True))
        self.check(gradients, floats(2, 4, 5, 3), also=[[floats(1, 9, 2, 2)]])
