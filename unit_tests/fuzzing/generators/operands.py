"""Operands for idioms, which need particular sizes."""

import tensorflow as tf

from ..program import require


def fresh(p, *sizes, dtype="float32"):
    """A new input, or something computed from one. None is any size, and a pair is the size in each feed."""
    x = p.input(dtype, [p.size(1, 4) if n is None else n if isinstance(n, tuple) else (n, n) for n in sizes])
    return p.apply(p.choice(tf.abs, lambda x: x + x), x) if p.chance(0.3) else x


def with_axis(p, size, ranks=(2, 3, 3, 4, 4, 5)):
    """A tensor that has an axis of this size, and that axis."""
    rank = p.choice(*ranks)
    axis = p.integer(0, rank - 1)
    dtype = p.choice(*["float32"] * 5, "int32")
    return fresh(p, *(size if n == axis else None for n in range(rank)), dtype=dtype), axis


def filled(p, ranks, dtypes=("float32",), exact=False):
    x = p.pick(dtypes, ranks, exact)
    require(all(sample.size for sample in x.samples))
    return x


def sizes_of(p, x):
    """A function that lists the sizes of `x` as programs spell them: some as numbers, and the rest read from it."""
    numbers = [n if p.chance(0.7) else None for n in x.shape]
    return lambda value: [tf.shape(value)[axis] if n is None else n for axis, n in enumerate(numbers)]


def mostly(p, usual, *others):
    return usual if p.chance(0.75) else p.choice(*others)


def shuffled(p, items):
    return p.random.sample(list(items), len(items))


def nearly_in_order(p, items):
    items = list(items)
    return mostly(p, items, items[::-1], shuffled(p, items), items[1:] or items, items + items[:1])
