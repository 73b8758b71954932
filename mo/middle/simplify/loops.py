"""Simplifies Loop and If, and gives loops over rows the sliced and concatenated ports that OpenVINO runs fastest."""

from __future__ import annotations

from mo.ir import dims
from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.types import i64, string
from mo.ir.value import Value
from mo.middle.match.constants import is_zeros
from mo.middle.match.loop_parts import Carried, LoopParts
from mo.middle.rules import rule
from mo.middle.simplify.cse import eliminate_common_subexpressions
from mo.ops.builder import Builder
from mo.ops.control import If, Loop
from mo.ops.elementwise import Convert, Divide, FloorMod, Less, LogicalAnd, Mod
from mo.ops.indexing import GatherND
from mo.ops.movement import Gather, Pad, Split, Tile, VariadicSplit
from mo.ops.pseudo import Scanned, SetRow
from mo.ops.shape import Broadcast, Range, Reshape, ShapeOf, Squeeze, Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries
from mo.ops.sorting import TopK

# These can fail on data for which the loop never iterates, so they are hoisted only if it runs at least once.
_MAY_FAIL = (Reshape, Squeeze, Gather, GatherND, Pad, Split, VariadicSplit, Tile, TopK)


def may_fail(op: Op) -> bool:
    if isinstance(op, Broadcast):
        return any(dims.low(dim) < 0 for dim in op.target.entries())
    if isinstance(op, Divide | FloorMod | Mod) and op.y.dtype.kind in "iu":  # ONNX Runtime fails on a zero divisor
        return op.y.tensor is None or not op.y.tensor.array().all()
    return isinstance(op, _MAY_FAIL)


def _lower_bound(count: Value) -> float:
    """A lower bound that holds however the IR is reshaped."""
    return dims.low(shape_agnostic(count).entries()[0])


@rule(If)
def prune_branches(b: Builder, op: If) -> list[Value | None] | None:
    """If(c, operands) -> If(c, fewer operands), without its unused outputs and what only they need."""
    wanted = [n for n, output in enumerate(op.outputs) if output.uses]
    if len(wanted) == len(op.outputs) or not wanted:
        return None
    for body in op.bodies():
        for result in [result for n, result in enumerate(body.results) if n not in wanted]:
            body.remove(result)
        body.remove_dead()
    operands = []
    for operand, *parameters in zip(op.operands, op.then_body.inputs, op.else_body.inputs, strict=True):
        if any(parameter.uses for parameter in parameters):
            operands.append(operand)
        else:
            for parameter in parameters:
                parameter.producer.graph.remove(parameter.producer)
    outputs = dict(zip(wanted, b.multi(op.replace(operands=tuple(operands))), strict=True))
    return [outputs.get(n) for n in range(len(op.outputs))]


@rule(Loop)
def eliminate_zero_iteration_loop(b: Builder, op: Loop) -> list[Value] | None:
    """Loop(condition=false, initial values) -> the initial values, if it has no scan outputs."""
    if op.condition.scalar is None or op.condition.scalar or len(op.outputs) > op.carried:
        return None
    return list(op.operands[: op.carried])


@rule(Loop)
def bypass_unchanged(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(x) { x = x } -> x

    Folding may leave a loop-carried value that no iteration changes.
    """
    loop = LoopParts(b, op)
    loop.replacements = {x.final: x.initial for x in loop.carried if x.next_value is x.current and x.final.uses}
    return loop.rebuilt() if loop.replacements else None


@rule(Loop)
def carry_only_row(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop { rows = SetRow(rows, 0, item) } -> Loop { rows = Unsqueeze(item) }, for a list of one row.

    This is `set_only_row` for the loop-carried list in which Keras keeps the last output of a recurrent layer.
    """
    loop = LoopParts(b, op)
    for each in loop.carried:
        write = each.next_value.producer
        if isinstance(write, SetRow) and write.rows is each.current and _sets_only_row(write, each.initial):
            loop.body.origin = write.origin
            op.body.replace(write.output, loop.body.unsqueeze(write.item, [0]))
            return loop.rebuilt()
    return None


@rule(Loop)
def prune_loop(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop -> Loop without the carried values and scan outputs that no used output needs, such as a second counter."""
    loop = LoopParts(b, op)
    scanned = {result: output for result, output in loop.scanned.items() if output and output.uses}
    needed = needed_by(result.inputs[0] for result in [loop.condition, *scanned])
    live: set[Carried] = set()
    while more := [x for x in loop.carried if x not in live and (x.final.uses or x.current.producer in needed)]:
        live.update(more)
        needed_by([each.next_value for each in more], needed)
    if len(live) + len(scanned) == len(op.outputs):
        return None
    loop.carried, loop.scanned = [each for each in loop.carried if each in live], dict(scanned)
    return loop.rebuilt()


@rule(Loop)
def hoist_invariants(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(x) { Op(x) } -> Loop(Op(x)), for a pure op whose inputs are all loop-invariant."""
    # Otherwise duplicates that were hoisted from inner loops would pile up, level by level.
    if any(isinstance(inner, Loop) for inner in op.body):
        eliminate_common_subexpressions(Builder(op.body))
    loop, moved = LoopParts(b, op), False
    runs = op.condition.scalar and (op.trip_count.scalar == -1 or dims.low(op.trip_count.entries()[0]) > 0)
    for inner in op.body.ordered():
        operands = [x for x in inner.inputs if x.tensor is None]
        movable = inner.pure and not inner.bodies() and (runs or not may_fail(inner) or _reads_dimensions(loop, inner))
        if movable and operands and all(x in loop.invariant for x in operands):
            b.origin, moved = inner.origin, True
            outputs = b.multi(inner.with_inputs([loop.invariant.get(x, x) for x in inner.inputs]))
            for old, new in zip(inner.outputs, outputs, strict=True):
                op.body.replace(old, parameter := loop.body.capture(new))
                loop.invariant |= {} if parameter.tensor else {parameter: new}
    b.origin = op.origin
    return loop.rebuilt() if moved else None


def _reads_dimensions(loop: LoopParts, op: Op) -> bool:
    """Whether `op` is a Gather within a shape, which cannot fail."""
    if not isinstance(op, Gather) or op.indices.ints is None or op.x not in loop.invariant:
        return False
    source = loop.invariant[op.x].producer
    return isinstance(source, ShapeOf) and all(0 <= index < source.x.rank for index in op.indices.ints)


def _conjuncts(condition: Value) -> list[Value]:
    """The operands of a tree of LogicalAnd ops, except those that are constant true."""
    terms, stack = [], [condition]
    while stack:
        term = stack.pop()
        if isinstance(term.producer, LogicalAnd) and not term.rank:
            stack += term.producer.inputs
        elif not term.scalar:
            terms.append(term)
    return terms


def _same(a: Value, b: Value) -> bool:
    return a is b or (a.scalar is not None and a.scalar == b.scalar)


@rule(Loop)
def infer_trip_count(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop { i = Add(i, 1); condition = Less(i, limit) } -> Loop(trip_count=Maximum(limit - start, 0))

    With several counters joined by LogicalAnd, the trip count is the Minimum of theirs.
    """
    loop = LoopParts(b, op)
    starts = {each.next_value: each.initial for each in loop.carried if each.counts_up()}
    ranges: list[tuple[Value, Value]] = []
    for term in _conjuncts(loop.condition.inputs[0]):
        match term.producer:
            case Less(counter, limit) if counter in starts and not limit.rank and (outer := loop.outside(limit)):
                ranges.append((starts[counter], outer))
            case _:
                return None
    # The initial condition must be the same test. The builder has already folded its constant terms.
    unfolded = [(x, y) for x, y in ranges if x.scalar is None or y.scalar is None or x.scalar >= y.scalar]
    first = [term.producer.inputs if isinstance(term.producer, Less) else None for term in _conjuncts(op.condition)]
    for ours, theirs in (unfolded, first), (first, ranges):
        if not all(a and any(c and all(map(_same, a, c)) for c in theirs) for a in ours):
            return None
    if not ranges or op.trip_count.scalar != -1:
        return None
    counts = list(dict.fromkeys(limit if start.scalar == 0 else b.sub(limit, start) for start, limit in ranges))
    count = b.cast(counts[0], i64)
    for other in counts[1:]:
        count = b.minimum(count, b.cast(other, i64))
    loop.trip_count = count if _lower_bound(count) >= 0 else b.maximum(count, 0)
    loop.initial_condition = b.const(True)
    op.body.set_input(loop.condition, 0, loop.body.const(True))
    return loop.rebuilt()


def _has_length(x: Value, length: Value) -> bool:
    """Whether `x` has this many rows however the IR is reshaped."""
    dim = x.shape[0]
    if isinstance(dim, int):
        return x.tensor is not None and length.ints == (dim,)
    return dim == length.entries()[0] and shape_agnostic(x).shape[0] == shape_agnostic_entries(length)[0]


def _uncast(index: Value) -> Value:
    op = index.producer
    return (
        op.x
        if isinstance(op, Convert) and op.x.dtype.kind == index.dtype.kind == "i" and index.dtype.itemsize >= 4
        else index
    )


@rule(Loop)
def slice_rows(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop(x) { Gather(x, iteration) } -> Loop(x as a sliced input) { Squeeze(slice) }"""
    loop = LoopParts(b, op)
    counters = loop.iteration_counters() if loop.is_counted else []
    gathers = [x for x in op.body if isinstance(x, Gather) and _uncast(x.indices) in counters and x.x in loop.invariant]
    gathers = [gather for gather in gathers if gather.x.dtype != string]  # a Loop cannot slice strings
    gathers = [
        gather for gather in gathers if gather.along() == 0 and _is_long_enough(loop.invariant[gather.x], op.trip_count)
    ]
    for gather in gathers:
        tensor, loop.body.origin = loop.invariant[gather.x], gather.origin
        rows = tensor if _has_length(tensor, op.trip_count) else b.slice(tensor, 0, 0, op.trip_count)
        op.body.replace(gather.output, loop.row_of(rows))
    return loop.rebuilt() if gathers else None


def _is_long_enough(x: Value, trip_count: Value) -> bool:
    """An out-of-range index is an error in TensorFlow, so only one that is provably out of range matters."""
    return dims.high(x.shape[0]) >= dims.low(trip_count.entries()[0])


@rule(Loop)
def scan_rows(b: Builder, op: Loop) -> list[Value | None] | None:
    """Loop { rows = SetRow(rows, iteration, item) } -> Loop { Unsqueeze(item) as a concatenated output }

    This avoids copying all the rows in every iteration.
    """
    loop = LoopParts(b, op)
    counters = loop.iteration_counters() if loop.is_counted else []
    for each in loop.carried:
        match each.next_value.producer:
            case SetRow(rows, index, item, grows) if rows is each.current and _uncast(index) in counters:
                private = len(rows.uses) == len(each.next_value.uses) == 1
                if private and item.dtype != string and item.shape == each.initial.shape[1:] and is_zeros(each.initial):
                    loop.carried.remove(each)
                    key = loop.scan(item)
                    outputs = loop.rebuilt()
                    outputs[each.final.index] = _as_rows(b, loop.stacks[key], each.initial, op.trip_count, grows)
                    return outputs
    return None


def _as_rows(b: Builder, stack: Value, zeros: Value, trip_count: Value, grows: bool) -> Value:
    shape = zeros.producer.target if isinstance(zeros.producer, Broadcast) else b.shape_of(zeros)
    if _lower_bound(trip_count) < 1:
        stack = b(Scanned(stack, b.vector([trip_count, b.slice(shape, 0, 1, None)])))
    if _has_length(zeros, trip_count) or (grows and zeros.shape[0] == 0 and zeros.tensor):
        return stack
    return b.pad(
        stack, [0] * stack.rank, [b.maximum(b.sub(b.gather(shape, 0), trip_count), 0), *[0] * (stack.rank - 1)]
    )


@rule(Loop)
def bypass_loop(b: Builder, op: Loop) -> list[Value | None] | None:
    """Compute the outputs that need no Loop outside it.

    Loop { i = Add(i, 1) } -> Add(initial, trip_count)
    Loop { scan output = slice of x } -> x
    Loop { carried = slice of x } -> the last row of x
    """
    loop = LoopParts(b, op)
    if not loop.is_counted:
        return None
    for each in loop.carried:
        if each.final.uses and each.counts_up():
            loop.replacements[each.final] = b.add(each.initial, b.cast(op.trip_count, each.initial.dtype))
        elif each.final.uses and not each.current.uses and (rows := _last_rows(b, loop, each)):
            loop.replacements[each.final] = b.gather(rows, b.sub(b.dim(rows, 0), 1))
    for result, output in loop.scanned.items():
        if output and output.uses and (rows := _stacked_slices(b, loop, result.inputs[0])):
            loop.replacements[output] = b.squeeze(rows, [1])
    return loop.rebuilt() if loop.replacements else None


def _last_rows(b: Builder, loop: LoopParts, each: Carried) -> Value | None:
    """The last iteration's value, after a row of zeros in case the loop never iterates."""
    same_shape = each.initial.shape == each.current.shape
    rows = _stacked_slices(b, loop, each.next_value) if same_shape and is_zeros(each.initial) else None
    return rows and b.pad(b.slice(rows, 0, -1, None), [1, *[0] * (rows.rank - 1)], [0] * rows.rank)


def _stacked_slices(b: Builder, loop: LoopParts, value: Value) -> Value | None:
    """`value` stacked over all iterations, if it is only a Squeeze or Unsqueeze of a sliced input."""
    match value:
        case Value(Squeeze(row, Value(ints=(0,)))) if row in loop.sliced:
            return loop.sliced[row]
        case Value(Unsqueeze(inner, Value(ints=(0,)))) if rows := _stacked_slices(b, loop, inner):
            return b.unsqueeze(rows, [1])
    return b.unsqueeze(loop.sliced[value], [1]) if value in loop.sliced else None


@rule(Scanned)
def eliminate_scanned_without_loop(b: Builder, op: Scanned) -> Value | None:
    """Scanned(rows) -> rows, once they no longer come from a Loop."""
    return None if isinstance(op.rows.producer, Loop) else op.rows


@rule(SetRow)
def set_only_row(b: Builder, op: SetRow) -> Value | None:
    """SetRow(list of one, 0, item) -> Unsqueeze(item)"""
    return b.unsqueeze(op.item, [0]) if _sets_only_row(op, op.rows) else None


def _sets_only_row(op: SetRow, initial: Value) -> bool:
    return op.rows.shape == (1, *op.item.shape) and op.index.scalar == 0 and shape_agnostic(initial).shape[0] == 1


@rule(Gather)
def gather_every_row(b: Builder, op: Gather) -> Value | None:
    """Gather(x, Range(0, n, 1)) -> x, or Slice(x, 0, n). TensorArray.stack produces this."""
    match op.indices if op.x.dtype != string else None:  # the CPU plugin cannot slice strings
        case Value(Range(Value(scalar=0), stop, Value(scalar=1))) if op.along() == 0 and not op.batch_dims:
            return op.x if _has_length(op.x, stop) else b.slice(op.x, 0, 0, b.maximum(stop, 0))
    return None
