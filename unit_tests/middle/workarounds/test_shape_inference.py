"""Valid graphs with empty tensors or arithmetic on shapes, which OpenVINO gets wrong unless they are rewritten."""

import tempfile

import numpy as np
import tensorflow as tf

from mo.ir.types import f32
from mo.middle.legalize import legalize
from mo.middle.workarounds import shape_inference
from mo.ops.builder import Builder
from mo.ops.detection import NonMaxSuppression
from mo.progress import Progress
from mo.target import Target
from unit_tests.utils.detectors import padded_or_clipped, sliced_then_padded
from unit_tests.utils.graphs import as_model
from unit_tests.utils.oracle import STATIC, assert_same, floats, ints, run_model
from unit_tests.utils.reshaping import ReshapeTest
from unit_tests.utils.workarounds import regression_test_of


class EmptyConstantTest(ReshapeTest):
    @regression_test_of(shape_inference.fix_empty_constant_operand)
    def test_a_saved_model_that_has_no_other_constant(self):
        x, nothing = floats(1, 2), floats(1, 0, 2)
        for function in tf.divide, tf.multiply, tf.add, tf.subtract:
            with self.subTest(function.__name__), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                model, _ = self.converted(lambda x, f=function: f(x, nothing), [x])
                self.assertEqual(run_model(model.save(f"{folder}/model"), {"x0:0": x})[0].shape, (1, 0, 2))

    def test_every_elementwise_op(self):
        def combine(x, n):
            nothing, no_integers = floats(1, 0, 2), ints(0, 1)
            functions = [tf.divide, tf.multiply, tf.add, tf.subtract, tf.pow, tf.maximum, tf.less, tf.math.floormod]
            return (
                [f(*pair) for f in functions for pair in ((x, nothing), (nothing, x))],
                [n // no_integers, n % no_integers, tf.bitwise.bitwise_and(n, no_integers)],
                [tf.where(nothing > 0, x, 1.0), tf.where(x > 0, nothing, x), tf.logical_or(x > 0, nothing > 0)],
            )

        self.check(combine, floats(1, 2), ints(2), dynamic=[[None, 2], [None]])

    def test_an_operand_that_openvino_folds_to_an_empty_constant(self):
        def divide(x, y):
            return x / (tf.ones_like(y) * 2)

        self.check(divide, floats(1, 2), floats(1, 0, 2), modes=[STATIC])
        self.check_reshape(divide, [floats(1, 2), floats(1, 0, 2)], [floats(1, 2), floats(1, 3, 2)])
        self.check_reshape(
            divide, [floats(1, 2), np.ones((1, 3, 2), "f")], [floats(1, 2), floats(1, 0, 2)], by_openvino=False
        )


class ShapeInferenceTest(ReshapeTest):
    @regression_test_of(shape_inference.fix_empty_concat)
    def test_empty_parts_keep_their_length(self):
        self.check(lambda x, y: tf.concat([x, y], 1), floats(0, 1), floats(0, 2), dynamic=[[0, 1], [None, None]])

    @regression_test_of(shape_inference.fix_empty_transpose)
    def test_an_empty_transpose(self):
        self.check(lambda x: tf.transpose(x, [2, 0, 1]) * 2, floats(0, 16, 1))

    @regression_test_of(shape_inference.fix_empty_squeeze)
    def test_new_axes_of_an_empty_tensor_with_a_dynamic_dimension(self):
        self.check(lambda x: [x[:, None] * 2, tf.squeeze(x * 3, 3)], floats(4, 0, 5, 1), dynamic=[[None, 0, 5, 1]])

    @regression_test_of(shape_inference.fix_empty_split)
    def test_a_split_of_what_can_only_be_empty(self):
        self.check(lambda x, n: tf.split(x[:, :n], 2, 1), floats(3, 1), 0, dynamic=[[3, 1], []])

    def test_a_split_of_what_only_we_know_to_be_empty(self):
        def function(x, y):
            stop = tf.cast(tf.math.ceil(tf.cast(tf.raw_ops.Shape(input=y)[0], tf.float32) * 0.5), tf.int32)
            return tf.split(x[:, :stop], 2, 1)

        self.check(function, floats(3, 1), floats(0), dynamic=[[None, 1], [0]])

    @regression_test_of(shape_inference.narrow_open_end)
    def test_twice_the_size_of_an_open_slice(self):
        def function(x, start):
            return [tf.ones(tf.shape(y) * 2) for y in (x[1:], x[start:], tf.pad(x, [[2, 2]])[::-1])]

        self.check(function, floats(4), 1, dynamic=[[None], []])

    @regression_test_of(shape_inference.narrow_open_end)
    def test_the_last_element_of_a_reversed_and_padded_vector(self):
        self.check(lambda x: tf.reduce_mean(x[::-1, -1]), np.int32([[2, 5], [1, -9]]))

    @regression_test_of(shape_inference.decompose_equal_to_negative, shape_inference.decompose_abs_of_vector)
    def test_negative_numbers_computed_from_shapes(self):
        def function(x):
            less = tf.shape(x) - 2
            return tf.abs(less), tf.abs(tf.cast(less, "float32")), tf.zeros(tf.where(tf.equal(less, -1), 1, 2))

        self.check(function, floats(1, 3), also=[[floats(4, 1)]])

    @regression_test_of(shape_inference.decompose_abs_of_vector)
    def test_the_abs_of_a_concatenated_vector_that_has_other_consumers(self):
        self.check(lambda x, y: [(z := tf.concat([x, y], 0)) + 1, tf.abs(z)], floats(5), floats(2))

    def test_the_abs_of_a_vector_of_special_numbers(self):
        self.check(lambda x: [tf.abs(x), 1 / tf.abs(x)], [-0.0, 0.0, -2.0, -float("inf"), float("nan")])

    @regression_test_of(shape_inference.keep_broadcast_empty)
    def test_arithmetic_on_an_empty_broadcast_stays_empty(self):
        def function(x):
            stretched = tf.broadcast_to([1.0, 2.0], tf.concat([tf.shape(x), [2]], 0))
            return tf.zeros_like(x) + 2, 3 * tf.fill(tf.shape(x), 5), -tf.ones_like(x), stretched - 1

        self.check(function, floats(2, 3), also=[[floats(0, 3)], [floats(2, 0)]])
        self.check(function, floats(0, 3))

    @regression_test_of(shape_inference.fix_empty_reduction)
    def test_reductions_that_a_reshape_leaves_no_elements(self):
        function = lambda x: [f(x, 1) for f in (tf.reduce_mean, tf.reduce_max, tf.reduce_min)]
        self.check_reshape(function, [floats(2, 3)], [floats(2, 0)], by_openvino=False)

    @regression_test_of(shape_inference.fix_empty_broadcast)
    def test_a_broadcast_of_no_elements(self):
        self.check(lambda x: tf.broadcast_to(x, [2, tf.shape(x)[0], 3]), floats(0, 3), modes=[STATIC])

    @regression_test_of(shape_inference.fix_empty_nms)
    def test_the_count_of_no_boxes(self):
        b = Builder()
        boxes, scores = b.parameter("boxes", f32, [1, 0, 4]), b.parameter("scores", f32, [1, 1, 0])
        for output in b.multi(NonMaxSuppression(boxes, scores, *map(b.const, (3, 0.5, 0.0, 0.0)))):
            b.result(output)
        model = as_model(Builder(legalize(b.graph, Target(), [], Progress())))
        *_, count = run_model(model, {"boxes": floats(1, 0, 4), "scores": floats(1, 1, 0)})
        assert_same(count, np.int32([0]))


class PaddedDimensionTest(ReshapeTest):
    @regression_test_of(shape_inference.keep_padded_dimension_static)
    def test_rows_that_are_padded_to_a_fixed_number(self):
        for fit in padded_or_clipped, sliced_then_padded:

            def positive_rows(x, fit=fit):
                return fit(tf.ensure_shape(tf.boolean_mask(x, x[:, 0] > 0), [None, 4]), 6)

            with self.subTest(fit.__name__):
                model, _ = self.converted(positive_rows, [floats(9, 4)])
                self.assertEqual(str(model.to_openvino().output().partial_shape), "[6,4]")
                self.check_reshape(positive_rows, [floats(9, 4)], [floats(30, 4)])

    def test_a_number_that_follows_an_input_stays_free(self):
        def positive_rows(x):
            rows = tf.boolean_mask(x, x[:, 0] > 0)
            return tf.pad(rows, [[0, tf.shape(x)[0] - tf.shape(rows)[0]], [0, 0]])

        self.check_reshape(positive_rows, [floats(9, 4)], [floats(30, 4)])
