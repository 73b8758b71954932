"""Fourier transforms, one axis at a time. A complex tensor has a last axis for its two parts."""

from __future__ import annotations

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import Dim, provably_equal
from mo.ir.types import TensorType, f64, i64, with_dim
from mo.ir.value import Value
from mo.ops.fourier import DFT, IDFT, IRDFT, RDFT
from mo.ops.shape import axes_of

_LONGEST_MATRIX = 1024  # points, which take 4 MB


@translates(DFT)
def complex_transform(b: OnnxBuilder, op: DFT) -> Value:
    z = op.x
    for axis in axes_of(op.axes, z.rank - 1):
        z = _dft(b, z, axis, inverse=isinstance(op, IDFT))
    return z


@translates(RDFT)
def real_transform(b: OnnxBuilder, op: RDFT) -> Value:
    x, axes = op.x, axes_of(op.axes, op.x.rank)
    for n, axis in enumerate(axes):
        x = _fitted(b, x, axis, b.gather(op.signal_size, n))
    *outer, last = axes
    if length := _matrix_length(op.signal_size.entries()[-1]):
        spectra, rows = np.fft.rfft(np.eye(length)), b.move_axis(x, last, -1)
        pairs = _times(b, rows, spectra.view(f64))
        z = b.move_axis(b.reshape(pairs, [b.dims(rows, range(x.rank - 1)), length // 2 + 1, 2]), -2, last)
    else:
        z = _dft(b, b.unsqueeze(x, [-1]), last, onesided=True)
    for axis in outer:
        z = _dft(b, z, axis)
    return z


@translates(IRDFT)
def inverse_real_transform(b: OnnxBuilder, op: IRDFT) -> Value:
    z, (*outer, last) = op.x, axes_of(op.axes, op.x.rank - 1)
    size = b.gather(op.signal_size, len(outer))
    z = _fitted(b, z, last, b.add(b.div(size, 2), 1))
    for n, axis in enumerate(outer):
        z = _dft(b, _fitted(b, z, axis, b.gather(op.signal_size, n)), axis, inverse=True)
    if length := _matrix_length(op.signal_size.entries()[-1]):
        count, pairs = 2 * (length // 2 + 1), b.move_axis(z, last, -2)
        signals = np.fft.irfft(np.eye(count).view(np.complex128), length)
        rows = b.reshape(pairs, [b.dims(pairs, range(z.rank - 2)), count])
        return b.move_axis(_times(b, rows, signals), -1, last)
    # The inverse of ONNX's DFT needs the mirrored half too.
    bins = b.range(0, size)
    sources = b.minimum(bins, b.sub(size, bins))
    signs = b.select(
        b.unsqueeze(b.equal(sources, bins), range(1, z.rank - last)), b.const(1, z.dtype), np.array([1, -1])
    )
    return b.gather(_dft(b, b.mul(b.gather(z, sources, last), signs), last, inverse=True), 0, -1)


def _is_power_of_two(length: Dim) -> bool:
    return isinstance(length, int) and length.bit_count() == 1


def _matrix_length(length: Dim) -> int | None:
    """At such a length a MatMul is several times as fast as ONNX Runtime's DFT."""
    return length if isinstance(length, int) and length <= _LONGEST_MATRIX and not _is_power_of_two(length) else None


def _times(b: OnnxBuilder, rows: Value, matrix: np.ndarray) -> Value:
    like = TensorType(rows.dtype, (*rows.shape[:-1], matrix.shape[1]))
    return b.node("MatMul", rows, b.const(matrix, rows.dtype), like=like)


def _fitted(b: OnnxBuilder, x: Value, axis: int, size: Value) -> Value:
    """Cropped, or padded with zeros."""
    if provably_equal(x.shape[axis], size.entries()[0]):
        return x
    lacking = b.maximum(b.sub(b.cast(size, i64), b.dim(x, axis)), 0)
    padded = b.pad(x, [0] * x.rank, [lacking if n == axis else 0 for n in range(x.rank)])
    return b.slice(padded, axis, 0, size)


def _dft(b: OnnxBuilder, z: Value, axis: int, inverse: bool = False, onesided: bool = False) -> Value:
    """Unless the length is a power of two, ONNX Runtime's f32 kernel is off by 1e-3 at 4,000 points."""
    length = z.shape[axis]
    wide = z if _is_power_of_two(length) else b.cast(z, f64)
    like = TensorType(wide.dtype, with_dim((*z.shape[:-1], 2), axis, length // 2 + 1 if onesided else length))
    attrs = {"inverse": int(inverse), "onesided": int(onesided)}
    if b.opset >= 20:
        return b.cast(b.node("DFT", wide, None, b.const(axis, i64), like=like, **attrs), z.dtype)
    return b.cast(b.node("DFT", wide, like=like, axis=axis, **attrs), z.dtype)
