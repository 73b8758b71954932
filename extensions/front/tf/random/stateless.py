"""Random ops that are functions of their seed. TensorFlow's generator, Philox 4x32-10, is built from integer ops.

IR's RandomUniform is the same generator, but its state advances with each inference. Words are held as int32.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from mo.errors import ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, i32, i64, type_name, u64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseRightShift, BitwiseXor
from mo.ops.builder import Builder
from mo.ops.elementwise import Log, Sqrt
from mo.ops.reduction import ReduceProd
from mo.ops.shape_agnostic import shape_agnostic
from mo.ops.trigonometry import Cos, Sin

_LIMITS = "The seed must be known when converting. Only float32, and only Philox, which is the default on a CPU."
_MULTIPLIERS = 0xD2511F53, 0xCD9E8D57
_KEY_STEPS = 0x9E3779B9, 0xBB67AE85
_SEED_KEY = 0x3EC8F720, 0x02461E29  # with which a seed is scrambled
_PHILOX, _DEFAULT_ALGORITHM = 1, 3


def _signed(word: int) -> int:
    return (word + 2**31) % 2**32 - 2**31


def _words(numbers: Value, count: int, what: str) -> list[int]:
    """The halves of the first `count` 64-bit numbers, the lower one first."""
    given = shape_agnostic(numbers).require_ints(what)
    if len(given) < count:
        raise ShapeError(f"{what} must have {count} numbers, but is {numbers.type}.")
    return [_signed(number >> shift) for number in given[:count] for shift in (0, 32)]


def _wide_product(b: Builder, x: Value, factor: int) -> tuple[Value, Value]:
    """The upper and the lower word of an unsigned product."""

    def lower(word: Value) -> Value:
        return b.binary(BitwiseAnd, word, 0xFFFF)

    def upper(word: Value) -> Value:
        return lower(b.binary(BitwiseRightShift, word, 16))

    x_high, x_low, (high, low) = upper(x), lower(x), divmod(factor, 2**16)
    first = b.add(b.mul(x_high, low), upper(b.mul(x_low, low)))
    second = b.add(b.mul(x_low, high), lower(first))
    return b.add(b.add(b.mul(x_high, high), upper(first)), upper(second)), b.mul(x, _signed(factor))


def _philox(b: Builder, counter: Sequence[Value], key: Sequence[int]) -> Sequence[Value]:
    for turn in range(10):
        (high0, low0), (high1, low1) = (_wide_product(b, counter[2 * i], _MULTIPLIERS[i]) for i in (0, 1))
        mixed = [
            b.binary(BitwiseXor, b.binary(BitwiseXor, high, counter[2 * i + 1]), _signed(key[i] + turn * _KEY_STEPS[i]))
            for i, high in enumerate((high1, high0))
        ]
        counter = [mixed[0], low1, mixed[1], low0]
    return counter


@extractor("StatelessRandomGetAlg")
def algorithm(b: Builder, node: SourceNode) -> Value:
    return b.const(_PHILOX, i32)


@extractor("StatelessRandomGetKeyCounter", limits="The seed must be known when converting.")
def key_and_counter(b: Builder, node: SourceNode, seed: Value) -> list[Value]:
    mixed = _philox(b, [b.const(word, i32) for word in _words(seed, 2, "the seed")], _SEED_KEY)
    key, upper = np.array([word.require_int("the seed") for word in mixed], "<i4").view("<u8")
    return [b.const(np.array([key], u64)), b.const(np.array([0, upper], u64))]


@extractor("StatelessRandomUniform", "StatelessRandomNormal", limits=_LIMITS)
def from_seed(b: Builder, node: SourceNode, shape: Value, seed: Value) -> Value:
    state = node.scope.apply("StatelessRandomGetKeyCounter", seed)
    return node.scope.apply(f"{node.op}V2", shape, *state, b.const(_PHILOX, i32), dtype=node.integer("dtype"))


@extractor("StatelessRandomUniformV2", "StatelessRandomNormalV2", limits=_LIMITS)
def from_key(b: Builder, node: SourceNode, shape: Value, key: Value, counter: Value, algorithm: Value) -> Value:
    if (dtype := node.dtype("dtype")) != f32:
        raise UnsupportedError(f"TensorFlow's random numbers can be made only in f32, not in {type_name(dtype)}.")
    if algorithm.require_int("the algorithm") not in (_PHILOX, _DEFAULT_ALGORITHM):
        raise UnsupportedError("of TensorFlow's generators, only Philox is supported.")
    start, *others = _words(counter, 2, "the counter")
    if start:
        raise UnsupportedError("the counter must start a stream, as one made from a seed does.")
    count = b.reduce(ReduceProd, b.cast(shape, i64), [0])
    blocks = b.range(0, b.cast(b.binary(BitwiseRightShift, b.add(count, 3), 2), i32))
    words = _philox(b, [blocks, *(b.const(word, i32) for word in others)], _words(key, 1, "the key"))
    numbers = [b.mul(b.cast(b.binary(BitwiseAnd, word, 2**23 - 1), f32), 2.0**-23) for word in words]
    if node.op == "StatelessRandomNormalV2":
        numbers = [*_box_muller(b, *numbers[:2]), *_box_muller(b, *numbers[2:])]
    return b.reshape(b.slice(b.flatten(b.stack(numbers, 1)), 0, 0, count), shape)


def _box_muller(b: Builder, first: Value, second: Value) -> list[Value]:
    radius, angle = b(Sqrt(b.mul(b(Log(b.maximum(first, 1e-7))), -2))), b.mul(second, 2 * math.pi)
    return [b.mul(b(wave(angle)), radius) for wave in (Sin, Cos)]
