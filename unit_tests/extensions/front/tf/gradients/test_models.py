"""Whole models whose inference takes a gradient."""

import tensorflow as tf

from unit_tests.utils.oracle import DYNAMIC, STATIC, OracleTest, floats


def weights(*shape):
    return tf.constant(floats(*shape, low=-0.5, high=0.5))


def derivative(function):
    def differentiate(x):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = function(x)
        return tf.convert_to_tensor(tape.gradient(y, x))

    return differentiate


class ModelGradientTest(OracleTest):
    def check_model(self, function, first, second, dynamic):
        self.check(function, first, also=[[second]], dynamic=[dynamic], modes=(STATIC, DYNAMIC), tolerance=1e-4)

    def test_saliency_of_a_convolutional_network(self):
        @tf.function
        def best_score(x):
            x = tf.nn.relu6(tf.nn.bias_add(tf.nn.conv2d(x, weights(3, 3, 3, 4), 2, "SAME"), weights(4)))
            x += tf.nn.silu(tf.nn.depthwise_conv2d(x, weights(3, 3, 4, 1), [1] * 4, "SAME"))
            x *= tf.sigmoid(tf.reduce_mean(x, [1, 2], keepdims=True))
            x = tf.concat([tf.nn.max_pool2d(x, 2, 2, "SAME"), tf.nn.avg_pool2d(x, 2, 2, "SAME")], -1)
            return tf.reduce_max(tf.nn.softmax(tf.reduce_mean(x, [1, 2]) @ weights(8, 5)), 1)

        self.check_model(derivative(best_score), floats(2, 9, 8, 3), floats(1, 4, 11, 3), [None, None, None, 3])

    def test_saliency_of_an_attention_block(self):
        def score(x):
            mean, variance = tf.nn.moments(x, [-1], keepdims=True)
            x = (x - mean) * tf.math.rsqrt(variance + 1e-3)
            query, key = tf.split(tf.tensordot(x, weights(4, 8), 1), 2, -1)
            return tf.nn.gelu(tf.nn.softmax(tf.einsum("bid,bjd->bij", query, key)) @ x)[:, 0, 1]

        self.check_model(derivative(score), floats(2, 5, 4), floats(3, 1, 4), [None, None, 4])

    def test_forces_and_their_derivative(self):
        def energy(positions):
            offsets = positions[:, None] - tf.gather(positions, [0, 1, 1])
            distances = tf.sqrt(tf.reduce_sum(tf.square(offsets), -1) + 1)
            return tf.reduce_sum(tf.nn.softplus(tf.tanh(1 / distances @ weights(3, 4))))

        forces = derivative(energy)
        self.check_model(
            lambda x: [forces(x), derivative(lambda x: forces(x) ** 2)(x)], floats(5, 3), floats(2, 3), [None, 3]
        )
