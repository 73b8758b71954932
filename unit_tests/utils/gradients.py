"""Graphs that hold the gradient ops which TensorFlow itself chooses."""

import tensorflow as tf


def gradient_of(*functions):
    """A function that gives the gradient of each of `functions` with respect to each argument."""

    def gradient(function, inputs):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            y = function(*inputs)
        # Each element of the result has its own weight, so that a gradient in the wrong place shows.
        weights = tf.cast(tf.bitwise.bitwise_and(tf.range(tf.size(y)) * 5, 7) - 3, y.dtype)
        return tape.gradient(y, inputs, tf.reshape(weights, tf.shape(y)))

    return lambda *inputs: [gradient(function, inputs) for function in functions]
