"""Rules that build round what OpenVINO's CPU device gets wrong, or runs needlessly slowly."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from mo.ir.dims import low
from mo.ir.op import Op
from mo.ir.types import boolean, i32, i64, is_float, is_integer, is_static, static
from mo.ir.value import Value
from mo.middle.generic import generic
from mo.middle.loop_parts import Carried, LoopParts
from mo.middle.rules import rule
from mo.ops.activation import Relu
from mo.ops.blocks import SpaceToBatch
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.elementwise import (
    Abs,
    Add,
    Binary,
    Ceiling,
    Convert,
    Divide,
    Floor,
    IsFinite,
    Multiply,
    Negative,
    Pointwise,
    Round,
    Select,
    Sign,
    Subtract,
    is_power_of_two,
)
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Split, VariadicSplit, WrappingGather
from mo.ops.normalization import MVN
from mo.ops.pooling import AvgPool, MaxPool
from mo.ops.reduction import ReduceProd, Reduction
from mo.ops.shape import Broadcast, MappedBroadcast, Transpose, View


@rule(Floor, Ceiling, Convert)
def round_true_quotient(b: Builder, op: Floor | Ceiling | Convert) -> Value | None:
    """The runtime divides floats through the reciprocal, and 41 * (1 / 41) rounds down to 0."""
    match op, op.x.producer:
        case _, Divide(x, y) if not is_float(x.dtype) or is_power_of_two(y):
            return None
        case Floor(), Divide(x, y):
            return _floored_quotient(b, x, y)
        case Ceiling(), Divide(x, y):
            return b(Negative(_floored_quotient(b, b(Negative(x)), y)))
        case Convert(quotient, dtype), Divide(x, y) if is_integer(dtype):
            return b.cast(b.mul(_floored_quotient(b, b(Abs(x)), b(Abs(y))), b(Sign(quotient))), dtype)
    return None


def _floored_quotient(b: Builder, x: Value, y: Value) -> Value:
    """FloorMod does divide. Where it is not finite, the quotient is 0 or is not finite either."""
    rest = b.mod(x, y)
    return b(Round(b.div(b.sub(x, b.select(b(IsFinite(rest)), rest, 0)), y)))


@rule(Divide)
def part_divisor_from_reduction(b: Builder, op: Divide) -> Value | None:
    """The CPU runtime may fuse `constant / reduced` into the reduction, and then computes `reduced / constant`."""
    dividend, divisor = op.inputs
    if not is_float(dividend.dtype) or (dividend.tensor is None and dividend.known is None):
        return None
    source = divisor.producer
    while isinstance(source, Pointwise | View | Transpose):
        data = [x for x in source.inputs if x.tensor is None]
        if len(data) != 1:
            return None
        source = data[0].producer
    return b.div(dividend, b.maximum(divisor, divisor)) if isinstance(source, Reduction) else None


@rule(Select)
def select_booleans_by_logic(b: Builder, op: Select) -> Value | None:
    """The CPU runtime may give a constant boolean branch another type than its fellow, and then fails to compile."""
    condition, then, otherwise = op.inputs
    if then.dtype != condition.dtype or (then.tensor is None and otherwise.tensor is None):
        return None
    return b.logical_or(b.logical_and(condition, then), b.logical_and(b.logical_not(condition), otherwise))


@rule(Concat)
def join_empty_parts(b: Builder, op: Concat) -> Value | None:
    """OpenVINO drops an empty part of a Concat even if it is empty along another axis, and so loses its length."""
    axis = op.axis % op.output.rank
    empty = next((x for x in op.parts if 0 in x.shape[:axis] + x.shape[axis + 1 :]), None)
    if empty is None:
        return None
    length = functools.reduce(b.add, (b.dim(x, axis) for x in op.parts))
    return b.reshape(empty, [length if n == axis else b.dim(empty, n) for n in range(empty.rank)])


def _only_samples(op: Op) -> bool:
    """OpenVINO moves the strides of such a convolution ahead of it, and so ahead of any padding that it has."""
    return isinstance(op, Convolution) and max(op.window()) == 1 and max(op.strides) > 1


@rule(Convolution)
def pad_before_sampling(b: Builder, op: Convolution) -> Value | None:
    if not _only_samples(op) or op.auto_pad != "explicit" or not any(op.pads_begin + op.pads_end):
        return None
    padded, none = b.pad(op.x, [0, 0, *op.pads_begin], [0, 0, *op.pads_end]), (0,) * len(op.strides)
    return b(op.replace(x=b.maximum(padded, padded), pads_begin=none, pads_end=none))


@rule(Convolution, GroupConvolution, AvgPool, MaxPool)
def part_pad_from_window(b: Builder, op: Convolution | GroupConvolution | AvgPool | MaxPool) -> Value | None:
    """OpenVINO fuses a Pad into the window after it, and forgets that window's SAME padding if a size is dynamic."""
    forgets = op.auto_pad.startswith("same") and not is_static(op.x.shape)
    if not forgets and not _only_samples(op):
        return None
    source = op.x.producer
    while isinstance(source, View | Transpose | Convert | Multiply | Add):  # which OpenVINO may fold away
        data = [x for x in source.inputs if x.tensor is None and x.known is None]
        if isinstance(source, Multiply | Add) and len(data) > 1:
            break
        source = (data or source.inputs)[0].producer
    return b(op.replace(x=b.maximum(op.x, op.x))) if isinstance(source, Pad) else None


@rule(Broadcast)
def keep_broadcast_empty(b: Builder, op: Broadcast) -> Value | None:
    """OpenVINO moves arithmetic ahead of a Broadcast whose axes are implied, and in doing so turns a size of 0 to 1."""
    result = op.output
    if op.mode != "numpy" or all(low(size) > 0 for size in result.shape):
        return None
    if not any(isinstance(reader, Pointwise | View) for reader in result.readers):
        return None
    return b(MappedBroadcast(op.x, op.target, b.ints(range(result.rank - op.x.rank, result.rank))))


@rule(SpaceToBatch)
def pad_before_space_to_batch(b: Builder, op: SpaceToBatch) -> Value | None:
    """The CPU runtime copies data into the padding when an axis is shorter than its block."""
    if all(pads.ints is not None and not any(pads.ints) for pads in (op.begin, op.end)):
        return None
    zeros = b.ints([0] * op.x.rank)
    return b(SpaceToBatch(b.pad(op.x, op.begin, op.end), op.block_shape, zeros, zeros))


@rule(Binary)
def add_axes_before_broadcasting(b: Builder, op: Binary) -> Value | None:
    """The runtime's own fusions take any constant of one element for a scalar, and lose the axes that it adds."""
    for x, constant in (op.x, op.y), (op.y, op.x):
        if constant.scalar is not None and x.tensor is None and constant.rank > x.rank:
            return b(op.with_inputs([b.to_rank(y, constant.rank) for y in op.inputs]))
    return None


@rule(Multiply)
def add_axes_to_slope(b: Builder, op: Multiply) -> Value | None:
    """OpenVINO may fuse this into a PRelu, which applies a vector of slopes along the second axis, not the last."""
    for x, slope in (op.x, op.y), (op.y, op.x):
        is_vector = slope.tensor is not None and slope.rank == 1 and slope.scalar is None
        if is_vector and x.rank > 2 and isinstance(x.producer, Relu | Negative | Subtract):
            return b.mul(x, b.to_rank(slope, x.rank))
    return None


@rule(Loop)
def gather_rows_beside_state(b: Builder, op: Loop) -> list[Value | None] | None:
    """The CPU runtime may put a static result in a sliced row's memory, and load the next row before carrying it."""
    if not op.sliced or not any(is_static(x.shape) for x in op.body.outputs[1 : 1 + op.carried]):
        return None
    loop = LoopParts(b, op)
    body = loop.body
    trip = body.parameter(op.origin, i64, ())
    body.result(body.add(trip, 1))
    loop.carried.append(Carried(b.const(0), trip, op.body.results[-1], trip))
    for row, whole in loop.sliced.items():
        op.body.replace(row, body.gather(body.capture(whole), body.unsqueeze(trip, [0])))
    return loop.rebuilt()


@rule(Gather)
def flatten_batched_gather(b: Builder, op: Gather) -> Value | None:
    """With batch_dims, a batch of one and a few indices, the CPU runtime reads outside its memory."""
    batch, axis = op.batch_dims, op.along()
    if not batch or isinstance(op, WrappingGather):
        return None
    x, leading = b.move_axis(op.x, axis, batch), b.dims(op.x, range(batch))
    count, length, extra = b.reduce(ReduceProd, leading, [0]), b.dim(x, batch), op.indices.rank - batch
    starts = b.reshape(b.mul(b.range(0, count), length), [leading, *[1] * extra])
    rows = b.reshape(x, [b.mul(count, length), b.dims(x, range(batch + 1, x.rank))])
    picked = b.gather(rows, b.add(b.cast(op.indices, i64), starts))
    indexed, between = range(batch, batch + extra), range(batch + extra, axis + extra)
    return b.transpose(picked, [*range(batch), *between, *indexed, *range(axis + extra, picked.rank)])


@rule(MVN)
def flatten_layer_norm(b: Builder, op: MVN) -> Value | None:
    """The runtime's kernel takes the last axis alone only up to rank 3, and otherwise spells the norm out again."""
    if op.x.rank <= 3 or op.axes.ints != (op.x.rank - 1,):
        return None
    rows = b(op.replace(x=b.reshape(op.x, [-1, b.dim(op.x, -1)]), axes=b.ints([1])))
    return b.reshape(rows, b.shape_of(op.x))


@rule(Select)
def part_integers_from_float_condition(b: Builder, op: Select) -> Value | None:
    """Fused with a comparison of floats, a Select rounds its integers through f32. An integer mask keeps them apart."""
    if not is_integer(op.then.dtype) or op.then.dtype.itemsize < 4 or not _comes_from_floats(op.condition):
        return None
    return b(op.replace(condition=b.not_equal(b.cast(op.condition, i32), 0)))


def _comes_from_floats(condition: Value, depth: int = 8) -> bool:
    op = condition.producer
    if not isinstance(op, Pointwise) or not depth:
        return isinstance(op, Pointwise) and is_float(op.inputs[0].dtype)
    return any(is_float(x.dtype) or (x.dtype == boolean and _comes_from_floats(x, depth - 1)) for x in op.inputs)


@rule(Gather)
def gather_nothing(b: Builder, op: Gather) -> Value | None:
    """The CPU runtime crashes while it compiles a Gather whose result is empty and of static shape."""
    result = op.output
    return (
        b.const(np.empty(static(result.shape), result.dtype)) if 0 in result.shape and is_static(result.shape) else None
    )


@rule(Split)
def hide_gates(b: Builder, op: Split) -> tuple[Value, ...] | None:
    """OpenVINO takes four gates of one product for an LSTM cell, and then mistakes any unusual activation in it."""
    match op:
        case Split(Value(Add(Value(MatMul()), _) | Add(_, Value(MatMul()))) as gates, Value(ints=(1 | -1,)), 4):
            if gates.rank == 2 and isinstance(width := generic(gates).shape[1], int):
                return b.multi(VariadicSplit(gates, op.axis, b.ints([width // 4] * 4)))
    return None


@rule(Convolution, GroupConvolution)
def turn_single_channel(b: Builder, op: Convolution | GroupConvolution) -> Value | None:
    """With AVX-512, the CPU runtime misreads one channel if a kernel strides only along rows and fits them once."""
    window, rank = op.window(), op.x.rank
    if len(window) < 2 or op.weights.shape[-len(window) - 1] != 1 or op.strides[-2] > 1:
        return None
    if min(window[-1], op.strides[-1]) == 1 or generic(op.output).shape[-2] == 1:
        return None

    def turned(items: Sequence[int]) -> tuple[int, ...]:
        return (*items[:-2], items[-1], items[-2])

    lists = {name: turned(getattr(op, name)) for name in ("strides", "pads_begin", "pads_end", "dilations")}
    x, weights = (b.transpose(operand, turned(range(operand.rank))) for operand in op.inputs)
    return b.transpose(b(op.replace(x=x, weights=weights, **lists)), turned(range(rank)))
