"""Fourier transforms. A complex tensor has one more axis, the last, for its real and imaginary parts."""

from __future__ import annotations

from typing import Any

import numpy as np

from mo.errors import ShapeError
from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import Shape, TensorType, with_dim
from mo.ir.value import Value
from mo.ops.shape import axes_of


def _complex_shape(x: Value) -> Shape:
    if not x.rank or dims.provably_different(x.shape[-1], 2):
        raise ShapeError(f"the last axis must hold a real and an imaginary part, but the input is {x.type}.")
    return x.shape[:-1]


def _resized(shape: Shape, axes: Value, sizes: Value) -> Shape:
    for axis, size in zip(axes_of(axes, len(shape)), sizes.entries(), strict=True):
        shape = with_dim(shape, axis, dims.maximum(size, 0))
    return shape


def _as_complex(x: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(x, np.float64).view(np.complex128)[..., 0]


def _as_pairs(z: np.ndarray) -> np.ndarray:
    return np.stack([z.real, z.imag], -1)


class DFT(Op, opset=7):
    x: Value
    axes: Value

    def infer(self) -> TensorType:
        return TensorType(self.x.dtype, (*_complex_shape(self.x), 2))

    def evaluate(self, x: np.ndarray, axes: np.ndarray) -> Any:
        return _as_pairs(np.fft.fftn(_as_complex(x), axes=axes.tolist())) if x.size else x


class IDFT(DFT):
    def evaluate(self, x: np.ndarray, axes: np.ndarray) -> Any:
        return _as_pairs(np.fft.ifftn(_as_complex(x), axes=axes.tolist())) if x.size else x


class RDFT(Op, opset=9):
    """Of a real signal. Along the last of `axes` it leaves out the half that mirrors the other."""

    x: Value
    axes: Value
    signal_size: Value

    def infer(self) -> TensorType:
        shape, last = _resized(self.x.shape, self.axes, self.signal_size), axes_of(self.axes, self.x.rank)[-1]
        return TensorType(self.x.dtype, (*with_dim(shape, last, shape[last] // 2 + 1), 2))

    def evaluate(self, x: np.ndarray, axes: np.ndarray, sizes: np.ndarray) -> Any:
        return _as_pairs(np.fft.rfftn(x.astype(np.float64), sizes.tolist(), axes.tolist()))


class IRDFT(Op, opset=9):
    x: Value
    axes: Value
    signal_size: Value

    def infer(self) -> TensorType:
        return TensorType(self.x.dtype, _resized(_complex_shape(self.x), self.axes, self.signal_size))

    def evaluate(self, x: np.ndarray, axes: np.ndarray, sizes: np.ndarray) -> Any:
        return np.fft.irfftn(_as_complex(x), sizes.tolist(), axes.tolist())
