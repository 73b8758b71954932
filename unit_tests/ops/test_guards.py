import numpy as np
import tensorflow as tf

from mo.errors import ShapeError
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import floats, ints
from unit_tests.utils.reshaping import ReshapeTest


def global_pool(x):
    window = [1, tf.shape(x)[1], tf.shape(x)[2], 1]
    return tf.raw_ops.MaxPoolV2(input=x, ksize=window, strides=[1, 1, 1, 1], padding="VALID")


class GuardsTest(ReshapeTest):
    def test_a_kernel_that_is_read_from_a_shape(self):
        message = self.check_refused(global_pool, [floats(1, 3, 3, 2)], [floats(1, 4, 4, 2)])
        self.assertRegex(message, "MaxPoolV2.*built in a dimension")

    def test_other_dimensions_may_still_change(self):
        self.check_reshape(global_pool, [floats(1, 3, 3, 2)], [floats(2, 3, 3, 5)])

    def test_the_dimension_may_not_become_dynamic(self):
        with self.assertRaisesRegex(ShapeError, "built in a dimension"):
            self.converted(global_pool, [floats(1, 3, 3, 2)])[0].reshape({"x0": [1, None, 3, 2]})

    def test_constant_operands_need_no_guard(self):
        model = self.converted(lambda x: tf.reduce_sum(x, 1), [floats(2, 3)])[0]
        self.assertEqual(op_counts(model), {"ReduceSum": 1})

    def test_axes_that_are_read_from_a_shape(self):
        functions = {
            "sum": tf.reduce_sum,
            "concat": lambda x, axis: tf.concat([x, x], axis),
            "split": lambda x, axis: tf.split(x, 2, axis),
            "argmax": tf.argmax,
            "expand": tf.expand_dims,
            "cumprod": tf.math.cumprod,
            "gather": lambda x, axis: tf.gather(x, 0, axis=axis),
            "reverse": lambda x, axis: tf.reverse(x, [axis]),
            "transpose": lambda x, axis: tf.transpose(x, [axis, 1 - axis]),
            "diagonal": lambda x, k: tf.linalg.diag_part(x, k=k),
        }
        for name, function in functions.items():
            with self.subTest(name):
                self.check_refused(lambda x, f=function: f(x, tf.shape(x)[0] - 2), [floats(3, 4)], [floats(2, 4)])

    def test_a_squeeze_without_axes(self):
        self.check_refused(tf.squeeze, [floats(2, 1, 3)], [floats(1, 1, 3)])
        self.check_reshape(tf.squeeze, [floats(2, 1, 3)], [floats(4, 1, 2)])

    def test_a_filter_of_as_many_elements(self):
        def depthwise(x, kernel):
            return tf.raw_ops.DepthwiseConv2dNative(input=x, filter=kernel, strides=[1] * 4, padding="SAME")

        x = floats(1, 5, 5, 2)
        self.check_refused(depthwise, [x, floats(2, 3, 2, 1)], [x, floats(3, 2, 2, 1)])

    def test_shapes_that_come_to_broadcast(self):
        def equal(x, y):
            return tf.raw_ops.Equal(x=x, y=y, incompatible_shape_error=False)

        self.check_refused(equal, [floats(2), floats(3)], [floats(3), floats(3)])

    def test_a_list_of_dimensions_that_grows(self):
        self.check_refused(lambda shape: tf.unravel_index([1, 3], shape), [ints(2, low=2)], [ints(3, low=2)])

    def test_empty_results_that_gain_elements(self):
        def crop(boxes):
            owners = tf.zeros(tf.shape(boxes)[:1], tf.int32)
            return tf.image.crop_and_resize(floats(1, 4, 4, 1), boxes, owners, [2, 2])

        functions = {
            "crop": crop,
            "fft": lambda x: tf.math.real(tf.signal.fft(tf.complex(x, x))),
            "rfft": lambda x: tf.math.real(tf.raw_ops.RFFT(input=x, fft_length=[4])),
        }
        for name, function in functions.items():
            with self.subTest(name):
                self.check_refused(function, [floats(0, 4)], [floats(2, 4)])

    def test_an_empty_gather_of_strings_is_guarded_only_in_the_ir(self):
        case = lambda x: tf.gather(np.array([b"a", b"b"], object), tf.cast(x > 0, tf.int32))
        self.check_refused(case, [floats(0, 4)], [floats(2, 4)], once_saved=True)
        self.check_reshape(case, [floats(0, 4)], [floats(2, 4)], by_openvino=False)

    def test_a_transform_whose_signal_grows(self):
        def spectrum(x):
            return tf.abs(tf.raw_ops.RFFT(input=x, fft_length=[8]))

        self.check_reshape(spectrum, [floats(2, 8)], [floats(2, 11)])
