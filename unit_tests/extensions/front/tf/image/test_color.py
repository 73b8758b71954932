import itertools

import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats

# Every order of the channels, with ties, greys, black and values out of range.
CORNERS = np.array(list(itertools.product([-0.5, 0, 0.25, 1, 200], repeat=3)), np.float32).reshape(5, 25, 3)
IMAGES = floats(4, 5, 3, low=0, high=1)


class ColourTest(OracleTest):
    @covers("RGBToHSV")
    def test_rgb_to_hsv(self):
        self.check(tf.image.rgb_to_hsv, IMAGES, also=[[CORNERS], [floats(0, 2, 3)]])
        self.check(tf.image.rgb_to_hsv, floats(3, low=0, dtype=np.float64))

    @covers("HSVToRGB")
    def test_hsv_to_rgb(self):
        self.check(tf.image.hsv_to_rgb, IMAGES, also=[[floats(6, 7, 3)], [np.minimum(CORNERS, 1)]])

    @covers("AdjustHue")
    def test_hue(self):
        also = [(np.minimum(CORNERS, 2), delta) for delta in (0.0, -0.4, 1.0, -2.7)]
        self.check(lambda x, delta: tf.raw_ops.AdjustHue(images=x, delta=delta), IMAGES, 0.3, also=also)

    @covers("AdjustSaturation")
    def test_saturation(self):
        also = [(np.minimum(CORNERS, 2), scale) for scale in (0.0, -1.0, 1.0, 5.0)]
        self.check(lambda x, scale: tf.raw_ops.AdjustSaturation(images=x, scale=scale), IMAGES, 0.6, also=also)

    @covers("AdjustContrastv2")
    def test_contrast(self):
        for images in IMAGES, floats(2, 3, 4, 5, 2):
            self.check(lambda x, factor: tf.raw_ops.AdjustContrastv2(images=x, contrast_factor=factor), images, 1.7)
