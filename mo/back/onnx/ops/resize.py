"""Resampling of images."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import Dim
from mo.ir.types import f32, i64
from mo.ir.value import Value
from mo.ops.elementwise import Floor, Round
from mo.ops.resize import Interpolate
from mo.ops.shape import axes_of

_MODES = {"nearest": "nearest", "linear_onnx": "linear"}
_TENSORFLOW_NEAREST = {
    ("nearest", "asymmetric", "floor"),
    ("nearest", "tf_half_pixel_for_nn", "floor"),
    ("nearest", "align_corners", "round_prefer_ceil"),
}


@translates(Interpolate)
def interpolate(b: OnnxBuilder, op: Interpolate) -> Value | None:
    if op.mode not in _MODES or op.antialias or any(op.pads_begin + op.pads_end):
        return None
    axes, grid = axes_of(op.axes, op.x.rank), op.coordinate_transformation_mode
    factors = [_whole_factor(*pair) for pair in zip(op.x.shape, op.output.shape, strict=True)]
    if (op.mode, grid, op.nearest_mode) in _TENSORFLOW_NEAREST and not _is_unambiguous(op, all(factors)):
        return _gathered(b, op)
    if grid == "tf_half_pixel_for_nn":  # which ONNX has dropped
        if (op.mode, op.nearest_mode) != ("nearest", "floor"):
            return None
        grid = "asymmetric"
    attrs = {"mode": _MODES[op.mode], "coordinate_transformation_mode": grid, "nearest_mode": op.nearest_mode}
    if all(factors):  # constant scales let ONNX Runtime take its fast kernels
        return b.node("Resize", op.x, None, b.const(factors, f32), like=op.output, **attrs)
    sizes = [b.gather(op.sizes, axes.index(n)) if n in axes else b.dim(op.x, n) for n in range(op.x.rank)]
    return b.node("Resize", op.x, None, None, b.vector(sizes), like=op.output, **attrs)


def _whole_factor(old: Dim, new: Dim) -> int | None:
    factor = 1 if old == new else new // old if old != 0 else None
    return factor if isinstance(factor, int) and old * factor == new else None


def _is_unambiguous(op: Interpolate, has_whole_factors: bool) -> bool:
    """Whether no rounding can move a sample into the next pixel. ONNX Runtime's steps are not TensorFlow's."""
    if op.coordinate_transformation_mode != "align_corners":
        return has_whole_factors
    # With an odd number of steps, no sample lies halfway between two pixels.
    return all(
        old == new or (isinstance(old, int) and isinstance(new, int) and new % 2 == 0 and old * new < 2**21)
        for old, new in zip(op.x.shape, op.output.shape, strict=True)
    )


def _gathered(b: OnnxBuilder, op: Interpolate) -> Value:
    """The nearest pixels, by TensorFlow's steps in f32."""
    y, grid = op.x, op.coordinate_transformation_mode
    for n, axis in reversed(list(enumerate(axes_of(op.axes, y.rank)))):
        old, new = b.dim(y, axis), b.cast(b.gather(op.sizes, n), i64)
        last, samples = b.sub(old, 1), b.cast(b.range(0, new), f32)
        spans = (last, b.maximum(b.sub(new, 1), 1)) if grid == "align_corners" else (old, new)
        step = b.div(*(b.cast(span, f32) for span in spans))
        places = b.mul(b.add(samples, 0.5) if grid == "tf_half_pixel_for_nn" else samples, step)
        rounded = b(Round(places, "half_away_from_zero") if grid == "align_corners" else Floor(places))
        y = b.gather(y, b.minimum(b.cast(rounded, i64), last), axis)
    return y
