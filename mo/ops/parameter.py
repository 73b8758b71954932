"""Where data enters and leaves a graph."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import DType, Shape, TensorType
from mo.ir.value import Value


class Parameter(Op, opset=1):
    element_type: DType
    shape: Shape
    names: tuple[str, ...] = ()  # what callers know the port by, the preferred name first
    layout: str = ""
    source_names: tuple[str, ...] = ()  # the model's own names for it, if the user has renamed it
    quantization: tuple[float, int] | None = None  # the scale and the zero point of its integers

    pure = False
    pinned = True

    def infer(self) -> TensorType:
        return TensorType(self.element_type, self.shape)


class Result(Op, opset=1):
    x: Value
    names: tuple[str, ...] = ()
    layout: str = ""
    source_names: tuple[str, ...] = ()
    quantization: tuple[float, int] | None = None

    pure = False
    pinned = True

    def infer(self) -> list[TensorType]:
        return []
