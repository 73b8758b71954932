"""Recurrent layers over whole sequences."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import TensorType, i32
from mo.ir.value import Value, common_dtype
from mo.ops.builder import Builder


def full_lengths(b: Builder, x: Value) -> Value:
    """For [batch, steps, features]. The CPU plugin takes its fast path only for exactly this pattern."""
    shape = b.shape_of(x, i32)
    return b.broadcast(b.gather(shape, [1]), b.gather(shape, [0]))


def _types(x: Value, weights: Value, hidden_size: int, states: int) -> list[TensorType]:
    """Every step's output, [batch, directions, steps, hidden], and the last states, [batch, directions, hidden]."""
    batch, steps, _ = x.expect_rank(3)
    dtype, directions = common_dtype(x, weights), weights.shape[0]
    last = TensorType(dtype, (batch, directions, hidden_size))
    return [TensorType(dtype, (batch, directions, steps, hidden_size)), *[last] * states]


class LSTMSequence(Op, opset=5):
    """`x` is [batch, steps, features]. The weights are [directions, 4 * hidden, ...]: forget, input, cell, output."""

    x: Value
    hidden: Value
    cell: Value
    lengths: Value
    weights: Value
    recurrent_weights: Value
    bias: Value
    hidden_size: int
    direction: str = "forward"  # or "reverse", "bidirectional"
    activations: tuple[str, ...] = ("sigmoid", "tanh", "tanh")
    clip: float = 0.0

    def infer(self) -> list[TensorType]:
        return _types(self.x, self.weights, self.hidden_size, 2)

    def weight_axes(self, port: int) -> tuple[int, ...] | None:
        return (0, 1) if port in (4, 5) else None


class GRUSequence(Op, opset=5):
    """As LSTMSequence, with the gates update, reset, candidate.

    With `linear_before_reset`, the bias has a fourth part, which is added to the candidate's recurrent MatMul.
    """

    x: Value
    hidden: Value
    lengths: Value
    weights: Value
    recurrent_weights: Value
    bias: Value
    hidden_size: int
    direction: str = "forward"
    activations: tuple[str, ...] = ("sigmoid", "tanh")
    clip: float = 0.0
    linear_before_reset: bool = False

    def infer(self) -> list[TensorType]:
        return _types(self.x, self.weights, self.hidden_size, 1)

    def weight_axes(self, port: int) -> tuple[int, ...] | None:
        return (0, 1) if port in (3, 4) else None


class RNNSequence(Op, opset=5):
    """As LSTMSequence, with one gate: the next state is `activation(x @ W + hidden @ R + bias)`."""

    x: Value
    hidden: Value
    lengths: Value
    weights: Value
    recurrent_weights: Value
    bias: Value
    hidden_size: int
    direction: str = "forward"
    activations: tuple[str, ...] = ("tanh",)  # or "relu"
    clip: float = 0.0

    def infer(self) -> list[TensorType]:
        return _types(self.x, self.weights, self.hidden_size, 1)

    def weight_axes(self, port: int) -> tuple[int, ...] | None:
        return (0, 1) if port in (3, 4) else None


AnySequence = LSTMSequence | GRUSequence | RNNSequence
