"""Float arithmetic where the last bit matters, and ops that the CPU plugin computes only in floats.

The CPU plugin multiplies by the divisor's reciprocal, which misses the nearest f32 for about one quotient in five.
"""

from __future__ import annotations

from mo.ir.types import f32, f64, is_integer
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, is_power_of_two
from mo.ops.pseudo import FusionBarrier
from mo.ops.targets import ByTarget, warn_for_onnx, warn_for_openvino

WIDE_INTEGERS = "Integers are exact only up to 2^24."


def nearest_quotient(b: Builder, x: Value, y: Value) -> Value:
    """`x / y` as IEEE rounds it, for finite f32 operands and results below 1e34. It costs the IR twenty ops."""
    estimate = b.div(x, y)
    if x.dtype != f32 or estimate.tensor is not None or (y.scalar is not None and is_power_of_two(b(Abs(y)))):
        return estimate
    return b(ByTarget(b.add(estimate, b.div(exact_remainder(b, x, estimate, y), y)), estimate))


def exact_remainder(b: Builder, x: Value, quotient: Value, divisor: Value) -> Value:
    """`x - quotient * divisor` in f32, without rounding the product."""
    divisor_halves = _halves(b, divisor)
    for left in _halves(b, quotient):
        for right in divisor_halves:
            x = b.sub(x, b.mul(left, right))
    return x


def _halves(b: Builder, x: Value) -> tuple[Value, Value]:
    """Two numbers of 12 bits that add up to `x`, so that products of them are exact (Veltkamp's splitting)."""
    stretched = b.add(b.mul(x, 4096), x)  # not `x * 4097`, whose rounding a fused multiply-add would skip
    upper = b.sub(stretched, b.sub(stretched, x))
    return upper, b.sub(x, upper)


def rounded_product(b: Builder, x: Value, y: Value) -> Value:
    """`x * y`, rounded before anything is added to it, which a fused multiply-add would not do."""
    return b(FusionBarrier(b.mul(x, y)))


def as_float(b: Builder, x: Value) -> Value:
    """`x` in a float type, with a warning if that may round it."""
    if not is_integer(x.dtype):
        return x
    if x.dtype.itemsize > 2:
        warn_for_openvino(b, "the CPU plugin computes this op in float32, so integers are exact only up to 2^24.")
        warn_for_onnx(b, "ONNX has this op only for floats, so integers are exact only up to 2^24.")
    return b.cast(x, f32)


def warn_of_single_precision(b: Builder, x: Value) -> None:
    """For a formula that is no more accurate than f32. OpenVINO computes every f64 so, but ONNX does not."""
    if x.dtype == f64:
        warn_for_onnx(b, "ONNX has no such op, and its formula for f64 is only as accurate as f32.")
