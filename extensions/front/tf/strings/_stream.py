"""All the strings of a tensor as one vector, so that an op on them takes time in proportion to their total length."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mo.errors import ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import NonZero, ScatterNDUpdate

from ._bytes import Unpacked, compacted, cumulative, pooled, unpacked_array, with_spare

END = 256  # follows each string, and equals no byte
WHITESPACE = b" \t\n\v\f\r"


class Stream(NamedTuple):
    """The offsets are vectors. They end with those of a spare empty string, so no tensor here is ever empty."""

    begins: Value
    ends: Value  # the positions of the ENDs
    codes: Value  # i32: the bytes of each string, then END
    symbols: Value  # the same as u8, with an arbitrary byte for END


def stream_of(b: Builder, text: Unpacked) -> Stream:
    begins, limits, symbols = compacted(b, text._replace(ends=b.add(text.ends, 1)))
    ends = b.sub(limits, 1)
    codes = b(ScatterNDUpdate(b.cast(symbols, i32), b.unsqueeze(ends, [1]), b.full_like(ends, END)))
    return Stream(begins, ends, codes, symbols)


def literal(b: Builder, text: bytes | Sequence[bytes]) -> Unpacked:
    return unpacked_array(b, np.array(text, string))


def without_spare(b: Builder, vector: Value) -> Value:
    return b.slice(vector, 0, 0, -1)


def shaped_like(b: Builder, vector: Value, x: Value) -> Value:
    """A vector with an element for each string of `x` and a spare one, in the shape of `x`."""
    return b.gather(vector, b.reshape(b.range(0, b.size_of(x)), b.shape_of(x)))


def indices_of(b: Builder, vector: Value) -> Value:
    return b.range(0, b.cast(b.dim(vector, 0), i32))


def last_index(b: Builder, vector: Value) -> Value:
    return b.sub(b.cast(b.dim(vector, 0), i32), 1)


def shifted(b: Builder, vector: Value, distance: int, fill: int) -> Value:
    """`vector[i + distance]` at each `i`, or `fill` where there is none."""
    padding = b.const([fill] * abs(distance), vector.dtype)
    if distance > 0:
        return b.slice(b.concat([vector, padding], 0), 0, distance, None)
    return b.slice(b.concat([padding, vector], 0), 0, 0, distance) if distance else vector


def is_among(b: Builder, codes: Value, members: Iterable[int]) -> Value:
    """Whether each code is one of these bytes, or END if that is a member."""
    table = np.zeros(END + 1, i32)
    table[list(members)] = 1
    return b.not_equal(b.gather(b.const(table), codes), 0)


def where(b: Builder, flags: Value) -> Value:
    return b.squeeze(b(NonZero(flags, i32)), [0])


def next_true(b: Builder, flags: Value, places: Value) -> Value:
    """For each place, the first position from there on whose flag is set. There must be one."""
    return b.gather(where(b, flags), b.gather(cumulative(b, flags, exclusive=True), places))


def interleaved(b: Builder, texts: Sequence[Unpacked], shape: Value) -> Unpacked:
    """The texts, broadcast to `shape` and stacked along a new last axis."""
    texts = pooled(b, texts)
    begins = b.stack([b.broadcast(text.begins, shape) for text in texts], -1)
    return Unpacked(begins, b.stack([b.broadcast(text.ends, shape) for text in texts], -1), texts[0].symbols)


def joined(b: Builder, pieces: Unpacked, starts: Value, stops: Value) -> Unpacked:
    """For each start and stop, the concatenation of that slice of the flattened pieces."""
    offsets, _, symbols = compacted(b, pieces)
    return Unpacked(b.gather(offsets, starts), b.gather(offsets, stops), symbols)


def joined_with(b: Builder, pieces: Unpacked, separator: bytes, starts: Value, stops: Value) -> Unpacked:
    """As `joined`, with a separator between the pieces."""
    if not separator:
        return joined(b, pieces, starts, stops)
    flat = Unpacked(with_spare(b, pieces.begins, 0), with_spare(b, pieces.ends, 0), pieces.symbols)
    pairs = interleaved(b, [flat, literal(b, separator)], b.shape_of(flat.begins))
    first = b.mul(starts, 2)
    return joined(b, pairs, first, b.maximum(b.sub(b.mul(stops, 2), 1), first))


def rows_of(b: Builder, splits: Value) -> Value:
    """For ascending row splits from 0, the row of each element, and then that of a spare element in a spare row."""
    zeros = b.full([b.add(b.gather(splits, last_index(b, splits)), 1)], 0, i32)
    starts = b(ScatterNDUpdate(zeros, b.unsqueeze(splits, [1]), b.full_like(splits, 1), "sum"))
    return b.sub(cumulative(b, starts), 1)


def count_before(b: Builder, stream: Stream, marks: Value, places: Value) -> Value:
    """For each place, how many of the marks are before it. The marks are distinct positions in the stream."""
    flags = b(ScatterNDUpdate(b.full_like(stream.codes, 0), b.unsqueeze(marks, [1]), b.full_like(marks, 1)))
    return b.gather(cumulative(b, flags, exclusive=True), places)


def constant_text(x: Value, what: str) -> bytes:
    array = x.require(what)
    if array.size != 1:
        raise ShapeError(f"{what} must be one string, but is {x.type}.")
    return bytes(array.item())


def attribute_bytes(node: SourceNode, name: str) -> bytes:
    return node.text(name).encode("latin-1")
