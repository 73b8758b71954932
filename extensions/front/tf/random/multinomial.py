"""StatelessMultinomial: a search for a uniform number in the cumulative distribution.

TensorFlow accumulates in float64. In float32, the sum over a large vocabulary drifts past whole classes.
So probabilities are scaled by 2^30, and their integer parts are summed exactly, apart from their fractions.
"""

from __future__ import annotations

import math

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import high
from mo.ir.types import f32, i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Exp, Floor, IsFinite
from mo.ops.pseudo import FusionBarrier
from mo.ops.reduction import CumSum, ReduceMax, ReduceSum

from ._philox import Stream, bit_field
from .stateless import SEED_LIMIT

_ONE = 2**30
_THREADS = "TensorFlow's samples after the first row depend on its number of threads. The IR gives those of one thread."


@extractor(
    "StatelessMultinomial",
    limits=f"{_THREADS} A draw within about 1e-7 of the border between two classes may take the other. {SEED_LIMIT}",
)
def stateless_multinomial(b: Builder, node: SourceNode, logits: Value, count: Value, seed: Value) -> Value:
    if high(logits.expect_rank(2, "the logits")[0]) > 1:
        b.warn(_THREADS)
    weights = b.unsqueeze(_weights(b, b.cast(logits, f32)), [1])
    total = b.reduce(ReduceSum, weights, [2], keep_dims=True)
    scaled = b(FusionBarrier(b.mul(weights, b.div(_ONE, b.maximum(total, 1)))))
    floor = b(Floor(scaled))
    whole, fraction = (b(CumSum(part, b.const(2))) for part in (b.cast(floor, i32), b.sub(scaled, floor)))
    # Rounding makes the scaled total miss 2^30 by `excess`, so the draw is stretched to match.
    excess = b.add(_difference(b, b.slice(whole, 2, -1, None), b.const(_ONE, i32)), b.slice(fraction, 2, -1, None))
    draw, draw_fraction = _draws(b, Stream.from_seed(b, seed), b.dim(logits, 0), b.cast(count, i64))
    stretch = b.mul(b.mul(b.cast(draw, f32), 1 / _ONE), excess)
    passed = b.less_equal(b.add(_difference(b, whole, draw), fraction), b.add(draw_fraction, stretch))
    passed = b.logical_or(passed, b.equal(total, 0))  # without a finite logit, TensorFlow passes every class
    return b.cast(b.reduce(ReduceSum, b.cast(passed, i32), [2]), node.dtype("output_dtype"))


def _weights(b: Builder, logits: Value) -> Value:
    finite = b(IsFinite(logits))
    largest = b.reduce(ReduceMax, b.select(finite, logits, -math.inf), [1], keep_dims=True)
    return b.select(finite, b(Exp(b.sub(logits, largest))), 0)


def _difference(b: Builder, x: Value, y: Value) -> Value:
    return b.cast(b.sub(x, y), f32)


def _draws(b: Builder, stream: Stream, rows: Value, count: Value) -> tuple[Value, Value]:
    """Uniform numbers below 2^30, [rows, count, 1], as integers and fractions. Each takes 52 bits of two words."""
    size = b.mul(rows, count)
    pairs = b.slice(b.reshape(stream.words(b, b.mul(size, 2)), [-1, 2]), 0, 0, size)
    upper, lower = (b.reshape(b.gather(pairs, column, 1), [rows, count, 1]) for column in (0, 1))
    whole = b.add(b.mul(bit_field(b, upper, 0, 20), 2**10), bit_field(b, lower, 22, 10))
    return whole, b.mul(b.cast(bit_field(b, lower, 0, 22), f32), 2.0**-22)
