"""Fourier transforms over the last one, two or three axes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mo.errors import CUT_IT_OFF, ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.complex import Complex
from mo.ir import dims
from mo.ir.op import Op
from mo.ir.types import f32, f64, is_static, static
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.fourier import DFT, IDFT, IRDFT, RDFT
from mo.ops.guards import guarded, while_empty
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries
from mo.ops.targets import ByTarget

_AXIS_COUNTS = {"": 1, "2D": 2, "3D": 3}
_NOT_EMPTY = "A transform of length 0 is not supported."


def _named(*stems: str) -> list[str]:
    return [stem + ending for stem in stems for ending in _AXIS_COUNTS]


def _axes(node: SourceNode, x: Value) -> range:
    count = _AXIS_COUNTS[node.op.partition("FFT")[2]]
    if x.rank < count:
        raise ShapeError(f"the input must have rank {count} or more, but is {x.type}.")
    return range(x.rank - count, x.rank)


def _transformed(b: Builder, kind: type[Op], x: Value, axes: Sequence[int], *lengths: Value) -> Value:
    """IR's transforms do not take float64, and the CPU plugin crashes on an input that it knows to be empty."""
    result = b.cast(b(kind(b.cast(x, f32), b.ints(axes), *lengths)), x.dtype)
    if x.dtype == f64:
        result = b(ByTarget(result, b(kind(x, b.ints(axes), *lengths))))
    if 0 not in x.shape or 0 not in result.shape or not is_static(result.shape):
        return result
    return guarded(b, b.const(np.empty(static(result.shape), x.dtype)), b.shape_of(x), *lengths)


def _deinterleaved(b: Builder, interleaved: Value) -> Complex:
    return Complex(b.gather(interleaved, 0, -1), b.gather(interleaved, 1, -1))


def real_spectrum(b: Builder, x: Value, axes: Sequence[int], lengths: Value) -> Complex:
    return _deinterleaved(b, _transformed(b, RDFT, x, axes, lengths))


def _is_power_of_two(size: dims.Dim) -> bool:
    return isinstance(size, int) and size.bit_count() == 1


@extractor(*_named("FFT", "IFFT", "BatchFFT", "BatchIFFT"), accepts=(Complex,), limits=_NOT_EMPTY)
def fft(b: Builder, node: SourceNode, z: Complex) -> Complex:
    axes, inverse = _axes(node, z.real), "IFFT" in node.op
    if 0 in z.real.shape:
        return z.map(lambda part: while_empty(b, part, z.real))
    if all(_is_power_of_two(z.real.shape[axis]) for axis in axes):
        return _deinterleaved(b, _transformed(b, IDFT if inverse else DFT, b.stack(z.parts(), -1), axes))
    # At other lengths the CPU plugin's DFT is slow, and off by 1e-3 at 2,000 points. Its RDFT is neither.
    for axis in axes:
        of_real, of_imag = (_whole_spectrum(b, part, axis, inverse) for part in z.parts())
        z = Complex(b.sub(of_real.real, of_imag.imag), b.add(of_real.imag, of_imag.real))
    return z


def _whole_spectrum(b: Builder, x: Value, axis: int, inverse: bool) -> Complex:
    """The transform of a real signal along one axis, with the mirrored half that RDFT leaves out."""
    length = b.dim(x, axis)
    bins = b.range(0, length)
    sources = b.minimum(bins, b.sub(length, bins))
    unfolded = real_spectrum(b, x, [axis], b.vector([length])).map(lambda part: b.gather(part, sources, axis))
    own = b.const(-1 if inverse else 1, x.dtype)
    signs = b.unsqueeze(b.select(b.equal(sources, bins), own, b.mul(own, -1)), range(1, x.rank - axis))
    whole = Complex(unfolded.real, b.mul(unfolded.imag, signs))
    return whole.map(lambda part: b.div(part, b.cast(length, x.dtype))) if inverse else whole


def _check_lengths(lengths: Value, axes: Sequence[int]) -> None:
    if lengths.rank != 1 or len(lengths.entries()) != len(axes):
        raise ShapeError(f"fft_length must have the shape [{len(axes)}], but is {lengths.type}.")
    if any(dims.high(length) <= 0 for length in lengths.entries()):
        raise UnsupportedError("fft_length must be positive.", CUT_IT_OFF)


def _cropped(b: Builder, x: Value, axes: Sequence[int], sizes: Value) -> Value:
    """TensorFlow's kernels drop what they do not need. Its Python functions have padded an input that is too short."""
    if tuple(shape_agnostic(x).shape[axis] for axis in axes) == shape_agnostic_entries(sizes):
        return x
    return b.slices(x, axes, [0] * len(axes), sizes)


@extractor(*_named("RFFT"), limits=_NOT_EMPTY)
def rfft(b: Builder, node: SourceNode, x: Value, lengths: Value) -> Complex:
    axes = _axes(node, x)
    _check_lengths(lengths, axes)
    z = real_spectrum(b, _cropped(b, x, axes, lengths), axes, lengths)
    if len(axes) > 1:
        return z
    # The bins at 0 and at half the length are real. The CPU plugin's rounding would turn a phase of pi into -pi.
    length = b.scalar(lengths)
    doubled = b.range(0, b.add(length, 1), 2)
    return Complex(z.real, b.select(b.logical_or(b.equal(doubled, 0), b.equal(doubled, length)), 0, z.imag))


@extractor(*_named("IRFFT"), accepts=(Complex, Value), limits=_NOT_EMPTY)
def irfft(b: Builder, node: SourceNode, z: Complex, lengths: Value) -> Value:
    axes = _axes(node, z.real)
    _check_lengths(lengths, axes)
    *outer, last = (b.gather(lengths, i) for i in range(len(axes)))
    bins = b.vector([*outer, b.add(b.div(last, 2), 1)])
    return _transformed(b, IRDFT, _cropped(b, b.stack(z.parts(), -1), axes, bins), axes, lengths)
