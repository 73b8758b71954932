"""Concatenates strings."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from mo.errors import ModelError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import INT_MAX, i32, i64, normal_axis, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.reduction import ReduceProd
from mo.ops.whole_strings import ReduceJoin, StringConcat

from .._common.grouping import UNCHECKED, as_count, as_ids, as_rows, occurrences, running_totals, stable_order
from ._bytes import Unpacked, cumulative, either, packed, pooled, unpacked, with_spare
from ._folding import folding, folds
from ._stream import (
    attribute_bytes,
    indices_of,
    interleaved,
    joined,
    joined_with,
    last_index,
    literal,
    next_true,
    rows_of,
    shifted,
    without_spare,
)


def _row_limits(b: Builder, shape: Value, count: Value, length: Value | int) -> tuple[Value, Value]:
    """The starts and stops of `count` rows of this length, in this shape."""
    starts = b.reshape(b.mul(b.range(0, count), length), shape)
    return starts, b.add(starts, length)


def concatenated(b: Builder, parts: Sequence[Value], separator: bytes = b"") -> Value:
    """Elementwise, with broadcasting."""
    b = folding(b, *parts)
    texts = [unpacked(b, part) for part in parts]
    template = texts[0].begins
    for text in texts[1:]:
        template = b.maximum(template, text.begins)
    if separator:
        between = literal(b, separator)
        texts = [piece for text in texts for piece in (between, text)][1:]
    shape = b.shape_of(template)
    result = packed(b, joined(b, interleaved(b, texts, shape), *_row_limits(b, shape, b.size_of(template), len(texts))))
    pieces = [x for part in parts for x in (b.const(separator, string), part)][1:] if separator else parts
    *firsts, last = pieces if len(pieces) > 1 else [*pieces, b.const(b"", string)]
    return either(b, result, StringConcat(functools.reduce(lambda x, y: b(StringConcat(x, y)), firsts), last))


@extractor("StringJoin")
def string_join(b: Builder, node: SourceNode, *parts: Value) -> Value:
    return concatenated(b, parts, attribute_bytes(node, "separator")) if parts else b.const(np.array(b"", object))


@extractor("ReduceJoin", limits="The axes are constants.")
@folds
def reduce_join(b: Builder, node: SourceNode, x: Value, axes: Value) -> Value:
    """The first of the axes is joined first, so it varies fastest."""
    reduced = [normal_axis(int(axis), x.rank) for axis in axes.require("the axes").flat]
    if len(set(reduced)) < len(reduced):
        raise ShapeError(f"the axes {reduced} repeat.")
    kept = [axis for axis in range(x.rank) if axis not in reduced]
    begins, ends, symbols = unpacked(b, x)
    begins, ends = (b.transpose(guarded(b, offsets, axes), [*kept, *reversed(reduced)]) for offsets in (begins, ends))
    count, length = (
        functools.reduce(b.mul, [b.dim(x, axis) for axis in group], b.const(1)) for group in (kept, reduced)
    )
    limits = _row_limits(b, b.dims(x, kept), count, length)
    starts, stops = (b.unsqueeze(limit, reduced if node.flag("keep_dims") else []) for limit in limits)
    separator = attribute_bytes(node, "separator")
    result = packed(b, joined_with(b, Unpacked(begins, ends, symbols), separator, starts, stops))
    rows = b.reshape(b.transpose(x, [*reversed(reduced), *kept]), [length, b.dims(x, kept)])
    rows = b.unsqueeze(rows, [axis + 1 for axis in reduced] if node.flag("keep_dims") else [])
    return either(b, result, ReduceJoin(rows, separator))


@extractor("UnsortedSegmentJoin", limits=UNCHECKED)
@folds
def unsorted_segment_join(b: Builder, node: SourceNode, x: Value, segment_ids: Value, num_segments: Value) -> Value:
    begins, ends, symbols = unpacked(b, x)
    ids, count = as_ids(b, segment_ids), as_count(b, num_segments)
    order = stable_order(b, ids)
    # The segments' axis goes last, so that the strings to be joined are adjacent.
    begins, ends = (b.move_axis(b.gather(as_rows(b, offsets, segment_ids), order), 0, -1) for offsets in (begins, ends))
    inner = b.dims(x, range(segment_ids.rank, x.rank))
    inner_count = b.reduce(ReduceProd, b.vector([inner, 1]), [0])
    bases, _ = _row_limits(b, inner, inner_count, b.dim(ids, 0))
    splits = b.unsqueeze(running_totals(b, occurrences(b, ids, count)), range(1, begins.rank))
    starts, stops = b.add(without_spare(b, splits), bases), b.add(b.slice(splits, 0, 1, None), bases)
    # TensorFlow writes no separator while the result is still empty.
    has_bytes = b.not_equal(with_spare(b, b.sub(ends, begins), 1), 0)
    starts = b.minimum(b.cast(next_true(b, has_bytes, starts), i64), stops)
    separator = attribute_bytes(node, "separator").partition(b"\0")[0]  # TensorFlow reads it as a C string
    return packed(b, joined_with(b, Unpacked(begins, ends, symbols), separator, starts, stops))


def _padded_rows(b: Builder, node: SourceNode, data: Value, splits: Value, padding: int) -> Unpacked:
    """The tokens, with `padding` pads on both sides of each row."""
    tokens = unpacked(b, data)
    if not padding:
        return tokens
    pads = literal(b, [attribute_bytes(node, "left_pad"), attribute_bytes(node, "right_pad")])
    pads, tokens = pooled(b, [pads, tokens])
    padded_splits = b.add(splits, b.mul(indices_of(b, splits), 2 * padding))
    rows = rows_of(b, padded_splits)
    columns = b.sub(b.sub(indices_of(b, rows), b.gather(padded_splits, rows)), padding)
    places = b.add(b.gather(splits, rows), columns)
    is_inside = b.less(places, b.gather(with_spare(b, splits, 0), b.add(rows, 1)))
    sources = b.select(b.less(columns, 0), 0, b.select(is_inside, b.add(places, 2), 1))
    begins, ends = (b.gather(b.concat(pair, 0), sources) for pair in zip(pads[:2], tokens[:2], strict=True))
    return Unpacked(begins, ends, tokens.symbols)


@extractor("StringNGrams")
@folds
def string_ngrams(b: Builder, node: SourceNode, data: Value, data_splits: Value) -> list[Value]:
    """An n-gram is a slice of its padded row, once that is joined. Each row has a group of them for each width."""
    widths, pad_width = np.array(node.ints("ngram_widths"), i32), node.integer("pad_width")
    if (widths < 1).any():
        raise ModelError(f"the n-gram widths must be positive, but are {widths.tolist()}.")
    pads = widths - 1 if pad_width < 0 else np.minimum(pad_width, widths - 1)
    preserves = node.flag("preserve_short_sequences") and pad_width >= 0
    padding = int(pads.max(initial=pad_width if preserves else 0))
    splits = b.cast(data_splits, i32)
    # A row for each of the input's, and a spare one of negative length or none, which has no n-grams.
    lengths = b.unsqueeze(b.sub(shifted(b, splits, 1, 0), splits), [1])
    # Without any token, TensorFlow makes no n-grams of pads either.
    has_tokens = b.greater(b.gather(splits, last_index(b, splits)), 0)
    is_real = b.logical_and(has_tokens, b.less(indices_of(b, splits), last_index(b, splits)))
    counts = b.mul(b.maximum(b.add(lengths, 2 * pads - widths + 1), 0), b.unsqueeze(b.cast(is_real, i32), [1]))
    spans = b.broadcast(b.const(widths), b.shape_of(counts))
    if preserves:
        shortest = int((widths - 2 * pads).min(initial=INT_MAX))
        is_short = b.logical_and(b.greater(lengths, 0), b.less(lengths, shortest))
        counts = b.concat([counts, b.cast(is_short, i32)], 1)
        spans, pads = b.concat([spans, b.add(lengths, 2 * pad_width)], 1), np.append(pads, i32.type(pad_width))
    row_starts = b.add(splits, b.mul(indices_of(b, splits), 2 * padding))
    firsts = b.add(b.unsqueeze(row_starts, [1]), padding - pads)
    group_splits = cumulative(b, with_spare(b, counts, 0), exclusive=True)
    groups = rows_of(b, group_splits)
    starts = b.add(indices_of(b, groups), b.gather(b.sub(with_spare(b, firsts, 0), group_splits), groups))
    stops = b.add(starts, b.gather(with_spare(b, spans, 0), groups))
    tokens, separator = _padded_rows(b, node, data, splits, padding), attribute_bytes(node, "separator")
    begins, ends, symbols = joined_with(b, tokens, separator, starts, stops)
    ngrams = packed(b, Unpacked(without_spare(b, begins), without_spare(b, ends), symbols))
    return [ngrams, b.cast(b.gather(group_splits, b.mul(indices_of(b, splits), len(pads))), data_splits.dtype)]
