"""What holds for a value however the IR is reshaped: shape inference again, with every input dimension dynamic."""

from __future__ import annotations

import math

from mo.errors import ConversionError
from mo.ir.dims import Dim, unknown
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import broadcast
from mo.ir.value import Value
from mo.ops import inference
from mo.ops.elementwise import Select


def shape_agnostic(value: Value) -> Value:
    """A stand-in for `value`, outside the graph, whose shape and known elements a rule may rely on."""
    pending = [value]
    while pending:
        last = pending[-1]
        if last.shape_agnostic is not None or last.tensor is not None:
            pending.pop()
        elif missing := [x for x in last.producer.inputs if x.shape_agnostic is None and x.tensor is None]:
            pending += missing
        else:
            for output, twin in zip(last.producer.outputs, _inferred(last.producer), strict=True):
                output.shape_agnostic = twin
    return value.shape_agnostic or value


def shape_agnostic_entries(value: Value) -> tuple[Dim, ...]:
    """The elements of a short list of integers, as far as they hold however the IR is reshaped."""
    twin = shape_agnostic(value)
    return twin.entries() if twin.shape == value.shape else tuple(unknown(-math.inf) for _ in value.entries())


def is_always_empty(*values: Value) -> bool:
    """Whether one of the values has no elements, however the IR is reshaped."""
    return any(0 in x.shape and 0 in shape_agnostic(x).shape for x in values)


def rely_on_input_shapes(graph: Graph) -> None:
    """For --static_shape, under which the inputs keep their static dimensions."""
    for op in graph:
        for value in op.outputs:
            value.shape_agnostic = None
    for value in graph.inputs:
        value.shape_agnostic = value


def _inferred(op: Op) -> tuple[Value, ...]:
    if op.inputs and not op.bodies():
        twin = object.__new__(type(op))  # `with_inputs` would take as long as the inference
        twin.__dict__ = op.__dict__ | {"inputs": [x.shape_agnostic or x for x in op.inputs]}
        try:
            inference.infer(twin)
            if isinstance(twin, Select):  # after a reshape, the condition may be larger than the branches
                shape = broadcast(twin.output.shape, twin.condition.shape)
                if shape != twin.output.shape:
                    return (Value(op, 0, op.output.dtype, shape),)
        except ConversionError:  # it needs an operand that only the present shapes make known
            pass
        else:
            if all(new.rank == old.rank for new, old in zip(twin.outputs, op.outputs, strict=True)):
                return twin.outputs
    return tuple(Value(op, x.index, x.dtype, tuple(unknown() for _ in x.shape)) for x in op.outputs)
