"""Recognises a recurrent cell by what it computes, however its MatMuls are concatenated, split and ordered."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mo.ir.types import static
from mo.ir.value import Value
from mo.middle.match.algebra import commuted_operands, input_of
from mo.middle.match.constants import is_all
from mo.ops.activation import Relu, Sigmoid, Tanh
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Multiply, Negative, Subtract
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Slice, Split, VariadicSplit

_MAX_DEPTH = 12  # ops between a gate and its MatMuls


class Linear(NamedTuple):
    """`sum(x @ weights[x]) + bias + sum(rest)`, of shape [batch, width]. The matrices and the bias are constants."""

    weights: dict[Value, Value]
    bias: Value
    rest: tuple[Value, ...] = ()


class Cell(NamedTuple):
    x: Value
    gates: list[Linear]  # in OpenVINO's order
    recurrent_bias: Value | None = None  # of a GRU with linear_before_reset
    activation: str = "tanh"  # of a cell with one gate


def linear(b: Builder, value: Value, depth: int = _MAX_DEPTH) -> Linear | None:
    """`value` as an affine function of the inputs of the MatMuls that compute it."""
    width = value.shape[-1] if value.rank == 2 else None
    if not isinstance(width, int) or not depth:
        return None
    zeros = b.const(np.zeros(width, value.dtype))
    match value.producer:
        case MatMul(x, matrix, False, transposed) if matrix.tensor is not None:
            return _matmul(b, x, b.transpose(matrix, [1, 0]) if transposed else b.capture(matrix), zeros)
        case Add() as op:
            terms = [_constant(b, x, zeros) or linear(b, x, depth - 1) for x in op.inputs]
            return _sum(b, *terms) if all(term and term.bias.shape == (width,) for term in terms) else None
        case Split(x) | VariadicSplit(x) | Slice(x) if (start := _first_column(value)) is not None:
            return _columns(b, linear(b, x, depth - 1), start, width)
    return Linear({}, zeros, (value,))


def _columns(b: Builder, full: Linear | None, start: int, width: int) -> Linear | None:
    if full is None or full.rest:
        return None
    weights = {x: b.slice(matrix, 1, start, start + width) for x, matrix in full.weights.items()}
    return Linear(weights, b.slice(full.bias, 0, start, start + width))


def _constant(b: Builder, value: Value, zeros: Value) -> Linear | None:
    if value.tensor is None or value.tensor.size not in (1, *value.shape[-1:]):
        return None
    return Linear({}, b.add(b.flatten(value), zeros))


def _sum(b: Builder, first: Linear | None, second: Linear | None) -> Linear | None:
    if first is None or second is None:
        return None
    both = {x: b.add(matrix, second.weights[x]) for x, matrix in first.weights.items() if x in second.weights}
    return Linear(first.weights | second.weights | both, b.add(first.bias, second.bias), first.rest + second.rest)


def _matmul(b: Builder, x: Value, matrix: Value, zeros: Value) -> Linear | None:
    op = x.producer
    pieces = op.parts if isinstance(op, Concat) and op.axis == 1 else (x,)
    widths = [piece.shape[1] for piece in pieces]
    unknown = [n for n, width in enumerate(widths) if not isinstance(width, int)]
    if len(unknown) > 1 or len(set(pieces)) < len(pieces):
        return None
    for n in unknown:
        widths[n] = matrix.shape[0] - sum(widths[:n] + widths[n + 1 :])
    edges = np.cumsum([0, *static(widths)]).tolist()
    rows = [b.slice(matrix, 0, *edges[n : n + 2]) for n in range(len(pieces))] if pieces[1:] else [matrix]
    return Linear(dict(zip(pieces, rows, strict=True)), zeros)


def _first_column(value: Value) -> int | None:
    """Where `value` starts in its op's input, if it is a contiguous range of that input's columns."""
    op = value.producer
    match op if value.rank == 2 else None:
        case Split(x, Value(ints=(1 | -1,))) | VariadicSplit(x, Value(ints=(1 | -1,)), Value(ints=tuple())):
            return (
                sum(static([piece.shape[1] for piece in op.outputs[: value.index]]))
                if isinstance(x.shape[1], int)
                else None
            )
        case Slice(x, Value(ints=(start,)), Value(ints=(_,)), Value(ints=(1,)), Value(ints=(1,))):
            return slice(start, None).indices(x.shape[1])[0] if isinstance(x.shape[1], int) else None
    return None


def _is_gate(value: Value) -> bool:
    """Whether `value` is a sigmoid, or some columns of one."""
    full = value if _first_column(value) is None else value.producer.inputs[0]
    return isinstance(full.producer, Sigmoid)


def _gate_preactivation(b: Builder, gate: Value) -> Linear | None:
    """The input of a gate's Sigmoid."""
    start, width, operand = _first_column(gate), gate.shape[-1], gate.producer.inputs[0]
    if start is None:
        return linear(b, operand)
    return _columns(b, linear(b, operand.producer.inputs[0]), start, width) if isinstance(width, int) else None


def _gated(value: Value) -> Iterator[tuple[Value, Value]]:
    """Each way to read `value` as `gate * data`."""
    return ((gate, data) for gate, data in commuted_operands(value, Multiply) if _is_gate(gate))


def _cell(gates: list[Linear | None], hidden: Value, recurrent_bias: Value | None = None) -> Cell | None:
    """The cell, if all its gates are functions of the state and of one input."""
    found = [gate for gate in gates if gate and not gate.rest and gate.bias.shape == hidden.shape[1:]]
    if len(found) < len(gates) or any(gate.weights.keys() != found[0].weights.keys() for gate in found):
        return None
    inputs = [x for x in found[0].weights if x is not hidden]
    return Cell(inputs[0], found, recurrent_bias) if len(inputs) == 1 and hidden in found[0].weights else None


def lstm_state(new_hidden: Value) -> Value | None:
    """The new cell state, if this is `sigmoid(gate) * tanh(state)`."""
    return next((state for _, data in _gated(new_hidden) if (state := input_of(data, Tanh))), None)


def lstm_cell(b: Builder, hidden: Value, new_hidden: Value, state: Value) -> Cell | None:
    """Match Sigmoid(o) * Tanh(Sigmoid(f) * state + Sigmoid(i) * Tanh(c))."""
    for output_gate, tanh_cell in _gated(new_hidden):
        for kept, added in commuted_operands(input_of(tanh_cell, Tanh) or tanh_cell, Add):
            forget_gate = next((gate for gate, data in _gated(kept) if data is state), None)
            for input_gate, candidate in _gated(added) if forget_gate and input_of(tanh_cell, Tanh) else ():
                if forget_gate and (content := input_of(candidate, Tanh)):
                    return _cell(
                        [
                            _gate_preactivation(b, forget_gate),
                            _gate_preactivation(b, input_gate),
                            linear(b, content),
                            _gate_preactivation(b, output_gate),
                        ],
                        hidden,
                    )
    return None


def _gru_update(hidden: Value, new_hidden: Value) -> tuple[Value, bool, Value] | None:
    """For `z * hidden + (1 - z) * candidate`: the gate, whether `z` is its complement, and the candidate."""
    for kept, added in commuted_operands(new_hidden, Add):
        for keep, old in commuted_operands(kept, Multiply):
            for take, candidate in commuted_operands(added, Multiply) if old is hidden else ():
                for gate, complement in (keep, take), (take, keep):
                    match complement.producer:
                        case Subtract(one, x) if x is gate and is_all(one, 1) and _is_gate(x):
                            return x, gate is take, candidate
    return None


def gru_cell(b: Builder, hidden: Value, new_hidden: Value) -> Cell | None:
    """Match z * hidden + (1 - z) * Tanh(candidate), with the reset gate before or after the recurrent MatMul."""
    blend = _gru_update(hidden, new_hidden)
    content = blend and input_of(blend[2], Tanh)
    if (
        not blend
        or not content
        or not (update := _gate_preactivation(b, blend[0]))
        or not (candidate := linear(b, content))
    ):
        return None
    if blend[1]:  # 1 - sigmoid(x) is sigmoid(-x)
        update = Linear({x: b(Negative(m)) for x, m in update.weights.items()}, b(Negative(update.bias)), update.rest)
    if len(candidate.rest) == 1:  # reset after the MatMul: tanh(... + r * (hidden @ R + bias))
        for reset, data in _gated(candidate.rest[0]):
            inner = linear(b, data)
            if inner and not inner.rest and list(inner.weights) == [hidden] and hidden not in candidate.weights:
                full = Linear(candidate.weights | inner.weights, candidate.bias)
                return _cell([update, _gate_preactivation(b, reset), full], hidden, inner.bias)
    for operand in candidate.weights if hidden not in candidate.weights else ():  # tanh(... + (r * hidden) @ R)
        for reset, data in _gated(operand):
            if data is hidden:
                weights = {hidden if x is operand else x: matrix for x, matrix in candidate.weights.items()}
                return _cell([update, _gate_preactivation(b, reset), candidate._replace(weights=weights)], hidden)
    return None


def simple_cell(b: Builder, hidden: Value, new_hidden: Value) -> Cell | None:
    """Match Tanh(x @ W + hidden @ R + bias), or Relu of it."""
    op = new_hidden.producer
    cell = _cell([linear(b, op.x)], hidden) if isinstance(op, Tanh | Relu) else None
    return cell and cell._replace(activation="tanh" if isinstance(op, Tanh) else "relu")
