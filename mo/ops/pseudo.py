"""Ops that are in no opset. Passes recognise them, and `mo.middle.lower` expands those that remain."""

from __future__ import annotations

import math

import numpy as np

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import DType, TensorType, shape_text
from mo.ir.value import Value, common_dtype
from mo.ops.elementwise import Unary
from mo.ops.quantization import Quantizer
from mo.ops.random import RandomUniform


class Erfc(Unary):
    """In no opset: what does not fuse into a Gelu is expanded by `mo.middle.lower.pseudo_ops`."""

    function = np.vectorize(math.erfc, [float])


class FusionBarrier(Unary):
    """In no opset: `x`, rounded to its float type, because no runtime may fuse its producer with a consumer."""

    function = np.positive


class SetRow(Op):
    """`rows` with row `index` replaced by `item`. The smaller of the two is first padded with zeros to fit the other.

    It is in no opset: loop rules recognise it, and what they leave is lowered.
    """

    rows: Value
    index: Value
    item: Value
    grows: bool = False  # whether an index beyond the end adds rows

    def infer(self) -> TensorType:
        length, *sizes = self.rows.shape
        if len(sizes) != self.item.rank:
            raise ShapeError(
                f"a list of {shape_text(sizes)} cannot hold {shape_text(self.item.shape)}: IR needs one rank."
            )
        fitted = [size if size == own else dims.unknown() for size, own in zip(sizes, self.item.shape, strict=True)]
        if self.grows:
            length = dims.maximum(length, self.index.entries()[0] + 1)
        return TensorType(common_dtype(self.rows, self.item), (length, *fitted))


class Scanned(Op):
    """`rows`, the scanned output of a Loop, which should have this shape even after zero iterations. In no opset."""

    rows: Value
    shape: Value

    def infer(self) -> TensorType:
        return self.rows.type


class UnseededUniform(RandomUniform):
    """In no opset: its numbers also differ each time that the model is loaded. `low` is zero.

    The seeds only distinguish it from others of its kind. `mo.middle.lower.pseudo_ops` expands it.
    """


class QuantizeDequantize(Quantizer):
    """In no opset: `result`, which is the multiple of `step` between `low` and `high` that is nearest to `x`.

    `mo.middle.lower.fake_quantize` makes it a FakeQuantize of `x` where that buys speed, and leaves `result` elsewhere.
    """

    x: Value
    result: Value
    low: Value
    high: Value
    step: Value
    levels: int  # 0 if that is known only at inference time
    ties: str = "up"  # or "even"


class QuantizeLinear(Quantizer):
    """In no opset: `round(x / scale) + zero_point`, saturated to an integer type. Both are f32, and broadcast.

    `mo.middle.lower.linear_quantization` expands it and its inverse.
    """

    x: Value
    scale: Value
    zero_point: Value
    destination_type: DType
    ties: str = "away"  # from zero, or "away_stored" from the integer zero, or "even" or "up"

    def infer(self) -> TensorType:
        return TensorType(self.destination_type, super().infer().shape)

    def evaluate(self, x: np.ndarray, scale: np.ndarray, zero_point: np.ndarray) -> np.ndarray:
        steps, limits = (x / scale).astype(np.float64), np.iinfo(self.destination_type)
        direction = {"away": steps, "away_stored": steps + zero_point}.get(self.ties, 1)
        rounded = np.where(direction > 0, np.floor(steps + 0.5), np.ceil(steps - 0.5))
        if self.ties == "even":
            rounded = np.rint(steps)
        return np.clip(rounded + zero_point, limits.min, limits.max).astype(self.destination_type)


class DequantizeLinear(Quantizer):
    """In no opset: `(x - zero_point) * scale`, in f32. It never folds, so that weights stay integers."""

    x: Value
    scale: Value
    zero_point: Value

    def infer(self) -> TensorType:
        return TensorType(self.scale.dtype, super().infer().shape)
