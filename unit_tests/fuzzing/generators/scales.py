"""Raw features: large offsets that are then removed, and tiny or huge scales. No constant is exact in FP16."""

import numpy as np
import tensorflow as tf

from .table import SCALES, generator


def statistics(p, count):
    """The means and deviations of features such as a latitude, a time stamp or a concentration."""
    scales = 10 ** p.noise.uniform(*p.choice((-2, 2), (-2, 2), (-12, -4), (4, 12)), count)
    offsets = p.noise.choice([-1, 1], count) * 10 ** p.noise.uniform(*p.choice((2, 3.3), (2, 3.3), (-1, 1)), count)
    return np.float32(scales * offsets), np.float32(scales)


def standardize(p, x, mean, deviation):
    """The ways in which Keras and TensorFlow spell it."""
    kind, variance = p.integer(0, 3), np.square(deviation)
    if kind == 0:
        centred = p.apply(tf.subtract, x, p.constant(mean))
        return p.apply(lambda x, variance: x / tf.sqrt(variance), centred, p.constant(variance))
    if kind == 1:
        scaled = p.apply(tf.multiply, x, p.constant(1 / deviation))
        return p.apply(tf.add, scaled, p.constant(-mean / deviation))
    function = _batch_norm if kind == 2 or x.rank != 4 else _fused_batch_norm
    offset, gain = p.normal(mean.shape), p.normal(mean.shape, 1, 0.2)
    return p.apply(function, x, *map(p.constant, (mean, variance, offset, gain)))


def _batch_norm(x, mean, variance, offset, gain):
    return tf.nn.batch_normalization(x, mean, variance, offset, gain, 1e-3)


def _fused_batch_norm(x, mean, variance, offset, gain):
    if x.dtype == tf.float64:  # which has no fused kernel
        return _batch_norm(x, mean, variance, offset, gain)
    return tf.compat.v1.nn.fused_batch_norm(x, gain, offset, mean, variance, 1e-3, is_training=False)[0]


def normalized_features(p, count, rank):
    mean, deviation = statistics(p, count)
    x = p.fed([*(p.size() for _ in range(rank - 1)), (count, count)], lambda shape: p.normal(shape, mean, deviation))
    return standardize(p, x, mean, deviation)


def layer_norm(x):
    mean, variance = tf.nn.moments(x, [-1], keepdims=True)
    return (x - mean) * tf.math.rsqrt(variance + 1e-12)


@generator(3, SCALES)
def features(p):
    count = p.integer(1, 20)
    x = normalized_features(p, count, p.integer(2, 4))
    if x.rank == 2 and p.chance():
        p.apply(tf.matmul, x, p.constant(p.normal([count, p.integer(1, 9)])))


@generator(2, SCALES)
def own_statistics(p):
    (mean,), (deviation,) = statistics(p, 1)
    x = p.fed([p.size(), p.size(4, 40)], lambda shape: p.normal(shape, mean, deviation))
    function = p.choice(
        layer_norm,
        lambda x: x * tf.math.rsqrt(tf.reduce_mean(tf.square(x), -1, keepdims=True) + 1e-12),
        lambda x: tf.math.l2_normalize(x, -1),
        lambda x: tf.math.reduce_std(x, -1),
        lambda x: x / tf.reduce_sum(tf.abs(x), -1, keepdims=True),
        lambda x: tf.reduce_logsumexp(x, -1),
        tf.nn.log_softmax,
    )
    y = p.apply(function, x, rounds=True)
    if function is tf.nn.log_softmax:  # it rounds a sum of about 1, where no shadow sees it
        p.allow(y, 1e-6)


@generator(1, SCALES)
def rotary(p):
    frequencies = np.float32(10000 ** -p.noise.uniform(0, 1, p.integer(2, 16)))
    positions = p.fed([p.size(), (1, 1)], lambda shape: p.noise.integers(0, 4096, shape).astype(np.float32))
    p.apply(p.choice(tf.sin, tf.cos), p.apply(tf.multiply, positions, p.constant(frequencies)), rounds=True)


@generator(2, SCALES)
def change_units(p):
    """Constant factors that the converter may merge, though their product may be far from each of them."""
    count, exponent = p.integer(1, 9), p.integer(-25, 25)
    x = p.fed([p.size(), (count, count)], lambda shape: p.normal(shape, 0, 10.0**exponent))
    for _ in range(p.integer(1, 3)):
        change = p.integer(max(-30, -25 - exponent), min(30, 25 - exponent))
        function, sign = p.choice((tf.multiply, 1), (tf.divide, -1), (tf.matmul, 1))
        shape = [count, count] if function is tf.matmul else p.choice([], [count])
        x = p.apply(function, x, p.constant(np.asarray(p.normal(shape, 1, 0.2) * 10.0 ** (sign * change), np.float32)))
        exponent += change
        if p.chance(0.3):
            x = p.apply(tf.add, x, p.constant(p.normal([count], 0, 10.0**exponent)))
