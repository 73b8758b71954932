import numpy as np
import tensorflow as tf

from unit_tests.utils.dialects import both_dialects
from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X, OTHER = floats(5, 3), floats(2, 3)


def repeated(x, count):
    step = lambda i, y: (i + 1, tf.concat([y, tf.sin(y)], 0))
    return tf.while_loop(lambda i, _: i < count, step, [0, x], [tf.TensorShape([]), tf.TensorShape([None, 3])])


class InliningTest(FusionTest):
    @both_dialects
    def test_a_loop_of_one_iteration(self):
        self.assertEqual(self.layers(lambda x: repeated(x, 1), X, other=[OTHER]), {"Sin": 1, "Concat": 1})

    def test_shapes_after_it_become_static(self):
        model = self.check(lambda x: tf.exp(repeated(x, 1)[1]), X)
        self.assertEqual(model.graph.outputs[0].shape, (10, 3))

    @both_dialects
    def test_a_scan_of_one_row(self):
        function = lambda x: tf.scan(lambda total, row: total * row, tf.reshape(x, [1, 15]), tf.ones([15]) * 2)
        self.assertNotIn("Loop", self.layers(function, X))

    def test_other_trip_counts_stay(self):
        self.assertEqual(self.layers(lambda x: repeated(x, 2), X)["Loop"], 1)
        self.assertEqual(self.layers(lambda x: repeated(x, tf.shape(x)[0]), X[:1], other=[OTHER])["Loop"], 1)

    @both_dialects
    def test_a_branch_that_bounds_decide(self):
        def function(x, limit):
            return tf.cond(tf.minimum(4, tf.shape(x)[0]) > limit, lambda: tf.sin(x), lambda: tf.exp(x))

        self.assertEqual(self.layers(lambda x: function(x, 4), X, other=[OTHER]), {"Exp": 1})
        self.assertEqual(self.layers(lambda x: function(x, -1), X, other=[OTHER]), {"Sin": 1})
        self.assertEqual(self.layers(lambda x: function(x, 3), X, other=[OTHER])["If"], 1)

    def test_bounds_that_an_overflow_breaks_decide_nothing(self):
        function = lambda n: tf.maximum(n, 1) * 65536 > 0
        self.assertIn("Greater", self.layers(function, np.int32(3)))
