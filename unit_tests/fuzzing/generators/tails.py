"""Elementwise functions in their tails and near their zeros, as a logarithm, a root or a division sees them."""

import numpy as np
import tensorflow as tf

from .table import TAILS, generator

FAST_ERROR = 1e-5  # absolute: what a function may be off by where nothing magnifies it


def _beside(centre, least, most, sides=(-1, 1)):
    """Draws numbers whose distances from `centre` are spread evenly over the orders of magnitude."""

    def draw(p, shape):
        distances = np.exp(p.noise.uniform(np.log(least), np.log(most), shape))
        return np.float32(centre + p.noise.choice(sides, shape) * distances)

    return draw


NEAR_ZERO, NEAR_ONE, NEAR_PI = _beside(0, 1e-30, 1), _beside(1, 1e-7, 0.5), _beside(np.pi, 1e-6, 1)
SMALL, TAIL, HUGE = _beside(0, 1e-8, 1), _beside(0, 2, 80), _beside(0, 1, 1e30)
POSITIVE, BELOW_ONE = _beside(0, 1e-30, 1e30, [1]), _beside(1, 1e-7, 0.5, [-1])

FUNCTIONS = (
    *((f, [SMALL, TAIL]) for f in (tf.exp, tf.cosh, tf.sigmoid, tf.nn.softplus, tf.math.log_sigmoid)),
    *((f, [NEAR_ZERO, SMALL, TAIL]) for f in (tf.math.expm1, tf.sinh, tf.tanh, tf.math.erf, tf.nn.elu, tf.nn.selu)),
    *((f, [NEAR_ZERO, SMALL, HUGE]) for f in (tf.atan, tf.asinh, tf.nn.softsign, tf.nn.leaky_relu)),
    *((f, [NEAR_ZERO, SMALL, NEAR_PI, _beside(np.pi / 2, 1e-6, 1), TAIL]) for f in (tf.sin, tf.cos, tf.tan)),
    *((f, [NEAR_ZERO, SMALL, BELOW_ONE]) for f in (tf.asin, tf.acos, tf.atanh)),
    *((f, [POSITIVE, NEAR_ONE]) for f in (tf.math.log, tf.sqrt, tf.math.rsqrt, tf.math.reciprocal)),
    (tf.math.log1p, [NEAR_ZERO, SMALL, POSITIVE, _beside(-1, 1e-7, 0.5, [1])]),
    (tf.acosh, [_beside(1, 1e-7, 1, [1]), _beside(1, 1, 1e30, [1])]),
    (tf.math.erfc, [SMALL, _beside(0, 1, 9)]),
    (lambda x: x**1.5, [_beside(0, 1e-20, 1e20, [1])]),
    (lambda x: x * tf.sigmoid(x), [NEAR_ZERO, SMALL, TAIL]),
    (lambda x: x * tf.tanh(tf.nn.softplus(x)), [NEAR_ZERO, SMALL, TAIL]),
    (lambda x: x * tf.nn.relu6(x + 3) / 6, [NEAR_ZERO, _beside(-3, 1e-6, 1, [1])]),
    (lambda x: 0.5 * x * tf.math.erfc(-x * 0.5**0.5), [NEAR_ZERO, SMALL, _beside(0, 1, 12)]),
    (tf.nn.softmax, [_beside(0, 1, 40)]),
)
MAGNIFIERS = (
    lambda y: tf.math.log(tf.abs(y)),
    lambda y: tf.sqrt(tf.abs(y)),
    lambda y: tf.math.rsqrt(tf.abs(y)),
    lambda y: tf.abs(y) ** 0.25,
    lambda y: 3 / y,
    tf.math.reciprocal,
)
POSITIVE_MAGNIFIERS = tf.math.log, tf.sqrt, tf.math.rsqrt
BETWEEN = tf.transpose, lambda y: y * 0.37, lambda y: tf.concat([y, y], 0), lambda y: tf.reshape(y, [-1])


@generator(1, TAILS)
def magnified(p):
    function, regions = p.choice(*FUNCTIONS)
    region = p.choice(*regions)
    x = p.fed([p.size(1, 3), p.size(5, 40)], lambda shape: region(p, shape))
    y = p.allow(p.apply(function, x, rounds=True), FAST_ERROR)
    if p.chance(0.3):
        y = p.allow(p.apply(p.choice(*BETWEEN), y), FAST_ERROR)
    is_positive = all((sample > 0).all() for sample in y.samples)
    p.apply(p.choice(*MAGNIFIERS, *POSITIVE_MAGNIFIERS * 2 * is_positive), y, rounds=True)
