"""Finds what a recurrent layer or a loop over a sequence passes from one step to the next."""

from __future__ import annotations

from typing import NamedTuple

from mo.errors import UnsupportedError
from mo.ir.graph import needed_by
from mo.ir.op import Op
from mo.ir.value import Value
from mo.middle.match.loop_parts import Carried, LoopParts
from mo.ops.builder import Builder
from mo.ops.control import Loop, ReadValue
from mo.ops.elementwise import Convert, Pointwise
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Slice, Split, VariadicSplit
from mo.ops.pseudo import SetRow
from mo.ops.recurrent import AnySequence
from mo.ops.rows import ScatterUpdate
from mo.ops.shape import ShapeOf, Transpose, View

_BACKWARDS = "it reads its sequence from the end"


class State(NamedTuple):
    port: int  # the operand that is its initial value
    final: Value


def recurrent_states(op: Op) -> list[State]:
    """Those that start anew in each inference. Refuses a layer that could not go on where the last one stopped."""
    if isinstance(op, AnySequence):
        states = [State(n, op.outputs[n]) for n in range(1, len(op.outputs)) if not _is_variable(op.inputs[n])]
        if states and (op.direction != "forward" or _is_reversed(op.x, 1)):
            raise cannot_resume(op, _BACKWARDS)
        return states
    return _loop_states(LoopParts(Builder(op.graph), op)) if isinstance(op, Loop) else []


def cannot_resume(op: Op, reason: str) -> UnsupportedError:
    error = UnsupportedError(
        f"LowLatency2 cannot continue this layer from one inference to the next, because {reason}.",
        "Convert without LowLatency2 and pass whole sequences, or name the states to keep with MakeStateful.",
    )
    error.at(op.origin)
    return error


def _loop_states(loop: LoopParts) -> list[State]:
    op = loop.op
    if _is_inside_of_one_op(op):
        return []
    counters = {x.current.producer for x in loop.carried if x.current.dtype.kind == "i"}
    reads = [
        read
        for read in op.body
        if isinstance(read, Gather | Slice) and read.x in loop.invariant and counters & needed_by(read.inputs[1:])
    ]
    steps = {*reads, *(row.producer for row in loop.sliced)}
    states = [x for x in loop.carried if _is_state(x, steps) and not _is_variable(x.initial)]
    if not states or not steps:  # an iteration that reads no sequence starts anew, as Newton's method must
        return []
    sequences = [(x, 0) for x in loop.sliced.values()]
    for read in reads:
        if isinstance(read, Gather) and _unmoved(read.indices, View, Convert) in loop.iteration_counters():
            sequences.append((loop.invariant[read.x], read.along() or 0))
    if not sequences:
        raise cannot_resume(op, "it may not read its sequence in order")
    if any(_is_reversed(*sequence) for sequence in sequences):
        raise cannot_resume(op, _BACKWARDS)
    for state in states:
        if any(isinstance(a, int) and a != b for a, b in zip(state.initial.shape, state.current.shape, strict=True)):
            raise cannot_resume(op, "its state changes shape from step to step")
    return [State(2 + state.final.index, state.final) for state in states]


def _is_inside_of_one_op(op: Loop) -> bool:
    """Whether the Loop only computes an op such as a matrix inverse. That of a fused RNN op has an activation."""
    inner = [x for x in op.body if x.inputs]
    has_activation = any(x.type_name in ("Tanh", "ReLU") for x in inner)
    return all(x.origin == op.origin for x in inner) and not has_activation


def _is_state(carried: Carried, steps: set[Op]) -> bool:
    """Not a list of results, an unchanged value, or a counter."""
    current, next_value = carried.current, carried.next_value
    readers = [x for x in current.consumers if not isinstance(x, ShapeOf)]
    if next_value is current or all(isinstance(x, SetRow | ScatterUpdate) and x.inputs[0] is current for x in readers):
        return False
    return "float" in current.dtype.name or not steps.isdisjoint(needed_by([next_value]))


def _is_variable(x: Value) -> bool:
    return isinstance(_unmoved(x, View, Convert, Transpose, Slice, Gather, Split, VariadicSplit).producer, ReadValue)


def _unmoved(x: Value, *kinds: type[Op]) -> Value:
    while isinstance(x.producer, kinds):
        x = x.producer.inputs[0]
    return x


def _is_reversed(sequence: Value, time_axis: int) -> bool:
    """Follows the time axis back through the ops that treat each step alone."""
    pending, seen = [(sequence, time_axis)], set()
    while pending:
        x, axis = entry = pending.pop()
        if axis < 0 or entry in seen:
            continue
        seen.add(entry)
        match op := x.producer:
            case Transpose(source, Value(ints=tuple(order))):
                pending.append((source, order[axis]))
            case Slice(source, _, _, Value(ints=tuple(strides)), Value(ints=tuple(axes))):
                if dict(zip(axes, strides, strict=True)).get(axis, 1) < 0:
                    return True
                pending.append((source, axis))
            case Gather() if op.batch_dims and op.along() == axis:  # TensorFlow's ReverseSequence
                return True
            case Gather() if op.along() == 0 and axis < op.indices.rank:  # an embedding
                pending.append((op.indices, axis))
            case Pointwise() | Concat() | MatMul() | Convert():
                pending += [(source, axis - x.rank + source.rank) for source in op.inputs]
    return False
