"""The features that speech models compute from sound."""

from __future__ import annotations

import numpy as np

from mo.errors import ModelError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import f32, static
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.activation import Clamp
from mo.ops.builder import Builder
from mo.ops.guards import guarded

from ..complex._formulas import squared_magnitude
from .fft import real_spectrum

_LEAST_ENERGY = 1e-12  # of a mel band, so that silence has a logarithm


@extractor("AudioSpectrogram")
def spectrogram(b: Builder, node: SourceNode, samples: Value) -> Value:
    samples.expect_rank(2, "the sound")
    width, stride = node.integer("window_size"), node.integer("stride")
    if width < 2 or stride < 1:
        raise ModelError(f"the window must be at least 2 and the stride 1, but they are {width} and {stride}.")
    starts = b.range(0, b.maximum(b.sub(b.dim(samples, 0), width - 1), 0), stride)
    frames = b.gather(b.transpose(samples, [1, 0]), b.add(b.unsqueeze(starts, [1]), np.arange(width)), 1)
    hann = 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(width) / width)
    length = 1 << (width - 1).bit_length()
    padded = b.pad(b.mul(frames, hann), [0, 0, 0], [0, 0, length - width])
    energy = squared_magnitude(b, real_spectrum(b, padded, [2], b.ints([length])))
    return energy if node.flag("magnitude_squared") else b(ew.Sqrt(energy))


@extractor("Mfcc", limits="The sample rate and the number of frequencies must be known when converting.")
def mfcc(b: Builder, node: SourceNode, energy: Value, sample_rate: Value) -> Value:
    (bins,) = static(energy.expect_rank(3, "the spectrogram")[2:], "the number of frequencies")
    bands, count = node.integer("filterbank_channel_count"), node.integer("dct_coefficient_count")
    if not 0 < count <= bands:
        raise ModelError(f"{count} coefficients cannot be made from {bands} channels.")
    lowest, highest = node.real("lower_frequency_limit"), node.real("upper_frequency_limit")
    filters = _mel_filters(bins, sample_rate.require_int("the sample rate"), lowest, highest, bands)
    banded = b.matmul(b(ew.Sqrt(guarded(b, energy, sample_rate))), b.const(filters, f32))
    logarithms = b(ew.Log(b(Clamp(banded, _LEAST_ENERGY, float(np.finfo(f32).max)))))
    cosines = np.sqrt(2 / bands) * np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(count)))
    return b.matmul(logarithms, b.const(cosines, f32))


def _mel(hertz: float | np.ndarray) -> np.ndarray:
    return 1127 * np.log1p(hertz / 700)


def _mel_filters(bins: int, sample_rate: int, lowest: float, highest: float, bands: int) -> np.ndarray:
    """A column for each band: a triangle that reaches the centres of its neighbours, evenly spaced in mels."""
    if bins < 2 or sample_rate <= 0 or not 0 <= lowest < highest:
        raise ModelError(f"{bins} frequencies at {sample_rate} Hz give no bands from {lowest:g} to {highest:g} Hz.")
    hertz_per_bin = 0.5 * sample_rate / (bins - 1)
    first, last = int(1.5 + lowest / hertz_per_bin), int(highest / hertz_per_bin)
    if last >= bins:
        raise ModelError(
            f"the upper frequency limit, {highest:g} Hz, is above half the sample rate of {sample_rate} Hz.",
            "Give the sample rate that the model was trained for.",
        )
    edges, spacing = np.linspace(_mel(lowest), _mel(highest), bands + 2, retstep=True)
    numbers = np.arange(bins)[:, None]
    triangles = np.maximum(1 - np.abs(_mel(numbers * hertz_per_bin) - edges[1:-1]) / spacing, 0)
    return triangles * ((first <= numbers) & (numbers <= last))
