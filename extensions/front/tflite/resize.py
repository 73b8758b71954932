"""Resizing images."""

from __future__ import annotations

from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import builtin_name, operator
from ._same_scale import at_output_scale

_METHODS = {"RESIZE_BILINEAR": "ResizeBilinear", "RESIZE_NEAREST_NEIGHBOR": "ResizeNearestNeighbor"}


@operator(*_METHODS, raw=True, limits="Refuses `align_corners` together with `half_pixel_centers`.")
def resize(b: Builder, node: SourceNode, images: Value, size: Value) -> Value:
    op = _METHODS[builtin_name(node)]
    grid = {name: node.flag(name, False) for name in ("align_corners", "half_pixel_centers")}
    return at_output_scale(b, node, lambda real: node.scope.apply(op, real, size, **grid), images)
