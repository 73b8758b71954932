"""What leads up to the NMS of each class, computed for all rows of all classes. Filters become masks."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from mo.ir.dims import provably_different
from mo.ir.op import Op
from mo.ir.types import is_integer
from mo.ir.value import Value
from mo.middle.fuse.nms.families import Family, common_row_ports, common_step, is_shared, require
from mo.middle.match.rows import row_count
from mo.ops.builder import Builder
from mo.ops.elementwise import Convert, Pointwise
from mo.ops.indexing import NonZero
from mo.ops.movement import Gather, Slice, Split, Tile
from mo.ops.shape import Reshape, Transpose, View
from mo.ops.shape_agnostic import shape_agnostic_entries


class Table(NamedTuple):
    """A family, as if no filter had dropped a row."""

    rows: Value  # those of every class, one class after the other; or if `shared`, those that each class has
    shared: bool
    length: Value  # how many rows a class has
    filters: tuple[Family, ...] = ()  # the masks that it has been through


class _Column(NamedTuple):
    """`source[:, number]`"""

    op: Op
    source: Value
    limits: Hashable  # what else must be equal for two columns to be of one matrix
    number: int


class Candidates:
    def __init__(self, b: Builder, classes: int) -> None:
        self.b, self.classes = b, classes
        self._tables: dict[Family, Table] = {}

    def table(self, family: Family) -> Table:
        if family not in self._tables:
            require(all(x.rank for x in family))
            if is_shared(family):
                self._tables[family] = Table(family[0], True, self.b.dim(family[0], 0))
            else:
                self._tables[family] = self._filtered(family) or self._mapped(family) or self._stacked(family)
        return self._tables[family]

    def for_each_class(self, table: Table) -> Value:
        repeats = [self.classes] + [1] * (table.rows.rank - 1)
        return self.b(Tile(table.rows, self.b.ints(repeats))) if table.shared else table.rows

    def _filtered(self, family: Family) -> Table | None:
        """Gather(x, Where(mask))"""
        match common_step(family):
            case Gather() as op, [sources, indices, axes] if is_shared(axes) and not op.along() and not op.batch_dims:
                masks = tuple(filter(None, map(_mask_of, indices)))
                if len(masks) < self.classes or is_shared(masks):
                    return None
            case _:
                return None
        source, mask = self.table(sources), self.table(masks)
        require(source.filters == mask.filters and not provably_different(sources[0].shape[0], masks[0].shape[0]))
        if source.shared and row_count(sources[0]) != row_count(masks[0]):  # TensorFlow allows a longer source
            source = Table(self.b.slice(source.rows, 0, 0, mask.length), True, mask.length, source.filters)
        return source._replace(filters=(*source.filters, masks))

    def _mapped(self, family: Family) -> Table | None:
        """An op that treats each row alone."""
        if not (step := common_step(family)) or not (ports := common_row_ports(family)):
            return None
        op, operands = step
        own = [n for n, others in enumerate(operands) if n not in ports and not is_shared(others)]
        if own and not (isinstance(op, Pointwise) and not any(x.rank for n in own for x in operands[n])):
            return None
        tables = {n: self.table(operands[n]) for n in ports}
        first = tables[ports[0]]
        require(all(table.filters == first.filters for table in tables.values()))
        if len({row_count(operands[n][0]) for n in ports}) > 1:  # one of them might be broadcast
            require(not first.filters)
            return None
        shared = not own and all(table.shared for table in tables.values())
        inputs = list(op.inputs)
        for n, table in tables.items():
            inputs[n] = table.rows if shared else self.for_each_class(table)
        for n in own:
            repeated = self.b.broadcast(
                self.b.unsqueeze(self.b.stack(operands[n], 0), [1]), [self.classes, first.length]
            )
            inputs[n] = self.b.reshape(repeated, [-1] + [1] * (family[0].rank - 1))
        return first._replace(rows=self.b.multi(op.with_inputs(inputs))[family[0].index], shared=shared)

    def _stacked(self, family: Family) -> Table:
        columns = [column for x in family if (column := _column_of(x))]
        if len(columns) == self.classes and len({(x.source, x.limits) for x in columns}) == 1:
            return self._transposed(columns, family[0].rank)
        require(len({(row_count(x), x.shape[1:]) for x in family}) == 1)
        return Table(self.b.concat(family, 0), False, self.b.dim(family[0], 0))

    def _transposed(self, columns: Sequence[_Column], rank: int) -> Table:
        b, source, numbers = self.b, columns[0].source, [column.number for column in columns]
        match op := columns[0].op:
            case Slice() if others := [n for n, axis in enumerate(op.axes.ints or ()) if axis != 1]:
                source = b(op.with_inputs([source, *(b.gather(limit, others) for limit in op.inputs[1:])]))
            case Split():  # a reshape that gives each piece several columns must still fail
                source = b.reshape(source, [b.dim(source, 0), op.num_splits, b.dims(source, range(2, source.rank))])
        in_order = numbers == list(range(numbers[0], numbers[-1] + 1))
        chosen = b.slice(source, 1, numbers[0], numbers[-1] + 1) if in_order else b.gather(source, numbers, 1)
        by_class = b.move_axis(chosen, 1, 0)
        length = b.dim(source, 0)
        kept_axis = [1] * (rank - source.rank + 1)
        shape: list[Value | int] = [b.mul(length, self.classes), *kept_axis, b.dims(source, range(2, source.rank))]
        return Table(b.reshape(by_class, shape), False, length)


def _mask_of(indices: Value) -> Value | None:
    """The vector whose true elements these are the positions of."""
    if indices.rank != 1:
        return None
    while True:
        match indices.producer:
            case NonZero(mask):
                return mask if mask.rank == 1 and mask.dtype.kind == "b" else None
            case Convert(x, dtype) if is_integer(dtype) and dtype.itemsize >= 4:
                indices = x
            case View(x) | Transpose(Value(NonZero()) as x):
                indices = x
            case Gather(Value(Transpose(Value(NonZero()))) as x, Value(ints=(0,)), Value(ints=(1,))):
                indices = x
            case _:
                return None


def _column_of(x: Value) -> _Column | None:
    match op := x.producer:
        case Reshape(column, Value(ints=(-1,))) if column.shape[1:] == (1,):
            return _column_of(column)
        case Split(source, Value(ints=(1,)), count) if source.shape[1] == count:
            return _Column(op, source, Split, x.index)
        case Gather(source, Value(ints=(number,), rank=0 | 1), Value(ints=(1,)), 0) if number >= 0:
            return _Column(op, source, Gather, number)
        case Slice(source, axes=Value(ints=tuple(axes))) if 1 in axes and min(axes) >= 0:
            limits = dict(zip(axes, zip(*map(shape_agnostic_entries, op.inputs[1:4]), strict=True), strict=True))
            start, stop, step = limits.pop(1)
            if isinstance(start, int) and start >= 0 and (stop, step) == (start + 1, 1):
                return _Column(op, source, tuple(limits.items()), start)
    return None


def without_batch(x: Value, width: int) -> Value:
    """The rows of `width` numbers that an operand of NonMaxSuppression was reshaped from."""
    source = x.producer.inputs[0] if isinstance(x.producer, View) else x
    trailing = [dim for dim in source.shape[1:] if isinstance(dim, int)]
    require(source is not x and len(trailing) == source.rank - 1 and math.prod(trailing) == width)
    return source
