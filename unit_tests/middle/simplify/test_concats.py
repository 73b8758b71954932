import tensorflow as tf

from unit_tests.utils.fusion import FusionTest
from unit_tests.utils.oracle import floats

X, Y = floats(2, 5, 3), floats(2, 1, 3, seed=1)


class ConcatsTest(FusionTest):
    def test_slices_undo_stacked_concats(self):
        def parts(x, y):
            both = tf.stack([tf.concat([sign * x, sign * tf.reshape(y, [-1, 1, 3])], 1) for sign in (2.0, -1.0)])
            return both[:, :, :-1], both[:, :, -1:]

        self.assertNotIn("Slice", self.layers(parts, X, Y, other=(floats(1, 2, 3), floats(1, 1, 3))))

    def test_a_length_that_a_reshape_may_change_keeps_the_slice(self):
        self.assertIn("Slice", self.layers(lambda x, y: tf.concat([x, y], 1)[:, :-1], X, Y, other=(X, X)))

    def test_a_concat_undoes_a_split(self):
        self.assertNotIn("Split", self.layers(lambda x: -tf.concat(tf.split(x, 3, -1), 2), X))

    def test_another_order_or_axis_keeps_the_split(self):
        self.assertIn("Split", self.layers(lambda x: tf.concat(tf.split(x, 3, 2)[::-1], 2), X))
        self.assertIn("Split", self.layers(lambda x: tf.concat(tf.split(x, 3, 2), 1), X))
