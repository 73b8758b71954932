import numpy as np
import tensorflow as tf

from unit_tests.utils.oracle import OracleTest, covers, floats, ints


class ActivationTest(OracleTest):
    @covers("Sigmoid", "Tanh", "Softplus", "Relu", "Relu6", "Elu", "Selu", "Softsign")
    def test_floats(self):
        functions = tf.sigmoid, tf.tanh, tf.nn.softplus, tf.nn.relu, tf.nn.relu6, tf.nn.elu, tf.nn.selu, tf.nn.softsign
        for dtype in np.float32, np.float64, np.float16:
            with self.subTest(dtype=dtype):
                self.check(lambda x: [f(x) for f in functions], floats(3, 7, low=-8, high=8, dtype=dtype))

    def test_integers_beyond_the_precision_of_floats(self):
        self.check(lambda x: [tf.nn.relu(x), tf.nn.relu6(x)], np.append(ints(9), np.int32(2**30 + 1)))

    @covers("LeakyRelu")
    def test_leaky_relu_with_any_slope(self):
        self.check(lambda x: [tf.nn.leaky_relu(x, alpha) for alpha in (0.2, 0.0, 3.0, -1.0)], floats(2, 5))

    @covers("Softmax", "LogSoftmax")
    def test_softmax_over_the_last_axis(self):
        for shape in (5,), (2, 5), (2, 3, 4, 5):
            with self.subTest(shape=shape):
                self.check(lambda x: [tf.nn.softmax(x), tf.nn.log_softmax(x)], floats(*shape))
