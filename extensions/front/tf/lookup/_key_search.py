"""Finds integers or strings among the keys of a table."""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

import numpy as np

from mo.ir.types import INT_MAX, INT_MIN, boolean, i32, i64, string, u8
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.bitwise import BitwiseAnd, BitwiseOr, BitwiseXor
from mo.ops.builder import Builder
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.reduction import ReduceMax
from mo.ops.sorting import Bucketize

from .._common.grouping import true_positions
from .._common.integers import integer_extreme, integer_sum, top_bits
from ..math.comparison import equal
from ..strings._bytes import Unpacked, equal_bytes, lengths_of, padded_bytes, unpacked, unpacked_array
from ..strings._words import words_at_each_byte
from ._perfect_hash import PerfectHash

_LARGE = 1024  # fewer keys stay in the processor's cache, and a binary search among them takes fewer layers
_MOST_WORDS = 24
_NUMERAL = re.compile(rb"0|-?[1-9][0-9]{0,9}")


class Matches(NamedTuple):
    found: Value
    places: Value  # among the keys; a valid one even where nothing is found


def search_constant(b: Builder, keys: np.ndarray, wanted: Value) -> Matches:
    """Finds each element of a vector. The keys are distinct, and integers are in ascending order."""
    is_large = len(keys) >= _LARGE
    if wanted.dtype == string:
        return (_hash_strings if is_large else _search_strings)(b, keys, unpacked(b, wanted))
    if is_large and not (table := PerfectHash.of(keys)).left_out.size:
        places, _ = table.search(b, b.cast(wanted, i32))
    else:
        places = _lower_bound(b, keys, wanted)
    return Matches(b.equal(b.gather(b.const(keys), places), wanted), places)


def search_numerals(b: Builder, keys: np.ndarray, integers: Value) -> Matches:
    """Finds the decimal text of each integer among strings, without making that text."""
    numbers = {int(key): place for place, key in enumerate(keys) if _NUMERAL.fullmatch(key)}
    ordered = sorted(number for number in numbers if INT_MIN <= number <= INT_MAX)
    if not ordered:
        return Matches(b.full(b.shape_of(integers), False, boolean), b.full(b.shape_of(integers), 0, i32))
    found, places = search_constant(b, np.array(ordered, i32), b.cast(integers, i32))
    return Matches(found, b.gather(b.const([numbers[number] for number in ordered], i32), places))


def search_computed(b: Builder, keys: Value, wanted: Value) -> Matches:
    """Compares each element with every key. Among equal keys, the last wins."""
    same = b.pad(b.cast(equal(b, b.unsqueeze(wanted, [1]), keys), i32), [0, 1], [0, 0])
    numbers = b.range(0, b.cast(b.dim(same, 1), i32))
    return _last_match(b, b.cast(same, boolean), b.sub(numbers, 1))


def _last_match(b: Builder, same: Value, candidates: Value) -> Matches:
    last = integer_extreme(b, ReduceMax, b.select(same, candidates, -1), [1], keep_dims=False)
    found = b.less(-1, last)
    return Matches(found, b.select(found, last, 0))


def _lower_bound(b: Builder, ordered: np.ndarray, wanted: Value) -> Value:
    """The index of the first number that is not less, or else of the last."""
    if len(ordered) == 1:
        return b.full(b.shape_of(wanted), 0, i32)
    return b(Bucketize(wanted, b.const(ordered[:-1]), output_type=i32, with_right_bound=True))


def _hash_strings(b: Builder, keys: np.ndarray, wanted: Unpacked) -> Matches:
    """A perfect hash names one key, whose length and words then decide.

    The time grows with the number of words that are read from every string. So the few keys that are longer than the
    rest are searched apart, for only the strings that may be among them, and so are the keys whose hashes collide.
    """
    lengths = lengths_of(keys)
    count = min(int(np.quantile(lengths, 0.98)) // 4 + 1, _MOST_WORDS)
    short = np.flatnonzero(lengths <= 4 * count)
    if len(short) < _LARGE // 2:
        return _search_strings(b, keys, wanted)
    rows = np.column_stack([lengths.astype(i32), keys.astype(f"S{4 * count}").view("<i4").reshape(-1, count)])
    factors = np.random.default_rng(0).integers(INT_MAX, size=count + 1, dtype=i32) | 1
    hashes = np.zeros(len(short), i32)
    for column, factor in zip(rows[short].T, factors, strict=True):
        hashes = (hashes ^ (hashes >> 15 & 0x1FFFF) ^ column) * factor
    table = PerfectHash.of(hashes)

    columns = _length_and_words(b, wanted, count)
    hashed = b.mul(columns[0], factors[0])
    for words, factor in zip(columns[1:], factors[1:], strict=True):
        mixed = b.binary(BitwiseXor, hashed, top_bits(b, hashed, 17))
        hashed = b.mul(b.binary(BitwiseXor, mixed, words), factor)
    places, unplaced = table._replace(places=short[table.places].astype(i32)).search(b, hashed)
    stored, start = b.const(rows.ravel()), b.mul(places, count + 1)
    differences = [b.binary(BitwiseXor, b.gather(stored, b.add(start, i)), x) for i, x in enumerate(columns)]
    same = b.equal(functools.reduce(functools.partial(b.binary, BitwiseOr), differences), 0)
    places = b.select(same, places, -1)
    others = np.concatenate([np.flatnonzero(lengths > 4 * count), short[table.left_out]])
    if others.size:
        pending = b.logical_or(b.less(4 * count, columns[0]), unplaced)
        places = _searched_again(b, keys, others, wanted, pending, places)
    return Matches(b.less(-1, places), b.maximum(places, 0))


def _searched_again(
    b: Builder, keys: np.ndarray, others: np.ndarray, wanted: Unpacked, pending: Value, places: Value
) -> Value:
    """`places`, with those of the `pending` strings among `keys[others]`. Most batches have no such string."""
    which = true_positions(b, pending)

    def search(body: Builder) -> list[Value]:
        text = Unpacked(body.gather(wanted.begins, which), body.gather(wanted.ends, which), wanted.symbols)
        found, among_others = _search_strings(body, keys[others], text)
        updates = body.select(found, body.gather(body.const(others, i32), among_others), -1)
        return [body(ScatterNDUpdate(places, body.unsqueeze(which, [1]), updates))]

    return nesting.branch(b, b.less(0, b.dim(which, 0)), search, lambda body: [places])[0]


def _length_and_words(b: Builder, text: Unpacked, count: int) -> list[Value]:
    """A vector of the lengths, and one for each of the first `count` words, with zeros after a string's end."""
    words, lengths = words_at_each_byte(b, text.symbols, 4, 4 * count), b.sub(text.ends, text.begins)
    clipped, columns = b.minimum(lengths, 4 * count), [lengths]
    for first in range(0, 4 * count, 4):
        masks = (256 ** np.clip(np.arange(4 * count + 1) - first, 0, 4) - 1).astype(i32)
        word = b.gather(words, b.add(text.begins, 4 + first))
        columns.append(b.binary(BitwiseAnd, word, b.gather(b.const(masks), clipped)))
    return columns


def _search_strings(b: Builder, keys: np.ndarray, wanted: Unpacked) -> Matches:
    """A hash narrows the search to a few keys, whose bytes then decide."""
    lengths = lengths_of(keys)
    width = int(lengths.max()) + 1
    factors = np.random.RandomState(0).randint(1, 2**22, width).astype(i32) | 1
    mask = (1 << (31 - width.bit_length())) - 1  # so that the sum cannot overflow
    hashes = _hashes(keys, lengths, factors, mask)
    order = np.argsort(hashes, kind="stable").astype(i32)
    most_alike = int(np.unique(hashes, return_counts=True)[1].max())

    key_bytes = padded_bytes(b, wanted, b.const(width, i32))
    terms = b.binary(BitwiseAnd, b.mul(key_bytes, factors), mask)
    first = _lower_bound(b, hashes[order], integer_sum(b, terms, [1], keep_dims=False))
    nearby = b.add(b.unsqueeze(first, [1]), np.arange(most_alike, dtype=i32))
    candidates = b.gather(b.const(np.pad(order, (0, most_alike), "edge")), nearby)
    begins, ends, symbols = unpacked_array(b, keys)
    candidate_bytes = padded_bytes(
        b, Unpacked(b.gather(begins, candidates), b.gather(ends, candidates), symbols), b.const(width, i32)
    )
    return _last_match(b, equal_bytes(b, candidate_bytes, b.unsqueeze(key_bytes, [1])), candidates)


def _hashes(keys: np.ndarray, lengths: np.ndarray, factors: np.ndarray, mask: int) -> np.ndarray:
    key_bytes = np.frombuffer(b"".join(keys), u8).astype(i64) + 1
    ends = np.cumsum(lengths, dtype=i64)
    columns = np.arange(len(key_bytes)) - np.repeat(ends - lengths, lengths)
    sums = np.concatenate([[0], np.cumsum(key_bytes * factors[columns] & mask)])
    return (sums[ends] - sums[ends - lengths]).astype(i32)
