"""Recurrent layers in which a mask or sequence lengths make some batch rows skip steps and keep their state.

OpenVINO's sequence ops take no mask, and the CPU plugin is slow and wrong with rows that end early. So each row's
active steps are moved to its front, all rows run to the end, and each step gathers the result of the last active one.
"""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.types import i64
from mo.ir.value import Value
from mo.middle.match.loop_parts import LoopParts
from mo.ops.builder import Builder
from mo.ops.elementwise import GreaterEqual, LessEqual, Select
from mo.ops.reduction import CumSum, ReduceSum
from mo.ops.rows import ScatterUpdate
from mo.ops.shape import Squeeze, Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic


class Mask(NamedTuple):
    """A column of booleans in a loop's body."""

    condition: Value
    active_when: bool

    def filler(self, op: object, computed: Value) -> Value | None:
        """The value for the masked rows, if `op` is a Select that gives `computed` to the active ones."""
        if not isinstance(op, Select) or op.condition is not self.condition:
            return None
        active, skipping = (op.then, op.otherwise) if self.active_when else (op.otherwise, op.then)
        return skipping if active is computed and skipping is not computed else None


class Schedule:
    """Which steps of each batch row are active, computed outside the loop."""

    def __init__(self, b: Builder, active: Value, is_prefix: bool) -> None:
        self.b, self.active, self.is_prefix = b, active, is_prefix  # [batch, steps]
        flags = b.cast(active, i64)
        self.taken, self.total = b(CumSum(flags, b.const(1))), b.reduce(ReduceSum, flags, [1])

    def packed(self, x: Value) -> Value:
        """[batch, steps, features], with the active steps first."""
        if self.is_prefix:
            return x
        b, steps = self.b, self.b.dim(x, 1)
        skipped = b.sub(b.range(0, steps), self.taken)
        positions = b.select(self.active, b.sub(self.taken, 1), b.add(b.unsqueeze(self.total, [1]), skipped))
        positions = b.add(positions, b.unsqueeze(b.mul(b.range(0, b.dim(x, 0)), steps), [1]))
        rows = b.reshape(x, [-1, b.dim(x, 2)])
        return b.reshape(b(ScatterUpdate(rows, b.flatten(positions), rows, b.const(0))), b.shape_of(x))

    def is_past_end(self) -> Value:
        """[batch, steps, 1], for the packed steps."""
        b = self.b
        return b.unsqueeze(b.less_equal(b.unsqueeze(self.total, [1]), b.range(0, b.dim(self.active, 1))), [2])

    def states(self, initial: Value, outputs: Value) -> tuple[Value, Value]:
        """From the packed outputs, the state after each step, as [steps, batch, units], and the final state."""
        b = self.b
        history = b.concat([b.unsqueeze(initial, [1]), outputs], 1)
        return b.transpose(b.gather(history, self.taken, 1, 1), [1, 0, 2]), b.gather(history, self.total, 1, 1)

    def filled(self, rows: Value, filler: Value) -> Value:
        return self.b.select(self.b.unsqueeze(self.b.transpose(self.active, [1, 0]), [2]), rows, filler)


def schedule(b: Builder, loop: LoopParts, mask: Mask, x: Value) -> Schedule | None:
    """For the input `x`, [batch, steps, features], if the mask is a sliced input, or is `iteration >= lengths`."""
    match mask.condition:
        case Value(Unsqueeze(Value(GreaterEqual(iteration, inner) | LessEqual(inner, iteration)), Value(ints=(1,)))):
            lengths = loop.outside(inner) if iteration in loop.iteration_counters() and inner.rank == 1 else None
            if lengths is None or mask.active_when:
                return None
            active, is_prefix = b.less(b.range(0, b.dim(x, 1)), b.unsqueeze(b.cast(lengths, i64), [1])), True
        case Value(Squeeze(row, Value(ints=(0,)))) if row in loop.sliced and row.rank == 3:
            if shape_agnostic(loop.sliced[row]).shape[2] != 1:
                return None
            flags = b.transpose(b.squeeze(loop.sliced[row], [2]), [1, 0])
            active, is_prefix = flags if mask.active_when else b.logical_not(flags), False
        case _:
            return None
    return Schedule(b, b.broadcast(active, b.dims(x, [0, 1])), is_prefix)
