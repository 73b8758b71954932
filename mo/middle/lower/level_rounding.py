"""The arithmetic of a QuantizeDequantize with a constant range, in few layers that OpenVINO cannot reassociate."""

from __future__ import annotations

import math

import numpy as np

from mo.ir.types import f32, f64
from mo.ir.value import Value
from mo.middle.match.constants import is_all
from mo.ops.activation import Relu
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Divide, Floor, Multiply, Subtract
from mo.ops.pseudo import FusionBarrier, QuantizeDequantize

_LEVEL_BITS = 8
_UPPER_BITS = 23 - _LEVEL_BITS  # of a step, whose product with a level and a half is then exact
_SAFE_STEPS = 1e-20, 1e20  # nothing overflows or becomes subnormal


def rounded_to_levels(b: Builder, op: QuantizeDequantize) -> Value:
    """`op.result`, which is `Floor(steps - zero + 0.5) * step` if ties go up."""
    match op.result.producer:
        case Multiply(Value(Floor(Value(Add(steps, Value(scalar=0.5))))), step) if op.x.dtype == f32:
            pass
        case _:
            return op.result
    zero = None
    if isinstance(steps.producer, Subtract):
        steps, zero = steps.producer.inputs
    if op.x.tensor is not None or (zero and zero.tensor is None):
        return op.result
    zero = None if zero and is_all(zero, 0) else zero
    match steps.producer:
        case Add(Value(Divide(x, Value(scalar=float(divisor)))), Value(Divide())) if op.levels <= 2**_LEVEL_BITS:
            if not _short_quotient_is_exact(divisor, (zero.scalar or 0) if zero else 0, op.levels):
                return op.result
            steps = _short_quotient(b, x, divisor)
        case Multiply(Value(Subtract()) as above_low, scale) if zero:
            # OpenVINO would scale before it subtracts, and merge both shifts. The Relus change no number.
            steps = b(Relu(b.mul(b(Relu(above_low)), scale)))
        case _:
            return op.result
    centred = b(FusionBarrier(b.sub(steps, zero))) if zero else steps
    return b.mul(b(Floor(b.add(centred, 0.5))), step)


def _parts(step: float) -> tuple[float, float]:
    """Two positive numbers that add up to `step`: its upper bits, and the rest."""
    unit = 2.0 ** (math.frexp(step)[1] - _UPPER_BITS)
    upper = (math.ceil(step / unit) - 1) * unit
    return upper, step - upper


def _short_quotient(b: Builder, x: Value, step: float) -> Value:
    """`x / step`, correctly rounded where it is nearly halfway between two integers: `half + (x - half * step) / step`.

    Each op after `half` extends one chain, which the CPU plugin runs as one layer.
    """
    upper, lower = _parts(step)
    half = b.add(b(Floor(b.mul(x, 1 / step))), 0.5)
    rest = b.sub(b.mul(b.add(b.mul(half, -upper), x), 1 / lower), half)
    return b.add(b.mul(rest, lower / step), half)


def _short_quotient_is_exact(step: float, zero: float, levels: int) -> bool:
    """Whether it gives the true quotient's level around every threshold, with or without fused multiply-adds."""
    if not _SAFE_STEPS[0] < step < _SAFE_STEPS[1]:
        return False

    def level(steps: np.ndarray) -> np.ndarray:
        return np.floor(steps - f32.type(zero) + f32.type(0.5)) + zero

    # Bisection on the bits, which positive floats are ordered by.
    wanted = np.arange(1, levels)
    below, above = (((wanted - distance) * step).astype(f32).view(np.int32) for distance in (0.75, 0.25))
    while (above - below > 1).any():
        middle = below + (above - below) // 2
        is_reached = level(middle.view(f32) / f32.type(step)) >= wanted
        below, above = np.where(is_reached, below, middle), np.where(is_reached, middle, above)
    x = (above[:, None] + np.arange(-4, 4, dtype=np.int32)).view(f32)

    def multiply_adds(first: np.ndarray, factor: float, shift: np.ndarray) -> list[np.ndarray]:
        product = first.astype(f64) * float(f32.type(factor))
        return [product.astype(f32) + shift, (product + shift).astype(f32)]

    (upper, lower), half = _parts(step), (wanted[:, None] - 0.5).astype(f32)
    rests = multiply_adds(x - half * f32.type(upper), 1 / lower, -half)
    quotients = [quotient for rest in rests for quotient in multiply_adds(rest, lower / step, half)]
    return all(np.array_equal(level(quotient), level(x / f32.type(step))) for quotient in quotients)
