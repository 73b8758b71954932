"""An ONNX node, as an op of our graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import TensorType
from mo.ir.value import Value


class Node(Op):
    """An attribute may be a body, whose last `captured` Parameters stand for the last operands."""

    operands: tuple[Value, ...]
    op_type: str
    attrs: Mapping[str, Any]
    types: Sequence[TensorType]
    omitted: tuple[int, ...] = ()  # the places of the optional inputs that are left out
    captured: int = 0
    domain: str = ""

    pure = False

    def infer(self) -> list[TensorType]:
        return list(self.types)

    def bodies(self) -> Sequence[Graph]:
        return [x for x in self.attrs.values() if isinstance(x, Graph)]
