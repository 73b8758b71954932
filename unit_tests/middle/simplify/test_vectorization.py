import numpy as np
import tensorflow as tf

from unit_tests.utils.dialects import both_dialects
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.graphs import op_counts
from unit_tests.utils.oracle import DYNAMIC, STATIC, floats, ints

X, WEIGHTS, KERNEL = floats(3, 4, 6), floats(6, 5), floats(3, 3, 2, 4)


def mapped(function, dtype=tf.float32):
    return lambda *rows: tf.map_fn(lambda row: function(*row), rows, fn_output_signature=dtype)


class VectorizationTest(FusionTest):
    def loops(self, function, *arrays):
        """How many remain, in a model that also runs on one row and on none."""
        dynamic = [[None, *x.shape[1:]] for x in arrays]
        also = [[x[:count] for x in arrays] for count in (0, 1)]
        return op_counts(self.check(function, *arrays, dynamic=dynamic, also=also, modes=[DYNAMIC, STATIC]))["Loop"]

    def assert_vectorized(self, functions, *arrays):
        together = mapped(lambda *rows: [f(*rows) for f in functions], [tf.float32] * len(functions))
        self.assertEqual(self.loops(together, *arrays), 0)

    def test_arithmetic_broadcasts_within_a_row(self):
        functions = [
            lambda x, s: tf.tanh(x) * s + floats(6),
            lambda x, s: s - floats(3, 1, 2),
            lambda x, s: tf.where(s > 0, floats(3), floats(3, seed=1)),
            lambda x, s: x[None] * x[:, None] + x[0],
            lambda x, s: tf.maximum(x, 0) + floats(6) * tf.minimum(x, 0),
            lambda x, s: x @ WEIGHTS,
            lambda x, s: x[:1] @ WEIGHTS,
            lambda x, s: x[0][None] @ WEIGHTS,
            lambda x, s: tf.matmul(floats(2, 4, 3), x, transpose_a=True),
            lambda x, s: tf.matmul(x, x, transpose_b=True),
            lambda x, s: tf.constant([1.0, 2.0]),
        ]
        self.assert_vectorized(functions, X, floats(3))

    def test_data_movement(self):
        functions = [
            lambda x, i: tf.reshape(tf.transpose(x), [-1, 2]),
            lambda x, i: x[1:, ::-2],
            lambda x, i: tf.concat([x, floats(1, 6), tf.split(x, 2)[1], tf.split(x, [1, 3])[0]], 0),
            lambda x, i: tf.pad(x, [[1, 0], [2, 1]], constant_values=3.0),
            lambda x, i: tf.pad(x, [[1, 0], [2, 1]], "REFLECT"),
            lambda x, i: tf.tile(x, [2, 1]),
            lambda x, i: tf.broadcast_to(x[0], [2, 3, 6]),
            lambda x, i: tf.gather(x, i, axis=1),
            lambda x, i: tf.gather(x, i[0]),
            lambda x, i: tf.gather(x, i, batch_dims=1),
            lambda x, i: tf.gather(WEIGHTS, i, axis=1),
            lambda x, i: tf.one_hot(i, 5, axis=0),
        ]
        self.assert_vectorized(functions, X, ints(3, 4, low=0, high=4))

    def test_ops_along_axes(self):
        functions = [
            tf.reduce_sum,
            lambda x: tf.reduce_max(x, 0, keepdims=True),
            tf.nn.softmax,
            tf.cumsum,
            lambda x: tf.math.top_k(x, 2).values,
            lambda x: tf.cast(tf.argmax(x), tf.float32),
        ]
        self.assert_vectorized(functions, X)

    def test_images(self):
        functions = [
            lambda x: tf.nn.conv2d(x, KERNEL, 1, "SAME"),
            lambda x: tf.nn.max_pool2d(tf.nn.conv2d(x[0][None], KERNEL, 1, "VALID"), 2, 2, "SAME")[0],
            lambda x: tf.image.resize(x[1], [3, 7]),
            lambda x: tf.nn.space_to_depth(x, 2),
        ]
        self.assert_vectorized(functions, floats(3, 2, 4, 6, 2))

    @both_dialects
    def test_resizing_each_image(self):
        resized = lambda image: (tf.image.resize(image * 2 - 1, [5, 4]), tf.shape(image))
        function = mapped(resized, (tf.float32, tf.int32))
        layers = self.layers(function, floats(2, 6, 7, 3), other=[floats(3, 4, 9, 3)])
        self.assertEqual((layers["Loop"], layers["Interpolate"]), (0, 1))

    @both_dialects
    def test_nested_maps_and_the_counter(self):
        def function(x):
            step = lambda i, rows: (i + 1, rows.write(i, tf.map_fn(tf.nn.softmax, x[i]) * tf.cast(i, tf.float32)))
            rows = tf.TensorArray(tf.float32, tf.shape(x)[0], element_shape=[4, 6])
            return tf.while_loop(lambda i, _: i < tf.shape(x)[0], step, [0, rows])[1].stack()

        self.assertEqual(self.loops(function, X), 0)

    def test_rows_that_depend_on_each_other_or_differ_in_shape_stay(self):
        self.assertEqual(self.loops(lambda x: tf.scan(tf.multiply, x, tf.ones([4, 6])), X), 1)
        self.assertEqual(self.loops(mapped(lambda x, n: tf.reduce_sum(x[:n])), X, np.int32([1, 4, 2])), 1)

    def test_a_loop_that_bounds_memory_stays(self):
        function = mapped(lambda x: tf.reduce_max(x[:, None] * x))
        self.assertEqual(self.loops(function, floats(2, 8)), 0)
        self.assertEqual(self.loops(function, floats(2, 512)), 1)

    def test_what_fails_in_a_loop_that_never_runs_stays_in_it(self):
        function = lambda x, y: tf.map_fn(lambda row: row + tf.reshape(y, [6]), x)
        also = [(X[:0], floats(5))]
        self.check(function, X, floats(6), dynamic=[[None, 4, 6], [None]], also=also, modes=[DYNAMIC])
