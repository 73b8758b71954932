"""Sequence ops that the CPU plugin runs more slowly than their steps. This is tuning: the answer is right without it.

The number of steps must be one that no reshape can change. The inputs of all steps are projected at once.
"""

from __future__ import annotations

from mo.ir.types import is_static, static
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.activation import Sigmoid, Tanh
from mo.ops.builder import Builder
from mo.ops.movement import Gather, Split, VariadicSplit
from mo.ops.recurrent import GRUSequence, LSTMSequence
from mo.ops.shape import Broadcast
from mo.ops.shape_agnostic import shape_agnostic

_MOST_STEPS = 256  # each adds to the time that compiling takes
_FEWEST_DYNAMIC_UNITS = 96  # with dynamic shapes, each layer's overhead outweighs the gain for fewer
_FEWEST_SAVED_PRODUCTS = 2**17  # in each step, to pay for its layers


@workaround(GRUSequence, seen_in="2026.5", tuning=True)
def unroll_gru(b: Builder, op: GRUSequence) -> list[Value] | None:
    """GRUSequence(x) -> MatMul(x), and three MatMuls of the state for each step

    Without `linear_before_reset`, the kernel takes up to three times as long for a small batch.
    """
    units = op.hidden_size
    if op.linear_before_reset or op.activations != ("sigmoid", "tanh") or not (steps := _fixed_steps(op)):
        return None
    if not is_static(op.x.shape) and units < _FEWEST_DYNAMIC_UNITS:
        return None
    if units == 1:
        return None  # the plugin fuses a chain of MatMuls this narrow, and then fails to compile some batch sizes
    weights, recurrent, biases = (_pieces(b, b.squeeze(x, [0]), 0, 3) for x in op.inputs[3:])
    rows = b.reshape(b.transpose(op.x, [1, 0, 2]), [-1, *static(op.weights.shape[2:])])
    inputs = [_pieces(b, _dense(b, rows, *gate), 0, steps) for gate in zip(weights, biases, strict=True)]
    hidden, outputs = b.squeeze(op.hidden, [1]), []
    for update_input, reset_input, content_input in _in_order(op, list(zip(*inputs, strict=True))):
        update = b(Sigmoid(_dense(b, hidden, recurrent[0], update_input)))
        reset = b(Sigmoid(_dense(b, hidden, recurrent[1], reset_input)))
        content = b(Tanh(_dense(b, b.mul(reset, hidden), recurrent[2], content_input)))
        hidden = b.add(b.mul(update, hidden), b.mul(b.sub(1, update), content))
        outputs.append(hidden)
    return _results(b, op, outputs, hidden)


@workaround(LSTMSequence, seen_in="2026.5", tuning=True)
def unroll_embedded_lstm(b: Builder, op: LSTMSequence) -> list[Value] | None:
    """LSTMSequence(Gather(table, ids)) -> Gather(MatMul(table), ids), and a MatMul of the state for each step

    The kernel cannot skip the projection of its input, which for a small vocabulary is done while converting.
    """
    embedding = op.x.producer
    if isinstance(embedding, VariadicSplit) and len(embedding.outputs) == 1:
        embedding = embedding.x.producer
    if not isinstance(embedding, Gather) or embedding.x.tensor is None or embedding.x.rank != 2 or embedding.along():
        return None
    if op.activations != ("sigmoid", "tanh", "tanh") or not is_static(op.x.shape) or not (steps := _fixed_steps(op)):
        return None
    (words, features), (batch, _, _), width = static(embedding.x.shape), static(op.x.shape), 4 * op.hidden_size
    if words > features or batch * features * width < _FEWEST_SAVED_PRODUCTS:
        return None  # the new table would be larger than the weights, or save too little
    weights, recurrent, bias = (b.squeeze(x, [0]) for x in op.inputs[4:])
    ids = b(VariadicSplit(embedding.indices, b.const(1), b.ints([steps])))  # fails if reshaped to another length
    projected = b.gather(_dense(b, embedding.x, weights, bias), b.transpose(ids, [1, 0]))
    hidden, cell, outputs = b.squeeze(op.hidden, [1]), b.squeeze(op.cell, [1]), []
    for x in _in_order(op, _pieces(b, projected, 0, steps)):
        forget, admit, content, output = _pieces(b, _dense(b, hidden, recurrent, b.squeeze(x, [0])), 1, 4)
        cell = b.add(b.mul(b(Sigmoid(forget)), cell), b.mul(b(Sigmoid(admit)), b(Tanh(content))))
        hidden = b.mul(b(Sigmoid(output)), b(Tanh(cell)))
        outputs.append(hidden)
    return _results(b, op, outputs, hidden, cell)


def _fixed_steps(op: GRUSequence | LSTMSequence) -> int | None:
    """The number of steps that every row takes, if the op is plain enough to unroll."""
    steps, lengths = shape_agnostic(op.x).shape[1], op.lengths.producer
    if not isinstance(steps, int) or not 0 < steps <= _MOST_STEPS or op.clip or op.direction == "bidirectional":
        return None
    if any(x.tensor is None for x in op.inputs[-3:]) or not isinstance(lengths, Broadcast):
        return None
    return steps if shape_agnostic(lengths.x).known_ints == (steps,) else None


def _dense(b: Builder, x: Value, weights: Value, addend: Value) -> Value:
    return b.add(b.matmul(x, weights, transpose_b=True), addend)


def _pieces(b: Builder, x: Value, axis: int, count: int) -> list[Value]:
    return list(b.multi(Split(x, b.const(axis), count))) if count > 1 else [x]


def _in_order(op: GRUSequence | LSTMSequence, steps: list) -> list:
    return steps[::-1] if op.direction == "reverse" else steps


def _results(b: Builder, op: GRUSequence | LSTMSequence, outputs: list[Value], *finals: Value) -> list[Value]:
    joined = b.reshape(b.concat(_in_order(op, outputs), 1), [-1, 1, len(outputs), op.hidden_size])
    return [joined, *(b.unsqueeze(x, [1]) for x in finals)]
