"""Between strings and their bytes. ONNX has no op for either, but it can concatenate strings and sort them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.back.onnx.ops.strings import longest, row_splits, split_at, true_places
from mo.ir.types import i32, i64, string, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.nesting import loop
from mo.ops.reduction import ReduceSum
from mo.ops.strings import StringTensorPack, StringTensorUnpack
from mo.ops.unique import Unique
from mo.ops.whole_strings import ReduceJoin, StringConcat

_NO_BYTE = 256
_BYTES = np.array([*(bytes([byte]) for byte in range(_NO_BYTE)), b""], string)


@translates(StringTensorPack)
def pack(b: OnnxBuilder, op: StringTensorPack) -> Value:
    begins, ends = (b.flatten(b.cast(x, i64)) for x in (op.begins, op.ends))
    places = b.add(b.unsqueeze(b.range(0, longest(b, b.sub(ends, begins))), [1]), begins)
    codes = b.pad(b.cast(op.symbols, i32), [0], [1], _NO_BYTE)
    codes = b.gather(codes, b.select(b.less(places, ends), places, b.dim(op.symbols, 0)))
    return b.reshape(b(ReduceJoin(b.gather(b.const(_BYTES), codes))), b.shape_of(op.begins))


@translates(StringTensorUnpack)
def unpack(b: OnnxBuilder, op: StringTensorUnpack) -> Sequence[Value]:
    """Each distinct word is spelt once, and gets its space back. So a space is left over after each string."""
    b.warn(
        "ONNX has no op that reads a string's bytes, so a Loop finds them by sorting, which is exact but slow. "
        "For speed, do this step in your application, and cut the model after it with --input."
    )
    words, splits = split_at(b, b.flatten(op.x), b" ")
    distinct, _, labels, _ = b.multi(Unique(words))
    codes = b.gather(b.pad(_spelt(b, distinct), [0, 0], [0, 1], ord(" ")), labels)
    is_byte = b.less(codes, _NO_BYTE)
    offsets = b.cast(b.gather(row_splits(b, b.reduce(ReduceSum, b.cast(is_byte, i64), [1])), splits), i32)
    limits = b.slice(offsets, 0, 0, -1), b.sub(b.slice(offsets, 0, 1, None), 1)
    symbols = b.cast(b.gather(b.flatten(codes), true_places(b, is_byte)), u8)
    return [*(b.reshape(x, b.shape_of(op.x)) for x in limits), symbols]


def _spelt(b: Builder, words: Value) -> Value:
    """A row of bytes for each word, padded with _NO_BYTE. Each iteration adds a byte to the unfinished prefixes."""
    blank = b.full(b.shape_of(words), _NO_BYTE, i32)

    def step(b: Builder, rows: Value, prefixes: Value, columns: Value) -> list[Value]:
        texts, table = b.gather(words, rows), b.const(_BYTES)
        codes = _next_bytes(b, texts, prefixes, table)
        column = b(ScatterNDUpdate(blank, b.unsqueeze(rows, [1]), codes))
        prefixes = b(StringConcat(prefixes, b.gather(table, codes)))
        left = true_places(b, b.not_equal(prefixes, texts))
        columns = b.concat([columns, b.unsqueeze(column, [0])], 0)
        return [b.greater(b.dim(left, 0), 0), b.gather(rows, left), b.gather(prefixes, left), columns]

    empty = b.const(b"", string)
    rows = true_places(b, b.not_equal(words, empty))
    initial = [rows, b.broadcast(empty, b.shape_of(rows)), b.unsqueeze(blank, [0])]
    return b.transpose(loop(b, b.greater(b.dim(rows, 0), 0), initial, step)[2], [1, 0])


def _next_bytes(b: Builder, texts: Value, prefixes: Value, table: Value) -> Value:
    """The greatest byte with which each prefix does not sort after its text, found two bits at a time."""
    texts, prefixes = b.unsqueeze(texts, [1]), b.unsqueeze(prefixes, [1])
    codes = b.const([[0]], i32)
    for unit in 64, 16, 4, 1:
        guesses = b(StringConcat(prefixes, b.gather(table, b.add(codes, unit * np.arange(1, 4)))))
        _, _, ranks, _ = b.multi(Unique(b.flatten(b.concat([texts, guesses], 1)), sorted=True))
        ranks = b.reshape(ranks, [-1, 4])
        fits = b.cast(b.less_equal(b.slice(ranks, 1, 1, None), b.slice(ranks, 1, 0, 1)), i32)
        codes = b.add(codes, b.mul(b.reduce(ReduceSum, fits, [1], keep_dims=True), unit))
    return b.squeeze(codes, [1])
