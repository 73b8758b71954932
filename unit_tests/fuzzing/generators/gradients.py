"""Gradients at inference time, and random numbers from seeds that are computed."""

import tensorflow as tf

from ..program import require
from .layers import image
from .table import SERVING, generator


def _differentiate(p, function, *operands):
    def gradient(*inputs):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            y = function(*inputs)
        return tape.gradient(y, inputs, y + 1)

    require(all(x.exact for x in operands))  # a gradient jumps at a kink or a tie, so a rounding could decide it
    p.apply(gradient, *operands, rounds=True)


@generator(table=SERVING)
def activation_gradient(p):
    nn = tf.nn
    function = p.choice(
        nn.relu, nn.relu6, nn.leaky_relu, nn.elu, nn.selu, nn.softplus, nn.softsign, nn.sigmoid, nn.tanh
    )
    _differentiate(p, function, p.pick(["float32"], exact=True))


@generator(0.3, SERVING)
def power_gradient(p):
    function = p.choice(tf.sqrt, tf.math.rsqrt, tf.math.reciprocal)
    _differentiate(p, lambda x: function(tf.abs(x) + 1), p.pick(["float32"], exact=True))


@generator(table=SERVING)
def broadcast_gradient(p):
    x = p.pick(["float32"], exact=True)
    _differentiate(p, p.choice(tf.add, tf.multiply, tf.maximum), x, p.partner(x, exact=True))


@generator(table=SERVING)
def movement_gradient(p):
    x = p.pick(["float32"], [1, 2, 3], exact=True)
    start, step, axis = p.integer(-2, 2), p.choice(1, 2, -1), p.axis(x.rank)
    mode, pads = p.choice("REFLECT", "SYMMETRIC"), [p.integers(2, 0, 1) for _ in range(x.rank)]
    functions = lambda x: x[..., start::step], lambda x: tf.pad(x, pads, mode), lambda x: tf.concat([x, x * x], axis)
    _differentiate(p, p.choice(*functions), x)


@generator(table=SERVING)
def pool_gradient(p):
    x = image(p, [4])
    pool, kernel, strides = p.choice(tf.nn.max_pool, tf.nn.avg_pool), p.integers(2, 1, 3), p.integers(2, 1, 2)
    padding = p.choice("SAME", "VALID") if min(x.least(1), x.least(2)) >= 3 else "SAME"
    _differentiate(p, lambda x: pool(x, kernel, strides, padding), x)


@generator(table=SERVING)
def convolution_gradient(p):
    x = image(p, [4])
    weights = p.constant(p.array([*p.integers(2, 1, 3), x.fixed(-1), p.integer(1, 2)], limit=1))
    convolve, stride = p.choice(tf.nn.conv2d, tf.nn.depthwise_conv2d), p.integer(1, 2)
    _differentiate(p, lambda x, w: convolve(x, w, [1, stride, stride, 1], "SAME"), x, weights)


@generator(0.5, SERVING)
def normalization_gradient(p):
    x = image(p, [4])
    scale = p.constant(p.array([x.fixed(-1)]))

    def normalize(x, scale):
        return tf.compat.v1.nn.fused_batch_norm(tf.nn.lrn(tf.nn.bias_add(x, scale), 1), scale, scale, epsilon=1)[0]

    _differentiate(p, normalize, x, scale)


@generator(0.5, SERVING)
def resize_gradient(p):
    size, method = p.integers(2, 1, 7), p.choice("nearest", "bilinear", "bicubic", "lanczos3")
    _differentiate(p, lambda x: tf.image.resize(x, size, method), image(p, [4]))


@generator(0.5, SERVING)
def stateless_random(p):
    def integers(shape, seed):
        return tf.random.stateless_uniform(shape, seed, -3, 8, tf.int32)

    def classes(shape, seed):
        return tf.random.stateless_categorical([[0.0, 1.0, -1.0]], tf.size(shape) + 1, seed)

    random = tf.random
    draw = p.choice(
        random.stateless_uniform, random.stateless_normal, random.stateless_truncated_normal, integers, classes
    )
    x, seed = p.pick(["float32"]), p.input(p.choice("int32", "int64"), [(2, 2)])
    p.apply(lambda x, seed: draw(tf.shape(x), seed), x, seed, rounds=True)
