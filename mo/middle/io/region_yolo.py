"""Ends each head of a YOLO model in a RegionYolo, with the names, order and layout of Intel's outputs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mo.errors import OptionError
from mo.ir.types import f32, is_float
from mo.ir.value import Value
from mo.middle.io.ports import port_name
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution
from mo.ops.detection import RegionYolo
from mo.ops.elementwise import Pointwise
from mo.ops.parameter import Result
from mo.ops.shape import Transpose
from mo.options.yolo import Yolo

_Step = Callable[[np.ndarray], np.ndarray]
_CHANNELS_FIRST = {1: (0, 1, 2, 3), 3: (0, 3, 1, 2)}  # by the axis of the channels
_OTHER_COUNTS = 'Give a config of your own, with the "classes" and anchors that the model was trained with.'


class Regions(NamedTuple):
    """For each output of the IR: which of the source model's outputs it comes from, and how."""

    steps: tuple[tuple[int, _Step], ...]

    def from_source(self, outputs: Sequence[np.ndarray], inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [step(outputs[position].astype(f32)) for position, step in self.steps]


def add_regions(b: Builder, yolo: Yolo) -> Regions:
    """Result(head) -> Result(RegionYolo(head as NCHW)), named `head/YoloRegion`, in the order of those names."""
    steps = {}
    for position, result in enumerate(b.graph.results):
        assert isinstance(result, Result)
        b.origin = name = f"{port_name(result).removesuffix(':0')}/YoloRegion"
        if not is_float(result.x.dtype):
            raise _misfit(result, "floating-point numbers", yolo)
        y, step = _dense_head(b, result, yolo) if yolo.is_v1 else _region(b, result, yolo, yolo.mask(position))
        b.graph.set_input(result, 0, y)
        result.names, result.origin = (name, f"{name}:0"), name
        steps[result] = position, step
    ordered = sorted(steps, key=port_name)
    b.graph.results[:] = ordered
    return Regions(tuple(steps[result] for result in ordered))


def _dense_head(b: Builder, result: Result, yolo: Yolo) -> tuple[Value, _Step]:
    """Applications read v1's vector as it is, and OpenVINO's RegionYolo takes only feature maps."""
    x, per_cell = result.x, yolo.classes + yolo.num * (yolo.coords + 1)
    if x.rank != 2:
        raise _misfit(result, "the matrix that YOLO v1's last dense layer gives", yolo)
    if not isinstance(length := x.shape[1], int) or math.isqrt(length // per_cell) ** 2 * per_cell != length:
        raise _misfit(result, f"{per_cell} numbers for each cell of a square grid", yolo, _OTHER_COUNTS)
    return b.cast(x, f32), np.asarray


def _region(b: Builder, result: Result, yolo: Yolo, mask: tuple[int, ...]) -> tuple[Value, _Step]:
    x, anchors = result.x, yolo.num if yolo.do_softmax else len(mask)
    if x.rank != 4:
        raise _misfit(result, "a feature map of rank 4", yolo)
    channels, traced = anchors * (yolo.coords + 1 + yolo.classes), _channel_axis(x)
    axes = [axis for axis in _CHANNELS_FIRST if traced in (axis, None) and x.shape[axis] == channels]
    if not axes:
        wanted = f"{channels} channels: {anchors} anchors * ({yolo.coords} + 1 + {yolo.classes} classes)"
        raise _misfit(result, wanted, yolo, _OTHER_COUNTS)
    if len(axes) > 1:
        raise _misfit(result, "a convolution's output, to tell NHWC from NCHW", yolo)
    order = _CHANNELS_FIRST[axes[0]]
    head = b.transpose(b.cast(x, f32), order)
    op = RegionYolo(head, yolo.coords, yolo.classes, yolo.num, yolo.do_softmax, mask, yolo.anchors)
    return b(op), lambda array: op.evaluate(array.transpose(order))


def _channel_axis(x: Value) -> int | None:
    """Where the last convolution's channels end up. The shape may not tell: a grid can be as large as the channels."""
    axes = list(range(4))  # for each axis of the head, that of `x`
    while not isinstance(op := x.producer, AnyConvolution):
        data = [y for y in op.inputs if y.tensor is None and y.rank == 4]
        if isinstance(op, Transpose) and op.order.ints:
            axes = [op.order.ints[axis] for axis in axes]
        elif not isinstance(op, Pointwise):
            return None
        if not data:
            return None
        x = data[0]
    return axes.index(1)


def _misfit(result: Result, wanted: str, yolo: Yolo, way_out: str = "") -> OptionError:
    if yolo.entry_points:
        way_out = way_out or 'Let "entry_points" name the node that reads each head\'s last convolution.'
    return OptionError(
        f"The YOLO head {port_name(result)!r} is {result.x.type}, but the config needs {wanted}.",
        way_out or "Use the config of the model's YOLO version, and name the model's last layer with --output.",
    )
