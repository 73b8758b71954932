"""Adds ops to a graph, so that the graph is valid and typed after every call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from mo.ir.dims import Dim, unknown
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import SMALL, Stored, Tensor
from mo.ir.types import DType, f32, f64, i64
from mo.ir.value import Value
from mo.ops import inference
from mo.ops.const import Const, as_array
from mo.ops.parameter import Parameter, Result


class Emitter:
    """The core of `Builder`: `b(SomeOp(...))` infers the op, folds it if it can, and returns its output."""

    def __init__(self, graph: Graph | None = None, warnings: list[str] | None = None) -> None:
        self.graph = Graph() if graph is None else graph
        self.warnings = [] if warnings is None else warnings
        self.origin = ""  # the source node that new ops come from
        self.added: list[Op] = []  # since the rule driver last cleared it
        self.outer: Emitter | None = None
        self.captured: dict[Value, Value] = {}  # for a body: the outer values that it reads, and their Parameters
        self._for_onnx = False  # the target that the conversion was asked for: see mo/ops/targets.py
        self._vectors: dict[tuple[int, ...], Value] = {}

    def nested(self) -> Self:
        """A builder for the body of a Loop or an If."""
        body = type(self)(warnings=self.warnings)
        body.origin, body.outer, body._for_onnx = self.origin, self, self._for_onnx
        return body

    def capture(self, value: Value) -> Value:
        """This graph's own stand-in for a value of a graph around it."""
        if value.producer.graph is self.graph:
            return value
        if value.tensor is not None:
            copy = self._constant(value.tensor)
            copy.producer.origin = value.producer.origin
            return copy
        assert self.outer is not None, f"{value} belongs to another graph"
        value = self.outer.capture(value)
        if value not in self.captured:
            self.captured[value] = parameter = self.parameter(value.producer.origin, value.dtype, value.shape)
            parameter.known, parameter.partial = value.known, value.partial
        return self.captured[value]

    def warn(self, message: str) -> None:
        """Tell the user something about the node that is being converted."""
        self.warnings.append(f"Node {self.origin!r}: {message}")

    def __call__(self, op: Op) -> Value:
        """Add an op, and return its first output."""
        return self.multi(op)[0]

    def multi(self, op: Op) -> tuple[Value, ...]:
        """Add an op, and return all its outputs."""
        if isinstance(op, Const):
            return (self._constant(op.tensor),)
        op.origin, op.graph = self.origin, self.graph
        inference.infer(op)
        if (tensors := inference.folded(op)) is not None:
            return tuple(map(self._constant, tensors))
        op.inputs = [x if x.producer.graph is self.graph else self.capture(x) for x in op.inputs]
        self.graph.add(op)
        self.added.append(op)
        return op.outputs

    def _constant(self, tensor: Tensor) -> Value:
        """Half of all ops are constants, so they skip the general constructor and inference."""
        op = Const.__new__(Const)
        value = Value(op, 0, tensor.dtype, tensor.shape)
        op.inputs, op.outputs, op.tensor, op.origin, op.graph = [], (value,), tensor, self.origin, self.graph
        value.tensor, value.known = tensor, tensor.array() if tensor.size <= SMALL else None
        return value

    def const(self, value: Any, dtype: DType | None = None) -> Value:
        """A constant. Without `dtype`, Python's floats are f32 and its integers i64."""
        if isinstance(value, Tensor):
            return self._constant(value)
        array = as_array(value, dtype)
        if dtype is None and array.dtype == f64 and not isinstance(value, np.ndarray | np.generic):
            array = array.astype(f32)
        return self._constant(Stored(array))

    def ints(self, numbers: Sequence[int]) -> Value:
        """A constant i64 vector. Equal ones are shared, because the same few axes recur thousands of times."""
        key = tuple(numbers)
        if key not in self._vectors:
            self._vectors[key] = self._constant(Stored(np.array(key, i64)))
        return self._vectors[key]

    def parameter(self, name: str, dtype: DType, shape: Sequence[Dim | None], names: Sequence[str] = ()) -> Value:
        """The graph's next input. None is a dynamic dimension."""
        op = Parameter(dtype, tuple(unknown() if dim is None else dim for dim in shape), tuple(names))
        self(op)
        op.origin = name
        self.graph.parameters.append(op)
        return op.output

    def result(self, value: Value, names: Sequence[str] = ()) -> None:
        """Make `value` the graph's next output."""
        op = Result(value, tuple(names))
        self.multi(op)
        self.graph.results.append(op)
