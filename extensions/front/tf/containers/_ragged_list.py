"""Ragged tensors that are encoded as variants, which is how `map_fn` and TensorArray hold them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from mo.errors import CUT_IT_OFF, UnsupportedError
from mo.front.tf.translate.handles import Composite
from mo.ir.types import i64, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.rows import ScatterUpdate

from .._common.grouping import as_ids, extent

VARIANT = 21  # in TensorFlow's DataType enum


class Ragged(Composite):
    """A scalar variant. `nested` has the i64 splits of each ragged axis, the outermost first, and may be empty."""

    def __init__(self, nested: Sequence[Value], values: Value) -> None:
        self.nested, self.values = list(nested), values

    def parts(self) -> list[Value]:
        return [*self.nested, self.values]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        return type(self)(parts[:-1], parts[-1])

    def row_count(self, b: Builder) -> Value:
        return b.sub(b.dim(self.nested[0], 0), 1) if self.nested else b.dim(self.values, 0)

    def sliced(self, b: Builder, start: Value, stop: Value) -> Ragged:
        nested = []
        for splits in self.nested:
            own = b.slice(splits, 0, start, b.add(stop, 1))
            start, stop = b.gather(splits, start), b.gather(splits, stop)
            nested.append(b.sub(own, start))
        if self.values.dtype == string:  # which the CPU plugin cannot slice
            return Ragged(nested, b.gather(self.values, b.range(start, stop)))
        return Ragged(nested, b.slice(self.values, 0, start, stop))

    def extended(self, b: Builder, other: Ragged) -> Ragged:
        """The rows of this tensor, then those of `other`."""
        if (len(self.nested), self.values.rank) != (len(other.nested), other.values.rank):
            raise UnsupportedError("the ragged tensors in one list must have one rank and ragged rank.", CUT_IT_OFF)
        nested = [
            b.concat([first, b.add(b.slice(second, 0, 1, None), b.slice(first, 0, -1, None))], 0)
            for first, second in zip(self.nested, other.nested, strict=True)
        ]
        # Flattened, because the dynamic inner dimensions of an empty pool are 0.
        values = b.concat([b.flatten(self.values), b.flatten(other.values)], 0)
        if other.values.rank > 1:
            count = b.add(b.dim(self.values, 0), b.dim(other.values, 0))
            values = b.reshape(values, [count, b.dims(other.values, range(1, other.values.rank))])
        return Ragged(nested, values)

    def emptied(self, b: Builder) -> Ragged:
        """A tensor of this kind without rows. It uses no part of this one, which may belong to another graph."""
        shape = [0, *(size if isinstance(size, int) else 0 for size in self.values.shape[1:])]
        dtype = self.values.dtype
        return Ragged([b.ints([0])] * len(self.nested), b.const(np.empty(shape, dtype), dtype))


class RaggedVector:
    """A vector of variants: element `i` is the rows from `bounds[i, 0]` to `bounds[i, 1]` of `pool`."""

    def __init__(self, bounds: Value, pool: Ragged) -> None:
        self.bounds, self.pool = bounds, pool


class RaggedList(Composite):
    """A list of variants, held as a `RaggedVector` is. A new element is appended to the pool, so that none is padded.

    There is no pool until the first element shows its type and ranks.
    """

    def __init__(self, bounds: Value, pool: Ragged | None = None) -> None:
        self.bounds, self.pool = bounds, pool

    @classmethod
    def blank(cls, b: Builder, count: Value) -> Self:
        return cls(b.full([count, 2], 0, i64))

    def parts(self) -> list[Value]:
        return [self.bounds, *(self.pool.parts() if self.pool else ())]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        return type(self)(parts[0], self.pool and self.pool.with_parts(parts[1:]))

    def widened(self, b: Builder, other: Self, nearby: Sequence[Value] = ()) -> Self:
        return self if self.pool or not other.pool else type(self)(self.bounds, other.pool.emptied(b))

    def length(self, b: Builder) -> Value:
        return b.dim(self.bounds, 0)

    def written_pool(self) -> Ragged:
        if self.pool is None:
            raise UnsupportedError("it reads a list of variants that was never written.", CUT_IT_OFF)
        return self.pool

    def item(self, b: Builder, index: Value) -> Ragged:
        bounds = b.gather(self.bounds, b.scalar(index))
        return self.written_pool().sliced(b, b.gather(bounds, 0), b.gather(bounds, 1))

    def gathered(self, b: Builder, indices: Value, element_shape: Value | None = None) -> RaggedVector:
        return RaggedVector(b.gather(self.bounds, indices), self.written_pool())

    def with_item(self, b: Builder, index: Value, item: Ragged, grows: bool) -> Self:
        if not isinstance(item, Ragged):
            raise UnsupportedError("a list of variants can hold only ragged tensors.", CUT_IT_OFF)
        whole = b.unsqueeze(b.vector([0, item.row_count(b)]), [0])
        return self.with_items(b, b.vector([index]), RaggedVector(whole, item), grows)

    def with_items(self, b: Builder, indices: Value, items: RaggedVector, grows: bool) -> Self:
        bounds, indices = self.bounds, as_ids(b, indices)
        if grows:
            bounds = b.pad(bounds, [0, 0], [b.maximum(b.sub(extent(b, indices), self.length(b)), 0), 0])
        own = b.add(items.bounds, self.pool.row_count(b)) if self.pool else items.bounds
        pool = self.pool.extended(b, items.pool) if self.pool else items.pool
        return type(self)(b(ScatterUpdate(bounds, indices, own, b.const(0))), pool)
