"""Finds what a Loop's body computes from its sliced rows alone, and so can be computed for all iterations at once."""

from __future__ import annotations

from collections.abc import Iterable

from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.types import is_float
from mo.ir.value import Value
from mo.middle.match.loop_parts import LoopParts
from mo.middle.provenance import absorb
from mo.ops.elementwise import Binary, Unary
from mo.ops.matmul import MatMul
from mo.ops.shape import Squeeze


def dense_width(op: Op) -> int | None:
    """The number of output columns, if `op` multiplies its first operand by a constant matrix."""
    if not isinstance(op, MatMul) or op.transpose_a or op.a.rank < 2 or op.b.rank != 2 or op.b.tensor is None:
        return None
    return op.b.tensor.shape[0 if op.transpose_b else 1]


def sliced_operand(loop: LoopParts, value: Value) -> Value | None:
    """The outer tensor whose rows `value` goes through."""
    match value.producer:
        case Squeeze(row, Value(ints=(0,))):
            return loop.sliced.get(row)
    return None


def row_functions(loop: LoopParts, widest: int) -> set[Value]:
    """The rows, and what elementwise ops and MatMuls of at most `widest` columns make of them and of invariants."""
    found: set[Value] = set()
    for op in loop.op.body.ordered():
        rows = [x for x in op.inputs if x in found]
        is_row = isinstance(op, Squeeze) and sliced_operand(loop, op.output)
        if is_row or (rows and (0 < (dense_width(op) or 0) <= widest or _keeps_size(loop, op, rows))):
            found.add(op.output)
    return found


def _keeps_size(loop: LoopParts, op: Op, rows: list[Value]) -> bool:
    """Whether `op` is elementwise, and broadcasts no row. That would take memory for every iteration."""
    if not isinstance(op, Unary | Binary) or not op.pure or not is_float(op.output.dtype):
        return False
    if any(x.rank != op.output.rank for x in rows):
        return False
    pairs = zip(rows[0].shape, op.output.shape, strict=True)
    same = all(old == new or not (isinstance(old, int) or isinstance(new, int)) for old, new in pairs)
    return same and all(x in rows or x.tensor is not None or x in loop.invariant for x in op.inputs)


def for_all_rows(loop: LoopParts, values: Iterable[Value]) -> dict[Value, Value]:
    """Computes these `row_functions`, and those that they need, before the loop: with a row for each iteration."""
    b, needed, origin = loop.b, needed_by(values), loop.b.origin
    outer: dict[Value, Value] = dict(loop.invariant)
    for op in loop.op.body.ordered():
        if op in needed and op.inputs:
            b.origin = op.origin
            if rows := sliced_operand(loop, op.output):
                outer[op.output] = rows
            else:
                outer[op.output] = b(op.with_inputs([outer.get(x) or b.capture(x) for x in op.inputs]))
                absorb(outer[op.output].producer, op)
    b.origin = origin
    return outer
