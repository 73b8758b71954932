"""Blocks of real networks, wide enough for the runtime's vector kernels, memory layouts and in-place layers."""

import numpy as np
import tensorflow as tf

from ..program import RANKS, require
from .fused import gru_cell, lstm_cell
from .operands import filled, fresh, mostly, shuffled, sizes_of
from .table import idiom


def _weights(p, *shape):
    """Scaled so that a layer's outputs stay about as large as its inputs."""
    return p.array(shape, limit=1) / 2 ** int(np.log2(np.prod(shape[:-1])) / 2 + 0.5)


def _width(p):
    return p.choice(1, 3, 8, 8, 16, 16, 17, 32)


def _convolved(p, x, channels=None):
    kernel = _weights(p, *[p.choice(1, 1, 3)] * 2, x.fixed(-1), channels or _width(p))
    bias, activation = p.array(kernel.shape[-1:], limit=1), p.choice(tf.identity, tf.nn.relu, tf.nn.relu6, tf.tanh)
    return p.apply(lambda x: activation(tf.nn.conv2d(x, kernel, 1, "SAME") + bias), x, rounds=True)


def _layer(p, x):
    channels, stride, padding = x.fixed(-1), p.integer(1, 2), p.choice("SAME", "VALID")
    depthwise, square = p.array([3, 3, channels, 1], limit=1) / 2, _weights(p, 2, 2, channels, channels)
    margins, axes = (
        [[0, 0], p.integers(2, 0, 1), p.integers(2, 0, 2), [0, 0]],
        p.choice([1, 2], [3], [1, 2, 3], [0, 1, 2]),
    )
    require(padding == "SAME" or min(x.least(1), x.least(2)) >= 3)
    per_channel, method = p.array([channels], limit=1), p.choice("nearest", "bilinear")

    def normalised(x):
        mean, variance = tf.nn.moments(x, axes, keepdims=True)
        return (x - mean) * tf.math.rsqrt(variance + 1)

    layer = p.choice(
        lambda x: tf.nn.depthwise_conv2d(x, depthwise, [1, stride, stride, 1], "SAME"),
        lambda x: tf.nn.conv2d_transpose(x, square, tf.shape(x) * [1, stride, stride, 1], stride),
        lambda x: tf.nn.max_pool(x, 2, stride, padding),
        lambda x: tf.nn.avg_pool(x, 3, stride, padding),
        lambda x: tf.pad(x, margins),
        lambda x: tf.image.resize(x, tf.shape(x)[1:3] * 2, method),
        lambda x: tf.reduce_mean(x, axes, keepdims=True),
        lambda x: tf.reduce_max(x, axes, keepdims=True),
        lambda x: x * per_channel + 0.5,
        lambda x: per_channel - x,
        lambda x: tf.maximum(x, 0.0) + tf.minimum(x, 0.0) * per_channel,
        lambda x: x[:, 1:, :, channels // 2 :],
        lambda x: tf.split(x, 2, 3),
        lambda x: tf.nn.depth_to_space(x, 2),
        lambda x: tf.nn.softmax(x),
        normalised,
    )
    return p.apply(layer, x, rounds=True)


@idiom(8)
def convolutional_block(p):
    images = [fresh(p, p.size(1, 2), p.size(2, 5), p.size(2, 5), _width(p))]
    for _ in range(p.integer(3, 7)):
        x, other, kind = mostly(p, images[-1], *images), p.choice(*images), p.choice("convolve", "layer", "join")
        if kind == "join" and other.sizes[1:3] in (x.sizes[1:3], [(1, 1)] * 2):
            if other.sizes[:3] == x.sizes[:3] and p.chance(0.4):
                images.append(p.apply(lambda *parts: tf.concat(parts, 3), x, other))
            else:
                operands = shuffled(p, [x, _convolved(p, other, x.fixed(-1))])
                images.append(p.apply(p.choice(tf.add, tf.add, tf.subtract, tf.multiply), *operands))
        else:
            images.append(_convolved(p, x) if kind == "convolve" else _layer(p, x))


@idiom(6)
def attention_block(p):
    heads, width = p.choice(1, 2, 3, 4), p.choice(2, 4, 16)
    length = p.choice(p.size(1, 5), (heads, heads), p.size(30, 35) if width < 16 else (width, width))
    x = fresh(p, p.size(1, 2), length, heads * width)
    sizes, folds_heads = sizes_of(p, x), p.chance(0.2)
    weights = _weights(p, heads * width, 4 * heads * width) / 2
    sources = p.choice([0, 1, 2], [0, 1, 2], [0, 0, 1], [0, 1, 1], [0, 0, 0])
    project = p.choice(
        lambda x: tf.split(x @ weights, 4, -1),
        lambda x: [x @ part + 0.25 for part in np.split(weights, 4, -1)],
    )
    prepare = p.choice(tf.identity, tf.identity, lambda y: y * 0.5, tf.tanh, lambda y: y + tf.reverse(y, [-1]))
    positions = lambda s: tf.range(tf.shape(s)[-1])
    mask = p.choice(
        tf.identity,
        lambda s: tf.where(positions(s)[:, None] >= positions(s), s, -1e4),
        lambda s: s + tf.cast(positions(s) % 3, "float32") * -4,
        lambda s: tf.tanh(s) * 2,
    )
    reweigh = mostly(p, tf.identity, lambda w: w * 0.5, tf.square)
    finish = p.choice(
        lambda y, gate: y,
        lambda y, gate: y,
        lambda y, gate: y * 0.5,
        lambda y, gate: y * tf.sigmoid(gate),
    )
    shows_weights = p.chance(0.15)

    def attention(x):
        batch, steps, _ = sizes(x)
        parts = [tf.reshape(y, [batch, steps, heads, width]) for y in project(x)]
        q, k, v = (tf.transpose(parts[n], [0, 2, 1, 3]) for n in sources)
        if folds_heads:
            q, k, v = (tf.reshape(y, [-1, steps, width]) for y in (q, k, v))
        shares = tf.nn.softmax(mask(tf.matmul(prepare(q), k, transpose_b=True) * 0.25))
        y = tf.transpose(tf.reshape(reweigh(shares) @ v, [batch, heads, steps, width]), [0, 2, 1, 3])
        return [tf.reshape(finish(y, parts[3]), [batch, steps, -1]), *[shares] * shows_weights]

    y = p.apply(attention, x, rounds=True)
    if p.chance():
        p.apply(lambda x, y: x + y @ weights[:, : heads * width], x, y)


@idiom(3)
def unrolled_cells(p):
    features, units = p.integers(2, 1, 3)
    x, (cell, count) = fresh(p, None, p.integer(1, 3), features), p.choice(lstm_cell, gru_cell)(p, features, units)
    first = [fresh(p, x.sizes[0], units) for _ in range(count)]
    steps, keeps_states = x.fixed(1), p.chance()

    def unrolled(x, *states):
        outputs = []
        for row in tf.unstack(x, steps, 1):
            states = cell(tf.ensure_shape(row, [None, features]), *states)
            outputs.append(states[0])
        return [tf.stack(outputs, 1), *states][: 1 + keeps_states * count]

    p.apply(unrolled, x, *first, rounds=True)


@idiom(4)
def web_of_arithmetic(p):
    """The runtime compiles all of it into one kernel, with several inputs and outputs."""
    x = fresh(p, *[None] * p.integer(0, 3), p.choice(None, 1, 16, 19))
    values = [x, p.partner(x), p.partner(x)]
    for _ in range(p.integer(4, 10)):
        function = p.choice(
            tf.add,
            tf.subtract,
            tf.maximum,
            lambda x, y: tf.tanh(x) * y,
            lambda x, y: x / (tf.abs(y) + 1),
            lambda x, y: tf.sigmoid(x - y),
            lambda x, y: tf.nn.softmax(x) + y,
            lambda x, y: x - tf.reduce_max(y, -1, keepdims=True),
        )
        values.append(p.apply(function, mostly(p, values[-1], *values), p.choice(*values), rounds=True))


@idiom(2)
def cast_to_and_fro(p):
    x = filled(p, RANKS[1:5], ("float32", "int32", "uint8", "bool"), exact=True)
    for _ in range(p.integer(2, 5)):
        dtype, order = (
            p.choice("float32", "float32", "int32", "int64", "bool", "uint8", "int8"),
            shuffled(p, range(x.rank)),
        )
        require(dtype != "uint8" or min(sample.min() for sample in x.samples) >= 0)
        require(dtype != "int8" or max(np.abs(sample.astype(int)).max() for sample in x.samples) < 128)
        x = p.apply(lambda x, dtype=dtype: tf.cast(x, dtype), x)
        between = p.choice(tf.identity, lambda x, order=order: tf.transpose(x, order), lambda x: x[:1], lambda x: x + x)
        x = p.apply(between, x) if dtype in ("float32", "int32") or between is tf.identity else x


@idiom(2)
def interact_features(p):
    batch, width, count = p.size(1, 3), p.choice(2, 16), p.choice(2, 3, 27)
    pairs = np.flatnonzero(np.tril(np.ones([count, count]), mostly(p, -1, 0)))
    table = p.array([7, width], limit=1) / 2
    indices = p.given([np.int32(p.root.noise.integers(0, 7, [n, count - 1])) for n in batch])

    def interact(dense, indices):
        rows = tf.concat([dense, *(tf.gather(table, column) for column in tf.unstack(indices, count - 1, 1))], 1)
        rows = tf.reshape(rows, [-1, count, width])
        products = tf.reshape(tf.matmul(rows, rows / 4, transpose_b=True), [-1, count * count])
        return tf.concat([dense, tf.gather(products, pairs, axis=1)], 1)

    p.apply(interact, fresh(p, batch, width), indices)
