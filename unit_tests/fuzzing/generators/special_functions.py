"""The gamma function's relatives, and matrix decompositions."""

import tensorflow as tf

from ..program import RANKS, require
from .table import SERVING, generator


@generator(1, SERVING)
def special_function(p):
    function = p.choice(
        lambda x: tf.math.lgamma(tf.abs(x) + 0.5),
        lambda x: tf.math.digamma(tf.abs(x) + 0.5),
        lambda x: tf.math.zeta(tf.abs(x) + 2, 1.5),
        lambda x: tf.math.erfinv(tf.tanh(x) * 0.9),
        lambda x: tf.math.ndtri(tf.sigmoid(x) * 0.8 + 0.1),
        lambda x: tf.math.igamma(2.5, tf.abs(x)),
        lambda x: tf.math.igammac(tf.abs(tf.tanh(x)) + 1, 2.0),
    )
    p.apply(function, p.pick(["float32"]), rounds=True)


@generator(0.5, SERVING)
def decomposition(p):
    x = p.pick(["float32"], RANKS[2:4])
    require(all(sample.size for sample in x.samples))
    # The Gram matrix of R does not depend on the signs of its rows, which rounding decides at a zero pivot.
    function = p.choice(
        lambda x: tf.linalg.svd(x, compute_uv=False),
        lambda x: tf.linalg.eigvalsh(tf.matmul(x, x, transpose_b=True)),
        lambda x: tf.matmul(r := tf.linalg.qr(x).r, r, transpose_a=True),
    )
    p.apply(function, x, rounds=True)
