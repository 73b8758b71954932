"""Strings: constants, comparisons, lookups in both directions, and the ops that move them about."""

import numpy as np
import tensorflow as tf

from ..program import ANY, RANKS, Program
from . import arithmetic, movement, shapes
from .table import STRINGS, generator

# Many differ only in their length, in a NUL or in their last byte.
WORDS = (
    *(b"", b"\0", b"\0\0", b" ", b"a", b"a\0", b"a\0\0", b"\0a", b"a\0b", b"a\0c", b"ab", b"cat", b"cats", b"Cat"),
    *(word.encode() for word in ("é", "è", "猫", "🐈", "<&\"'>\n", "long " * 13, "long " * 13 + "\0")),
    *(b"\xff", b"\xff\xfe"),
)


class StringProgram(Program):
    """A generator that takes any type gets strings."""

    def array(self, shape, dtype="float32", limit=2):
        if dtype != "string":
            return super().array(shape, dtype, limit)
        return np.asarray(np.array(WORDS, object)[self.root.noise.integers(0, len(WORDS), shape)], object)

    def pick(self, dtypes=ANY, ranks=RANKS, exact=False):
        return super().pick(["string"] if dtypes is ANY else dtypes, ranks, exact)


STRINGS |= {movement.concat: 2, movement.gather: 2, arithmetic.select: 2}
STRINGS |= dict.fromkeys(
    [
        *(movement.transpose, movement.stack, movement.split, movement.strided_slice, movement.tile, movement.reorder),
        *(shapes.reshape_to_constant, shapes.expand),
    ],
    0.4,
)


@generator(2, STRINGS)
def labels(p):
    words = p.constant(p.array([p.integer(1, 6)], "string"))
    p.apply(tf.gather, words, movement.indices(p, [p.size() for _ in range(p.integer(0, 2))], words.least(0)))


@generator(1, STRINGS)
def join_constant(p):
    x = p.pick(ANY, [1])
    p.apply(lambda *parts: tf.concat(parts, 0), x, p.constant(p.array([p.integer(1, 3)], "string")))


@generator(3, STRINGS)
def equal(p):
    x = p.pick()
    p.apply(p.choice(tf.equal, tf.not_equal), *p.random.sample([x, p.partner(x)], 2))


@generator(1.5, STRINGS)
def length(p):
    p.apply(tf.strings.length, p.pick())


@generator(5, STRINGS)
def look_up(p):
    key_type, value_type = p.choice(("string", "int64"), ("int64", "string"), ("string", "string"))
    known = WORDS if key_type == "string" else range(-9, 10)
    keys = np.array(p.random.sample(known, p.integer(1, len(known))), object if key_type == "string" else key_type)
    values, default = p.array(keys.shape, value_type), p.array([], value_type)

    def find(x):
        table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), tf.constant(default))
        return table.lookup(x)

    p.apply(find, p.pick([key_type], range(4)))
