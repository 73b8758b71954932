"""The fused recurrent cells of tf.contrib.rnn."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import is_static, static
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.activation import Clamp, Sigmoid, Tanh
from mo.ops.builder import Builder
from mo.ops.recurrent import LSTMSequence, full_lengths
from mo.ops.rows import ScatterUpdate

from ._rnn import gates, regrouped


def _gate_order(node: SourceNode) -> str:
    return "ifco" if node.op == "BlockLSTMV2" else "icfo"


def _lstm_step(
    b: Builder, node: SourceNode, x: Value, cell: Value, hidden: Value, weights: Sequence[Value]
) -> list[Value]:
    kernel, input_peephole, forget_peephole, output_peephole, bias = weights
    sums = b.add(b.matmul(b.concat([x, hidden], -1), kernel), bias)
    parts = dict(zip(_gate_order(node), gates(b, sums, 4), strict=True))

    def gate(total: Value, state: Value, peephole: Value) -> Value:
        return b(Sigmoid(b.add(total, b.mul(state, peephole)) if node.flag("use_peephole") else total))

    forget_bias, clip = node.real("forget_bias", 0), node.real("cell_clip")
    input_gate = gate(parts["i"], cell, input_peephole)
    forget = gate(b.add(parts["f"], forget_bias) if forget_bias else parts["f"], cell, forget_peephole)
    candidate = b(Tanh(parts["c"]))
    cell = b.add(b.mul(cell, forget), b.mul(input_gate, candidate))
    if clip > 0:
        cell = b(Clamp(cell, -clip, clip))
    output_gate, tanh_cell = gate(parts["o"], cell, output_peephole), b(Tanh(cell))
    return [input_gate, cell, forget, output_gate, candidate, tanh_cell, b.mul(tanh_cell, output_gate)]


@extractor("LSTMBlockCell")
def lstm_cell(b: Builder, node: SourceNode, x: Value, cell: Value, hidden: Value, *weights: Value) -> list[Value]:
    return _lstm_step(b, node, x, cell, hidden, weights)


@extractor("GRUBlockCell")
def gru_cell(b: Builder, node: SourceNode, x: Value, hidden: Value, *weights: Value) -> list[Value]:
    gate_kernel, candidate_kernel, gate_bias, candidate_bias = weights
    reset, update = gates(b, b(Sigmoid(b.add(b.matmul(b.concat([x, hidden], 1), gate_kernel), gate_bias))), 2)
    candidate = b(Tanh(b.add(b.matmul(b.concat([x, b.mul(reset, hidden)], 1), candidate_kernel), candidate_bias)))
    return [reset, update, candidate, b.add(b.mul(update, hidden), b.mul(b.sub(1, update), candidate))]


@extractor("BlockLSTM", "BlockLSTMV2", limits="After `seq_len_max` steps only `cs` and `h` are defined.")
def block_lstm(
    b: Builder, node: SourceNode, count: Value, x: Value, cell: Value, hidden: Value, *weights: Value
) -> list[Value]:
    """Each output is built in the fastest way that gives it. Those without consumers are dropped later."""
    x.expect_rank(3)
    count = b.scalar(count)

    def step(body: Builder, time: Value, *carried: Value) -> list[Value]:
        _, cell, *_, hidden = _lstm_step(body, node, body.gather(x, time), carried[0], carried[1], weights)
        place = body.unsqueeze(time, [0])  # the CPU plugin takes no scalar
        records = zip(carried[2:], (body.unsqueeze(state, [0]) for state in (cell, hidden)), strict=True)
        return [cell, hidden, *(body(ScatterUpdate(rows, place, row, body.const(0))) for rows, row in records)]

    zeros = b.full([b.dim(x, 0), b.shape_of(cell)], 0, x.dtype)
    cells, hiddens = nesting.repeat(b, count, [cell, hidden, zeros, zeros], step)[2:]
    earlier_cells, earlier_hiddens = (
        b.slice(b.concat([b.unsqueeze(first, [0]), rows], 0), 0, None, -1)
        for first, rows in ((cell, cells), (hidden, hiddens))
    )
    outputs = _lstm_step(b, node, x, earlier_cells, earlier_hiddens, weights)
    kernel, bias = weights[0], weights[-1]
    if not node.flag("use_peephole") and node.real("cell_clip") <= 0 and is_static(kernel.shape):
        within = b.unsqueeze(b.less(b.range(0, b.dim(x, 0)), count), [1, 2])
        hiddens = b.select(within, _lstm_sequence(b, node, x, cell, hidden, kernel, bias), 0)
    outputs[1], outputs[-1] = cells, hiddens
    return outputs


def _lstm_sequence(
    b: Builder, node: SourceNode, x: Value, cell: Value, hidden: Value, kernel: Value, bias: Value
) -> Value:
    units, order = static(kernel.shape)[1] // 4, _gate_order(node)
    kernel = regrouped(b, b.transpose(kernel, [1, 0]), order, "fico")
    bias = b.add(regrouped(b, bias, order, "fico"), np.repeat([node.real("forget_bias", 0), 0, 0, 0], units))
    weights = [b.unsqueeze(w, [0]) for w in (b.slice(kernel, 1, None, -units), b.slice(kernel, 1, -units, None), bias)]
    x, hidden, cell = b.transpose(x, [1, 0, 2]), b.unsqueeze(hidden, [1]), b.unsqueeze(cell, [1])
    outputs = b(LSTMSequence(x, hidden, cell, full_lengths(b, x), weights[0], weights[1], weights[2], units))
    return b.transpose(b.squeeze(outputs, [1]), [1, 0, 2])
