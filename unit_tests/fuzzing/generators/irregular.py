"""Ops whose sizes or places depend on the data: detection, sparse and ragged tensors, scatters and searches."""

import numpy as np
import tensorflow as tf

from ..program import INTEGERS, NUMBERS, RANKS, require
from .layers import image
from .movement import indices
from .table import generator


def _boxes(p, count):
    """Corners in either order, some of them outside the image."""
    return p.given([p.array([n, 4], limit=1) / 2 + 0.5 for n in count])


@generator(0.4)
def suppress(p):
    scores = p.pick(["float32"], [1], exact=True)
    overlap, floor, pads = p.choice(0.01, 0.301, 0.701), p.choice(-np.inf, -0.3, 0.6), p.chance(0.3)

    def chosen(boxes, scores, most):
        limits = {"max_output_size": most, "iou_threshold": overlap, "score_threshold": floor}
        return tuple(tf.raw_ops.NonMaxSuppressionV4(boxes=boxes, scores=scores, **limits, pad_to_max_output_size=pads))

    p.apply(chosen, _boxes(p, scores.sizes[0]), scores, p.operand(p.integer(1, 5), "int32"))


@generator(0.3)
def crop_and_resize(p):
    x, count, fill = image(p, [4]), p.size(), p.choice(0.0, -1.5)
    size = [p.choice(1, 2, 3, 5) for _ in range(2)]  # steps that are exact, for a sample may fall on the image's edge
    owners = p.given([p.root.noise.integers(0, x.least(0), n, np.int32) for n in count])
    method = p.choice("bilinear", "nearest")
    p.apply(
        lambda *given: tf.image.crop_and_resize(*given, size, method, fill), x, _boxes(p, count), owners, rounds=True
    )


@generator(0.5)
def through_sparse(p):
    x, kind = p.pick(NUMBERS, range(1, 4), exact=True), p.integer(0, 2)
    require(all(sample.size for sample in x.samples))
    order = p.random.sample(range(x.rank), x.rank)

    def changed(x):
        sparse = tf.sparse.from_dense(x)
        if kind == 0:
            return tf.sparse.to_dense(tf.sparse.transpose(sparse, order))
        sparse = tf.sparse.reshape(sparse, [-1, sparse.dense_shape[-1]])
        return tf.sparse.to_dense(sparse if kind == 1 else tf.sparse.fill_empty_rows(sparse, 3)[0], 1)

    p.apply(changed, x)


@generator(0.3)
def through_ragged(p):
    x = p.pick(NUMBERS, range(1, 4))
    ends = [np.sort(p.root.noise.integers(0, n + 1, rows)) for n, rows in zip(x.sizes[0], p.size(), strict=True)]
    splits = p.given([np.int64([0, *inner, n]) for inner, n in zip(ends, x.sizes[0], strict=True)])
    p.apply(lambda x, splits: tf.RaggedTensor.from_row_splits(x, splits, validate=False).to_tensor(2), x, splits)


@generator(0.4)
def sorted_segments(p):
    x = p.pick(NUMBERS, RANKS[1:])
    ids = p.given([np.sort(p.root.noise.integers(0, 4, size, np.int32)) for size in x.sizes[0]])
    function = p.choice(tf.math.segment_sum, tf.math.segment_mean, tf.math.segment_max, tf.math.segment_min)
    p.apply(function, x, ids, rounds=function is tf.math.segment_mean)


@generator(0.4)
def scatter_into(p):
    x, count = p.pick(NUMBERS, RANKS[1:]), p.size()
    function = p.choice(tf.tensor_scatter_nd_add, tf.tensor_scatter_nd_sub, tf.tensor_scatter_nd_max)
    rows, updates = indices(p, [count], x.least(0)), p.input(x.dtype, [count, *x.sizes[1:]])
    p.apply(lambda x, rows, updates: function(x, rows[:, None], updates), x, rows, updates)


@generator(0.3)
def partition(p):
    x = p.pick(NUMBERS, RANKS[1:])
    parts = indices(p, x.sizes[:1], 2)
    p.apply(lambda x, parts: tf.concat(tf.dynamic_partition(x, tf.cast(parts, tf.int32), 2), 0), x, parts)


@generator(0.3)
def sort_and_search(p):
    x, side = p.pick(NUMBERS, [2], exact=True), p.choice("left", "right")
    ordered = p.apply(lambda x: -tf.math.top_k(-x, tf.shape(x)[1]).values, x)
    p.apply(lambda rows, y: tf.searchsorted(rows, y, side), ordered, p.input(x.dtype, [x.sizes[0], p.size()]))


@generator(0.2)
def count(p):
    x = p.pick(INTEGERS)
    p.apply(
        lambda x: tf.raw_ops.DenseBincount(
            input=tf.abs(tf.reshape(x, [-1])), size=tf.cast(6, x.dtype), weights=tf.zeros(0)
        ),
        x,
    )
