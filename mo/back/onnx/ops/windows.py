"""The padding of a convolution or a pooling."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mo.back.onnx.builder import OnnxBuilder
from mo.ir.value import Value
from mo.ops.convolution import AnyConvolution
from mo.ops.pooling import Pool


def padding_attrs(op: AnyConvolution | Pool, spans: Sequence[int], dilated: bool = False) -> dict[str, Any] | None:
    """None if only a Pad can say it: ONNX Runtime's own SAME takes no dilation, and lets a padding be negative."""
    if op.auto_pad == "explicit":
        return {"pads": [*op.pads_begin, *op.pads_end]}
    totals = [0] * len(spans)
    for n, (size, span, stride) in enumerate(zip(op.x.shape[2:], spans, op.strides, strict=True)):
        if op.auto_pad != "valid" and span > 1:
            if not isinstance(rest := -size % stride, int):
                is_plain = not dilated and all(a >= b for a, b in zip(spans, op.strides, strict=True))
                return {"auto_pad": op.auto_pad.upper()} if is_plain else None
            totals[n] = max(rest + span - stride, 0)
    begin = [(total + (op.auto_pad == "same_lower")) // 2 for total in totals]
    return {"pads": [*begin, *(total - first for total, first in zip(totals, begin, strict=True))]}


def padded_same(
    b: OnnxBuilder, x: Value, spans: Sequence[int], strides: Sequence[int], auto_pad: str, fill: float = 0
) -> Value:
    rest = b.mod(b.sub(0, b.dims(x, range(2, x.rank))), b.ints(strides))
    total = b.maximum(b.add(rest, b.sub(b.ints(spans), b.ints(strides))), 0)
    begin = b.div(b.add(total, int(auto_pad == "same_lower")), 2)
    return b.pad(x, [0, 0, begin], [0, 0, b.sub(total, begin)], fill)
