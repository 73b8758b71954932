"""Hashes, feature crosses, and integers as text."""

import tensorflow as tf

from ..program import INTEGERS
from .table import TEXT, generator


@generator(1.5, TEXT)
def hash_bucket(p):
    count, key = p.choice(1, 2, 7, 10, 97), p.integers(2, 0, 2**40)
    function = p.choice(
        lambda x: tf.strings.to_hash_bucket_fast(x, count),
        lambda x: tf.strings.to_hash_bucket_strong(x, count, key),
        lambda x: tf.strings.to_hash_bucket(x, count),
    )
    p.apply(function, p.apply(tf.as_string, p.pick(INTEGERS)) if p.chance(0.4) else p.pick())


@generator(1, TEXT)
def as_string(p):
    width, fill = p.choice(-1, -1, 1, 4, 12), p.choice("", "", "0", " ", "+", "-")
    p.apply(lambda x: tf.as_string(x, width=width, fill=fill), p.pick([*INTEGERS, "bool"]))


@generator(0.7, TEXT)
def to_number(p):
    width, fill, dtype = p.integer(0, 5), p.choice("", "0", " ", "-"), p.choice(*INTEGERS)
    text = p.apply(lambda x: tf.as_string(x, width=width, fill=fill), p.pick(INTEGERS))
    p.apply(lambda x: tf.strings.to_number(x, dtype), text)


@generator(1, TEXT)
def cross(p):
    first = p.pick(["string", "int64"], [2])
    second = p.input(p.choice("string", "int64"), [first.sizes[0], p.size(high=3)])
    count, kind = p.integer(1, 97), p.choice("hashed", "joined", "salted")

    def function(x, y):
        kept = tf.where(tf.strings.length(x) > 1 if x.dtype == tf.string else x > 0)
        sparse = tf.SparseTensor(kept, tf.gather_nd(x, kept), tf.shape(x, tf.int64))
        columns = [sparse.indices], [sparse.values], [sparse.dense_shape], [y]
        inputs = dict(zip(["indices", "values", "shapes", "dense_inputs"], columns, strict=True))
        if kind == "salted":
            return list(tf.raw_ops.SparseCrossHashed(**inputs, num_buckets=count, strong_hash=False, salt=[1, 2]))
        if kind == "joined":
            return list(tf.raw_ops.SparseCrossV2(**inputs, sep="_"))
        crossed = tf.sparse.cross_hashed([sparse, y], count)
        return crossed.indices, crossed.values, crossed.dense_shape

    p.apply(function, first, second)
