"""Pooling. Data is [batch, channels, *spatial]."""

from __future__ import annotations

from typing import Any

from mo.ir.op import Op
from mo.ir.types import DType, TensorType, i64
from mo.ir.value import Value
from mo.ops.window import window_counts


class Pool(Op):
    x: Value
    kernel: tuple[int, ...]
    strides: tuple[int, ...]
    pads_begin: tuple[int, ...]
    pads_end: tuple[int, ...]
    auto_pad: str = "explicit"  # or "valid", "same_upper", "same_lower", which ignore the pads
    rounding_type: str = "floor"

    def pooled_type(self) -> TensorType:
        shape = self.x.expect_rank(len(self.kernel) + 2)
        counts = window_counts(shape[2:], self.kernel, self.strides, self.auto_pad, self.pads_begin, self.pads_end)
        return TensorType(self.x.dtype, shape[:2] + counts)

    def infer(self) -> TensorType | list[TensorType]:
        return self.pooled_type()


class MaxPool(Pool, opset=1):
    pass


class MaxPoolWithIndices(Pool, opset=8, name="MaxPool"):
    """Also gives the index of each maximum, counted through the axes from `axis` on."""

    axis: int = 0
    index_element_type: DType = i64

    def attributes(self) -> dict[str, Any]:
        return super().attributes() | {"dilations": (1,) * len(self.kernel)}

    def infer(self) -> list[TensorType]:
        pooled = self.pooled_type()
        return [pooled, TensorType(self.index_element_type, pooled.shape)]


class AvgPool(Pool, opset=1):
    exclude_pad: bool = True

    def attributes(self) -> dict[str, Any]:
        attributes = super().attributes()
        attributes["exclude-pad"] = attributes.pop("exclude_pad")  # the opset writes this one with a hyphen
        return attributes
