"""cuDNN's recurrent layers.

Their one vector of parameters holds the input and the recurrent matrix of each layer and direction, and after all of
those the two biases of each.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mo.errors import ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.types import i32, static
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.activation import Relu, Sigmoid, Tanh
from mo.ops.builder import Builder
from mo.ops.recurrent import GRUSequence, LSTMSequence, full_lengths
from mo.ops.rows import ScatterUpdate

from ._rnn import gates, regrouped

_GATE_COUNTS = {"lstm": 4, "gru": 3, "rnn_relu": 1, "rnn_tanh": 1}


class _Pass(NamedTuple):
    """One direction of one layer."""

    kernel: Value
    recurrent_kernel: Value
    bias: Value
    recurrent_bias: Value
    units: int
    direction: str


@extractor(
    "CudnnRNN",
    "CudnnRNNV2",
    "CudnnRNNV3",
    limits="No projection, `skip_input` or dropout in training. The numbers of features, units and layers are static.",
)
def cudnn_rnn(
    b: Builder, node: SourceNode, x: Value, hidden: Value, cell: Value, params: Value, lengths: Value | None = None
) -> list[Value]:
    mode = node.text("rnn_mode")
    order = [1, 0, 2] if node.flag("time_major", True) else [0, 1, 2]
    x = b.transpose(x, order)
    states = [b.transpose(state, order) for state in ([hidden, cell] if mode == "lstm" else [hidden])]
    features, count, units = static([x.shape[2], *states[0].shape[1:]], "the numbers of features, layers and units")
    directions = ["forward", "reverse"] if node.text("direction") == "bidirectional" else ["forward"]
    _refuse_variants(node, features == units, count > len(directions))
    passes = _passes(b, params, _GATE_COUNTS[mode], features, units, directions, count)
    finals = []
    for first in range(0, count, len(directions)):
        outputs = []
        for index in range(first, first + len(directions)):
            initial = [b.slice(state, 1, index, index + 1) for state in states]
            output, *final = _run(b, mode, passes[index], x, initial, lengths)
            outputs.append(output)
            finals.append(final)
        x = b.concat(outputs, 2)
    return [b.transpose(y, order) for y in (x, *(b.concat(parts, 1) for parts in zip(*finals, strict=True)))]


def _refuse_variants(node: SourceNode, square: bool, stacked: bool) -> None:
    way_out = "Load the weights into a Keras LSTM or GRU layer, and export that."
    if node.integer("num_proj", 0):
        raise UnsupportedError("a projection (num_proj) is not supported.", way_out)
    if node.text("input_mode") == "skip_input" or (node.text("input_mode") == "auto_select" and square):
        raise UnsupportedError("a first layer without input weights is not supported.", way_out)
    if stacked and node.flag("is_training") and node.real("dropout"):
        raise UnsupportedError("it applies dropout between its layers.", "Export the model with training=False.")


def _passes(
    b: Builder, params: Value, gate_count: int, features: int, units: int, directions: Sequence[str], count: int
) -> list[_Pass]:
    rows, ways = gate_count * units, len(directions)
    widths = [features if index < ways else ways * units for index in range(count)]
    total = rows * (sum(widths) + count * (units + 2))
    if count % ways or provably_different(params.expect_rank(1, "the parameters")[0], total):
        raise ShapeError(f"the layers need {total} parameters, but are given {params.type}.")
    used = 0

    def take(size: int) -> Value:
        nonlocal used
        used += size
        return b.slice(params, 0, used - size, used)

    kernels = [[b.reshape(take(rows * size), [rows, size]) for size in (width, units)] for width in widths]
    return [
        _Pass(
            kernel, recurrent, b.reshape(take(rows), [rows]), b.reshape(take(rows), [rows]), units, directions[i % ways]
        )
        for i, (kernel, recurrent) in enumerate(kernels)
    ]


def _run(b: Builder, mode: str, layer: _Pass, x: Value, states: Sequence[Value], lengths: Value | None) -> list[Value]:
    """The outputs, [batch, steps, units], and the last states, [batch, 1, units]."""
    spans = full_lengths(b, x) if lengths is None else lengths
    # With dynamic shapes, the CPU plugin's sequence ops are wrong for rows that end early.
    if lengths is not None or mode not in ("lstm", "gru"):
        return _stepwise(b, mode, layer, x, states, spans)
    order, wanted = ("ifco", "fico") if mode == "lstm" else ("rzh", "zrh")
    kernel, recurrent, bias, recurrent_bias = (b.unsqueeze(regrouped(b, w, order, wanted), [0]) for w in layer[:4])
    total, units = b.add(bias, recurrent_bias), layer.units
    if mode == "lstm":
        results = b.multi(
            LSTMSequence(x, states[0], states[1], spans, kernel, recurrent, total, units, layer.direction)
        )
    else:
        candidate = [b.slice(part, 1, 2 * units, None) for part in (bias, recurrent_bias)]
        total = b.concat([b.slice(total, 1, None, 2 * units), *candidate], 1)
        results = b.multi(
            GRUSequence(x, states[0], spans, kernel, recurrent, total, units, layer.direction, linear_before_reset=True)
        )
    return [b.squeeze(results[0], [1]), *results[1:]]


def _stepwise(b: Builder, mode: str, layer: _Pass, x: Value, states: Sequence[Value], lengths: Value) -> list[Value]:
    steps = b.cast(b.dim(x, 1), i32)
    inputs = b.add(b.matmul(x, layer.kernel, transpose_b=True), layer.bias)

    def step(body: Builder, iteration: Value, outputs: Value, *old: Value) -> list[Value]:
        time = body.unsqueeze(
            iteration if layer.direction == "forward" else body.sub(body.sub(steps, 1), iteration), [0]
        )
        recurrent = body.add(body.matmul(old[0], layer.recurrent_kernel, transpose_b=True), layer.recurrent_bias)
        new = _next_states(body, mode, body.gather(inputs, time, 1), recurrent, old)
        within = body.unsqueeze(body.less(time, lengths), [1, 2])
        outputs = body(ScatterUpdate(outputs, time, body.select(within, new[0], 0), body.const(1)))
        return [outputs, *(body.select(within, *pair) for pair in zip(new, old, strict=True))]

    return list(nesting.repeat(b, steps, [b.full([b.dims(x, [0, 1]), layer.units], 0, x.dtype), *states], step))


def _next_states(b: Builder, mode: str, given: Value, recurrent: Value, states: Sequence[Value]) -> list[Value]:
    total = b.add(given, recurrent)
    if mode == "lstm":
        input_gate, forget, candidate, output_gate = gates(b, total, 4)
        cell = b.add(b.mul(b(Sigmoid(forget)), states[1]), b.mul(b(Sigmoid(input_gate)), b(Tanh(candidate))))
        return [b.mul(b(Sigmoid(output_gate)), b(Tanh(cell))), cell]
    if mode == "gru":
        reset, update, _ = gates(b, b(Sigmoid(total)), 3)
        candidate = b(Tanh(b.add(gates(b, given, 3)[2], b.mul(reset, gates(b, recurrent, 3)[2]))))
        return [b.add(b.mul(update, states[0]), b.mul(b.sub(1, update), candidate))]
    return [b(Relu(total) if mode == "rnn_relu" else Tanh(total))]
