"""Replaces a Loop whose rows are independent, such as that of `map_fn`, with ops on the whole batch."""

from __future__ import annotations

import math

from mo.errors import ConversionError
from mo.ir import dims
from mo.ir.dims import Dim
from mo.ir.op import Op
from mo.ir.types import string
from mo.ir.value import Value
from mo.middle.match.batching import Rows, as_batch, batch_op
from mo.middle.match.loop_parts import LoopParts
from mo.middle.rules import rule
from mo.middle.simplify.loops import may_fail
from mo.ops.builder import Builder
from mo.ops.const import Const
from mo.ops.control import Loop
from mo.ops.shape import ShapeOf, Squeeze, Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic_entries

# A loop may be there to bound memory. So it stays if a tensor of the batch would exceed both of these.
_MAX_ELEMENTS = 1 << 22
_MAX_GROWTH = 4  # times the rows that the loop reads and writes
_NOMINAL = 256  # what a dimension without a bound is taken for


@rule(Loop)
def vectorize_loop(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(x as a sliced input) { scan output = Op(slice) } -> Op(x), along one more axis"""
    loop = LoopParts(b, op)
    if not loop.is_counted or op.trip_count.known_ints == (0,) or dims.low(_trip_count(op)) < 0:
        return None
    if not loop.scanned or any(each.final.uses or not each.counts_up() for each in loop.carried):
        return None
    try:
        return _vectorized(b, loop)
    except ConversionError:  # the body does not fit its operands, and may never run
        return None


def _trip_count(op: Loop) -> Dim:
    return shape_agnostic_entries(op.trip_count)[0]


def _vectorized(b: Builder, loop: LoopParts) -> list[Value | None] | None:
    count, body = loop.trip_count, loop.op.body
    rows = {x: Rows(outer, False) for x, outer in loop.invariant.items()}
    rows |= {x: Rows(b.unsqueeze(outer, [1])) for x, outer in loop.sliced.items()}
    for each in loop.carried:
        stop = b.add(each.initial, b.cast(count, each.initial.dtype))
        rows[each.current] = Rows(b.range(each.initial, stop))
    ported = sum(_elements(x) for x in [*loop.sliced, *(result.inputs[0] for result in loop.scanned)])
    most = max(_MAX_ELEMENTS // max(_nominal(count.entries()[0]), 1), _MAX_GROWTH * ported)
    may_not_run, from_shapes = dims.low(_trip_count(loop.op)) < 1, set[Op]()
    for op in body.ordered():
        b.origin = op.origin
        if isinstance(op, Const):
            rows[op.output] = Rows(b.const(op.tensor), False)
        elif op not in body.parameters and op not in body.results:
            operands = [rows[x] for x in op.inputs]
            if isinstance(op, ShapeOf) or all(x.tensor or x.producer in from_shapes for x in op.inputs):
                from_shapes.add(op)
            elif may_not_run and may_fail(op) and not any(x.batched for x in operands):
                return None
            outputs = batch_op(b, op, operands)
            if outputs is None or any(
                y.batched and _elements(x) > most for x, y in zip(op.outputs, outputs, strict=True)
            ):
                return None
            rows.update(zip(op.outputs, outputs, strict=True))
    b.origin = loop.op.origin
    stacks = [rows[result.inputs[0]] for result in loop.scanned]
    if any(x.value.dtype == string for x in stacks):
        return None
    return [*[None] * len(loop.carried), *(_joined(b, x, count) for x in stacks)]


def _joined(b: Builder, x: Rows, count: Value) -> Value:
    """A scan output, each of whose rows has a leading axis of 1."""
    if not x.batched:
        return as_batch(b, Rows(b.squeeze(x.value, [0]), False), count)
    match x.value.producer:
        case Unsqueeze(inner, Value(ints=(1,))):
            return inner
    return b(Squeeze(x.value, b.ints([1])))


def _nominal(dim: Dim) -> int:
    least, most = dims.bounds(dim)
    return int(most if math.isfinite(most) else max(least, _NOMINAL))


def _elements(x: Value) -> int:
    return math.prod(map(_nominal, x.shape))
