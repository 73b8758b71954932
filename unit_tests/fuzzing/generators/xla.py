"""XLA's ops. TensorFlow runs them only in a compiled function."""

import tensorflow as tf
from tensorflow.compiler.tf2xla.ops import gen_xla_ops as xla

from ..program import RANKS
from .table import SERVING, generator


@generator(0.3, SERVING)
def variadic_sort(p):
    keys, compare = p.pick(["float32", "int32"], RANKS[1:], exact=True), p.choice(tf.less, tf.greater)
    axis, scalars = p.integer(0, keys.rank - 1), [tf.TensorSpec([], keys.dtype)] * 4

    def sort(x):
        comparator = tf.function(lambda a, b, c, d: compare(a, b), autograph=False).get_concrete_function(*scalars)
        return tuple(xla.xla_variadic_sort([x, tf.reverse(x, [axis])], axis, comparator, is_stable=True))

    p.apply(lambda x: tf.function(sort, jit_compile=True, autograph=False).get_concrete_function(x)(x), keys)
