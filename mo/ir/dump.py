"""The graph as text, for tests and debugging."""

from __future__ import annotations

from typing import Any

import numpy as np

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import is_float, type_name
from mo.ir.value import Value


def constant_text(value: Value) -> str:
    if value.known is None or value.known.size > 8:
        return str(value.type)
    if is_float(value.dtype):
        return str(np.vectorize(lambda x: float(f"{x:.6g}"), [float])(value.known.astype(float)).tolist())
    return str(value.known.tolist())


def attribute_text(attribute: Any) -> str:
    if isinstance(attribute, np.dtype):
        return type_name(attribute)
    return str(list(attribute) if isinstance(attribute, tuple) else attribute)


def _call(op: Op, operands: list[str]) -> str:
    if op.bodies():
        return f"{op.type_name}({', '.join(operands)})"
    explicit = {name: value for name, value in op.attributes().items() if value is not getattr(type(op), name, ...)}
    attributes = [f"{name}={attribute_text(value)}" for name, value in explicit.items()]
    return f"{op.type_name}({', '.join([*operands, *attributes])})"


def expression(value: Value) -> str:
    """A small computation as one nested call: `Transpose(x, [1, 0]) : f32[3,2]`."""

    def text(value: Value) -> str:
        op = value.producer
        if value.tensor is not None:
            return constant_text(value)
        if op.type_name == "Parameter":
            return op.origin
        return _call(op, list(map(text, op.inputs))) + (f"[{value.index}]" if len(op.outputs) > 1 else "")

    return f"{text(value)} : {value.type}"


def dump(graph: Graph, indent: str = "") -> str:
    """One line for each op, with constants inline."""
    labels: dict[Value, str] = {}
    lines = []
    for op in graph.ordered():
        if op.outputs and op.output.tensor is not None:
            continue
        labels |= {value: f"%{len(labels) + value.index}" for value in op.outputs}
        call = _call(op, [labels.get(value) or constant_text(value) for value in op.inputs])
        outputs = ", ".join(f"{labels[value]}: {value.type}" for value in op.outputs)
        lines.append(f"{indent}{outputs}{' = ' if outputs else ''}{call}  # {op.origin}")
        lines += [dump(body, indent + "    ") for body in op.bodies()]
    return "\n".join(lines)
