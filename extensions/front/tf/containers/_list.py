"""A list of tensors, held as one tensor. TensorList and TensorArray are both this."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from mo.errors import ShapeError, UnsupportedError
from mo.front.tf.translate.handles import Composite
from mo.ir.dims import provably_equal
from mo.ir.types import INT_MAX, DType, Shape, i64, string
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.indexing import NonZero
from mo.ops.pseudo import SetRow
from mo.ops.reduction import ReduceMax, ReduceSum
from mo.ops.rows import ScatterUpdate


class TensorList(Composite):
    """Element `i` is `rows[i]`, padded with zeros to the largest. One that was never written is all zeros.

    Along the `uneven` axes elements may differ, and then `sizes[i]` is the element's own shape plus one, or zeros if it
    was never written. A list that has had no element has no `rows` yet, only a `count`, because its element shape is
    often unknown until then. The rows are `oversized` if the largest element may have been replaced or removed.
    """

    def __init__(
        self,
        dtype: DType,
        rows: Value | None = None,
        sizes: Value | None = None,
        uneven: Iterable[int] = (),
        count: Value | None = None,
        declared: Value | None = None,
        oversized: bool = False,
    ) -> None:
        self.dtype, self.rows, self.sizes, self.count, self.oversized = dtype, rows, sizes, count, oversized
        self.uneven = sorted(set(uneven))
        self.declared = declared if declared is not None and declared.rank else None  # a shape, with -1 for unknown

    @classmethod
    def of(cls, rows: Value) -> Self:
        return cls(rows.dtype, rows)

    def parts(self) -> list[Value]:
        return [part for part in (self.rows, self.sizes, self.count) if part is not None]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        if self.rows is None:
            return type(self)(self.dtype, count=parts[0], declared=self.declared)
        return type(self)(
            self.dtype, parts[0], parts[1] if self.uneven else None, self.uneven, oversized=self.oversized
        )

    def widened(self, b: Builder, other: Self, nearby: Sequence[Value] = ()) -> Self:
        if other.rows is None:
            return self
        shape = other.rows.shape[1:]
        if self.rows is None:
            rows = self._seeded(b, [self._initial_dim(b, shape, axis, nearby) for axis in range(len(shape))]).rows
            assert rows is not None
            uneven = other._differing(rows, shape)
            sizes = b.full([self.length(b), len(shape)], 0, i64) if uneven else None
            return type(self)(self.dtype, rows, sizes, uneven, oversized=True)
        uneven = {*other.uneven, *self._differing(self.rows, shape)}
        if uneven <= set(self.uneven):
            return self
        return type(self)(self.dtype, self.rows, self._sizes(b, self.rows), uneven, oversized=True)

    def tracked(self, b: Builder, element_shape: Value | None = None) -> Self:
        """This list with `sizes`, which mark the unwritten elements. `element_shape` is that of future elements."""
        if self.rows is not None:
            if self.rows.rank == 1 or 0 in self.uneven:
                return self
            return type(self)(self.dtype, self.rows, self._sizes(b, self.rows), [0, *self.uneven], oversized=True)
        if element_shape is None:
            return self
        rows = self._seeded(b, [element_shape]).rows
        assert rows is not None
        return type(self)(self.dtype, rows, b.full([self.length(b), rows.rank - 1], 0, i64), [0], oversized=True)

    def _differing(self, rows: Value, shape: Shape) -> set[int]:
        """The uneven axes, once there is an element of this shape."""
        sizes = enumerate(zip(rows.shape[1:], shape, strict=False))
        return {*self.uneven, *(axis for axis, pair in sizes if not provably_equal(*pair))}

    def _initial_dim(self, b: Builder, shape: Shape, axis: int, nearby: Sequence[Value]) -> Value | int:
        """A dimension of future elements. If it is dynamic, the rows start empty and are padded at inference time."""
        size = shape[axis]
        if self.declared is not None and self.declared.shape == (len(shape),) and self.declared.entries()[axis] != -1:
            return b.maximum(b.gather(self.declared, axis), 0)
        if isinstance(size, int):
            return size
        return next((b.dim(x, x.shape.index(size)) for x in nearby if size in x.shape), 0)

    def _seeded(self, b: Builder, element_shape: Sequence[Value | int]) -> Self:
        return type(self)(self.dtype, b.broadcast(zero_of(b, self.dtype), [self.length(b), *element_shape]))

    def _sizes(self, b: Builder, rows: Value) -> Value:
        if self.sizes is not None:
            return self.sizes
        return b.broadcast(b.add(b.dims(rows, range(1, rows.rank)), 1), [b.dim(rows, 0), rows.rank - 1])

    def length(self, b: Builder) -> Value:
        if self.rows is not None:
            return b.dim(self.rows, 0)
        assert self.count is not None
        return b.cast(self.count, i64)

    def stacked(self, b: Builder, element_shape: Value | None = None) -> Value:
        """`element_shape` is needed only by a list that has had no element."""
        rows = self._padded_rows(b, element_shape)
        return self._fitted(b, rows, self.sizes) if self.oversized and self.sizes is not None else rows

    def _padded_rows(self, b: Builder, element_shape: Value | None) -> Value:
        if self.rows is not None:
            return self.rows
        shapes = [b.cast(shape, i64) for shape in (self.declared, element_shape) if shape is not None and shape.rank]
        if not shapes:
            raise UnsupportedError("it reads a list that was never written, and whose elements have no known rank.")
        rows = self._seeded(b, [b.maximum(b.maximum(shapes[0], shapes[-1]), 0)]).rows
        assert rows is not None
        return rows

    def item(self, b: Builder, index: Value, element_shape: Value | None = None) -> Value:
        item = b.gather(self._padded_rows(b, element_shape), b.scalar(index))
        return item if self.sizes is None else self._trimmed(b, item, 0, b.gather(self.sizes, b.scalar(index)))

    def gathered(self, b: Builder, indices: Value, element_shape: Value | None = None) -> Value:
        rows = b.gather(self._padded_rows(b, element_shape), indices)
        # The chosen elements have one shape, but others of the list may be larger.
        return rows if self.sizes is None else self._fitted(b, rows, b.gather(self.sizes, indices))

    def _fitted(self, b: Builder, rows: Value, sizes: Value) -> Value:
        """`rows` without the padding beyond the largest of `sizes`."""
        return self._trimmed(b, rows, 1, b.reduce(ReduceMax, b.pad(sizes, [0, 0], [1, 0]), [0]))

    def _trimmed(self, b: Builder, x: Value, leading: int, sizes: Value) -> Value:
        own = b.gather(sizes, self.uneven)
        stops = b.select(b.equal(own, 0), INT_MAX, b.sub(own, 1))
        return b.slices(x, [leading + axis for axis in self.uneven], [0] * len(self.uneven), stops)

    def with_item(self, b: Builder, index: Value, item: Value, grows: bool) -> Self:
        current = self if self.rows is not None else self._seeded(b, [b.shape_of(item)])
        assert current.rows is not None
        rows = b(SetRow(current.rows, b.scalar(index), item, grows))
        if not (uneven := current._differing(current.rows, item.shape)):
            return type(self)(self.dtype, rows)
        sizes = SetRow(current._sizes(b, current.rows), b.scalar(index), b.add(b.shape_of(item), 1), grows)
        return type(self)(self.dtype, rows, b(sizes), uneven, oversized=True)

    def with_items(self, b: Builder, indices: Value, items: Value, grows: bool) -> Self:
        if self.rows is not None and self.rows.rank != items.rank:
            raise ShapeError(f"a list of {self.rows.type} cannot hold the rows of {items.type}: IR needs one rank.")
        if self.rows is None and _counts_up(indices, self.count, grows):
            return self.of(items)
        current = self if self.rows is not None else self._seeded(b, [b.dims(items, range(1, items.rank))])
        if grows:
            needed = b.reduce(ReduceMax, b.vector([b.add(indices, 1), current.length(b)]), [0])
            current = current.resized(b, needed)
        assert current.rows is not None
        if not (uneven := current._differing(current.rows, items.shape[1:])):
            return self.of(b(ScatterUpdate(current.rows, indices, items, b.const(0))))
        own = self.of(items)._sizes(b, items)
        sizes = b(ScatterUpdate(current._sizes(b, current.rows), indices, own, b.const(0)))
        largest = {axis + 1: b.maximum(b.dim(current.rows, axis + 1), b.dim(items, axis + 1)) for axis in uneven}
        rows = b(ScatterUpdate(_padded(b, current.rows, largest), indices, _padded(b, items, largest), b.const(0)))
        return type(self)(self.dtype, rows, sizes, uneven, oversized=True)

    def resized(self, b: Builder, length: Value) -> Self:
        if self.rows is None:
            return self.with_parts([b.cast(length, i64)])
        lacking = b.maximum(b.sub(b.cast(length, i64), self.length(b)), 0)
        padded = [_extended(b, part, [lacking, *[0] * (part.rank - 1)]) for part in self.parts()]
        return self.with_parts([b.slice(part, 0, 0, length) for part in padded])

    def joined(
        self, b: Builder, element_shape: Value | None = None, leading_dims: Value | None = None
    ) -> tuple[Value, Value]:
        """The elements concatenated along their first axis, and the length of each.

        An unwritten element is zeros, as long as its entry in `leading_dims` or else as the other elements.
        """
        rows = self.stacked(b, element_shape)
        lengths = b.broadcast(b.dim(rows, 1), b.dims(rows, [0]))
        if self.sizes is None and (leading_dims is None or self.rows is not None):
            return _merged(b, rows), lengths
        if leading_dims is not None:
            lengths = b.slice(b.concat([b.cast(leading_dims, i64), lengths], 0), 0, 0, b.dim(rows, 0))
        elif 0 not in self.uneven:
            return _merged(b, rows), lengths
        if self.sizes is not None:
            own = b.gather(self.sizes, 0, 1)
            lengths = b.select(b.equal(own, 0), lengths, b.sub(own, 1))
        if leading_dims is not None:
            rows = _padded(b, rows, {1: b.reduce(ReduceMax, b.vector([lengths, b.dim(rows, 1)]), [0])})
        used = b.less(b.range(0, b.dim(rows, 1)), b.unsqueeze(lengths, [1]))
        return b.gather(_merged(b, rows), b.flatten(b(NonZero(b.flatten(used))))), lengths

    @classmethod
    def split(cls, b: Builder, x: Value, lengths: Value) -> Self:
        """The inverse of `joined`."""
        lengths = b.cast(lengths, i64)
        count = b.range(0, b.dim(lengths, 0))
        earlier = b.cast(b.less(count, b.unsqueeze(count, [1])), i64)
        starts = b.reduce(ReduceSum, b.mul(earlier, lengths), [1], keep_dims=True)
        offsets = b.range(0, b.reduce(ReduceMax, b.vector([lengths, 0]), [0]))
        column = b.unsqueeze(lengths, [1])
        places = b.select(b.less(offsets, column), b.add(starts, offsets), b.dim(x, 0))
        rows = b.gather(_extended(b, x, [1, *[0] * (x.rank - 1)]), places)
        others = [b.broadcast(b.dim(x, axis), b.shape_of(column)) for axis in range(1, x.rank)]
        return cls(x.dtype, rows, b.add(b.concat([column, *others], 1), 1), [0], oversized=True)


def zero_of(b: Builder, dtype: DType) -> Value:
    return b.const(b"" if dtype == string else 0, dtype)


def _extended(b: Builder, x: Value, after: Sequence[Value | int]) -> Value:
    return b.pad(x, [0] * x.rank, after, zero_of(b, x.dtype))


def _merged(b: Builder, rows: Value) -> Value:
    return b.reshape(rows, [b.mul(b.dim(rows, 0), b.dim(rows, 1)), b.dims(rows, range(2, rows.rank))])


def _padded(b: Builder, x: Value, sizes: Mapping[int, Value]) -> Value:
    """`x` with zeros appended along some axes, up to these sizes."""
    after = [b.sub(sizes[axis], b.dim(x, axis)) if axis in sizes else 0 for axis in range(x.rank)]
    return _extended(b, x, after)


def _counts_up(indices: Value, count: Value | None, grows: bool) -> bool:
    """Whether `indices` are 0, 1, ... for every element of the list, as when a tensor is unstacked into it."""
    assert count is not None
    if not (provably_equal(indices.shape[0], count.entries()[0]) or (grows and count.scalar == 0)):
        return False
    if indices.ints is not None:
        return indices.ints == tuple(range(len(indices.ints)))
    op = indices.producer
    return op.type_name == "Range" and (op.inputs[0].scalar, op.inputs[2].scalar) == (0, 1)
