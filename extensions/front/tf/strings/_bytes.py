"""Strings as numbers. OpenVINO cannot compare strings, but it can unpack their bytes."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mo.ir.op import Op
from mo.ir.types import i32, string, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Equal
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.movement import Concat, Gather, VariadicSplit
from mo.ops.reduction import CumSum, ReduceLogicalAnd, ReduceMax
from mo.ops.shape import Transpose, View
from mo.ops.strings import StringTensorPack, StringTensorUnpack
from mo.ops.targets import ByTarget

from .._common.integers import integer_extreme

_DEEPEST_MOVE = 8


class Unpacked(NamedTuple):
    """The strings `symbols[begins:ends]`. The i32 offsets have the strings' shape, and may overlap or be unordered."""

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


def either(b: Builder, on_bytes: Value, whole: Op) -> Value:
    """ONNX reads bytes slowly, so it gets an op on whole strings instead."""
    return on_bytes if on_bytes.tensor is not None else b(ByTarget(on_bytes, b(whole)))


def _byte_form(x: Value) -> Value:
    while isinstance(x.producer, ByTarget):
        x = x.producer.openvino
    return x


def _is_packed(x: Value, depth: int = _DEEPEST_MOVE) -> bool:
    """Whether `x` only rearranges strings, some of which a StringTensorPack gives."""
    op = _byte_form(x).producer
    if depth and isinstance(op, Gather | View | Transpose | Concat):
        return any(_is_packed(operand, depth - 1) for operand in op.inputs if operand.dtype == string)
    return isinstance(op, StringTensorPack)


def pooled(b: Builder, texts: Sequence[Unpacked]) -> list[Unpacked]:
    """The same strings, with offsets into one vector of symbols."""
    pools = list(dict.fromkeys(text.symbols for text in texts))
    symbols, starts = b.concat(pools, 0), {pools[0]: b.const(0, i32)}
    for previous, pool in itertools.pairwise(pools):
        starts[pool] = b.add(starts[previous], b.cast(b.dim(previous, 0), i32))
    return [Unpacked(b.add(begins, starts[pool]), b.add(ends, starts[pool]), symbols) for begins, ends, pool in texts]


def _before_packing(b: Builder, op: Op) -> Unpacked:
    """Move(StringTensorPack(begins, ends, symbols)) -> Move(begins), Move(ends), symbols"""
    if isinstance(op, StringTensorPack):
        return Unpacked(op.begins, op.ends, op.symbols)
    texts = pooled(b, [unpacked(b, x) for x in op.inputs if x.dtype == string])
    others = op.inputs[len(texts) :]
    begins = b(op.with_inputs([*(text.begins for text in texts), *others]))
    return Unpacked(begins, b(op.with_inputs([*(text.ends for text in texts), *others])), texts[0].symbols)


def unpacked(b: Builder, x: Value) -> Unpacked:
    if x.tensor is not None:
        return unpacked_array(b, x.tensor.array())
    if _is_packed(x):
        return _before_packing(b, _byte_form(x).producer)
    # A spare string, because the CPU plugin skips an empty input and leaves the last inference's outputs.
    *offsets, symbols = b.multi(StringTensorUnpack(b.concat([b.flatten(x), b.const([b"\0"], string)], 0)))
    parts = (b(VariadicSplit(places, b.const(0), b.ints([-1, 1]))) for places in offsets)  # faster than a Slice
    begins, ends = (b.reshape(part, b.shape_of(x)) for part in parts)
    return Unpacked(begins, ends, symbols)


def with_spare(b: Builder, x: Value, spare: int) -> Value:
    """`x` as a vector with one more element, which keeps empty tensors out of the CPU plugin's kernels."""
    return b.concat([b.flatten(x), b.const([spare], x.dtype)], 0)


def cumulative(b: Builder, x: Value, exclusive: bool = False) -> Value:
    return b(CumSum(b.cast(x, i32), b.const(0), exclusive=exclusive))


def spread(b: Builder, values: Value, starts: Value, size: Value) -> Value:
    """A vector of `size` with `values[i]` from `starts[i]` on. The starts ascend, and are less than `size`."""
    previous = b.slice(b.concat([b.const([0], i32), values], 0), 0, 0, -1)
    steps = ScatterNDUpdate(b.full([size], 0, i32), b.unsqueeze(starts, [1]), b.sub(values, previous), "sum")
    return cumulative(b, b(steps))


def compacted(b: Builder, text: Unpacked) -> Unpacked:
    """The strings as a vector, with a spare one of one byte at its end, and their symbols in order without gaps."""
    sources, lengths = with_spare(b, text.begins, 0), with_spare(b, b.sub(text.ends, text.begins), 1)
    ends = cumulative(b, lengths)
    begins, size = b.sub(ends, lengths), b.gather(ends, b.size_of(text.begins))
    places = b.add(b.range(0, size), spread(b, b.sub(sources, begins), begins, size))
    return Unpacked(begins, ends, b.gather(text.symbols, places))


def packed_in_order(b: Builder, text: Unpacked, like: Value) -> Value:
    """Strings in the shape of `like`, from vectors of ascending offsets whose last string is a spare one."""
    positions = b.reshape(b.range(0, b.size_of(like)), b.shape_of(like))
    return b.gather(b(StringTensorPack(*text)), positions)


def packed(b: Builder, text: Unpacked) -> Value:
    """A tensor of strings. `unpacked` sees through it, so a chain of string ops packs only its last result."""
    if all(part.tensor is not None for part in text):
        return b.const(StringTensorPack(*text).evaluate(*(part.tensor.array() for part in text if part.tensor)))
    return packed_in_order(b, compacted(b, text), text.begins)


def from_padded_bytes(b: Builder, rows: Value, lengths: Value) -> Value:
    """Strings of the first `lengths` bytes along the last axis of `rows`. Unlike in `padded_bytes`, 65 is "A"."""
    starts = b.mul(b.range(0, b.size_of(lengths)), b.dim(rows, -1))
    begins = b.reshape(b.cast(starts, i32), b.shape_of(lengths))
    return packed(b, Unpacked(begins, b.add(begins, b.cast(lengths, i32)), with_spare(b, b.cast(rows, u8), 0)))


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
    lengths = with_spare(b, b.sub(second.ends, second.begins), 0)
    width = b.add(integer_extreme(b, ReduceMax, lengths, [0], keep_dims=False), 1)
    return either(b, equal_bytes(b, padded_bytes(b, first, width), padded_bytes(b, second, width)), Equal(x, y))
