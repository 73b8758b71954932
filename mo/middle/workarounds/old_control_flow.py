"""Work-arounds for If and Loop that only earlier releases of OpenVINO need."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.dims import high, low, provably_different, provably_equal
from mo.ir.op import Op
from mo.ir.types import i64, is_static, string
from mo.ir.value import Value
from mo.middle.workarounds.constant_folding import has_dynamic_dim, is_opaque_zero, opaque_zero, with_dynamic_dim
from mo.middle.workarounds.cpu_kernels import with_spare_elements
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import If, Loop
from mo.ops.elementwise import Add, Convert, LogicalAnd, Multiply
from mo.ops.movement import Concat, Gather, Pad, Slice
from mo.ops.shape import Range, ShapeOf, View


@workaround(If, seen_in="2025.4", fixed_in="2026.2")
def give_branches_different_shapes(b: Builder, op: If) -> list[Value] | None:
    """If(then: x, else: y) -> Gather(If(then: x as 1 row, else: y padded to 2 rows), 0)

    The CPU plugin updates the number of bytes that a branch copies out only if the output's shape changes. So after
    the other branch has given the same shape, it copies too few or too many.
    """
    pairs = zip(op.outputs, op.then_body.outputs, op.else_body.outputs, strict=True)
    chosen = [
        n
        for n, (output, x, y) in enumerate(pairs)
        if not is_static(output.shape) and x.dtype != string and not any(map(provably_different, x.shape, y.shape))
    ]
    if not chosen:
        return None
    bodies = op.then_body.duplicate(), op.else_body.duplicate()
    for extra, body in enumerate(bodies):
        inner = Builder(body)
        inner.origin = op.origin
        for n in chosen:
            x = body.outputs[n]
            row = inner.unsqueeze(x, [0])
            body.set_input(body.results[n], 0, inner.pad(row, [0] * row.rank, [1] + [0] * x.rank) if extra else row)
    outputs = b.multi(op.replace(then_body=bodies[0], else_body=bodies[1]))
    return [b.gather(_kept_alive(b, x), 0) if n in chosen else x for n, x in enumerate(outputs)]


def _kept_alive(b: Builder, x: Value) -> Value:
    """The Slice of `keep_if_outputs_alive`, which has run already."""
    return b.slices(x, range(x.rank), [0] * x.rank, b.shape_of(x))


@workaround(Loop, seen_in="2026.2", fixed_in="2026.4", device="any")
def make_initial_dims_dynamic(b: Builder, op: Loop) -> Sequence[Value] | None:
    """Loop(initial value with a static dimension that the body changes) -> Loop(the same with a dynamic one)

    OpenVINO keeps the initial dimension for every iteration if the body's result is compatible with it, as a dynamic
    one is. So a list that starts empty stays empty.
    """
    data = next((x for x in b.graph.inputs if x.dtype != string and 0 not in x.shape), None)
    if data is None:
        return None
    operands, zero = list(op.operands), None
    for n, own in enumerate(op.body.inputs[: op.carried]):
        for axis, later in enumerate(own.shape):
            x = operands[n]
            is_narrower = low(x.shape[axis]) > low(later) or high(x.shape[axis]) < high(later)
            if is_narrower and not _was_made_dynamic(x, axis):
                zero = zero or opaque_zero(b, data)
                operands[n] = _made_dynamic(b, x, axis, zero)
    return b.multi(op.replace(operands=tuple(operands))) if zero else None


def _made_dynamic(b: Builder, x: Value, axis: int, zero: Value) -> Value:
    """An empty Gather gets the form of `fix_empty_gather`, which has run already."""
    result = with_dynamic_dim(b, x, axis, zero)
    return with_spare_elements(b, result.producer, ports=(0, 1)) if 0 in x.shape else result


def _was_made_dynamic(x: Value, axis: int) -> bool:
    match x.producer:
        case Slice(Value(Gather(Value(Pad(inner)), Value(Pad(Value(Range(_, Value(Add(zero)))))), along))):
            return is_opaque_zero(zero) and (along.ints == (axis,) or _was_made_dynamic(inner, axis))
    return has_dynamic_dim(x, axis)


@workaround(Loop, seen_in="2026.2", fixed_in="2026.4")
def pass_initial_values_around_loop(b: Builder, op: Loop) -> list[Value] | None:
    """Loop(initial) -> Loop(initial) if it iterates, else initial

    After no iterations, the CPU plugin gives the shape and the values of an earlier inference.
    """
    if op.condition.scalar and op.trip_count.scalar:
        return None
    chosen = [n for n, output in enumerate(op.outputs[: op.carried]) if not all(map(_chooses, output.consumers))]
    if not chosen:
        return None
    iterates = b.cast(b.logical_and(op.condition, b.not_equal(op.trip_count, 0)), i64)
    if iterates.scalar is not None:
        return None
    outputs = b.multi(op.replace())
    return [_choose(b, iterates, op.operands[n], x) if n in chosen else x for n, x in enumerate(outputs)]


def _choose(b: Builder, index: Value, first: Value, second: Value) -> Value:
    """`(first, second)[index]`, for values whose shapes may differ."""
    if first.shape == second.shape and is_static(first.shape):
        return b.gather(b.stack([first, second], 0), index)
    shape = [
        b.dim(first, axis)
        if provably_equal(*pair)
        else b.select(b.equal(index, 0), b.dim(first, axis), b.dim(second, axis))
        for axis, pair in enumerate(zip(first.shape, second.shape, strict=True))
    ]
    both = b.concat([b.reshape(first, [-1]), b.reshape(second, [-1])], 0)
    stop = b.add(b.size_of(first), b.mul(index, b.size_of(second)))
    return b.reshape(b.slice(both, 0, b.mul(index, b.size_of(first)), stop), shape)


def _chooses(op: Op) -> bool:
    """Whether `op` is where `_choose` reads its second value."""
    if isinstance(op, ShapeOf):
        return any(isinstance(x, View) and _chooses(x) for x in op.x.consumers)
    match op.outputs[0].consumers if isinstance(op, View) else None:
        case [Concat((_, _), 0) as both]:
            match both.output.consumers:
                case [Gather(_, index)] | [Slice(_, Value(View(Value(Multiply(index)))))]:
                    return isinstance(index.producer, Convert) and isinstance(index.producer.x.producer, LogicalAnd)
    return False
