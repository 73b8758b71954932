"""What holds only for the sizes that a model was converted with: broadcasts, and dimensions of 1 and 0."""

import numpy as np
import tensorflow as tf

from ..program import NUMBERS, Program
from .table import RESIZING, generator


class ResizedProgram(Program):
    """Most dimensions that vary go from or to 1, or from or to 0."""

    def __init__(self, seed, generators, outer=None):
        super().__init__(seed, generators, outer)
        if not outer:
            self.dynamic, self.reshapeable, self.allows_empty = True, True, self.chance(0.35)

    def size(self, low=1, high=5, varies=0.4):
        if low > 1 or not self.chance(varies):
            return super().size(low, high, varies / 2)
        return _either_way(self, self.integer(1, high), 0 if self.root.allows_empty and self.chance(0.7) else 1)


def _either_way(p, first, second):
    return p.choice((first, second), (second, first))


def _stretched(p):
    """A shape, and an input that has it in one feed and broadcasts to it in the other."""
    shape = p.integers(p.integer(1, 3), 2, 5)
    axes = [axis % len(shape) for axis in p.axes(len(shape), 1)[: p.choice(1, 1, 3)]]
    sizes = [p.choice((n, 1), (n, 1), (1, n)) if axis in axes else (n, n) for axis, n in enumerate(shape)]
    return shape, p.input(p.choice(*NUMBERS), sizes)


@generator(3, RESIZING)
def neutral_broadcast(p):
    shape, x = _stretched(p)
    function, number = p.choice(
        *[(tf.add, 0), (tf.multiply, 1), (lambda x, c: c + x, 0), (lambda x, c: c * x, 1)] * 2,
        *((tf.subtract, 0), (tf.multiply, 0), (tf.maximum, -20), (tf.minimum, 20), (tf.truncatediv, 1), (tf.pow, 1)),
        (lambda x, c: tf.where(c > 0, x, c), 1),
        (lambda x, c: tf.broadcast_to(x, tf.shape(c)), 0),
        (lambda x, c: x + tf.zeros_like(c), 1),
    )
    constant = p.constant(np.full(shape[p.choice(0, 0, 1) :], number, x.dtype))
    p.apply(function, x, constant, rounds=function is tf.pow)


@generator(2, RESIZING)
def invariant_loop(p):
    """The runtime may overwrite an invariant, or a view of it, once it has the shape of a result."""
    _, x = _stretched(p)
    rank, smallest = x.rank, [(min(size),) * 2 for size in x.sizes]
    sizes, view = p.choice(
        (x.sizes, tf.identity),
        (smallest, tf.identity),
        ([(1, 1), *smallest], lambda w: tf.squeeze(w, 0)),
        ([(1, 1), *smallest], lambda w: w[0]),
        ([*smallest, (1, 1)], lambda w: tf.reshape(w, tf.shape(w)[:-1])),
    )
    body = p.choice(
        lambda i, state, w: w + state,
        lambda i, state, w: state - w,
        lambda i, state, w: tf.maximum(w, state) - state * 2,
        lambda i, state, w: w * tf.cast(i, w.dtype) + state,
        lambda i, state, w: tf.abs(w - state),
        lambda i, state, w: w - tf.reduce_max(state, -1, keepdims=True) + state,
    )

    def repeat(count, x, w):
        def step(i, state):
            return i + 1, body(i, state, view(w))

        return tf.while_loop(lambda i, _: i < count, step, [0, x], [tf.TensorShape([]), tf.TensorShape([None] * rank)])[
            1
        ]

    invariant = p.input(x.dtype, sizes)
    invariant = p.apply(tf.negative, invariant) if p.chance(0.3) else invariant
    p.apply(repeat, p.operand(p.integer(2, 4), "int32"), x, invariant)
