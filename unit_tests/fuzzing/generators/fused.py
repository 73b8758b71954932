"""What the optimiser fuses, in several spellings, and near misses that it must leave alone."""

import math

import numpy as np
import tensorflow as tf

from ..program import FLOATS, RANKS, require
from .layers import image, scale
from .operands import filled
from .table import generator

_ROOT_HALF, _TANH_SCALE = math.sqrt(0.5), math.sqrt(2 / math.pi)


def _nearly(p, number):
    """Mostly the number, and sometimes another, or one that adds an axis."""
    return p.choice(*[number] * 8, number * 1.25, [[[number]]])


@generator(1.5)
def spelt_activation(p):
    x = p.pick(FLOATS)
    half, one, three, six, root, cubic = (_nearly(p, n) for n in (0.5, 1.0, 3.0, 6.0, _ROOT_HALF, 0.044715))
    slope = p.array([n or 1 if p.chance() else 1 for n in x.shape[p.integer(0, x.rank) :]], x.dtype)
    spelling = p.choice(
        lambda x: x * half * (tf.math.erf(x * root) + one),
        lambda x: x * (tf.math.erfc(-x * root) * half),
        lambda x: (tf.tanh(_TANH_SCALE * (x + x**3 * cubic)) + one) * x * half,
        lambda x: x * tf.sigmoid(x * one),
        lambda x: x * tf.nn.relu6(x + three) / six,
        lambda x: tf.nn.relu6(x + three) / six,
        lambda x: tf.maximum(x, x * slope),
        lambda x: tf.nn.relu(x) - tf.nn.relu(-x) * slope,
        lambda x: tf.nn.relu(x) + (x - tf.abs(x)) * slope * half,
    )
    p.apply(spelling, x, rounds=True)


def _normaliser(p, axes, shape, dtype):
    """A function that normalises over `axes`. Its epsilon is large, which keeps its slope modest."""
    epsilon, (gain, offset) = _nearly(p, 1.0), p.array([2, *shape], dtype, limit=1)
    spread_axes = axes if p.chance(0.85) else axes[:1]

    def mean(x, over=axes):
        return tf.reduce_mean(x, over, keepdims=True)

    return p.choice(
        lambda x: tf.nn.batch_normalization(x, *tf.nn.moments(x, axes, keepdims=True), offset, gain, epsilon),
        lambda x: (x - mean(x)) / tf.sqrt(mean(tf.square(x - mean(x)), spread_axes) + epsilon) * gain + offset,
        lambda x: (x - mean(x)) * gain * tf.math.rsqrt(tf.nn.moments(x, spread_axes, keepdims=True)[1] + epsilon),
        lambda x: x * tf.math.rsqrt(mean(tf.square(x)) + epsilon) * gain,
    )


@generator(1.5)
def normalise(p):
    x = filled(p, RANKS[1:], FLOATS)
    axes = p.choice([-1], list(range(1, x.rank - 1)), p.axes(x.rank))
    p.apply(_normaliser(p, axes, [x.shape[-1] or 1], x.dtype), x, rounds=True)


@generator(0.5)
def normalise_groups(p):
    x = image(p, [3, 4])
    groups = p.choice(*(n for n in range(1, 5) if x.fixed(-1) % n == 0))
    parts = [groups, x.fixed(-1) // groups]
    norm = _normaliser(p, [*range(1, x.rank - 1), x.rank - p.chance(0.2)], parts, x.dtype)

    def grouped(x):
        shape = tf.shape(x)
        return tf.reshape(norm(tf.reshape(x, [*(shape[n] for n in range(len(x.shape) - 1)), *parts])), shape)

    p.apply(grouped, x, rounds=True)


@generator()
def project_to_heads(p):
    x, heads, width = filled(p, [3], FLOATS), p.integer(1, 2), p.integer(1, 3)
    weights, bias = p.array([x.fixed(-1), heads * width], x.dtype, 1), p.array([heads * width], x.dtype)
    first, second = p.choice((0, 1), (0, 1), (1, 0))

    def flattened(x):
        rows = tf.matmul(tf.reshape(x, [-1, len(weights)]), weights) + bias
        return tf.reshape(rows, [tf.shape(x)[first], tf.shape(x)[second], heads * width])

    y = p.apply(p.choice(flattened, lambda x: tf.tensordot(x, weights, 1) + bias), x)
    if p.chance():
        sizes = p.choice(lambda s: [s[0], s[1]], lambda s: [s[0], -1], lambda s: [-1, s[1]], lambda s: [s[1], s[0]])
        p.apply(lambda y: tf.transpose(tf.reshape(y, [*sizes(tf.shape(y)), heads, width]), [0, 2, 1, 3]), y)


@generator()
def prepare_and_convolve(p):
    x = image(p, [3, 4])
    spatial, fill = x.rank - 2, p.choice(0, 0, 0, 1)
    widths = [[0, p.chance(0.1) * 1], *(p.integers(2, 0, 3) for _ in range(spatial)), [p.chance(0.1) * 1, 0]]
    for _ in range(p.integer(0, 2)):
        x = scale(p, x) if p.chance() else p.apply(lambda x: tf.pad(x, widths, constant_values=fill), x)
    kernel, padding = p.integers(spatial, 1, 3), p.choice("SAME", "VALID")
    rates, strides = p.random.sample([p.integers(spatial, 1, 3), [1] * spatial], 2)
    if padding == "VALID":
        require(all((k - 1) * r < x.least(n) for n, (k, r) in enumerate(zip(kernel, rates, strict=True), 1)))
    weights = p.array([*kernel, x.fixed(-1), p.integer(1, 3)], limit=1)
    convolve = lambda x, _, padding: tf.nn.convolution(x, weights, strides, padding)
    p.apply(lambda x: tf.nn.with_space_to_batch(x, rates, padding, convolve, weights.shape), x)


def _dense(p, inputs, outputs):
    weights, bias = p.array([inputs, outputs], limit=1) / 2, p.array([outputs], limit=1)
    if p.chance():
        return lambda x, h: tf.matmul(tf.concat([x, h], 1), weights) + bias
    return lambda x, h: tf.matmul(x, weights[: x.shape[1]]) + bias + tf.matmul(h, weights[x.shape[1] :])


def lstm_cell(p, features, units):
    dense, order = _dense(p, features + units, 4 * units), p.random.sample(range(4), 4)
    squash = p.choice(*[tf.tanh] * 5, tf.sigmoid)

    def cell(x, hidden, state):
        gates = tf.split(dense(x, hidden), 4, 1)
        admit, content, forget, output = (gates[n] for n in order)
        state = state * tf.sigmoid(forget + 1) + tf.sigmoid(admit) * tf.tanh(content)
        return [squash(state) * tf.sigmoid(output), state]

    return cell, 2


def gru_cell(p, features, units):
    gates, candidate = _dense(p, features + units, 2 * units), _dense(p, features + units, units)
    inner, outer = p.array([units, units], limit=1) / 2, p.array([features, units], limit=1)
    resets_after, flipped = p.chance(), p.chance()

    def cell(x, hidden):
        reset, keep = tf.split(tf.sigmoid(gates(x, hidden)), 2, 1)
        content = tf.tanh(x @ outer + reset * (hidden @ inner + 0.5) if resets_after else candidate(x, reset * hidden))
        return [(1 - keep) * hidden + keep * content if flipped else keep * hidden + (1 - keep) * content]

    return cell, 1


@generator(1.5)
def recur(p):
    require(p.depth == 0)
    x, units = p.pick(["float32"], [3]), p.integer(1, 3)
    features, backwards, start, masked = x.fixed(-1), p.chance(0.4), p.choice(0.0, 0.5), p.chance(0.4)
    (cell, states), kept = p.choice(lstm_cell, gru_cell)(p, features, units), p.choice([0], [1], [0, 1], [0, 1, -1])
    other = (lstm_cell if states == 2 else gru_cell)(p, features, units)[0] if p.chance(0.3) else None
    lengths = [p.given([np.int32(p.integers(batch, 0, 6)) for batch in x.sizes[0]])] if masked else []
    has_holes = masked and x.exact and p.chance()

    def both_ways(x, *lengths):
        ahead, back = run(x, *lengths), run(x, *lengths, cell=other, backwards=True)
        return [
            tf.concat([a, tf.reverse(b, [0]) if n == 0 else b], -1) for n, a, b in zip(kept, ahead, back, strict=True)
        ]

    def run(x, *lengths, cell=cell, backwards=backwards):
        rows = tf.transpose(tf.reverse(x, [1]) if backwards else x, [1, 0, 2])
        steps, zeros = tf.shape(rows)[0], tf.zeros([tf.shape(rows)[1], units])
        inputs = tf.TensorArray(x.dtype, steps).unstack(rows)

        flags = tf.reduce_any(rows[..., :2] > 0.5, 2, keepdims=True) if has_holes else None

        def held(time, before, after):
            if has_holes:
                return tf.where(tf.gather(flags, time), after, before)
            return tf.compat.v1.where(time >= lengths[0], before, after) if masked else after

        def step(time, outputs, *old):
            new = cell(tf.ensure_shape(inputs.read(time), [None, features]), *old)
            following = [held(time, *pair) for pair in zip(old, new, strict=True)]
            return time + 1, outputs.write(time, held(time, zeros, new[0])), *following

        first = [0, tf.TensorArray(x.dtype, steps), *[zeros + start] * states]
        shapes = [tf.TensorShape([]), tf.TensorShape(None), *[tf.TensorShape([None, units])] * states]
        _, outputs, *last = tf.while_loop(lambda time, *_: time < steps, step, first, shapes)
        return [[outputs.stack(), *last][n] for n in kept]

    require(x.least(0) and x.least(1))
    p.apply(both_ways if other else run, x, *lengths, rounds=True)
    p.root.reshapeable &= x.shape[0] is not None  # a list keeps the shape of its items


@generator()
def scan_or_map(p):
    x, backwards = filled(p, RANKS[1:], FLOATS), p.chance()
    require(p.depth == 0)
    function = p.choice(
        lambda x: tf.scan(lambda total, row: tf.maximum(total, row) - row, x, reverse=backwards),
        lambda x: tf.scan(lambda total, row: total + row * tf.reduce_max(x), x, tf.zeros_like(x[0]), reverse=backwards),
        lambda x: tf.map_fn(lambda row: row, x),
        lambda x: tf.map_fn(lambda row: row - tf.reduce_min(x, 0), x),
        lambda x: tf.foldl(lambda _, row: row, x, tf.zeros_like(x[0])),
    )
    p.apply(function, x)
    p.root.reshapeable &= None not in x.shape[1:]  # a list keeps the shape of its items
