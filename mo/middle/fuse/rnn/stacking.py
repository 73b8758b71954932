"""Joins the values that an unrolled RNN has for each step into the one tensor that they were cut from."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.types import normal_axis
from mo.ir.value import Value
from mo.middle.fuse.rnn.cells import lstm_state
from mo.middle.fuse.rnn.steps import is_equal
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Pointwise
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Slice, Split, VariadicSplit
from mo.ops.shape import Squeeze, Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic

_MAX_DEPTH = 6  # ops between a step's value and the tensor that it is cut from


def stacked(b: Builder, steps: Sequence[Value], depth: int = _MAX_DEPTH) -> Value | None:
    """Values of [batch, features] as one of [batch, steps, features], if that takes no op for each step."""
    if not depth or any(x.rank != 2 for x in steps):
        return None
    if not (first := _position(steps[0])):
        return _batched(b, steps, depth)
    source, axis, start = first
    if any(_position(x) != (source, axis, start + n) for n, x in enumerate(steps)):
        return None
    source, cut = b.move_axis(source, axis, 1), steps[0].producer.inputs[0].producer
    if isinstance(steps[0].producer, Squeeze) and isinstance(cut, Split):
        source = _with_length(b, source, cut.num_splits)
        if cut.num_splits == len(steps):
            return source
    return _with_length(b, b.slice(source, 1, start, start + len(steps)), len(steps))


def _with_length(b: Builder, x: Value, steps: int) -> Value:
    """`x` through an op that fails, as the unrolled ones would, if the IR is reshaped to another length.

    A Reshape would not do: OpenVINO does not count the elements of one that copies a dimension.
    """
    return x if shape_agnostic(x).shape[1] == steps else b(VariadicSplit(x, b.const(1), b.ints([steps])))


def _position(step: Value) -> tuple[Value, int, int] | None:
    """The tensor of which `step` is one index along an axis, that axis, and the index."""
    match step.producer:
        case Gather(x, Value(ints=(index,)) as indices) as op if not indices.rank and not op.batch_dims:
            return x, op.along(), index
        case Squeeze(piece, Value(ints=(axis,))):
            axis = normal_axis(axis, 3)
            match piece.producer:
                case Split(x, Value(ints=(along,))) if normal_axis(along, 3) == axis:
                    return x, axis, piece.index
                case Slice(x, Value(ints=(start,)), Value(ints=(stop,)), Value(ints=(1,)), Value(ints=(along,))):
                    if normal_axis(along, 3) == axis and 0 <= start == stop - 1:
                        return x, axis, start
    return None


def _batched(b: Builder, steps: Sequence[Value], depth: int) -> Value | None:
    """Op(x[0], constant), Op(x[1], constant), ... -> Op(x, constant), for an op that treats each row alone."""
    op = steps[0].producer
    is_dense = isinstance(op, MatMul) and not op.transpose_a and all(x.rank == 2 for x in op.inputs)
    if not (is_dense or isinstance(op, Pointwise) or (isinstance(op, Concat) and op.axis == 1)):
        return None
    others = [x.producer for x in steps[1:]]
    if any(
        type(x) is not type(op) or (len(x.inputs), x.attributes()) != (len(op.inputs), op.attributes()) for x in others
    ):
        return None
    inputs = []
    for port, operand in enumerate(op.inputs):
        column = [x.producer.inputs[port] for x in steps]
        if operand.rank == 2 and not (is_dense and port == 1):
            joined = stacked(b, column, depth - 1)
        else:
            joined = operand if all(is_equal(operand, x) for x in column) else None
        if joined is None:
            return None
        inputs.append(joined)
    return b.concat(inputs, 2) if isinstance(op, Concat) else b(op.with_inputs(inputs))


@rule(Concat)
def join_steps(b: Builder, op: Concat) -> Value | None:
    """Concat(x[0], x[1], ...) or Concat(Unsqueeze(x[0]), Unsqueeze(x[1]), ...) -> x, transposed or reshaped"""
    if len(op.parts) < 2:
        return None
    if op.output.rank == 2:
        rows = stacked(b, op.parts)
        if rows is None or not isinstance(width := rows.shape[2], int) or not width:
            return None
        if op.axis == 1:
            return b.reshape(rows, [0, len(op.parts) * width], special_zero=True)
        return b.reshape(b.transpose(rows, [1, 0, 2]), [-1, width])
    steps = [x.producer.x for x in op.parts if isinstance(x.producer, Unsqueeze) and x.producer.axes.ints == (op.axis,)]
    if len(steps) < len(op.parts):
        return None
    if rows := stacked(b, steps):
        return b.move_axis(rows, 1, op.axis)
    rows = stacked(b, steps[::-1])
    return rows and b.slice(b.move_axis(rows, 1, op.axis), op.axis, None, None, -1)


@rule(Split)
def unpack_states(b: Builder, op: Split) -> tuple[Value, ...] | None:
    """Split(Concat(cell, hidden)) -> cell, hidden, for an LSTM whose state is one tensor and not a tuple."""
    match op:
        case Split(Value(Concat(parts, 1), rank=2), Value(ints=(1,)), 2) if len(parts) == 2 and lstm_state(parts[1]):
            first, second = (shape_agnostic(x).shape[1] for x in parts)
            return tuple(parts) if first == second else None
    return None
