"""String ops that can be computed from the bytes."""

from __future__ import annotations

import numpy as np

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import INT_MAX, i32, u8
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd
from mo.ops.builder import Builder

from ._bytes import Unpacked, cumulative, packed, unpacked, with_spare
from ._folding import folds
from ._stream import END, WHITESPACE, is_among, shaped_like, shifted, stream_of, where


@extractor("StringLength")
@folds
def string_length(b: Builder, node: SourceNode, x: Value) -> Value:
    begins, ends, symbols = unpacked(b, x)
    if node.text("unit") == "BYTE":
        return b.sub(ends, begins)
    starts_character = b.not_equal(b.binary(BitwiseAnd, b.cast(symbols, i32), 0xC0), 0x80)
    before = cumulative(b, starts_character, exclusive=True)
    return b.sub(b.gather(before, ends), b.gather(before, begins))


@extractor("StringLower", "StringUpper")
@folds
def change_case(b: Builder, node: SourceNode, x: Value) -> Value:
    if node.text("encoding") == "utf-8":
        from . import _unicode_case  # here, because few models need it

        return _unicode_case.change_case(b, x, lower=node.op == "StringLower")
    if node.text("encoding"):
        raise ModelError(f"the encoding must be empty or 'utf-8', but is {node.text('encoding')!r}.")
    every_byte = bytes(range(256))
    table = np.frombuffer(every_byte.lower() if node.op == "StringLower" else every_byte.upper(), u8)
    text = unpacked(b, x)
    return packed(b, text._replace(symbols=b.gather(b.const(table), b.cast(text.symbols, i32))))


@extractor("StringStrip")
@folds
def string_strip(b: Builder, node: SourceNode, x: Value) -> Value:
    begins, ends, symbols = unpacked(b, x)
    is_kept = b.logical_not(is_among(b, b.cast(symbols, i32), WHITESPACE))
    before = cumulative(b, is_kept, exclusive=True)
    first, stop = b.gather(before, begins), b.gather(before, ends)
    kept = with_spare(b, where(b, is_kept), 0)
    new_begins = b.gather(kept, first)
    new_ends = b.add(b.gather(kept, b.maximum(b.sub(stop, 1), 0)), 1)
    return packed(b, Unpacked(new_begins, b.select(b.less(first, stop), new_ends, new_begins), symbols))


def _substring(b: Builder, begins: Value, ends: Value, position: Value, length: Value) -> tuple[Value, Value]:
    """A negative position counts from the end. The length is not negative."""
    size = b.sub(ends, begins)
    skipped = b.add(position, b.mul(b.cast(b.less(position, 0), i32), size))
    starts = b.add(begins, b.minimum(b.maximum(skipped, 0), size))
    return starts, b.add(starts, b.minimum(length, b.sub(ends, starts)))


@extractor("Substr", limits="A position outside its string is not reported.")
@folds
def substr(b: Builder, node: SourceNode, x: Value, pos: Value, length: Value) -> Value:
    text, position, length = unpacked(b, x), _clamped_to_i32(b, pos), _clamped_to_i32(b, length)
    if node.text("unit") == "BYTE":  # where a negative length takes the rest
        limits = _substring(b, text.begins, text.ends, position, b.select(b.less(length, 0), INT_MAX, length))
        return packed(b, Unpacked(*limits, text.symbols))
    stream = stream_of(b, text)
    is_first = b.equal(shifted(b, stream.codes, -1, END), END)
    starts_character = b.logical_or(is_first, b.not_equal(b.binary(BitwiseAnd, stream.codes, 0xC0), 0x80))
    before, offsets = cumulative(b, starts_character, exclusive=True), where(b, starts_character)
    begins, ends = (shaped_like(b, b.gather(before, places), x) for places in (stream.begins, stream.ends))
    starts, stops = _substring(b, begins, ends, position, b.maximum(length, 0))
    return packed(b, Unpacked(b.gather(offsets, starts), b.gather(offsets, stops), stream.symbols))


def _clamped_to_i32(b: Builder, x: Value) -> Value:
    return b.cast(b.minimum(x, INT_MAX), i32)
