"""Resampling of images."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.ir.op import Op
from mo.ir.types import TensorType
from mo.ir.value import Value
from mo.ops.shape import axes_of, sizes_of


class Interpolate(Op, opset=11):
    """Gives the `axes` new `sizes`. The CPU plugin is fast only on channels-first data."""

    x: Value
    sizes: Value
    axes: Value
    mode: str = "nearest"  # or "linear_onnx", "linear", "cubic", "bilinear_pillow", "bicubic_pillow"
    coordinate_transformation_mode: str = "half_pixel"  # or "asymmetric", "align_corners", "tf_half_pixel_for_nn"
    nearest_mode: str = "round_prefer_floor"  # or "round_prefer_ceil", "floor", "ceil"
    shape_calculation_mode: str = "sizes"
    antialias: bool = False
    pads_begin: tuple[int, ...] = (0,)
    pads_end: tuple[int, ...] = (0,)
    cube_coeff: float = -0.75

    # No `layout_ports`: a Transpose that sank through it would leave it channels-last.

    def infer(self) -> TensorType:
        axes, sizes = axes_of(self.axes, self.x.rank), sizes_of(self.sizes)
        if len(sizes) != len(axes):
            raise ShapeError(f"resizing {self.x.type} needs {len(axes)} sizes, but has {len(sizes)}.")
        resized = dict(zip(axes, sizes, strict=True))
        return TensorType(self.x.dtype, tuple(resized.get(axis, size) for axis, size in enumerate(self.x.shape)))
