"""ONNX's QuantizeLinear rounds ties to even, and LiteRT's kernels do not."""

from __future__ import annotations

import math

import numpy as np

from mo.ir.op import Op
from mo.ir.types import f32
from mo.ir.value import Value
from mo.middle.lower.linear_quantization import NOISE, tie_breakers
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Floor, Multiply, Round
from mo.ops.pooling import AvgPool
from mo.ops.pseudo import QuantizeLinear

_MULTIPLES = np.arange(1, 512)


def rounded_first(b: Builder, op: QuantizeLinear) -> Value:
    """The multiple of the scale that `op` rounds its input to. No runtime fuses a quantiser across the Round."""
    if op.ties == "even":
        return b.mul(b(Round(b.div(op.x, op.scale))), op.scale)
    stretch, shift = tie_breakers(op, op.zero_point.require("a zero point"))
    steps = b.mul(op.x, b.const((1 + stretch) / op.scale.require("a scale").astype(np.float64), f32))
    return b.mul(b(Round(b.add(steps, b.const(shift, f32)) if np.any(shift) else steps)), op.scale)


def is_rounded(x: Value) -> bool:
    """Whether `x` is only scaled and shifted since a rounding."""
    for kind in Add, Multiply:
        if isinstance(op := x.producer, kind) and op.y.tensor is not None:
            x = op.x
    return isinstance(x.producer, Round | Floor)


def is_odd_average(op: Op) -> bool:
    """The mean of an odd count of integers is never halfway between two."""
    if not isinstance(op, AvgPool) or op.rounding_type == "ceil":
        return False
    is_unpadded = op.auto_pad == "valid" or (op.auto_pad == "explicit" and not any(op.pads_begin + op.pads_end))
    return is_unpadded and math.prod(op.kernel) % 2 == 1


def makes_ties(ratio: float) -> bool:
    """Whether small integers, rescaled by this ratio, fall halfway between two others."""
    steps = _MULTIPLES * ratio
    return bool((np.abs(steps % 1 - 0.5) <= steps * NOISE)[steps < 256].any())
