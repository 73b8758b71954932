"""Random ops. Each node makes one draw of uniform numbers, and shapes it into its distribution."""

from __future__ import annotations

import math
import zlib

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f16, f32, i32, i64, u64
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.builder import Builder, Ints, Operand
from mo.ops.pseudo import UnseededUniform
from mo.ops.random import RandomUniform
from mo.ops.reduction import CumSum, ReduceMax, ReduceSum
from mo.ops.sorting import TopK
from mo.ops.targets import ByTarget
from mo.ops.trigonometry import Cos

_OWN_NUMBERS = "The distribution is TensorFlow's, but the numbers are not, even with a seed."
_TRUNCATION = 2
_ATTEMPTS = 6  # all fall outside the truncation once in 10^8 times


def _draw(b: Builder, node: SourceNode, shape: Ints, high: Operand = 1) -> Value:
    """Numbers from zero up to `high`."""
    limit = b.like(high, f32)
    operands = b.vector(shape), b.const(0, limit.dtype), limit, limit.dtype
    seed, seed2 = node.integer("seed"), node.integer("seed2")
    if seed or seed2:
        return b(RandomUniform(*operands, seed, seed2))
    return b(UnseededUniform(*operands, 1, zlib.crc32(b.origin.encode(errors="replace"))))


def _normal(b: Builder, node: SourceNode, shape: list[Value | int]) -> Value:
    """The Box-Muller transform."""
    pair = _draw(b, node, [2, *shape])
    radius = b(ew.Sqrt(b.mul(b(ew.Log(b.sub(1, b.gather(pair, 0)))), -2)))
    return b.mul(radius, b(Cos(b.mul(b.gather(pair, 1), 2 * math.pi))))


@extractor(
    "RandomUniform", limits="With a seed, the numbers are TensorFlow's only in float32 and in the first inference."
)
def random_uniform(b: Builder, node: SourceNode, shape: Value) -> Value:
    dtype, unit = node.dtype("dtype"), _draw(b, node, shape)
    if dtype.itemsize < f32.itemsize:  # rounding to the nearest could give 1
        steps = 2 ** (10 if dtype == f16 else 7)
        unit = b.mul(b(ew.Floor(b.mul(unit, steps))), 1 / steps)
    return b.cast(unit, dtype)


@extractor("RandomUniformInt", limits=f"In OpenVINO, the range must hold fewer than 2^31 numbers. {_OWN_NUMBERS}")
def random_uniform_int(b: Builder, node: SourceNode, shape: Value, low: Value, high: Value) -> Value:
    numbers = b.add(b.cast(_draw(b, node, shape, b.cast(b.sub(high, low), i32)), low.dtype), low)
    if low.dtype != i64:
        return numbers
    # As in TensorFlow, the remainder of 64 random bits. Three floats give them.
    pieces = b.cast(b.mul(_draw(b, node, [3, shape]), 2**22), u64)
    bits = b.add(b.add(b.gather(pieces, 0), b.mul(b.gather(pieces, 1), 2**22)), b.mul(b.gather(pieces, 2), 2**44))
    return b(ByTarget(numbers, b.add(b.cast(b.mod(bits, b.cast(b.sub(high, low), u64)), i64), low)))


@extractor("RandomStandardNormal", limits=_OWN_NUMBERS)
def random_standard_normal(b: Builder, node: SourceNode, shape: Value) -> Value:
    return b.cast(_normal(b, node, [shape]), node.dtype("dtype"))


@extractor("TruncatedNormal", limits=_OWN_NUMBERS)
def truncated_normal(b: Builder, node: SourceNode, shape: Value) -> Value:
    attempts, chosen = _normal(b, node, [_ATTEMPTS, shape]), b.const(0, f32)
    for i in range(_ATTEMPTS):
        attempt = b.gather(attempts, i)
        chosen = b.select(b.less(b(ew.Abs(attempt)), _TRUNCATION), attempt, chosen)
    return b.cast(chosen, node.dtype("dtype"))


@extractor("Multinomial", limits=_OWN_NUMBERS)
def multinomial(b: Builder, node: SourceNode, logits: Value, count: Value) -> Value:
    logits.expect_rank(2, "the logits")
    logits = b.cast(logits, f32)
    logits = b.select(b(ew.IsFinite(logits)), logits, -math.inf)
    weights = b(ew.Exp(b.sub(logits, b.reduce(ReduceMax, logits, [1], keep_dims=True))))
    running = b(CumSum(weights, b.const(1)))
    targets = b.mul(_draw(b, node, [b.dim(logits, 0), count]), b.slice(running, 1, -1, None))
    passed = b.less_equal(b.unsqueeze(running, [1]), b.unsqueeze(targets, [2]))
    return b.cast(b.reduce(ReduceSum, b.cast(passed, i32), [2]), node.dtype("output_dtype"))


@extractor("RandomShuffle", limits=_OWN_NUMBERS)
def random_shuffle(b: Builder, node: SourceNode, x: Value) -> Value:
    if not x.rank:
        return x
    rows = b.dim(x, 0)
    count = b.maximum(rows, 1)  # the CPU plugin's TopK fails for k = 0
    _, order = b.multi(TopK(_draw(b, node, [count]), count, 0, stable=False))
    return b.gather(x, b.slice(order, 0, 0, rows))
