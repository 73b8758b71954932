"""Ops that own nested graphs, and ops that keep state between inferences.

A body has one Parameter for each operand of its op, in the same order.
"""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import DType, Shape, TensorType, shape_text, with_dim
from mo.ir.value import Value, common_dtype


def either(a: Value, b: Value) -> TensorType:
    """The type of a value that may be `a` or `b`."""
    if a.rank != b.rank:
        raise ShapeError(f"a value may be {shape_text(a.shape)} or {shape_text(b.shape)}, and IR needs one rank.")
    shape = tuple(x if x == y else dims.unknown() for x, y in zip(a.shape, b.shape, strict=True))
    return TensorType(common_dtype(a, b), shape)


class If(Op, opset=8):
    condition: Value
    operands: tuple[Value, ...]
    then_body: Graph
    else_body: Graph

    def bodies(self) -> Sequence[Graph]:
        return self.then_body, self.else_body

    def infer(self) -> list[TensorType]:
        return list(map(either, self.then_body.outputs, self.else_body.outputs))


class Loop(Op, opset=5):
    """Runs `body` while `condition` holds, at most `trip_count` times (-1 is no limit).

    The operands are the carried values, the sliced ones (a row per iteration, with its axis kept), and the invariants.
    The body gives the next condition, then the next carried values, then the rows of the scanned outputs.
    The outputs are the last carried values, then the scanned ones.
    """

    trip_count: Value
    condition: Value
    operands: tuple[Value, ...]
    body: Graph
    carried: int
    sliced: int = 0

    def bodies(self) -> Sequence[Graph]:
        return (self.body,)

    def infer(self) -> list[TensorType]:
        condition, *results = self.body.outputs
        counted = self.condition.scalar and condition.scalar and self.trip_count.scalar != -1
        iterations = dims.maximum(self.trip_count.entries()[0], 0) if counted else dims.unknown()
        carried = [parameter.type for parameter in self.body.inputs[: self.carried]]
        return carried + [TensorType(row.dtype, with_dim(row.shape, 0, iterations)) for row in results[self.carried :]]


class ReadValue(Op, opset=6):
    """A variable's value from the last inference, or at first its input."""

    initial: Value
    variable_id: str
    variable_type: DType
    variable_shape: Shape

    pure = False

    def infer(self) -> TensorType:
        return TensorType(self.variable_type, self.variable_shape)


class Assign(Op, opset=6):
    x: Value
    variable_id: str

    pure = False
    pinned = True

    def infer(self) -> TensorType:
        return self.x.type
