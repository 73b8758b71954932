"""TensorFlow's generator, Philox 4x32-10, built from integer ops.

IR's RandomUniform is the same generator, but its seed is an attribute and its state advances with each inference.
Unsigned 32-bit words are held as int32.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from mo.errors import ShapeError, UnsupportedError
from mo.front.tf.translate.handles import Composite
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseRightShift, BitwiseXor
from mo.ops.builder import Builder
from mo.ops.targets import ByTarget

from .._common.index_vectors import element, length_of, with_length
from .._common.integers import upper_product

_MULTIPLIERS = np.array([[0xCD9E8D57], [0xD2511F53]])  # of words 2 and 0
_KEY_STEPS = np.array([[0x9E3779B9], [0xBB67AE85]])
_SEED_KEY = np.array([0x3EC8F720, 0x02461E29])  # with which a seed is scrambled


class SplitUint64(Composite):
    """A key or a counter as its 32-bit words, the lowest first, because the CPU plugin has no 64-bit integers."""

    def __init__(self, words: Value) -> None:
        self.words = words

    def parts(self) -> list[Value]:
        return [self.words]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        return type(self)(*parts)


class Stream(NamedTuple):
    """A sequence of blocks, each of four random words."""

    key: Value
    counter: Value  # of the first block. Its lowest word is 0

    @classmethod
    def from_seed(cls, b: Builder, seed: Value) -> Stream:
        seed.expect_rank(1, "the seed")
        seed = with_length(b, seed, 2)
        words = b.concat([_split(b, element(b, seed, index)) for index in (0, 1)], 0)
        mixed = b.flatten(_philox(b, b.unsqueeze(words, [1]), _wrapped(b, _SEED_KEY)))
        return cls(b.gather(mixed, [0, 1]), b.concat([b.const([0, 0], i32), b.gather(mixed, [2, 3])], 0))

    @classmethod
    def from_key(cls, b: Builder, key: Value | SplitUint64, counter: Value | SplitUint64) -> Stream:
        stream = cls(_words(b, key, 1, "the key"), _words(b, counter, 2, "the counter"))
        if isinstance(counter, Value) and element(b, stream.counter, 0) != 0:
            raise UnsupportedError("the counter must start a stream, as one made from a seed does.")
        return stream

    def blocks(self, b: Builder, indices: Value) -> Value:
        """A row for each of these int32 positions."""
        steps = b.mul(b.unsqueeze(indices, [0]), np.array([[1], [0], [0], [0]]))
        return _philox(b, b.add(b.unsqueeze(self.counter, [1]), steps), self.key)

    def words(self, b: Builder, count: Value) -> Value:
        """The whole blocks that hold the first `count` words."""
        return self.blocks(b, block_indices(b, count))


def block_indices(b: Builder, count: Value) -> Value:
    """0, 1, ... for each group of four that `count` elements need."""
    return b.range(0, b.cast(b.binary(BitwiseRightShift, b.add(count, 3), 2), i32))


def bit_field(b: Builder, word: Value, lowest: int, width: int) -> Value:
    return b.binary(BitwiseAnd, b.binary(BitwiseRightShift, word, lowest) if lowest else word, 2**width - 1)


def _wrapped(b: Builder, numbers: np.ndarray) -> Value:
    return b.const(numbers.astype(i32))


def _split(b: Builder, number: Value | int) -> Value:
    """The lower and the upper word. In the CPU plugin a number has 32 bits, so the upper word repeats its sign."""
    if isinstance(number, int):
        return _wrapped(b, np.array([number % 2**32, number >> 32]))
    words = b.binary(BitwiseRightShift, b.cast(number, i32), np.array([0, 31]))
    if number.dtype.itemsize <= i32.itemsize:
        return words
    return b(ByTarget(words, b.cast(b.binary(BitwiseRightShift, b.cast(number, i64), np.array([0, 32])), i32)))


def _words(b: Builder, numbers: Value | SplitUint64, count: int, what: str) -> Value:
    """The words of the first `count` 64-bit numbers."""
    if isinstance(numbers, SplitUint64):
        words = numbers.words
    elif numbers.ints is None:
        raise UnsupportedError(
            f"{what} has 64 bits and is computed at inference time, where the CPU plugin keeps only 32.",
            "Pass a seed to a tf.random.stateless_* function instead.",
        )
    else:
        words = b.concat([b.const([], i32), *(_split(b, number) for number in numbers.ints)], 0)
    if (given := length_of(words, what) // 2) < count:
        raise ShapeError(f"{what} must have {count} numbers, but has {given}.")
    return b.slice(words, 0, 0, 2 * count)


def _philox(b: Builder, counters: Value, key: Value) -> Value:
    """[4, n] counters give [n, 4] words. Both halves of a round share their ops, which shortens compilation."""
    even, odd, key = b.gather(counters, [0, 2]), b.gather(counters, [1, 3]), b.unsqueeze(key, [1])
    for turn in range(10):
        swapped, factors = b.gather(even, [1, 0]), _wrapped(b, _MULTIPLIERS)
        high, low = upper_product(b, swapped, factors), b.mul(swapped, factors)
        round_key = b.add(key, _wrapped(b, turn * _KEY_STEPS))
        even, odd = b.binary(BitwiseXor, b.binary(BitwiseXor, high, odd), round_key), low
    return b.transpose(b.gather(b.concat([even, odd], 0), [0, 2, 1, 3]), [1, 0])
