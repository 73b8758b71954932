"""Ops that move elements about."""

import numpy as np
import tensorflow as tf

from ..program import ANY, NUMBERS, RANKS, require
from .table import generator


@generator(3)
def transpose(p, x=None):
    x = x or p.pick(ANY, RANKS[2:])
    order = p.random.sample(range(x.rank), x.rank)
    p.apply(lambda x: tf.transpose(x, order), x)


@generator(2)
def concat(p):
    x = p.pick(ANY, RANKS[1:])
    axis = p.axis(x.rank)
    sizes = list(x.sizes)
    sizes[axis] = p.size()
    parts = [x, *(p.like(x) if p.chance() else p.input(x.dtype, sizes) for _ in range(p.integer(1, 2)))]
    p.random.shuffle(parts)
    p.apply(lambda *parts: tf.concat(parts, axis), *parts)


@generator()
def stack(p):
    x = p.pick()
    axis = p.axis(x.rank + 1)
    p.apply(lambda *parts: tf.stack(parts, axis), x, *(p.like(x) for _ in range(p.integer(0, 2))))


@generator(1.5)
def split(p):
    x = p.pick(ANY, RANKS[1:])
    axis, kind = p.axis(x.rank), p.integer(0, 2)
    if kind == 0:
        count = x.fixed(axis)
        require(count <= 4)
        p.apply(lambda x: tf.unstack(x, count, axis), x)
    elif kind == 1:
        count = p.choice(*(n for n in (1, 2, 3) if not any(size % n for size in x.sizes[axis])))
        p.apply(lambda x: tf.split(x, count, axis), x)
    else:
        sizes = p.operand(p.random.sample([p.integer(0, x.least(axis)), -1], 2))
        p.apply(lambda x, sizes: tf.raw_ops.SplitV(value=x, size_splits=sizes, axis=axis, num_split=2), x, sizes)


@generator(3)
def strided_slice(p):
    x = p.pick(ANY, RANKS[1:])
    count = p.integer(1, x.rank)
    masks = {
        f"{name}_mask": sum(p.chance(chance) << bit for bit in range(count))
        for name, chance in (("begin", 0.5), ("end", 0.5), ("new_axis", 0.1), ("shrink_axis", 0.2))
    }
    masks["ellipsis_mask"] = p.chance(0.3) << p.integer(0, count - 1)
    strides = [1 if masks["shrink_axis_mask"] >> bit & 1 else p.choice(1, 1, 1, 2, 3, -1, -2) for bit in range(count)]
    begin, end = p.operand(p.integers(count, -4, 3), "int32"), p.operand(p.integers(count, -3, 7), "int32")
    p.apply(lambda x, i, j: tf.raw_ops.StridedSlice(input=x, begin=i, end=j, strides=strides, **masks), x, begin, end)


@generator()
def plain_slice(p):
    x = p.pick(ANY, RANKS[1:])
    begin = [p.integer(0, x.least(axis) // 2) for axis in range(x.rank)]
    size = [p.choice(-1, p.integer(1, x.least(axis) - start)) for axis, start in enumerate(begin)]
    p.apply(tf.slice, x, p.operand(begin, "int32"), p.operand(size, "int32"))


@generator(2)
def pad(p, x=None):
    x = x or p.pick(NUMBERS, RANKS[1:])
    mode, fill = p.choice("CONSTANT", "CONSTANT", "REFLECT", "SYMMETRIC"), p.choice(0, 0, -3)
    widths = [p.integers(2, 0, min(2, x.least(axis) - 1) * p.chance()) for axis in range(x.rank)]
    p.apply(lambda x, widths: tf.pad(x, widths, mode, fill), x, p.operand(widths))


@generator()
def tile(p):
    x = p.pick(ANY, RANKS[1:])
    p.apply(tf.tile, x, p.operand([p.choice(1, 1, 2, 3) for _ in range(x.rank)]))


@generator()
def reorder(p):
    x = p.pick(ANY, RANKS[1:])
    axes = p.axes(x.rank, 1)
    if p.chance():
        p.apply(tf.reverse, x, p.operand(axes))
    else:
        p.apply(tf.roll, x, p.operand(p.integers(len(axes), -7, 7)), p.operand(axes))


@generator(0.4)
def reverse_sequence(p):
    x = p.pick(NUMBERS, RANKS[2:])
    batch, time = p.random.sample(range(x.rank), 2)
    lengths = indices(p, [x.sizes[batch]], x.least(time) + 1)
    p.apply(lambda x, lengths: tf.reverse_sequence(x, lengths, time, batch), x, lengths)


def indices(p, sizes, limit):
    require(np.all(limit))
    dtype = p.choice("int32", "int64")
    samples = [p.root.noise.integers(0, limit, [size[feed] for size in sizes], dtype) for feed in (0, 1)]
    return (
        p.constant(np.asarray(samples[0])) if samples[0].shape == samples[1].shape and p.chance() else p.given(samples)
    )


@generator(2)
def gather(p):
    x = p.pick(ANY, RANKS[1:])
    axis = p.integer(0, x.rank - 1)
    batch = p.integer(0, axis) * p.chance(0.3)
    at = indices(p, x.sizes[:batch] + [p.size() for _ in range(p.integer(0, 2))], x.least(axis))
    p.apply(lambda x, i: tf.raw_ops.GatherV2(params=x, indices=i, axis=axis, batch_dims=batch), x, at)


@generator()
def gather_and_scatter(p):
    x = p.pick(NUMBERS, RANKS[1:])
    depth = p.integer(1, x.rank)
    at = indices(p, [p.size(), (depth, depth)], [x.least(axis) for axis in range(depth)])
    if at in p.root.inputs:  # their depth decides the result's rank
        p.root.inputs[at][-1] = depth
    rows = p.apply(tf.gather_nd, x, at)
    if p.chance():
        p.apply(lambda x, i, rows: tf.scatter_nd(i, rows, tf.shape(x, i.dtype)), x, at, rows)


@generator(0.7)
def mask(p):
    x = p.pick(ANY, RANKS[1:])
    if p.chance():
        p.apply(tf.where, p.like(x, "bool"))
    else:
        p.apply(lambda x, keep: tf.gather_nd(x, tf.where(keep)), x, p.input("bool", x.sizes[: p.integer(1, x.rank)]))


@generator(0.5)
def one_hot(p):
    x = p.pick(("int32", "int64"), range(4))
    axis, dtype = p.integer(-1, x.rank), p.choice(*NUMBERS)
    p.apply(lambda x, depth: tf.one_hot(x, depth, axis=axis, dtype=dtype), x, p.operand(p.integer(1, 4), "int32"))


@generator(0.4)
def band(p):
    x = p.pick(NUMBERS, RANKS[2:])
    p.apply(tf.linalg.band_part, x, p.operand(p.integer(-1, 1), "int64"), p.operand(p.integer(-1, 1), "int64"))
