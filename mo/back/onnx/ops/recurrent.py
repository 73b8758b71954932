"""Recurrent layers. ONNX Runtime takes only time-major sequences."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import low
from mo.ir.types import TensorType, i32, static
from mo.ir.value import Value
from mo.ops.movement import Concat
from mo.ops.recurrent import AnySequence, GRUSequence, LSTMSequence, RNNSequence
from mo.ops.shape import Broadcast, View

_LSTM_GATES = 1, 3, 0, 2  # ONNX's input, output, forget and cell, among ours


@translates(LSTMSequence)
def lstm(b: OnnxBuilder, op: LSTMSequence) -> Sequence[Value]:
    def reordered(x: Value) -> Value:
        return b.concat([b.slice(x, 1, n * op.hidden_size, (n + 1) * op.hidden_size) for n in _LSTM_GATES], 1)

    weights, recurrent, bias = map(reordered, (op.weights, op.recurrent_weights, op.bias))
    return _layer(b, op, "LSTM", [weights, recurrent, _with_zeros(b, bias)], [op.hidden, op.cell])


@translates(GRUSequence)
def gru(b: OnnxBuilder, op: GRUSequence) -> Sequence[Value]:
    size = 3 * op.hidden_size
    if op.linear_before_reset:
        zeros = b.full([static(op.bias.shape)[0], 2 * op.hidden_size], 0, op.bias.dtype)
        bias = b.concat([b.slice(op.bias, 1, 0, size), zeros, b.slice(op.bias, 1, size, None)], 1)
    else:
        bias = _with_zeros(b, op.bias)
    weights = [op.weights, op.recurrent_weights, bias]
    return _layer(b, op, "GRU", weights, [op.hidden], linear_before_reset=int(op.linear_before_reset))


@translates(RNNSequence)
def rnn(b: OnnxBuilder, op: RNNSequence) -> Sequence[Value]:
    return _layer(b, op, "RNN", [op.weights, op.recurrent_weights, _with_zeros(b, op.bias)], [op.hidden])


def _with_zeros(b: OnnxBuilder, bias: Value) -> Value:
    """ONNX has a second bias, for the recurrent weights."""
    return b.concat([bias, b.full(list(static(bias.shape)), 0, bias.dtype)], 1)


def _layer(
    b: OnnxBuilder, op: AnySequence, name: str, weights: list[Value], states: list[Value], **attrs: Any
) -> Sequence[Value]:
    batch, directions, steps, size = op.output.shape
    attrs |= {"hidden_size": op.hidden_size, "direction": op.direction} | ({"clip": float(op.clip)} if op.clip else {})
    if op.activations != type(op).activations:
        attrs["activations"] = [activation.title() for activation in op.activations] * static([directions])[0]
    x, initial = b.transpose(op.x, [1, 0, 2]), [b.transpose(state, [1, 0, 2]) for state in states]
    like = [TensorType(x.dtype, (steps, directions, batch, size)), *(state.type for state in initial)]
    y, *final = b.nodes(name, x, *weights, b.cast(op.lengths, i32), *initial, like=like, **attrs)
    if low(steps) < 1:  # after no steps, ONNX Runtime's final state is zeros
        is_empty = b.equal(b.dim(op.x, 1), 0)
        final = [
            z if _is_zeros(x) else b.select(is_empty, a, z) for x, a, z in zip(states, initial, final, strict=True)
        ]
    return [b.transpose(y, [2, 1, 0, 3]), *(b.transpose(state, [1, 0, 2]) for state in final)]


def _is_zeros(x: Value) -> bool:
    if isinstance(x.producer, Broadcast | View | Concat):
        return all(map(_is_zeros, x.producer.inputs if isinstance(x.producer, Concat) else x.producer.inputs[:1]))
    return x.tensor is not None and not x.tensor.array().any()
