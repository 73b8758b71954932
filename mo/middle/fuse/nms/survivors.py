"""What follows the NMS of each class, computed for the boxes that all the classes keep."""

from __future__ import annotations

import functools
from collections.abc import Container, Sequence
from typing import NamedTuple

from mo.ir.dims import Dim
from mo.ir.op import Op
from mo.ir.types import i32
from mo.ir.value import Value
from mo.middle.fuse.nms.candidates import Candidates, Table
from mo.middle.fuse.nms.families import Family, Mismatch, common_row_ports, common_step, is_shared, require
from mo.middle.match.rows import row_count
from mo.ops.detection import NonMaxSuppression
from mo.ops.elementwise import Convert, Pointwise
from mo.ops.movement import Concat, Gather, Slice
from mo.ops.shape import Broadcast, ShapeOf
from mo.ops.shape_agnostic import shape_agnostic_entries
from mo.ops.sorting import Bucketize


class Kept(NamedTuple):
    """The result of the batched NMS: an entry for each box, class by class."""

    classes: Value
    boxes: Value
    scores: Value
    source: Table  # of the scores


class Joined(NamedTuple):
    """The Concat of a family."""

    rows: Value
    padded: bool  # whether each class has as many rows as it may keep, and not only as many as it keeps


class Survivors:
    def __init__(
        self, candidates: Candidates, ops: Sequence[NonMaxSuppression], after: Container[Op], kept: Kept
    ) -> None:
        """`after` has the ops that depend on `ops`."""
        self.b, self.candidates, self.ops, self.after, self.kept = candidates.b, candidates, ops, after, kept
        self.most = ops[0].most_per_class if is_shared(tuple(op.most_per_class for op in ops)) else None
        self._is_hard = ops[0].sigma.scalar == 0  # or the scores that it gives have decayed
        self._counts = [_kept_count(op) for op in ops]
        self._joined: dict[Family, Joined] = {}

    def joined(self, family: Family) -> Joined:
        if family not in self._joined:
            require(all(x.rank for x in family))
            self._joined[family] = self._join(family)
        return self._joined[family]

    def _join(self, family: Family) -> Joined:
        if not any(x.producer in self.after for x in family):
            require(self.most and all(row_count(x) == shape_agnostic_entries(self.most)[0] for x in family))
            return Joined(self.b.concat(family, 0), True)
        if self._is_result(family, 1):
            return Joined(self.kept.scores, False)
        if self._is_result(family, 0):
            require(not self.kept.source.filters)  # or the numbers would be those among the filtered boxes
            return Joined(self.kept.boxes, False)
        if all(fills := [self._fill(x) for x in family]):
            return self._filled(family, [fill for fill in fills if fill])
        match common_step(family):
            case Gather() as op, [sources, indices, axes] if is_shared(axes) and not op.along() and not op.batch_dims:
                return self._gathered(sources, indices)
            case Concat(axis=0), [found, padding]:
                return self._padded(found, padding)
            case Op() as op, operands if ports := common_row_ports(family):
                return self._mapped(op, family[0].index, operands, ports)
        raise Mismatch

    def _is_result(self, family: Family, index: int) -> bool:
        """Whether these are the numbers (0) or the scores (1) of the boxes that each class keeps."""
        return all(result_of(x) is op.outputs[index] for x, op in zip(family, self.ops, strict=True))

    def _gathered(self, sources: Family, indices: Family) -> Joined:
        b, table = self.b, self.candidates.table(sources)
        require(table.filters == self.kept.source.filters and indices[0].rank == 1)
        if (
            table.rows is self.kept.source.rows
            and table.rows.rank == 1
            and self._is_result(indices, 0)
            and self._is_hard
        ):
            return Joined(self.kept.scores, False)
        places, padded = (self.kept.boxes, False) if self._is_result(indices, 0) else self.joined(indices)
        if not table.shared:
            places = b.add(b.cast(places, i32), b.mul(self._classes(padded), b.cast(table.length, i32)))
        return Joined(b.gather(table.rows, places), padded)

    def _padded(self, found: Family, padding: Family) -> Joined:
        """Concat(found, Broadcast(fill, most - count))"""
        if self.most is None or found[0].rank != 1:
            raise Mismatch
        for x, count in zip(padding, self._counts, strict=True):
            require(isinstance(op := x.producer, Broadcast) and not op.x.rank)
            require(shape_agnostic_entries(op.inputs[1])[0] == shape_agnostic_entries(self.most)[0] - count)
        fills, (rows, padded) = tuple(x.producer.inputs[0] for x in padding), self.joined(found)
        require(is_shared(fills) and not padded)
        return Joined(self.b.gather(self.b.concat([rows, self.b.unsqueeze(fills[0], [0])], 0), self._slots), True)

    def _mapped(self, op: Op, index: int, operands: list[Family], ports: list[int]) -> Joined:
        joined = {n: self.joined(operands[n]) for n in ports}
        padded = joined[ports[0]].padded
        require(all(each.padded == padded for each in joined.values()))
        inputs = [joined[n].rows if n in joined else x for n, x in enumerate(op.inputs)]
        for n, family in enumerate(operands):
            if n not in ports and not is_shared(family):
                require(isinstance(op, Pointwise))
                inputs[n] = self.b.unsqueeze(self._repeated(family, padded), range(1, op.output.rank))
        return Joined(self.b.multi(op.with_inputs(inputs))[index], padded)

    def _fill(self, x: Value) -> tuple[Value, Value] | None:
        """For a vector of one constant, such as `zeros_like(scores) + label`: that scalar, and the vector's shape."""
        match op := x.producer:
            case Broadcast(scalar, shape) if x.rank == 1 and scalar.tensor and not scalar.rank:
                return scalar, shape
            case Pointwise() if op.pure:
                vectors = [y for y in op.inputs if y.rank or not y.tensor]
                if len(vectors) == 1 and (fill := self._fill(vectors[0])):
                    return self.b(op.with_inputs([fill[0] if y.rank else y for y in op.inputs])), fill[1]
        return None

    def _filled(self, family: Family, fills: Sequence[tuple[Value, Value]]) -> Joined:
        scalars, shapes = zip(*fills, strict=True)
        padded = [row_count(x) for x in family] != self._counts
        if padded:
            require(all(isinstance(shape.producer, ShapeOf) for shape in shapes))
            padded = self.joined(tuple(shape.producer.inputs[0] for shape in shapes)).padded
        return Joined(self._repeated(scalars, padded), padded)

    def _repeated(self, scalars: Family, padded: bool) -> Value:
        """A scalar of each class, for each of its rows."""
        require(not any(x.rank for x in scalars))
        if scalars[0].dtype.kind == "i" and [shape_agnostic_entries(x)[0] for x in scalars] == self._counts:
            starts, stops = self._ranges
            by_class = self.b.cast(self.b.sub(stops, starts), scalars[0].dtype)
        else:
            by_class = self.b.stack(scalars, 0)
        return self.b.gather(by_class, self._classes(padded))

    def _classes(self, padded: bool) -> Value:
        if not padded:
            return self.kept.classes
        assert self.most is not None
        numbers = self.b.const([[n] for n in range(len(self.ops))], i32)
        return self.b.flatten(self.b.broadcast(numbers, [len(self.ops), self.most]))

    @functools.cached_property
    def _ranges(self) -> tuple[Value, Value]:
        """Where the boxes of each class start and stop."""
        b, count = self.b, len(self.ops)
        bounds = b.concat([self.kept.classes, b.const([count], i32)], 0)  # never empty
        edges = b(Bucketize(b.const(range(count + 1), i32), bounds, i32))
        return b.slice(edges, 0, 0, count), b.slice(edges, 0, 1, None)

    @functools.cached_property
    def _slots(self) -> Value:
        """For each padded row, the kept box that it holds, or else the number after the last."""
        assert self.most is not None
        b, (starts, stops) = self.b, (self.b.unsqueeze(edge, [1]) for edge in self._ranges)
        places = b.add(starts, b.range(0, b.cast(self.most, i32)))
        return b.flatten(b.select(b.less(places, stops), places, b.gather(stops, len(self.ops) - 1)))


def valid_rows_of(x: Value) -> Value | None:
    """The output of a NonMaxSuppression that `x` is, without the padding that a device may add."""
    match x.producer:
        case Slice(rows, Value(ints=(0,)), Value(Convert(count)), Value(ints=(1,)), Value(ints=(0,))):
            return rows if isinstance(rows.producer, NonMaxSuppression) and count is rows.producer.outputs[2] else None
    return None


def result_of(x: Value) -> Value | None:
    """The output of a NonMaxSuppression whose last column `x` is."""
    match x.producer:
        case Gather(rows, Value(ints=(2,), rank=0), Value(ints=(1,))):
            return valid_rows_of(rows)
    return None


def _kept_count(op: NonMaxSuppression) -> Dim:
    """How many boxes a class keeps, as a dimension."""
    valid = [use.output for use in op.outputs[0].consumers if use.outputs and valid_rows_of(use.output)]
    require(valid)
    return row_count(valid[0])
