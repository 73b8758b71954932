"""Strings as numbers. OpenVINO cannot compare strings, but it can unpack their bytes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import i32, string, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceLogicalAnd, ReduceMax
from mo.ops.strings import StringTensorUnpack

from .._common.integers import integer_extreme


class Unpacked(NamedTuple):
    begins: Value
    ends: Value
    symbols: Value  # with a spare byte at the end, so that it is never empty


def lengths_of(strings: np.ndarray) -> np.ndarray:
    return np.fromiter(map(len, strings.flat), i32, strings.size).reshape(strings.shape)


def unpacked_array(b: Builder, strings: np.ndarray) -> Unpacked:
    lengths = lengths_of(strings)
    ends = np.cumsum(lengths, dtype=i32).reshape(strings.shape)
    symbols = np.frombuffer(b"".join([*strings.flat, b"\0"]), u8)
    return Unpacked(b.const(ends - lengths, i32), b.const(ends), b.const(symbols))


def unpacked(b: Builder, x: Value) -> Unpacked:
    if x.tensor is not None:
        return unpacked_array(b, x.tensor.array())
    # A spare string, because the CPU plugin skips an empty input and leaves the last inference's outputs.
    *offsets, symbols = b.multi(StringTensorUnpack(b.concat([b.flatten(x), b.const([b"\0"], string)], 0)))
    begins, ends = (b.reshape(b.slice(places, 0, 0, -1), b.shape_of(x)) for places in offsets)
    return Unpacked(begins, ends, symbols)


def padded_bytes(b: Builder, text: Unpacked, width: Value) -> Value:
    """A new last axis with the first `width` bytes of each string: each plus one, and zeros after its end."""
    places = b.add(b.unsqueeze(text.begins, [-1]), b.range(0, width))
    inside = b.cast(b.less(places, b.unsqueeze(text.ends, [-1])), i32)
    return b.mul(b.add(b.cast(b.gather(text.symbols, b.mul(places, inside)), i32), 1), inside)


def equal_bytes(b: Builder, x: Value, y: Value) -> Value:
    """Exact if the width exceeds the length of one string in each pair."""
    return b.reduce(ReduceLogicalAnd, b.equal(x, y), [-1])


def equal_strings(b: Builder, x: Value, y: Value) -> Value:
    if x.tensor is not None:
        x, y = y, x
    first, second = unpacked(b, x), unpacked(b, y)
    lengths = b.concat([b.flatten(b.sub(second.ends, second.begins)), b.const([0], i32)], 0)
    width = b.add(integer_extreme(b, ReduceMax, lengths, [0], keep_dims=False), 1)
    return equal_bytes(b, padded_bytes(b, first, width), padded_bytes(b, second, width))
