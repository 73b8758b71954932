"""What the recurrent ops share: their operands, the variable tensors that hold their state, and the loop over time."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mo.errors import ModelError, ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.handles import RefVariable
from mo.front.tflite.tensors import TensorInfo
from mo.ir.dims import provably_different
from mo.ir.types import f32
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.rows import ScatterUpdate

from ._operator import activated, dequantized, input_tensors, quantized

OPERANDS = (Value, RefVariable)
LIMITS = (
    "The batch size is that of the state in the file, and a single step stays single after a reshape. "
    "With float inputs, 8-bit weights are used as floats."
)


class Operands:
    """An op's inputs by position, as real numbers."""

    def __init__(self, b: Builder, node: SourceNode, items: Sequence[Any]) -> None:
        self.b, self.node, self._items, self.infos = b, node, dict(enumerate(items)), input_tensors(node)
        self.x = self.required(0)
        self.is_integer = self._raw(0).dtype.kind in "iu"

    def _raw(self, port: int) -> Value:
        if self._items.get(port) is None:
            raise ModelError(f"its input {port} is missing.")
        return self.node.scope.dereferenced(self._items[port])

    def required(self, port: int) -> Value:
        b, x, info = self.b, self._raw(port), self.infos[port]
        if x.tensor is None or not port or info is None or info.quantization is None or info.is_variable:
            return dequantized(b, x, info)
        scale, zero_point = info.quantization
        if x.dtype == np.uint8 and not self.is_integer:  # old converters labelled symmetric int8 weights so
            x, zero_point = b.const(x.tensor.array().view(np.int8)), np.zeros(())
        x = b.cast(x, f32)  # the CPU plugin's sequence ops need plain constants
        return b.mul(b.sub(x, b.const(zero_point, f32)) if zero_point.any() else x, b.const(scale, f32))

    def optional(self, port: int) -> Value | None:
        """Old converters gave an empty tensor in place of an absent one."""
        return None if self._items.get(port) is None or 0 in self._raw(port).shape else self.required(port)

    def state(self, port: int, x: Value, axis: int, *sizes: int) -> Value:
        """A variable tensor as [batch, *sizes], where `axis` is the batch axis of `x`."""
        state = self.required(port)
        if not isinstance(self._items[port], RefVariable):
            raise ModelError(f"its input {port} must be a variable tensor that is not an input of the model.")
        rows = state.shape[0] if state.shape[1:] == (math.prod(sizes),) else x.shape[axis]
        if provably_different(rows, x.shape[axis]):
            raise ShapeError(
                f"its state is for a batch of {rows}, but its input has a batch of {x.shape[axis]}.",
                "Keep the model's batch size, or export it with the one that you need.",
            )
        return self.b.reshape(state, [self.b.dim(x, axis), *sizes])  # a reshape to another batch size fails here

    def store(self, port: int, x: Value) -> None:
        if isinstance(variable := self._items[port], RefVariable):
            shape = self.b.shape_of(self._raw(port))
            self.node.scope.state[variable] = self.b.reshape(quantized(self.b, x, self.info(port)), shape)

    def info(self, port: int) -> TensorInfo:
        self._raw(port)
        return self.infos[port]  # type: ignore[return-value]

    def directions(self, aux_port: int, aux_weights_port: int) -> tuple[Value, Value]:
        """The inputs of a bidirectional op's two passes. An auxiliary one without weights is the backward pass's."""
        aux = self.optional(aux_port)
        if aux is None or self.optional(aux_weights_port) is None:
            return self.x, aux or self.x
        both = self.b.concat([self.x, aux], 2)
        return both, both

    def kernel(self, port: int, aux_port: int | None) -> Value:
        """Input weights, with those of the auxiliary input as further columns."""
        aux = None if aux_port is None else self.optional(aux_port)
        return self.required(port) if aux is None else self.b.concat([self.required(port), aux], 1)


def rounded(b: Builder, x: Value, info: TensorInfo) -> Value:
    """`x` as a tensor with this quantisation holds it."""
    return dequantized(b, quantized(b, x, info), info)


def swapped(b: Builder, x: Value, swap: bool) -> Value:
    """Between time-major and batch-major."""
    x.expect_rank(3)
    return b.transpose(x, [1, 0, 2]) if swap else x


def scan(
    b: Builder, x: Value, states: Sequence[Value], step: Callable[..., Sequence[Value]], reverse: bool
) -> Sequence[Value]:
    """For time-major `x`: the first state after every step, and then the last states."""
    steps = b.scalar(b.dim(x, 0))
    if x.shape[0] == 1:  # as in streaming models, where a Loop would take longer than the step
        new = step(b, b.gather(guarded(b, x, steps), 0), *states)
        return [b.unsqueeze(new[0], [0]), *new]

    def iteration(body: Builder, index: Value, outputs: Value, *old: Value) -> list[Value]:
        time = body.sub(body.sub(steps, 1), index) if reverse else index
        new = step(body, body.gather(x, time), *old)
        place, row = body.unsqueeze(time, [0]), body.unsqueeze(new[0], [0])
        return [body(ScatterUpdate(outputs, place, row, body.const(0))), *new]

    return nesting.repeat(b, steps, [b.full([b.dim(x, 0), b.shape_of(states[0])], 0, x.dtype), *states], iteration)


def merged(b: Builder, node: SourceNode, outputs: list[Value]) -> list[Value]:
    return [b.concat(outputs, 2)] if node.flag("merge_outputs", False) else outputs


def activated_in(body: Builder, node: SourceNode, x: Value) -> Value:
    """The node's activation, built in a loop's body."""
    inner = copy.copy(node)
    inner.scope = node.scope.fork(body)
    return activated(body, inner, x)
