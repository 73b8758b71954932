"""Layers with enough weights to be compressed to FP16, and ops after them that do or do not magnify the rounding."""

import math

import numpy as np
import tensorflow as tf

from .scales import layer_norm, normalized_features, standardize
from .table import WEIGHTS, generator

HARMLESS = tf.identity, tf.nn.relu, tf.tanh, tf.sigmoid, tf.nn.softmax, layer_norm, lambda y: y * tf.sigmoid(y)
MAGNIFYING = (
    lambda y: tf.sin(y * 300),
    lambda y: tf.cos(y * 300),
    lambda y: tf.exp(y * 15),
    lambda y: tf.math.log(tf.abs(y)),
    lambda y: tf.floor(y * 8),
    lambda y: tf.round(y * 8),
    lambda y: tf.cast(tf.cast(y * 8, tf.int32), y.dtype),
    lambda y: tf.math.floormod(y * 8, 1),
)


def _weights(p, *shape):
    return p.constant(p.normal(shape, 0, math.prod(shape[:-1]) ** -0.5))


def _dense(p, x):
    return p.apply(tf.matmul, x, _weights(p, x.fixed(-1), p.integer(64, 80)))


def _convolution(p, x, size=2):
    return p.apply(lambda x, w: tf.nn.conv2d(x, w, 1, "SAME"), x, _weights(p, size, size, x.fixed(-1), 64))


def _pointwise(p, x):
    return _convolution(p, x, 1)


def _recurrent(p, x):
    """An LSTM over the first axis."""
    units = 16

    def run(x, kernel):
        def step(state, row):
            i, f, g, o = tf.split(tf.matmul(tf.concat([row, state[0]], 1), kernel), 4, 1)
            c = tf.sigmoid(f) * state[1] + tf.sigmoid(i) * tf.tanh(g)
            return tf.sigmoid(o) * tf.tanh(c), c

        return tf.scan(step, x, (tf.zeros([tf.shape(x)[1], units], x.dtype),) * 2)[0]

    p.reshapeable = False  # a list keeps the shape of its items
    return p.apply(run, x, _weights(p, x.fixed(-1) + units, 4 * units), rounds=True)


def _layer(p):
    """A layer and the rank of its input."""
    return p.choice(*[(_dense, 2), (_dense, 3), (_convolution, 4), (_pointwise, 4)] * 2, (_recurrent, 3))


def _activations(p, rank, mean=0.0, deviation=1.0):
    return p.fed([*(p.size(1, 3) for _ in range(rank - 1)), (64, 64)], lambda shape: p.normal(shape, mean, deviation))


def _embedding(p, mean=0.0, deviation=1.0):
    table = p.constant(p.normal([p.integer(64, 100), 64], mean, deviation))
    return p.apply(tf.gather, table, p.fed([p.size()], lambda shape: p.noise.integers(0, 64, shape, np.int32)))


@generator(4, WEIGHTS)
def followed(p):
    layer, rank = _layer(p)
    y = _embedding(p) if p.chance(0.2) else layer(p, _activations(p, rank))
    if p.chance():
        y = p.apply(tf.nn.bias_add, y, p.constant(p.normal([y.fixed(-1)], 0, 0.3)))
    y = p.apply(p.choice(*HARMLESS), y, rounds=True) if p.chance(0.3) else y
    if y.fixed(-1) >= 64 and p.chance(0.3):
        y = _dense(p, y)
    p.apply(p.choice(*HARMLESS, *MAGNIFYING), y, rounds=True)


@generator(1, WEIGHTS)
def normalized_before(p):
    """If the converter folds the normalisation into the layer, the layer gets the offset."""
    layer, rank = _layer(p)
    layer(p, normalized_features(p, 64, rank))


@generator(2, WEIGHTS)
def normalized_after(p):
    """The offset goes through the weights, and is then subtracted."""
    mean, deviation = p.normal([64], 37.77, 3), 0.03
    if p.chance(0.3):
        y, centre = _embedding(p, mean, deviation), mean
    else:
        layer, rank = p.choice((_dense, 2), (_dense, 3), (_pointwise, 4))
        y = layer(p, _activations(p, rank, mean, deviation))
        centre = np.float32(y.samples[0].reshape(-1, y.fixed(-1)).mean(0))
    standardize(p, y, centre, np.full_like(centre, deviation))


@generator(0.4, WEIGHTS)
def normalized_by_own_mean(p):
    """No constant after the weights tells of their offset."""
    p.apply(layer_norm, _embedding(p, 37.77, 0.03), rounds=True)
