"""Finds integers or strings among the keys of a table."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import boolean, i32, i64, string, u8
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceMax
from mo.ops.sorting import Bucketize

from .._common.integers import integer_extreme, integer_sum
from ..math.comparison import equal
from ..strings._bytes import Unpacked, equal_bytes, lengths_of, padded_bytes, unpacked, unpacked_array


class Matches(NamedTuple):
    found: Value
    places: Value  # among the keys; a valid one even where nothing is found


def search_constant(b: Builder, keys: np.ndarray, wanted: Value) -> Matches:
    """A binary search for each element of a vector. The keys are distinct, and integers are in ascending order."""
    if wanted.dtype == string:
        return _search_strings(b, keys, wanted)
    ordered = b.const(keys)
    places = _lower_bound(b, keys, wanted)
    return Matches(b.equal(b.gather(ordered, places), wanted), places)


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


def _search_strings(b: Builder, keys: np.ndarray, wanted: Value) -> Matches:
    """A hash narrows the search to a few keys, whose bytes then decide."""
    lengths = lengths_of(keys)
    width = int(lengths.max()) + 1
    factors = np.random.RandomState(0).randint(1, 2**22, width).astype(i32) | 1
    mask = (1 << (31 - width.bit_length())) - 1  # so that the sum cannot overflow
    hashes = _hashes(keys, lengths, factors, mask)
    order = np.argsort(hashes, kind="stable").astype(i32)
    most_alike = int(np.unique(hashes, return_counts=True)[1].max())

    key_bytes = padded_bytes(b, unpacked(b, wanted), b.const(width, i32))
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
