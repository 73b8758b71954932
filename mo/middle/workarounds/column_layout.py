"""Lays a sequence along the width of an image, which the CPU plugin's convolutions are blocked over. It is tuning."""

from __future__ import annotations

from typing import TypeGuard

from mo.ir.op import Op
from mo.middle.simplify.transpose_sinking import sink_transposes
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.pooling import AvgPool, MaxPool
from mo.ops.shape_agnostic import shape_agnostic

_Windowed = Convolution | GroupConvolution | AvgPool | MaxPool
_SWAP = (0, 1, 3, 2)


@workaround(seen_in="2026.5", tuning=True)
def turn_columns_into_rows(b: Builder) -> None:
    """Convolution(x of width 1) -> Transpose(Convolution(Transpose(x))), and likewise pooling

    The kernel reuses its weights only along a row. The Transposes between such layers cancel.
    """
    layers = [op for op in b.graph if _slides_down_a_column(op)]
    if not any(isinstance(op, Convolution) and op.window()[0] > 1 for op in layers):
        return
    for op in layers:
        b.origin = op.origin
        own = "kernel" if isinstance(op, AvgPool | MaxPool) else "dilations"
        lists = {name: getattr(op, name)[::-1] for name in ("strides", "pads_begin", "pads_end", own)}
        inputs = [b.move_axis(x, x.rank - 1, x.rank - 2) for x in op.inputs]
        b.graph.replace(op.output, b.transpose(b(op.replace(**lists).with_inputs(inputs)), _SWAP))
    b.graph.remove_dead()
    sink_transposes(b)


def _slides_down_a_column(op: Op) -> TypeGuard[_Windowed]:
    if not isinstance(op, _Windowed) or op.x.rank != 4 or op.x.shape[2] == 1:
        return False
    if op.x.shape[3] != 1 or op.output.shape[3] != 1:
        return False
    if isinstance(op, AvgPool | MaxPool):
        return True
    if max(op.pads_begin[0], op.pads_end[0]) >= op.window()[0]:
        return False  # along a row, the kernel may give garbage where it covers only padding
    # `swap_hw_of_single_channel_conv` would turn this one back.
    is_misread = op.weights.shape[-3] == 1 and op.strides[0] > 1 and shape_agnostic(op.output).shape[3] != 1
    return op.weights.tensor is not None and not is_misread
