"""Square weights that one layer transposes and another does not."""

import tensorflow as tf

from mo.middle.workarounds import shared_weights
from unit_tests.utils.oracle import floats
from unit_tests.utils.workarounds import WorkaroundTest, recording_workarounds, regression_test_of


def tied(weights):
    return lambda x: tf.matmul(tf.cumsum(x @ weights), weights, transpose_b=True)


class SharedWeightsTest(WorkaroundTest):
    @regression_test_of(shared_weights.transpose_shared_square_weights)
    def test_tied_weights(self):
        for size in 8, 160:
            self.check(tied(floats(size, size)), floats(3, size), tolerance=1e-4)

    @regression_test_of(shared_weights.transpose_shared_square_weights)
    def test_one_use_is_in_a_loop(self):
        def function(x, count):
            step = lambda i, y: (i + 1, tf.matmul(y, floats(8, 8), transpose_b=True))
            return tf.while_loop(lambda i, _: i < count, step, (0, x @ floats(8, 8)))[1]

        self.check(function, floats(3, 8), 2, dynamic=[[None, 8], []], tolerance=1e-4)

    def test_other_shapes_need_nothing(self):
        with recording_workarounds() as fired:
            self.check(tied(floats(8, 16)), floats(3, 8), tolerance=1e-4)
        self.assertNotIn(shared_weights.transpose_shared_square_weights.name, fired)

    @regression_test_of(shared_weights.negate_shared_convolution_weights)
    def test_a_convolution_and_its_gradient(self):
        for channels, stride in (2, 2), (32, 1), (64, 2):

            def function(x, channels=channels, stride=stride):
                weights = floats(3, 3, channels, channels)
                y = tf.nn.conv2d(x, weights, stride, "SAME") + 1
                return tf.nn.conv2d_transpose(y, weights, tf.shape(x), stride)

            self.check(function, floats(1, 7, 3, channels), dynamic=[[None] * 3 + [channels]], tolerance=1e-4)
