"""LSTM layers."""

from __future__ import annotations

from typing import Any

from mo.errors import UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.schema import member
from mo.ir.types import static
from mo.ir.value import Value
from mo.ops.activation import Clamp, Sigmoid, Tanh
from mo.ops.builder import Builder
from mo.ops.recurrent import LSTMSequence, full_lengths

from ..tf.nn._rnn import gates
from ._operator import operator, output_tensors, quantized
from ._recurrence import LIMITS, OPERANDS, Operands, activated_in, merged, rounded, scan, swapped

_TANH_IS_ONE = 9.1  # from here on, in float32
_GATE_LIMIT = 8.0  # the integer kernel keeps a gate's sum in 16 bits, 12 of them after the point
_EPSILON = 1e-8


class _Layer:
    """One direction. Its weights start at input `first`, and its two states at `state_port`."""

    def __init__(
        self, given: Operands, first: int, state_port: int, norm_port: int | None = None, aux_port: int | None = None
    ) -> None:
        self.given, self.node, self.state_port = given, given.node, state_port
        # Without weights of its own (CIFG), the input gate is the forget gate's complement.
        ports = {gate: n for n, gate in enumerate("ifco") if n or given.optional(first) is not None}
        self.kernels = {gate: given.kernel(first + n, aux_port and aux_port + n) for gate, n in ports.items()}
        self.recurrent = {gate: given.required(first + 4 + n) for gate, n in ports.items()}
        self.peepholes = {gate: x for n, gate in enumerate("ifo") if (x := given.optional(first + 8 + n))}
        self.biases = {gate: given.required(first + 11 + n) for gate, n in ports.items()}
        self.projection, self.projection_bias = given.optional(first + 15), given.optional(first + 16)
        self.norms = {gate: x for gate, n in ports.items() if norm_port and (x := given.optional(norm_port + n))}
        self.units, self.width = static([self.kernels["o"].shape[0], self.recurrent["o"].shape[-1]], "the sizes")
        self.clip = self.node.real("cell_clip", 0)
        self.intermediates = self.node.attr("intermediate_tensors", [])
        if given.is_integer and len(self.intermediates) != 5:
            raise UnsupportedError(
                f"an integer LSTM with {len(self.intermediates)} intermediate tensors is not supported.",
                "Quantise it with a 16-bit cell state and 16-bit gates, as TensorFlow's converter does.",
            )

    def run(self, x: Value, time_major: bool = False, reverse: bool = False) -> Value:
        """`x` is a sequence or, with two axes, one step."""
        b, given, batch_axis = self.given.b, self.given, int(time_major)
        hidden = given.state(self.state_port, x, batch_axis, self.width)
        cell = given.state(self.state_port + 1, x, batch_axis, self.units)
        plain = self._is_plain()
        if x.rank == 2:
            hidden, cell = self._fused_step(b, x, hidden, cell) if plain else self._step(b, self._sums(x), hidden, cell)
            y = hidden
        elif plain and self.clip <= 0:
            y, hidden, cell = self._sequence(b, swapped(b, x, time_major), hidden, cell, reverse)
            y = swapped(b, y, time_major)
        else:
            x = swapped(b, x, not time_major)
            x, step = (x, self._fused_step) if plain else (self._sums(x), self._step)
            y, hidden, cell = scan(b, x, [hidden, cell], step, reverse)
            y = swapped(b, y, not time_major)
        given.store(self.state_port, hidden)
        given.store(self.state_port + 1, cell)
        return quantized(b, y, given.info(self.state_port))

    def _is_plain(self) -> bool:
        """Whether LSTMSequence gives a step's output. A wide clip changes only the state, because Tanh is 1 there."""
        weights = [*self.kernels.values(), *self.recurrent.values(), *self.biases.values()]
        return (
            not (
                self.given.is_integer or self.peepholes or self.norms or self.projection or 0 < self.clip < _TANH_IS_ONE
            )
            and self.node.text("fused_activation_function", "NONE") == "TANH"
            and self.recurrent["o"].rank == 2
            and all(x.tensor is not None for x in weights)
        )

    def _sequence(self, b: Builder, x: Value, hidden: Value, cell: Value, reverse: bool = False) -> list[Value]:
        outer = self.given.b

        def joined(parts: dict[str, Value]) -> Value:
            blocks = [parts.get(gate) or outer.mul(parts["f"], -1) for gate in "fico"]  # 1 - sigmoid(x) is sigmoid(-x)
            return outer.unsqueeze(outer.concat(blocks, 0), [0])

        hidden, cell, direction = b.unsqueeze(hidden, [1]), b.unsqueeze(cell, [1]), "reverse" if reverse else "forward"
        kernel, recurrent, bias = map(joined, (self.kernels, self.recurrent, self.biases))
        results = b.multi(
            LSTMSequence(x, hidden, cell, full_lengths(b, x), kernel, recurrent, bias, self.units, direction)
        )
        return [b.squeeze(y, [1]) for y in results]

    def _fused_step(self, b: Builder, x: Value, hidden: Value, cell: Value) -> list[Value]:
        _, hidden, cell = self._sequence(b, b.unsqueeze(x, [1]), hidden, cell)
        return [hidden, _clipped(b, cell, self.clip)]

    def _sums(self, x: Value) -> Value:
        """The input's share of all gates, side by side. Layer normalisation comes before the bias."""
        b = self.given.b
        sums = b.matmul(x, b.concat(list(self.kernels.values()), 0), transpose_b=True)
        return sums if self.norms else b.add(sums, b.concat(list(self.biases.values()), 0))

    def _step(self, b: Builder, sums: Value, hidden: Value, cell: Value) -> list[Value]:
        parts = dict(zip(self.kernels, gates(b, sums, len(self.kernels)), strict=True))

        def total(gate: str, state: Value) -> Value:
            weights = self.recurrent[gate]
            recurrent = b.mul(hidden, weights) if weights.rank == 1 else b.matmul(hidden, weights, transpose_b=True)
            y = self._saturated(b, gate, b.add(self._saturated(b, gate, parts[gate]), recurrent))
            if gate in self.peepholes:
                y = self._saturated(b, gate, b.add(y, b.mul(state, self.peepholes[gate])))
            return b.add(b.mul(self._normalized(b, y), self.norms[gate]), self.biases[gate]) if self.norms else y

        forget = b(Sigmoid(total("f", cell)))
        admit = b(Sigmoid(total("i", cell))) if "i" in parts else b.sub(1, forget)
        cell = b.add(b.mul(forget, cell), b.mul(admit, self._activated(b, total("c", cell))))
        cell = rounded(b, _clipped(b, cell, self.clip), self.given.info(self.state_port + 1))
        hidden = b.mul(b(Sigmoid(total("o", cell))), self._activated(b, cell))
        if self.projection:
            hidden = rounded(b, hidden, self.intermediates[4]) if self.given.is_integer else hidden
            hidden = b.matmul(hidden, self.projection, transpose_b=True)
            hidden = b.add(hidden, self.projection_bias) if self.projection_bias else hidden
            hidden = _clipped(b, hidden, self.node.real("proj_clip", 0))
        return [rounded(b, hidden, self.given.info(self.state_port)), cell]

    def _saturated(self, b: Builder, gate: str, x: Value) -> Value:
        if not self.given.is_integer:
            return x
        quantization = self.intermediates["ifco".index(gate)].quantization
        return _clipped(b, x, float(quantization.scale) * 2**15 if self.norms and quantization else _GATE_LIMIT)

    def _activated(self, b: Builder, x: Value) -> Value:
        return b(Tanh(x)) if self.given.is_integer else activated_in(b, self.node, x)

    def _normalized(self, b: Builder, x: Value) -> Value:
        apply = self.node.scope.fork(b).apply
        centred = b.sub(x, apply("Mean", x, b.const(1), keep_dims=True))
        variance = apply("Mean", b.mul(centred, centred), b.const(1), keep_dims=True)
        return b.mul(centred, apply("Rsqrt", b.add(variance, _EPSILON)))


def _clipped(b: Builder, x: Value, limit: float) -> Value:
    return b(Clamp(x, -limit, limit)) if limit > 0 else x


@operator("UNIDIRECTIONAL_SEQUENCE_LSTM", raw=True, accepts=OPERANDS, limits=LIMITS)
def sequence_lstm(b: Builder, node: SourceNode, *items: Any) -> Value:
    given = Operands(b, node, items)
    given.x.expect_rank(3)
    return _Layer(given, 1, 18, 20).run(given.x, node.flag("time_major", False))


@operator("BIDIRECTIONAL_SEQUENCE_LSTM", raw=True, accepts=OPERANDS, limits=LIMITS)
def bidirectional_lstm(b: Builder, node: SourceNode, *items: Any) -> list[Value]:
    given, time_major = Operands(b, node, items), node.flag("time_major", False)
    forward, backward = given.directions(39, 41)
    first, second = _Layer(given, 1, 35, aux_port=40), _Layer(given, 18, 37, aux_port=44)
    return merged(b, node, [first.run(forward, time_major), second.run(backward, time_major, reverse=True)])


@operator("LSTM", raw=True, accepts=OPERANDS, limits=LIMITS)
def lstm(b: Builder, node: SourceNode, *items: Any) -> Value | list[Value]:
    given = Operands(b, node, items)
    if member("LSTMKernelType", node.integer("kernel_type", 0)) == "BASIC":
        return _basic_cell(b, node, given)
    given.x.expect_rank(2)
    return _Layer(given, 1, 18, 20).run(given.x)


def _basic_cell(b: Builder, node: SourceNode, given: Operands) -> list[Value]:
    """It has one kernel for the input and the hidden state, and ignores the activation and the clips."""
    hidden, kernel, bias, cell = map(given.required, range(1, 5))
    both = b.concat([given.x, hidden], -1)
    sums = b.add(b.matmul(both, kernel, transpose_b=True), bias)
    admit, candidate, forget, output = gates(b, sums, 4)
    cell = b.add(b.mul(b(Sigmoid(admit)), b(Tanh(candidate))), b.mul(b(Sigmoid(forget)), cell))
    hidden = b.mul(b(Sigmoid(output)), b(Tanh(cell)))
    given.store(1, hidden)
    given.store(4, cell)
    return [quantized(b, y, info) for y, info in zip([hidden, cell, both, sums], output_tensors(node), strict=False)]
