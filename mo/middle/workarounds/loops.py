"""Work-arounds for the ways in which OpenVINO mishandles a Loop or an If."""

from __future__ import annotations

import functools
import operator

from mo.ir.dims import high, low
from mo.ir.op import Op
from mo.ir.types import f32, i32, is_static, string
from mo.ir.value import Value
from mo.middle.workarounds.barriers import copied, is_copy
from mo.middle.workarounds.constant_folding import has_dynamic_dim, is_opaque_zero, opaque_zero, with_dynamic_dim
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import If, Loop
from mo.ops.convolution import AnyConvolution
from mo.ops.elementwise import Convert, LogicalOr, NotEqual, Pointwise, Select, Subtract
from mo.ops.indexing import ScatterNDUpdate
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.parameter import Result
from mo.ops.reduction import Reduction
from mo.ops.rows import ScatterUpdate
from mo.ops.shape import Broadcast, MappedBroadcast, ShapeOf, Transpose, View

_MAY_WORK_IN_PLACE = (
    View,
    Convert,
    Transpose,
    Broadcast,
    MappedBroadcast,
    Split,
    VariadicSplit,
    Slice,
    Gather,
    Pad,
    Tile,
    Reduction,
)


@workaround(seen_in="2026.5")
def copy_swapped_carried_values(b: Builder) -> None:
    """Result(another carried input) -> Result(copy(that input)), in a Loop's body

    Carried values are updated one by one, so a value that becomes another may have been overwritten already.
    """
    for op in b.graph:
        if not isinstance(op, Loop):
            continue
        body, carried = Builder(op.body), dict.fromkeys(op.body.inputs[: op.carried])
        for own, result in zip(carried, op.body.results[1:], strict=False):
            source = value = result.inputs[0]
            while isinstance(source.producer, _MAY_WORK_IN_PLACE) and not is_copy(source):
                source = source.producer.inputs[0]
            if source is not own and source in carried:
                body.origin = op.origin
                op.body.set_input(result, 0, copied(body, value))


@workaround(seen_in="2026.5")
def copy_loop_invariants(b: Builder) -> None:
    """Op(invariant) -> Op(copy(invariant)), in a Loop's body

    An op may compute in place in the invariant's memory, which changes it for the next iteration.
    """
    for op in b.graph:
        if not isinstance(op, Loop):
            continue
        body, shared = Builder(op.body), set(op.body.inputs[op.carried + op.sliced :])
        for inner in op.body.ordered():
            if _is_own_work(inner):
                continue
            if isinstance(inner, _MAY_WORK_IN_PLACE) and inner.inputs[0] in shared:
                shared.update(inner.outputs if _may_be_a_view(inner) else ())
            elif not isinstance(inner, ShapeOf | MatMul | AnyConvolution | Gather):
                for port, x in enumerate(inner.inputs):
                    if x in shared and any(_may_overwrite(y, x) for y in inner.outputs):
                        body.origin = inner.origin
                        op.body.set_input(inner, port, copied(body, x))


def _is_own_work(op: Op) -> bool:
    """Whether `op` fills a copy or gives an opaque zero, neither of which writes to an invariant."""
    if isinstance(op, Concat | Pad):
        return all(isinstance(consumer, Gather) and is_copy(consumer.output) for consumer in op.output.consumers)
    return isinstance(op, Subtract) and is_opaque_zero(op.output)


def _may_overwrite(result: Value, x: Value) -> bool:
    if isinstance(result.producer, ScatterUpdate | ScatterNDUpdate):
        return x is result.producer.x
    if not x.producer.inputs:  # the body's own inputs are safe, except that the CPU plugin views a scalar as a vector
        return not x.rank and result.type == x.type and isinstance(result.producer, Pointwise)
    return (result.dtype, result.rank) == (x.dtype, x.rank) or not is_static(result.shape)  # a reshape may equal them


def _may_be_a_view(op: Op) -> bool:
    return not isinstance(op, Gather) or op.indices.tensor is not None


def _surely_starts(op: Loop) -> bool:
    return bool(op.condition.scalar and op.trip_count.scalar)


def _opaque_zero(b: Builder, condition: Value, carried: Value) -> Value:
    """A zero that OpenVINO cannot fold, because it comes from the data."""
    return opaque_zero(b, carried if condition.scalar is not None else condition)


def _carries_static_dim(op: Loop) -> bool:
    return any(isinstance(dim, int) for x in op.body.outputs[1 : 1 + op.carried] for dim in x.shape)


def _self_dependent(op: Loop) -> set[Value]:
    """The carried values whose next value depends on the present one."""
    carried = op.body.inputs[: op.carried]
    sources = {own: 1 << n for n, own in enumerate(carried)}  # one bit for each
    for inner in op.body.ordered():
        if bits := functools.reduce(operator.or_, (sources.get(x, 0) for x in inner.inputs), 0):
            sources.update(dict.fromkeys(inner.outputs, bits))
    pairs = zip(carried, op.body.outputs[1:], strict=False)
    return {own for own, next_value in pairs if sources.get(next_value, 0) & sources[own]}


@workaround(seen_in="2026.5", device="any")
def make_carried_dims_dynamic(b: Builder) -> None:
    """Result(x) -> Result(Gather(x, Range(dimension + opaque zero))), in a Loop's body

    Shape inference gives a Loop's output the shape of the body's result. After zero iterations the output is the
    initial value, and if that has another shape the inference fails.
    """
    for op in b.graph:
        if not isinstance(op, Loop) or _surely_starts(op):
            continue
        body, condition = Builder(op.body), op.body.outputs[0]
        body.origin, may_not_start = op.origin, not op.sliced or op.trip_count.known is None
        # Equal dimensions that have nothing to do with each other may differ once the IR is reshaped.
        related = _self_dependent(op) if may_not_start and _carries_static_dim(op) else set(op.body.inputs)
        for initial, own, result in zip(op.operands[: op.carried], op.body.inputs, op.body.results[1:], strict=False):
            value, zero = result.inputs[0], None
            is_unrelated = own not in related
            for axis, (first, later) in enumerate(zip(initial.shape, value.shape, strict=True)):
                is_narrower = low(later) > low(first) or high(later) < high(first)
                if (is_narrower or (is_unrelated and isinstance(later, int))) and not _was_made_dynamic(value, axis):
                    zero = zero or _opaque_zero(body, condition, own)
                    value = with_dynamic_dim(body, value, axis, zero)
                    op.body.set_input(result, 0, value)


def _was_made_dynamic(value: Value, axis: int) -> bool:
    """Also behind what `read_every_carried_value` adds."""
    match value.producer:
        case Select(Value(NotEqual(zero)), _, inner) | LogicalOr(Value(NotEqual(zero)), inner) if is_opaque_zero(zero):
            value = inner
    return has_dynamic_dim(value, axis)


@workaround(seen_in="2026.5")
def read_every_carried_value(b: Builder) -> None:
    """Result(x) -> Result(Select(opaque false from the carried input, 0, x)), in a Loop's body

    After zero iterations, the output is stale for a carried value that the body never reads.
    """
    for op in b.graph:
        if not isinstance(op, Loop) or _surely_starts(op):
            continue
        body = Builder(op.body)
        body.origin = op.origin
        for own, result, output in zip(op.body.inputs[: op.carried], op.body.results[1:], op.outputs, strict=False):
            if output.uses and all(isinstance(x, ShapeOf) for x in own.consumers):
                never = body.not_equal(_opaque_zero(body, body.const(True), own), 0)
                value = result.inputs[0]
                chosen = body.logical_or(never, value) if value.dtype == never.dtype else body.select(never, 0, value)
                op.body.set_input(result, 0, chosen)


@workaround(seen_in="2026.5")
def keep_if_outputs_alive(b: Builder) -> None:
    """Op(If) -> Op(Slice(If, everything))

    A dynamic output of an If may be freed before it is read, when memory is resized for later layers. The inputs of a
    layer whose shape depends on data, such as this Slice, are kept.
    """
    for op in [op for op in b.graph if isinstance(op, If)]:
        b.origin = op.origin
        for output in op.outputs:
            uses = [
                (consumer, port)
                for consumer, port in output.uses
                if not _needs_no_memory(consumer) and not _keeps_alive(consumer)
            ]
            if uses and output.rank and output.dtype != string:
                whole = b.slices(output, range(output.rank), [0] * output.rank, b.shape_of(output))
                for consumer, port in uses:
                    b.graph.set_input(consumer, port, whole)


def _keeps_alive(consumer: Op) -> bool:
    match consumer:
        case Slice(x, _, Value(ShapeOf(same))):
            return x is same
    return False


def _needs_no_memory(consumer: Op) -> bool:
    """A model's output, unlike a body's, has memory of its own, unless the CPU plugin computes it in another type."""
    is_output = isinstance(consumer, Result) and bool(consumer.names)
    return isinstance(consumer, ShapeOf) or (is_output and consumer.inputs[0].dtype in (f32, i32))
