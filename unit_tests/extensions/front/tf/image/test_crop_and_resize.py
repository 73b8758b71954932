import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints


def crops(image, boxes, owners, size):
    options = [(method, outside) for method in ("bilinear", "nearest") for outside in (0.0, -7.5)]
    return [tf.image.crop_and_resize(image, boxes, owners, size, *option) for option in options]


def case(count, *shape, boxes=None):
    """Among the boxes are flipped ones, and ones that leave the image."""
    boxes = floats(count, 4, low=-0.3, high=1.3) if boxes is None else boxes
    return floats(*shape), boxes, ints(count, low=0, high=shape[0])


class CropAndResizeTest(OracleTest):
    @covers("CropAndResize")
    def test_size_given_at_inference_time(self):
        also = [(*case(5, 1, 4, 9, 2), size) for size in ([1, 1], [1, 4], [2, 1])]
        also += [(*case(0, 2, 4, 4, 3), [2, 3]), (*case(4, 3, 1, 1, 1), [2, 2])]
        self.check(crops, *case(9, 2, 7, 6, 3), [4, 5], also=also)

    def test_boxes_that_end_on_the_edge_and_samples_between_two_pixels(self):
        clipped = np.clip(floats(400, 4, low=-1, high=2), 0, 1)
        eighths = ints(200, 4, low=-4, high=13, dtype=np.float32) / 8
        also = [case(200, 1, 5, 9, 1, boxes=eighths), case(0, 1, 5, 9, 1)]
        self.check(lambda *x: crops(*x, [14, 7]), *case(400, 2, 38, 51, 1, boxes=clipped), also=also)

    def test_one_sample(self):
        self.check(lambda *x: crops(*x, [1, 1]) + crops(*x, [3, 1]), *case(9, 2, 7, 6, 3))

    def test_no_boxes(self):
        self.check(lambda *x: crops(*x, [2, 3]), *case(0, 2, 7, 6, 3))

    def test_other_types(self):
        _, boxes, owners = case(6, 2, 5, 5, 3)
        for dtype in np.uint8, np.int32, np.float16, np.float64:
            with self.subTest(dtype):
                image = ints(2, 5, 5, 3, low=0, high=256, dtype=dtype)
                self.check(lambda *x: crops(*x, [3, 4]), image, boxes, owners)

    def test_a_flat_area_of_integers_stays_integer(self):
        _, boxes, owners = case(20, 1, 5, 5, 1)
        self.check(lambda *x: crops(*x, [6, 7]), np.full((1, 5, 5, 1), 255, np.uint8), boxes, owners, tolerance=0)
