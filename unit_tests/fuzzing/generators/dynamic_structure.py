"""Ops whose structure is decided at inference time: ragged rows, ranks, diagonals and kernels."""

import numpy as np
import tensorflow as tf

from ..program import NUMBERS, require
from .table import SERVING, generator


@generator(table=SERVING)
def map_ragged_rows(p):
    x, skipped, repeats = p.pick(NUMBERS, range(1, 4)), p.integer(0, 1), p.integer(1, 2)
    ends = [np.sort(p.root.noise.integers(0, n + 1, rows)) for n, rows in zip(x.sizes[0], p.size(), strict=True)]
    splits = p.given([np.int64([0, *inner, n]) for inner, n in zip(ends, x.sizes[0], strict=True)])

    def mapped(x, splits):
        rows = tf.RaggedTensor.from_row_splits(x, splits, validate=False)
        spec = tf.RaggedTensorSpec(None, x.dtype, 0)
        y = tf.map_fn(lambda row: tf.concat([row[skipped:]] * repeats, 0), rows, fn_output_signature=spec)
        return y.row_splits, y.flat_values

    p.apply(mapped, x, splits)


@generator(table=SERVING)
def squeeze_without_axes(p):
    x, reduces = p.pick(NUMBERS, exact=True), p.chance()
    require(all(sample.size for sample in x.samples))

    def consumed(x):
        y = tf.abs(tf.squeeze(x)) + 1
        return tf.reduce_max(y) if reduces else tf.reshape(y, [-1])

    p.root.reshapeable = False  # with static shapes, the rank is built in
    p.apply(consumed, x)


@generator(0.5, SERVING)
def parallel_stack(p):
    x = p.pick(NUMBERS, range(4))
    shape = [x.fixed(axis) for axis in range(x.rank)]

    def stacked(*parts):
        join = tf.stack if tf.executing_eagerly() or tf.inside_function() else tf.parallel_stack
        return join([tf.reshape(part, shape) for part in parts])

    require(not p.depth)
    p.apply(stacked, x, p.like(x))


@generator(table=SERVING)
def histogram(p):
    x, low, count = p.pick(["float32", "int32", "int64"], exact=True), p.integer(-4, 1), p.integer(1, 12)
    limits = np.asarray([low, low + p.integer(1, 7)], x.dtype)
    p.apply(lambda x: tf.histogram_fixed_width(x, limits, count), x)


@generator(table=SERVING)
def computed_diagonal(p):
    x, kind = p.pick(NUMBERS, range(2, 4)), p.integer(0, 2)
    k = p.given([np.int32(p.integer(1 - x.least(-2), x.least(-1) - 1)) for _ in range(2)])

    def moved(x, k):
        part = tf.linalg.diag_part(x, k=k)
        return part if kind == 0 else tf.linalg.diag(part, k=k) if kind == 1 else tf.linalg.set_diag(x, -part, k=k)

    p.apply(moved, x, k)


@generator(table=SERVING)
def computed_filter(p):
    x, stride, padding = p.pick(["float32"], [4]), p.integer(1, 2), p.choice("SAME", "VALID")
    require(all(sample.size for sample in x.samples))
    kernel = [p.size(high=min(3, x.least(axis)), varies=0.8) for axis in (1, 2)]
    filters = p.input("float32", [*kernel, x.sizes[3], p.size(high=3)])
    convolve = p.choice(tf.raw_ops.Conv2D, tf.raw_ops.DepthwiseConv2dNative)
    p.root.reshapeable = False  # with static shapes, the filter's is built in
    p.apply(lambda x, w: convolve(input=x, filter=w, strides=[1, stride, stride, 1], padding=padding), x, filters)


@generator(0.5, SERVING)
def beam_search(p):
    """The logits are off the grid, so that no two prefixes tie."""
    sizes, width, merges = [p.size(2, 8), p.size(), p.size(2)], p.integer(1, 6), p.chance()
    shapes = list(zip(*sizes, strict=True))
    logits = p.given([p.root.noise.uniform(-2, 2, shape).astype("float32") for shape in shapes])
    lengths = p.given([p.root.noise.integers(0, steps + 1, batch, np.int32) for steps, batch, _ in shapes])

    def decoded(logits, lengths):
        options = {"beam_width": width, "top_paths": 1, "merge_repeated": merges}
        return list(tf.raw_ops.CTCBeamSearchDecoder(inputs=logits, sequence_length=lengths, **options))

    p.apply(decoded, logits, lengths, rounds=True)
