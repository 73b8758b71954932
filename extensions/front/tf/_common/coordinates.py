"""Converts between flat indices and coordinates. Both are lists with an i64 Value for each axis."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops.builder import Builder

from .index_vectors import length_of, with_length
from .integers import floor_divmod


def dim_list(b: Builder, shape: Value) -> list[Value]:
    rank = length_of(shape, "the shape")
    sizes = b.cast(with_length(b, shape, rank), i64)
    return [b.gather(sizes, axis) for axis in range(rank)]


def volume(b: Builder, sizes: Sequence[Value]) -> Value:
    return functools.reduce(b.mul, sizes) if sizes else b.const(1)


def raveled(b: Builder, coordinates: Sequence[Value], sizes: Sequence[Value]) -> Value:
    flat = coordinates[0]
    for coordinate, size in zip(coordinates[1:], sizes[1:], strict=True):
        flat = b.add(b.mul(flat, size), coordinate)
    return flat


def unraveled(b: Builder, flat: Value, sizes: Sequence[Value]) -> list[Value]:
    inner: list[Value] = []
    for size in reversed(sizes[1:]):
        flat, coordinate = floor_divmod(b, flat, b.maximum(size, 1))
        inner.insert(0, coordinate)
    return [flat, *inner]
