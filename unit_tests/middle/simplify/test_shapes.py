import tensorflow as tf

from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X, OTHER, WEIGHTS = floats(2, 5, 6), floats(3, 2, 6), floats(6, 4)


class ShapeSimplificationTest(FusionTest):
    def test_tensordot_and_einsum_are_one_matmul(self):
        def flattened(x):
            y = tf.matmul(tf.reshape(x, [-1, 6]), WEIGHTS) + floats(1, 4)
            return tf.reshape(y, [tf.shape(x)[0], tf.shape(x)[1], 4])

        self.assertEqual(self.layers(lambda x: tf.tensordot(x, WEIGHTS, 1), X, other=[OTHER]), {"MatMul": 1})
        self.assertEqual(self.layers(lambda x: tf.einsum("abc,cd->abd", x, WEIGHTS), X, other=[OTHER]), {"MatMul": 1})
        dense = lambda x: flattened(tf.tensordot(x, floats(6, 6), 1))
        self.assertEqual(self.layers(dense, X, other=[OTHER]), {"MatMul": 2, "Add": 1})

    def test_a_matmul_reshaped_to_another_shape_stays(self):
        def swapped(x):
            return tf.reshape(tf.matmul(tf.reshape(x, [-1, 6]), WEIGHTS), [tf.shape(x)[1], tf.shape(x)[0], 4])

        self.assertEqual(self.layers(swapped, floats(3, 3, 6), other=[OTHER])["Reshape"], 2)

    def test_a_reshape_that_copies_dimensions_needs_no_arithmetic(self):
        heads = lambda x: tf.reshape(x, [tf.shape(x)[0], tf.shape(x)[1], 2, 3])
        self.assertEqual(self.layers(heads, X, other=[OTHER]), {"Reshape": 1})

    def test_a_reshape_that_adds_an_axis_becomes_unsqueeze(self):
        column = lambda x: tf.reshape(x, [tf.shape(x)[0], 1, tf.shape(x)[1], tf.shape(x)[2]])
        self.assertEqual(self.layers(column, X, other=[OTHER]), {"Unsqueeze": 1})

    def test_a_dimension_that_is_one_only_for_now_is_not_relied_on(self):
        merged = lambda x: tf.reshape(x, [tf.shape(x)[0] * tf.shape(x)[1], 6])
        self.assertEqual(self.layers(merged, floats(1, 5, 6), other=[OTHER]), {"Reshape": 1})

    def test_a_dimension_is_read_once(self):
        def function(x):
            y = tf.nn.relu(x)
            return tf.range(tf.shape(y)[1]) + tf.range(tf.shape(tf.transpose(y * 2))[1]) + tf.shape(x)[1]

        self.assertEqual(self.layers(function, X, other=[OTHER]), {"ShapeOf": 1, "Gather": 1, "Range": 1, "Add": 2})
