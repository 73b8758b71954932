"""Works along an axis that is known only at inference time. IR needs static ranks, so this computes shapes."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import ReduceProd


class RuntimeAxis:
    def __init__(self, b: Builder, axis: Value, rank: int) -> None:
        self.b, self.rank = b, rank
        number = b.cast(b.scalar(axis), i64)
        self.number = b.select(b.less(number, 0), b.add(number, rank), number)
        self.positions = b.ints(range(rank))

    def folded(self, x: Value, kept: int = 0) -> Value:
        """`x` as [the first `kept` axes..., all else before the axis, the axis, all after it]."""
        b, shape = self.b, self.b.shape_of(x)
        before = b.logical_and(b.less(self.positions, self.number), b.greater_equal(self.positions, kept))
        after = b.greater(self.positions, self.number)
        outer, inner = (b.reduce(ReduceProd, b.select(side, shape, 1), [0]) for side in (before, after))
        return b.reshape(x, [b.dims(x, range(kept)), outer, b.gather(shape, self.number), inner])

    def unfolded(self, folded: Value, like: Value) -> Value:
        """Undo `folded(like)`, after the length of the axis may have changed."""
        return self.b.reshape(folded, self.replaced(like, [self.b.dim(folded, 1)]))

    def replaced(self, x: Value, sizes: Sequence[Value]) -> Value:
        """The shape of `x`, with any number of scalar `sizes` in place of the axis."""
        b, count = self.b, len(sizes)
        positions = b.ints(range(self.rank - 1 + count))
        past = b.sub(positions, self.number)
        from_axis_on = b.select(b.less(past, count), b.add(past, self.rank), b.sub(positions, count - 1))
        return b.gather(b.vector([b.shape_of(x), *sizes]), b.select(b.less(past, 0), positions, from_axis_on))
