"""The filters that images are resampled with. Each weights a pixel by its distance from the sample."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from mo.ir.types import f32
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Exp
from mo.ops.trigonometry import Sin


class Kernel(NamedTuple):
    radius: float
    weigh: Callable[[Builder, Value], Value]


def _lanczos(radius: int, b: Builder, distance: Value) -> Value:
    angle = b.mul(b.maximum(distance, 1e-3), math.pi)
    waves = b.mul(b(Sin(angle)), b(Sin(b.div(angle, radius))))
    weight = b.select(b.less_equal(distance, 1e-3), 1, b.div(b.mul(waves, radius), b.mul(angle, angle)))
    return b.select(b.less_equal(distance, radius), weight, 0)


def _gaussian(b: Builder, distance: Value) -> Value:
    """Its standard deviation is half a pixel, and it is truncated at three standard deviations."""
    return b.select(b.less(distance, 1.5), b(Exp(b.mul(b.mul(distance, distance), -2))), 0)


def _box(b: Builder, distance: Value) -> Value:
    return b.select(b.equal(distance, 0.5), 0.5, b.cast(b.less(distance, 0.5), f32))


def _triangle(b: Builder, distance: Value) -> Value:
    return b.maximum(b.sub(1, distance), 0)


def _polynomial(b: Builder, x: Value, coefficients: Sequence[float]) -> Value:
    total = b.const(coefficients[0], x.dtype)
    for coefficient in coefficients[1:]:
        total = b.add(b.mul(total, x), coefficient)
    return total


def cubic(blur: float, sharpness: float, b: Builder, distance: Value) -> Value:
    """Mitchell and Netravali's family, with their B and C."""
    near = [12 - 9 * blur - 6 * sharpness, 12 * blur + 6 * sharpness - 18, 0, 6 - 2 * blur]
    far = [-blur - 6 * sharpness, 6 * blur + 30 * sharpness, -12 * blur - 48 * sharpness, 8 * blur + 24 * sharpness]
    inner, outer = (_polynomial(b, distance, [sixths / 6 for sixths in piece]) for piece in (near, far))
    return b.select(b.less(distance, 1), inner, b.select(b.less(distance, 2), outer, 0))


KERNELS = {
    "lanczos1": Kernel(1, partial(_lanczos, 1)),
    "lanczos3": Kernel(3, partial(_lanczos, 3)),
    "lanczos5": Kernel(5, partial(_lanczos, 5)),
    "gaussian": Kernel(1.5, _gaussian),
    "box": Kernel(1, _box),
    "triangle": Kernel(1, _triangle),
    "keyscubic": Kernel(2, partial(cubic, 0, 0.5)),
    "mitchellcubic": Kernel(2, partial(cubic, 1 / 3, 1 / 3)),
}
