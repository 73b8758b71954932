"""Resampling of images."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import Dim
from mo.ir.types import f32, i64
from mo.ir.value import Value
from mo.ops.elementwise import Floor
from mo.ops.resize import Interpolate
from mo.ops.shape import axes_of

_MODES = {"nearest": "nearest", "linear_onnx": "linear"}


@translates(Interpolate)
def interpolate(b: OnnxBuilder, op: Interpolate) -> Value | None:
    if op.mode not in _MODES or op.antialias or any(op.pads_begin + op.pads_end):
        return None
    axes, grid = axes_of(op.axes, op.x.rank), op.coordinate_transformation_mode
    factors = [_whole_factor(*pair) for pair in zip(op.x.shape, op.output.shape, strict=True)]
    if grid == "tf_half_pixel_for_nn":  # which ONNX has dropped
        if not all(factors):
            return _gathered_at_centres(b, op) if (op.mode, op.nearest_mode) == ("nearest", "floor") else None
        grid = "asymmetric"
    attrs = {"mode": _MODES[op.mode], "coordinate_transformation_mode": grid, "nearest_mode": op.nearest_mode}
    if all(factors):  # constant scales let ONNX Runtime take its fast kernels
        return b.node("Resize", op.x, None, b.const(factors, f32), like=op.output, **attrs)
    sizes = [b.gather(op.sizes, axes.index(n)) if n in axes else b.dim(op.x, n) for n in range(op.x.rank)]
    return b.node("Resize", op.x, None, None, b.vector(sizes), like=op.output, **attrs)


def _whole_factor(old: Dim, new: Dim) -> int | None:
    factor = 1 if old == new else new // old if old != 0 else None
    return factor if isinstance(factor, int) and old * factor == new else None


def _gathered_at_centres(b: OnnxBuilder, op: Interpolate) -> Value:
    y = op.x
    for n, axis in enumerate(axes_of(op.axes, y.rank)):
        old, new = b.dim(y, axis), b.cast(b.gather(op.sizes, n), i64)
        centres = b.mul(b.add(b.cast(b.range(0, new), f32), 0.5), b.div(b.cast(old, f32), b.cast(new, f32)))
        y = b.gather(y, b.minimum(b.cast(b(Floor(centres)), i64), b.sub(old, 1)), axis)
    return y
