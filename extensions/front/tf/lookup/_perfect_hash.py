"""A perfect hash of 32-bit keys, which finds one in two memory accesses where a binary search takes twenty.

Keys fall into small buckets, and each bucket gets a factor that sends its keys to free slots.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder

from .._common.integers import top_bits

_BUCKET_FACTOR = 0x6B43A9B5
_ATTEMPTS = 256  # for each bucket
_CROWDED = 4  # such buckets are placed first, while most slots are free


class PerfectHash(NamedTuple):
    factors: np.ndarray  # by bucket; 0 if none was found, as for a bucket with equal keys
    places: np.ndarray  # by slot, among the keys
    left_out: np.ndarray  # the places of the keys whose buckets have no factor

    @classmethod
    def of(cls, keys: np.ndarray) -> PerfectHash:
        """Takes linear time, because each attempt places a fixed share of the buckets that remain."""
        keys, bits = keys.astype(np.uint32), len(keys).bit_length()
        buckets = _top(keys * np.uint32(_BUCKET_FACTOR), bits - 1)
        factors, places = np.ones(1 << (bits - 1), np.uint32), np.full(2 << bits, -1, i32)
        crowded = np.bincount(buckets)[buckets] >= _CROWDED
        random, failed = np.random.default_rng(0), np.zeros(len(factors), bool)
        for waiting in np.flatnonzero(crowded), np.flatnonzero(~crowded):
            for factor in random.integers(2**32, size=_ATTEMPTS, dtype=np.uint32) | 1:
                own, slots = buckets[waiting], _top((keys[waiting] + factor) * factor, bits + 1)
                free = places[slots] < 0
                places[slots[free]] = waiting[free]
                holds = places[slots] == waiting
                failed[own] = False
                failed[own[~holds]] = True
                places[slots[holds & failed[own]]] = -1
                factors[own] = factor
                waiting = waiting[failed[own]]
        factors[failed] = 0
        return cls(factors.view(i32), np.maximum(places, 0), np.flatnonzero(failed[buckets]))

    def search(self, b: Builder, wanted: Value) -> tuple[Value, Value]:
        """For each i32, the place of the only key that it can equal, and whether it may equal one that is left out."""

        def entry(table: np.ndarray, hashes: Value) -> Value:
            return b.gather(b.const(table), top_bits(b, hashes, len(table).bit_length() - 1))

        factor = entry(self.factors, b.mul(wanted, _BUCKET_FACTOR))
        return entry(self.places, b.mul(b.add(wanted, factor), factor)), b.equal(factor, 0)


def _top(hashes: np.ndarray, bits: int) -> np.ndarray:
    return (hashes >> np.uint32(32 - bits)).astype(np.intp)
