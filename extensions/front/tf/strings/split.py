"""Splits strings into tokens, which are the values of a sparse tensor."""

from __future__ import annotations

from collections.abc import Iterable

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.reduction import ReduceMax
from mo.ops.targets import ByTarget
from mo.ops.whole_strings import StringSplit

from .._common.integers import integer_extreme
from ._bytes import Unpacked, cumulative, packed, unpacked
from ._folding import folds
from ._matching import find_all, units_of
from ._patterns import of_bytes
from ._stream import (
    END,
    WHITESPACE,
    Stream,
    constant_text,
    indices_of,
    is_among,
    last_index,
    next_true,
    shifted,
    stream_of,
    where,
    without_spare,
)

_LIMITS = "The separator is a constant."


def _stream(b: Builder, x: Value) -> Stream:
    if x.rank != 1:
        raise ShapeError(f"the input must be a vector, but is {x.type}.")
    return stream_of(b, unpacked(b, x))


def _flags_at(b: Builder, stream: Stream, places: Value) -> Value:
    zeros = b.full_like(stream.codes, 0)
    return b.not_equal(b(ScatterNDUpdate(zeros, b.unsqueeze(places, [1]), b.full_like(places, 1))), 0)


def _follows(b: Builder, flags: Value) -> Value:
    """Whether the previous position is flagged, or there is none."""
    return b.not_equal(shifted(b, b.cast(flags, i32), -1, 1), 0)


def _coordinates(b: Builder, stream: Stream, is_start: Value) -> tuple[Value, Value, Value]:
    """Each token's start, row and column. The spare string has a spare token."""
    is_start = b.logical_or(is_start, b.equal(indices_of(b, is_start), last_index(b, is_start)))
    starts = where(b, is_start)
    rows = b.gather(cumulative(b, b.equal(stream.codes, END), exclusive=True), starts)
    firsts = b.gather(cumulative(b, is_start, exclusive=True), stream.begins)
    return starts, rows, b.sub(indices_of(b, starts), b.gather(firsts, rows))


def _sparse(b: Builder, x: Value, rows: Value, columns: Value, tokens: Unpacked) -> list[Value]:
    indices = b.cast(b.stack([without_spare(b, rows), without_spare(b, columns)], 1), i64)
    values = packed(b, Unpacked(without_spare(b, tokens.begins), without_spare(b, tokens.ends), tokens.symbols))
    width = integer_extreme(b, ReduceMax, shifted(b, b.add(columns, 1), -1, 0), [0], keep_dims=False)
    return [indices, values, b.vector([b.dim(x, 0), width])]


def _either(b: Builder, on_bytes: list[Value], whole: StringSplit) -> list[Value]:
    """An attribute of ONNX must be UTF-8, so other separators are left to the bytes."""
    if whole.x.tensor is not None or any(text.decode(errors="ignore").encode() != text for text in whole.separators):
        return on_bytes
    return [b(ByTarget(*sides)) for sides in zip(on_bytes, b.multi(whole), strict=True)]


def _single_bytes(codes: Iterable[int]) -> tuple[bytes, ...]:
    """The space comes last, because it makes the most tokens."""
    return tuple(bytes([code]) for code in sorted(set(codes), key=lambda code: (code == ord(" "), code)))


@extractor("StringSplit", limits=_LIMITS)
@folds
def string_split(b: Builder, node: SourceNode, x: Value, delimiter: Value) -> list[Value]:
    """Each byte of the delimiter separates. Without any, each byte of the input is a token."""
    stream, delimiters = _stream(b, x), constant_text(delimiter, "the delimiter")
    is_stop, is_end = is_among(b, stream.codes, [*delimiters, END]), b.equal(stream.codes, END)
    if not delimiters:
        is_start = b.logical_not(is_end)
    elif node.flag("skip_empty"):
        is_start = b.logical_and(_follows(b, is_stop), b.logical_not(is_stop))
    else:  # but an empty string has no tokens
        is_start = b.logical_and(_follows(b, is_stop), b.logical_not(b.logical_and(is_end, _follows(b, is_end))))
    starts, rows, columns = _coordinates(b, stream, is_start)
    stops = next_true(b, is_stop, starts) if delimiters else b.add(starts, 1)
    tokens = _sparse(b, x, rows, columns, Unpacked(starts, stops, stream.symbols))
    if delimiters and node.flag("skip_empty"):
        return _either(b, tokens, StringSplit(x, _single_bytes(delimiters), skip_empty=True))
    return tokens


def _words(b: Builder, stream: Stream, limit: int) -> tuple[Value, Value]:
    """Flags for the starts and the stops of what whitespace separates."""
    is_stop = is_among(b, stream.codes, [*WHITESPACE, END])
    is_start = b.logical_and(_follows(b, is_stop), b.logical_not(is_stop))
    if limit > 0:  # TensorFlow gives the rest after `limit` words even if it is empty
        is_start = b.logical_or(is_start, b.equal(stream.codes, END))
    return is_start, is_stop


def _fields(b: Builder, stream: Stream, separator: bytes) -> tuple[Value, Value]:
    """Flags for the starts and the stops of what the separator separates."""
    starts, stops = find_all(b, units_of(b, stream, decode=False), of_bytes(separator))
    is_start = b.logical_or(_flags_at(b, stream, stops), _flags_at(b, stream, stream.begins))
    return is_start, b.logical_or(_flags_at(b, stream, starts), b.equal(stream.codes, END))


@extractor("StringSplitV2", limits=_LIMITS)
@folds
def string_split_v2(b: Builder, node: SourceNode, x: Value, sep: Value) -> list[Value]:
    """As Python's `bytes.split`."""
    stream, separator, limit = _stream(b, x), constant_text(sep, "the separator"), node.integer("maxsplit")
    if not limit:
        rows = indices_of(b, stream.begins)
        return _sparse(b, x, rows, b.full_like(rows, 0), Unpacked(stream.begins, stream.ends, stream.symbols))
    is_start, is_stop = _fields(b, stream, separator) if separator else _words(b, stream, limit)
    starts, rows, columns = _coordinates(b, stream, is_start)
    stops = next_true(b, is_stop, starts)
    if limit > 0:
        is_rest = b.equal(columns, limit)
        is_kept = b.less(columns, limit)
        if not separator:
            is_spare = b.equal(starts, last_index(b, stream.codes))
            is_kept = b.logical_and(is_kept, b.logical_or(b.less(starts, stops), is_spare))
        stops = b.select(is_rest, b.gather(stream.ends, rows), stops)
        kept = where(b, b.logical_or(is_kept, is_rest))
        starts, stops, rows, columns = (b.gather(vector, kept) for vector in (starts, stops, rows, columns))
    tokens = _sparse(b, x, rows, columns, Unpacked(starts, stops, stream.symbols))
    if separator:
        return _either(b, tokens, StringSplit(x, (separator,), maxsplit=limit))
    return tokens if limit > 0 else _either(b, tokens, StringSplit(x, _single_bytes(WHITESPACE), skip_empty=True))
