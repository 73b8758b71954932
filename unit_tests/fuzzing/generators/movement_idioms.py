"""Runs of ops that only move data, which OpenVINO shortens, and near misses of them."""

import tensorflow as tf

from ..program import RANKS, require
from .operands import filled, fresh, mostly, nearly_in_order, shuffled, sizes_of, with_axis
from .table import idiom

_ANY = ("float32", "float32", "int32")


def _along(axis, *bounds):
    return (*[slice(None)] * axis, slice(*bounds))


@idiom(2)
def unstack_and_join(p):
    count = p.integer(1, 3)
    x, axis = with_axis(p, count)
    order, target, join = nearly_in_order(p, range(count)), p.axis(x.rank - 1), p.choice(tf.concat, tf.concat, tf.stack)
    unstack = p.choice(
        lambda x: tf.unstack(x, count, axis),
        lambda x: [tf.reshape(y, tf.shape(tf.gather(x, 0, axis=axis))) for y in tf.split(x, count, axis)],
        lambda x: [tf.gather(x, n, axis=axis) for n in range(count)],
        lambda x: [x[(*[slice(None)] * axis, n)] for n in range(count)],
    )
    p.apply(lambda x: join([parts[n] for parts in [unstack(x)] for n in order], target), x)


@idiom(2)
def split_and_join(p):
    count, width = p.integer(2, 3), p.integer(1, 2)
    x, axis = with_axis(p, count * width)
    repeats, target = p.choice(1, 1, 2, 3), mostly(p, axis, p.axis(x.rank))
    order = nearly_in_order(p, [n for n in range(count) for _ in range(repeats)])
    reach, step = mostly(p, width, width + 1, 1), mostly(p, 1, 2)
    split = p.choice(
        lambda x: tf.split(x, count, axis),
        lambda x: tf.split(x, [*[width] * (count - 1), -1], axis),
        lambda x: [x[_along(axis, n * width, n * width + reach, step)] for n in range(count)],
        lambda x: [x[_along(axis, (n - count) * width, (n + 1 - count) * width or None)] for n in range(count)],
    )
    touch = mostly(p, tf.identity, tf.abs, lambda y: y[:, None])
    p.apply(lambda x: tf.concat([touch(parts[n]) for parts in [split(x)] for n in order], target), x)


@idiom(2)
def join_and_part(p):
    lengths = [mostly(p, p.integer(1, 3), p.size(1, 3, 1)) for _ in range(p.integer(2, 3))]
    first, axis = with_axis(p, lengths[0])
    others = [fresh(p, *first.sizes[:axis], n, *first.sizes[axis + 1 :], dtype=first.dtype) for n in lengths[1:]]
    joined = p.apply(lambda *parts: tf.concat(parts, axis), first, *others)
    length = joined.least(axis)
    for _ in range(p.integer(1, 3)):
        start, stop = sorted(p.random.sample(range(length + 1), 2))
        bounds = mostly(p, (start, stop), (start - length, None), (None, stop), (start, stop, 2), (stop, None, -1))
        where = _along(mostly(p, axis, p.integer(0, joined.rank - 1)), *bounds)
        p.apply(lambda x, where=where: x[where], joined)


@idiom()
def slice_again(p):
    x = fresh(p, *(p.size(3, 6) for _ in range(p.integer(1, 4))))
    for _ in range(p.integer(2, 4)):
        where = _along(
            p.integer(0, x.rank - 1), p.choice(None, 0, 1, -2), p.choice(None, -1, 3, 9), mostly(p, 1, 2, -1)
        )
        sliced = p.apply(lambda x, where=where: x[where], x)
        x = sliced if p.chance(0.7) else x


@idiom()
def frame_signal(p):
    x, axis = with_axis(p, p.size(5, 9), (1, 2, 2, 3))
    length, hop, first, count = p.integer(1, 3), p.integer(1, 2), p.integer(0, 1), p.integer(2, 3)
    starts, target = nearly_in_order(p, range(first, first + count * hop, hop)), mostly(p, axis, 0)

    def by_hand(x):
        frames = [x[_along(axis, start, start + length)] for start in starts]
        return tf.concat([tf.reshape(y, tf.shape(tf.expand_dims(y, target))) for y in frames], target)

    p.apply(p.choice(by_hand, by_hand, lambda x: tf.signal.frame(x, length, hop, axis=axis)), x)


@idiom()
def repeat_whole(p):
    x, axis = with_axis(p, mostly(p, 1, 2, p.size(1, 2, 1)), RANKS[1:5])
    count = p.integer(2, 4)
    repeat = p.choice(
        lambda x: tf.concat([x] * count, axis),
        lambda x: tf.stack([x] * count, axis),
        lambda x: tf.repeat(x, count, axis),
    )
    p.apply(repeat, x)


@idiom()
def upsample_by_hand(p):
    x = fresh(p, None, None, None, None)
    sizes, (rows, columns) = sizes_of(p, x), p.integers(2, 1, 3)
    fill = mostly(p, 1.0, 0.5) * tf.ones(mostly(p, [1, 1, rows, 1, columns, 1], [1, rows, 1, 1, columns, 1])).numpy()

    def multiplied(x):
        n, h, w, c = sizes(x)
        return tf.reshape(tf.reshape(x, [n, h, 1, w, 1, c]) * fill, [n, h * rows, w * columns, c])

    def tiled(x):
        n, h, w, c = sizes(x)
        return tf.reshape(tf.tile(x[:, :, None, :, None], [1, 1, rows, 1, columns, 1]), [n, h * rows, w * columns, c])

    p.apply(p.choice(multiplied, multiplied, tiled), x)


@idiom()
def resize_twice(p):
    x = fresh(p, None, p.size(2, 4), p.size(2, 4), None)
    resize = p.choice(tf.raw_ops.ResizeBilinear, tf.raw_ops.ResizeNearestNeighbor)
    centred, factors = p.chance(), mostly(p, [[2, 1], [1, 2]], [[2, 1], [2, 1]], [[2, 2], [1, 2]])
    for factor in factors:
        size = lambda x, factor=factor: tf.shape(x)[1:3] * factor
        x = p.apply(lambda x, size=size: resize(images=x, size=size(x), half_pixel_centers=centred), x, rounds=True)


@idiom(2)
def shuffle_blocks(p):
    """Channel shuffles, pixel shuffles and window partitions are all a Transpose between two Reshapes."""
    block, depth = p.integer(2, 3), p.integer(1, 2)
    form = p.choice("shuffle", "pixels", "pixels", "windows")
    if form == "windows":
        x = fresh(p, None, 2 * block, block, depth)
    else:
        x = fresh(p, None, block * depth * (block if form == "pixels" else 1), None, None)
    sizes, swapped = sizes_of(p, x), p.chance(0.2)
    first = p.chance()
    usual = {
        "shuffle": [0, 2, 1, 3, 4],
        "pixels": [0, 3, 4, 1, 5, 2] if first else [0, 1, 4, 2, 5, 3],
        "windows": [0, 1, 3, 2, 4, 5],
    }[form]
    order = mostly(p, usual, [0, *shuffled(p, usual[1:])])

    def moved(x):
        n, c, h, w = sizes(x)
        parts, whole = {
            "shuffle": ([n, block, depth, h, w], [n, c, h, w]),
            "pixels": ([n, *([block, block, depth][:: 1 if first else -1]), h, w], [n, depth, h * block, w * block]),
            "windows": ([n, 2, block, 1, block, w], [-1, block, block, w]),
        }[form]
        whole = [*whole[:2], *whole[:1:-1]] if swapped else whole
        return tf.reshape(tf.transpose(tf.reshape(x, parts), order), whole)

    p.apply(moved, x)


@idiom()
def move_blocks_through_batch(p):
    x = fresh(p, 4, 4, 4, 4)
    turn = lambda x: tf.transpose(x, [1, 0, 2, 3])
    widths = [p.integers(2, 0, 1) if p.chance(0.3) else [0, 0], [0, 0], [1, 1], [0, 2]]
    blocks = p.choice(tf.nn.space_to_depth, tf.nn.depth_to_space)
    first = lambda x: tf.transpose(blocks(tf.transpose(x, [0, 2, 3, 1]), 2), [0, 3, 1, 2])
    p.apply(p.choice(lambda x: turn(first(tf.pad(turn(x), widths))), lambda x: turn(first(turn(x))[:, :, 1:])), x)


@idiom(2)
def view_again(p):
    x = filled(p, RANKS[1:5], _ANY)
    for _ in range(p.integer(2, 4)):
        sizes, axis, order = sizes_of(p, x), p.integer(0, x.rank - 1), shuffled(p, range(x.rank))
        view = p.choice(
            lambda x, axis=axis: tf.expand_dims(x, axis),
            lambda x, axis=axis: tf.squeeze(x, axis),
            lambda x, axis=axis: tf.gather(x, 0, axis=axis),
            lambda x, axis=axis: tf.gather(x, [0], axis=axis),
            lambda x, order=order: tf.transpose(x, order),
            lambda x, sizes=sizes, axis=axis: tf.reshape(x, [*sizes(x)[:axis], -1]),
            lambda x, sizes=sizes, axis=axis: tf.reshape(x, [-1, *sizes(x)[axis:]]),
            lambda x, sizes=sizes, order=order: tf.reshape(x, [sizes(x)[n] for n in order]),
            lambda x: x * 2,
        )
        x = p.apply(view, x)
        require(x.rank)


@idiom(2)
def pick_from_sizes(p):
    x = filled(p, RANKS[2:5], _ANY)
    order, other = nearly_in_order(p, range(x.rank)), p.like(x) if p.chance(0.3) else x
    changed = p.choice(tf.identity, lambda x: x[1:], tf.transpose, lambda x: tf.gather(x, [0, 0], axis=1))

    def picked(x):
        shape = tf.shape(changed(x))
        return tf.concat([tf.gather(shape, [n]) for n in order], 0)

    use = p.choice(
        lambda x, y: picked(y),
        lambda x, y: tf.reshape(x, picked(y)),
        lambda x, y: tf.reshape(x, tf.concat([picked(y)[:1], [-1]], 0)),
        lambda x, y: tf.zeros(picked(y), x.dtype) + x,
        lambda x, y: tf.maximum(tf.maximum(picked(y), tf.shape(x)[0]), tf.shape(y)[1]),
        lambda x, y: tf.abs(picked(y) - 2),
    )
    p.apply(use, x, other)


@idiom()
def stretch_and_combine(p):
    x = filled(p, RANKS[1:5])
    small = p.partner(x)
    other, combine = p.partner(x), p.choice(tf.add, tf.multiply, tf.subtract, tf.maximum)
    stretch = p.choice(
        lambda y, x: tf.broadcast_to(y, tf.shape(x)),
        lambda y, x: y * tf.ones_like(x),
        lambda y, x: y + tf.zeros_like(x),
        lambda y, x: tf.where(tf.ones_like(x, "bool"), y, 0.0),
    )
    p.apply(lambda x, y, z: combine(stretch(y, x), z), x, small, other)


@idiom()
def repeat_on_one_tensor(p):
    """OpenVINO shares ops that look alike."""
    x = filled(p, RANKS[2:5], _ANY, exact=True)
    kind = p.choice(
        lambda x, n: tf.reduce_sum(x, n % 2, n > 1),
        lambda x, n: tf.cumsum(x, 0, n % 2 == 1, n > 1),
        lambda x, n: tf.where(x > 0) + n,
        lambda x, n: tf.pad(x, [[0, 1]] * len(x.shape), constant_values=n),
        lambda x, n: tf.roll(x, n, 0),
        lambda x, n: tf.cast(x, ["int32", "bool", "float32", "int64"][n]),
        lambda x, n: tf.argmax(x, n % 2, ["int32", "int64"][n // 2]),
    )
    for n in p.integers(3, 0, 3):
        p.apply(lambda x, n=n: kind(x, n), x)
