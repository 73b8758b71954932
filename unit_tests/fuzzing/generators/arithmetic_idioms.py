"""Formulas that OpenVINO knows and replaces, and near misses of them."""

import numpy as np
import tensorflow as tf

from ..program import RANKS, require
from .layers import activate, image, scale
from .operands import filled, fresh, mostly, shuffled, sizes_of, with_axis
from .table import idiom

_REDUCTIONS = (tf.reduce_sum, tf.reduce_max, tf.reduce_min, tf.reduce_mean)


def _constant(p, x):
    """Mostly one number, and otherwise any array that broadcasts with `x`."""
    shape = [n or 1 if p.chance() else 1 for n in x.shape[p.integer(0, x.rank) :]]
    return p.array(mostly(p, [], shape, [1] * (x.rank + 1)), x.dtype)


@idiom(2)
def reduce_again(p):
    x, reduce = filled(p, RANKS[2:]), p.choice(*_REDUCTIONS)
    for _ in range(p.integer(2, 3)):
        axes, keep, kind = p.axes(x.rank, 1), p.chance(), mostly(p, reduce, *_REDUCTIONS)
        x = p.apply(lambda x, axes=axes, keep=keep, kind=kind: kind(x, axes, keep), x, rounds=kind is tf.reduce_mean)
        axis, order, sizes = p.integer(0, x.rank), shuffled(p, range(x.rank)), sizes_of(p, x)
        between = p.choice(
            tf.identity,
            lambda x, axis=axis: tf.expand_dims(x, axis),
            lambda x, order=order: tf.transpose(x, order),
            lambda x, sizes=sizes, axis=axis: tf.reshape(x, [*sizes(x)[:axis], 1, *sizes(x)[axis:]]),
            lambda x, sizes=sizes, axis=axis: tf.reshape(x, [*sizes(x)[:axis], -1]),
        )
        x = p.apply(between, x)
        if not x.rank:
            break


@idiom(1.5)
def reduce_joined(p):
    x, axis = with_axis(p, mostly(p, 1, 2, p.size(1, 2, 1)), RANKS[1:5])
    others, reduce = [p.like(x) for _ in range(mostly(p, 1, 2))], p.choice(*_REDUCTIONS[:3])
    join, axes, keep = p.choice(tf.concat, tf.stack), mostly(p, axis, p.axes(x.rank, 1)), p.chance(0.3)
    p.apply(lambda *parts: reduce(join(parts, axis), axes, keep), x, *others)


@idiom(2)
def chain_constants(p):
    x = p.pick(["float32", "float32", "int32"], RANKS[:5])
    clamps = [tf.maximum, tf.minimum, lambda x, _: tf.nn.relu(x)]
    kinds = p.choice(clamps, clamps, [tf.add, tf.multiply, tf.subtract, lambda x, c: c - x, lambda x, c: c + -x])
    for _ in range(p.integer(2, 4)):
        x = p.apply(p.choice(*kinds), x, p.constant(_constant(p, x)))


@idiom(2)
def spelt_softmax(p):
    x = filled(p, RANKS[1:])
    axis = p.axis(x.rank)
    peak_axes, total_axes = (mostly(p, axis, p.axes(x.rank, 1)) for _ in range(2))
    keeps_peak, keeps_total, shifts = p.chance(0.8), p.chance(0.8), p.chance()

    def softmax(x):
        x = tf.tanh(x)
        powers = tf.exp(x - tf.reduce_max(x, peak_axes, keeps_peak) if shifts else x)
        return powers / tf.reduce_sum(powers, total_axes, keeps_total)

    p.apply(softmax, x, rounds=True)


@idiom(2)
def spelt_norm(p):
    x = filled(p, RANKS[1:])
    axes, keep = mostly(p, [-1], p.axes(x.rank, 1), [1]), p.chance(0.85)
    spread_axes = mostly(p, axes, p.axes(x.rank, 1))
    floor, gain = np.abs(_constant(p, x)) + 1, mostly(p, p.array([x.shape[-1] or 1]), _constant(p, x))
    power, root = mostly(p, 2.0, 4.0), mostly(p, 0.5, 1.0, 0.25)
    guard, total = p.choice(tf.add, tf.maximum), p.choice(tf.reduce_sum, tf.reduce_mean)
    centre = p.choice(tf.identity, lambda x: x - tf.reduce_mean(x, axes, keep))
    square = p.choice(tf.square, lambda x: x * x, lambda x: x**power)
    divide = p.choice(
        lambda x, s: x / tf.sqrt(guard(s, floor)),
        lambda x, s: x / guard(tf.sqrt(s + 1), floor),
        lambda x, s: x * guard(s, floor) ** -root,
        lambda x, s: x * (1 / tf.sqrt(guard(s, floor))),
    )
    p.apply(lambda x: divide(y := centre(tf.tanh(x)), total(square(y), spread_axes, keep)) * gain, x, rounds=True)


@idiom()
def spelt_group_norm(p):
    groups, width = p.integers(2, 1, 3)
    x = fresh(p, None, groups * width, *[None] * p.integer(0, 2))
    sizes, along = sizes_of(p, x), [groups * width, *[1] * (x.rank - 2)]
    gain, offset = (p.array(mostly(p, along, [], [x.shape[-1] or 1])) for _ in range(2))
    axes, parts = mostly(p, [2], [1], [1, 2]), mostly(p, groups, width)

    def normalised(x):
        rows = tf.reshape(x, [sizes(x)[0], parts, -1])
        mean, variance = tf.nn.moments(rows, axes, keepdims=True)
        return tf.reshape((rows - mean) * tf.math.rsqrt(variance + 1), sizes(x)) * gain + offset

    p.apply(normalised, x, rounds=True)


@idiom(2)
def spelt_gate(p):
    x = p.pick(["float32"], RANKS[:5])
    one, slope = mostly(p, 1.0, 2.0, np.abs(_constant(p, x)) + 1), _constant(p, x)
    other = mostly(p, x, p.like(x))
    gate = p.choice(
        lambda x, y: x / (one + tf.exp(-tf.tanh(y))),
        lambda x, y: (z := tf.tanh(x)) / (tf.exp(-z * slope) + one),
        lambda x, y: x * tf.sigmoid(y * slope),
        lambda x, y: tf.math.log(tf.exp(tf.tanh(x)) + one),
        lambda x, y: x * tf.tanh(tf.nn.softplus(y)),
        lambda x, y: x * tf.minimum(tf.maximum(y + 3, 0.0), 6 * one) / 6,
        lambda x, y: tf.minimum(tf.nn.relu(x + 3 * one), 6.0) * (1 / 6),
        lambda x, y: tf.maximum(x, y * slope),
        lambda x, y: tf.nn.relu(x) + -tf.nn.relu(-y) * slope,
        lambda x, y: x * 0.5 * (one + tf.math.erf(y / 2**0.5)),
    )
    p.apply(gate, x, other, rounds=True)


@idiom()
def gated_halves(p):
    x, axis = with_axis(p, 2 * p.integer(1, 3))
    require(x.dtype == "float32")
    activation, (gate, data) = p.choice(tf.nn.silu, tf.nn.gelu, tf.sigmoid), shuffled(p, [0, 1])
    lengths = p.choice(2, [x.shape[axis] // 2, -1], [1, -1])
    p.apply(lambda x: activation((y := tf.split(x, lengths, axis))[gate]) * y[data], x, rounds=True)


@idiom(4)
def attend(p):
    batch, heads, queries, width = p.size(1, 2), p.integer(1, 3), p.size(1, 5), p.integer(1, 4)
    keys, leading = mostly(p, queries, p.size(1, 5)), mostly(p, [batch, heads], [batch], [])
    shared = mostly(p, leading, [*leading[:-1], 1][: len(leading)], leading[1:])
    late_heads, flips = len(leading) == len(shared) == 2 and p.chance(), p.chance(0.7)

    def operand(leading, length, width):
        if not late_heads:
            return fresh(p, *leading, length, width)
        return p.apply(lambda x: tf.transpose(x, [0, 2, 1, 3]), fresh(p, leading[0], length, leading[1], width))

    q, k, v = operand(leading, queries, width), operand(shared, keys, width), operand(shared, keys, mostly(p, width, 2))
    factor = mostly(p, np.float32(0.25), p.array([1]), p.array([heads, 1, 1], limit=1))
    mask = fresh(p, *(n if p.chance(0.7) else 1 for n in [*leading, queries, keys][p.integer(0, 2) :]))
    masked = p.choice(
        lambda s, m: s,
        lambda s, m: s + m,
        lambda s, m: m + s,
        lambda s, m: s - m,
        lambda s, m: tf.where(m > 0, s, -1e9),
        lambda s, m: s + tf.cast(m > 1, "float32") * -8.0,
        lambda s, m: (s + m) * 0.5,
    )
    axis, place, order = mostly(p, -1, -2), p.choice("query", "key", "scores"), mostly(p, None, "merged")

    def attention(q, k, v, mask):
        q, k = q * factor if place == "query" else q, k * factor if place == "key" else k
        scores = tf.matmul(q, k, transpose_b=True) if flips else q @ tf.linalg.matrix_transpose(k)
        result = tf.nn.softmax(masked(scores * factor if place == "scores" else scores, mask), axis) @ v
        return tf.transpose(result, [0, 2, 1, 3]) if order and len(result.shape) == 4 else result

    p.apply(attention, q, k, v, mask, rounds=True)


@idiom(2)
def rotate_positions(p):
    half, length, heads = p.integer(1, 4), p.size(1, 4), p.integer(1, 3)
    layout = p.choice([heads, length], [length, heads])
    x = fresh(p, None, *layout, 2 * half)
    table = mostly(p, [1, *(n if n is length else 1 for n in layout), 2 * half], [layout[1], 2 * half], x.sizes, [1])
    cos, sin = fresh(p, *table), fresh(p, *table)
    cut, sign, sizes = mostly(p, half, 1), mostly(p, -1.0, 1.0, -2.0), sizes_of(p, x)
    turned = p.choice(
        lambda x: tf.concat([x[..., cut:] * sign, x[..., :cut]], -1),
        lambda x: tf.concat([-(y := tf.split(x, [cut, -1], -1))[1], y[0]], -1),
        lambda x: tf.reshape(tf.stack([x[..., 1::2] * sign, x[..., ::2]], -1), sizes(x)),
    )

    def by_halves(x, cos, sin):
        (a, b), cos, sin = tf.split(x, [half, half], -1), cos[..., :half], sin[..., :half]
        return tf.concat([a * cos + b * sin * sign, b * cos + a * sin], -1)

    whole = lambda x, cos, sin: x * cos + turned(x) * sin
    p.apply(p.choice(whole, whole, by_halves), x, cos, sin)


@idiom(2)
def around_a_product(p):
    x = filled(p, RANKS[2:5])
    inner, outer, flipped = x.fixed(-1), p.integer(1, 4), p.chance(0.3)
    leading = mostly(p, [], [1], [n or 1 for n in x.shape[:-2]])
    shape = [*leading, *[inner, outer][:: -1 if flipped else 1]]
    stored, zero = p.array(shape, "int8"), p.array(p.choice([], [shape[-1]], [shape[-2], 1]), "int8")
    weights = p.choice(
        p.constant(p.array(shape, limit=1)),
        fresh(p, *shape),
        p.apply(lambda w: (tf.cast(w, "float32") - zero) * 0.125, p.constant(stored)),
    )
    if p.chance(0.3):
        weights = p.apply(lambda w, x: tf.broadcast_to(w, tf.concat([tf.shape(x)[:-2], shape[-2:]], 0)), weights, x)
    y = p.apply(lambda x, w: tf.matmul(x, w, transpose_b=flipped), x, weights)
    for _ in range(p.integer(1, 3)):
        y = p.apply(p.choice(tf.multiply, tf.add), y, mostly(p, p.constant(_constant(p, y)), p.partner(y)))
    if p.chance(0.3):
        down, up = p.array([inner, 2], limit=1), p.array([2, outer], limit=1)
        p.apply(lambda x, y: y + (x @ down * 0.5) @ up, x, y)


@idiom()
def product_between_views(p):
    x = filled(p, [3, 4])
    order, sizes = shuffled(p, range(x.rank)), sizes_of(p, x)
    weights, back = p.array([x.fixed(order[-1]), p.integer(1, 3)], limit=1), shuffled(p, range(x.rank))
    kept = mostly(p, order[:-1], shuffled(p, order[:-1]))

    def product(x):
        rows = tf.reshape(tf.transpose(x, order), [-1, len(weights)])
        return tf.transpose(tf.reshape(rows @ weights, [*(sizes(x)[n] for n in kept), weights.shape[1]]), back)

    p.apply(product, x)


@idiom(1.5)
def convolve_in_groups(p):
    groups, width, size = p.integer(2, 3), p.integer(1, 2), p.integer(1, 3)
    x = fresh(p, None, p.size(3, 6), p.size(3, 6), groups * width)
    axis, target = (mostly(p, 3, 3, 0) for _ in range(2))
    usual = size, p.integer(1, 2), p.choice("SAME", "VALID"), 1
    forms = [mostly(p, usual, usual, (1, *usual[1:]), (size, 1, "SAME", 2)) for _ in range(groups)]
    kernels = [p.array([n, n, width if axis else groups * width, 2], limit=1) for n, *_ in forms]
    order = mostly(p, range(groups), shuffled(p, range(groups)))

    def grouped(x):
        parts = tf.split(x, groups, axis)
        return tf.concat(
            [tf.nn.conv2d(parts[n], kernels[n], *forms[n][1:3], "NHWC", forms[n][3]) for n in order], target
        )

    p.apply(grouped, x)


@idiom(2)
def subsample_branches(p):
    """OpenVINO moves strides towards the input, through sums and activations."""
    x = image(p, [4])
    channels = x.fixed(-1)

    def convolved(x, size, stride):
        kernel, padding = p.array([size, size, channels, channels], limit=1), p.choice("SAME", "SAME", "VALID")
        return p.apply(lambda x: tf.nn.conv2d(x, kernel, stride, padding), x)

    y = convolved(x, p.integer(1, 3), mostly(p, 1, 2))
    for _ in range(p.integer(0, 3)):
        y = p.choice(activate, scale, lambda p, y: p.apply(tf.add, y, mostly(p, x, p.partner(y))))(p, y)
    stride = [1, *p.choice([2, 2], [2, 2], [1, 2], [3, 3]), 1]
    for _ in range(p.integer(1, 2)):
        convolved(y, mostly(p, 1, 2), mostly(p, stride, 1))


@idiom(2)
def quantize_beside(p):
    x = filled(p, RANKS[1:5], exact=True)

    def quantized(x):
        step, lowest, bits = p.choice(1 / 64, 1 / 16, 1 / 4), p.choice(0, 0, 3, 8), p.choice(4, 8)
        low, high = -lowest * step, (2**bits - 1 - lowest) * step
        return p.apply(lambda x: tf.quantization.fake_quant_with_min_max_args(x, low, high, bits), x)

    for _ in range(p.integer(1, 2)):
        for _ in range(p.integer(0, 2)):
            x = p.apply(p.choice(tf.add, tf.multiply, tf.maximum, tf.minimum), x, p.constant(_constant(p, x)))
        require(x.exact)
        x = quantized(x)
    if x.rank > 1 and p.chance():
        weights = quantized(p.constant(p.array([x.fixed(-1), 2], limit=1)))
        x = p.apply(tf.matmul, x, weights)
    p.apply(p.choice(tf.transpose, lambda x: x * -0.5, lambda x: tf.concat([x, x], 0)), x)
