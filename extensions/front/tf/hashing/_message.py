"""Reads the strings that are being hashed as little-endian words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd
from mo.ops.builder import Builder

from .._common.grouping import largest
from .._common.integers import signed_word
from ..strings._bytes import Unpacked, lengths_of, pooled, unpacked, with_spare
from ..strings._numerals import longest_numeral, numerals
from ..strings._words import words_at_each_byte
from ._uint64 import UInt64, to_words

_MARGIN = 64  # every string goes through the formulas for all lengths, which read this far before and after it


class Messages(NamedTuple):
    """A vector of strings, with a spare one at its end so that it is never empty."""

    b: Builder
    begins: Value
    ends: Value
    lengths: Value
    longest: Value  # no string is longer
    words: Value  # the four bytes from each position on

    @classmethod
    def of(cls, b: Builder, texts: Sequence[Unpacked], longest: int | None) -> Messages:
        texts = pooled(b, texts)
        words = words_at_each_byte(b, texts[0].symbols, _MARGIN, _MARGIN)
        begins, ends = (
            b.add(with_spare(b, b.concat([b.flatten(text[side]) for text in texts], 0), 0), _MARGIN) for side in (0, 1)
        )
        lengths = b.sub(ends, begins)
        bound = largest(b, b.cast(lengths, i64)) if longest is None else b.const(longest)
        return cls(b, begins, ends, lengths, b.cast(bound, i32), words)

    def within(self, body: Builder) -> Messages:
        return self._replace(b=body)

    def word(self, places: Value, offset: int = 0) -> Value:
        return self.b.gather(self.words, self.b.add(places, offset) if offset else places)

    def byte(self, places: Value, offset: int = 0) -> Value:
        return self.b.binary(BitwiseAnd, self.word(places, offset), 0xFF)

    def read(self, places: Value, offset: int = 0) -> UInt64:
        return UInt64(self.b, self.word(places, offset + 4), self.word(places, offset))

    def block(self, index: Value) -> UInt64:
        """Eight bytes of each string, from `8 * index` on, with zeros after its end."""
        b = self.b
        places = b.minimum(b.add(self.begins, b.mul(index, 8)), self.ends)
        masks, count = [(1 << 8 * n) - 1 for n in range(9)], b.minimum(b.sub(self.ends, places), 8)
        high, low = (
            b.binary(BitwiseAnd, word, b.gather(b.const([signed_word(mask >> shift) for mask in masks], i32), count))
            for word, shift in zip(to_words([self.read(places)]), (32, 0), strict=True)
        )
        return UInt64(b, high, low)

    def for_each(self, numbers: Sequence[UInt64 | int]) -> list[Value]:
        """The words of these numbers, with an element for each string."""
        words = to_words([UInt64.of(self.b, x) for x in numbers])
        return [word if word.rank else self.b.broadcast(word, self.b.shape_of(self.lengths)) for word in words]


def messages_of(b: Builder, node: SourceNode, tensors: Sequence[Value]) -> Messages:
    """The strings of all these tensors. A bound on their length leaves out the formulas for longer ones."""
    texts, bounds = [], []
    for x in tensors:
        if (integers := node.scope.memory.numerals.get(x)) is not None:
            texts.append(numerals(b, integers))
            bounds.append(longest_numeral(b, integers))
        else:
            texts.append(unpacked(b, x))
            bounds += [] if x.tensor is None else [int(lengths_of(x.tensor.array()).max(initial=0))]
    return Messages.of(b, texts, max(bounds) if len(bounds) == len(texts) else None)
