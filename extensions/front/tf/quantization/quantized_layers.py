"""The layers of TensorFlow 1's eight-bit graphs. Each tensor comes with its range, and is computed in float32."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

from mo.errors import ModelError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import DType, f32, i32, u8
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Floor, Sign, Sqrt
from mo.ops.reduction import ReduceMax, ReduceMean, ReduceMin

from .._common.float_math import rounded_product
from ._ranges import QuantizedRange, clamped, code_limits, quotient, rounded

_SUMS = "Sums are exact only up to 2^24."
_BLEND_STEPS = 128  # resizing works in fixed point
_ROUNDING = "Computed in float32, so a code may differ by one."


def _factors(
    b: Builder, dtype: DType, x: Value, y: Value, limits: Sequence[Value]
) -> tuple[Value, Value, QuantizedRange]:
    """Two operands as steps from zero, and the range of their products."""
    first, second = QuantizedRange.of(b, x, *limits[:2]), QuantizedRange.of(b, y, *limits[2:])
    step = b.mul(first.step(), second.step())
    low, high = (b.mul(step, code) for code in code_limits(dtype))
    x, y = b.sub(b.cast(x, f32), first.code_of(0)), b.sub(b.cast(y, f32), second.code_of(0))
    return x, y, QuantizedRange(b, dtype, low, high)


@extractor("QuantizedConv2D", limits=_SUMS)
def convolution(b: Builder, node: SourceNode, x: Value, weights: Value, *limits: Value) -> list[Value]:
    x, weights, grid = _factors(b, node.dtype("out_type"), x, weights, limits)
    attrs = {name: node.attr(name) for name in ("strides", "padding", "dilations")}
    # The CPU plugin's faster convolution algorithms need not give integers.
    return grid.outputs(rounded(b, node.scope.apply("Conv2D", x, weights, **attrs)))


@extractor("QuantizedMatMul", limits=_SUMS)
def matmul(b: Builder, node: SourceNode, x: Value, y: Value, *limits: Value) -> list[Value]:
    x, y, grid = _factors(b, node.dtype("Toutput"), x, y, limits)
    return grid.outputs(b.matmul(x, y, node.flag("transpose_a"), node.flag("transpose_b")))


@extractor("QuantizedMul")
def multiply(b: Builder, node: SourceNode, x: Value, y: Value, *limits: Value) -> list[Value]:
    x, y, grid = _factors(b, node.dtype("Toutput"), x, y, limits)
    return grid.outputs(b.mul(x, y))


def _range_of_sums(b: Builder, dtype: DType, limits: Sequence[Value], headroom: int) -> QuantizedRange:
    high = b.mul(functools.reduce(b.maximum, (b(Abs(b.scalar(limit))) for limit in limits)), headroom)
    return QuantizedRange(b, dtype, b.mul(high, -1), high)


@extractor("QuantizedBiasAdd", limits=_ROUNDING)
def bias_add(b: Builder, node: SourceNode, x: Value, bias: Value, *limits: Value) -> list[Value]:
    grid = _range_of_sums(b, node.dtype("out_type"), limits, 2**17)
    terms = QuantizedRange.of(b, x, *limits[:2]).floats(x), QuantizedRange.of(b, bias, *limits[2:]).floats(bias)
    scale = grid.inverse_step()
    return grid.outputs(b.add(*(rounded(b, b.mul(term, scale)) for term in terms)))


@extractor(
    "QuantizedAdd", limits="With a scalar operand, TensorFlow rounds differently: sums may differ by 0.1% of the range."
)
def add(b: Builder, node: SourceNode, x: Value, y: Value, *limits: Value) -> list[Value]:
    grid = _range_of_sums(b, node.dtype("Toutput"), limits, 2**14)
    scale, terms = grid.inverse_step(), []
    for codes, (low, high) in (x, limits[:2]), (y, limits[2:]):
        own = QuantizedRange.of(b, codes, low, high)
        zero, one = (rounded(b, b.mul(own.floats(b.const(code, f32)), scale)) for code in (0, 1))
        terms.append(b.add(b.mul(b.cast(codes, f32), b.sub(one, zero)), zero))
    return grid.outputs(b.add(*terms))


@extractor("QuantizedRelu", "QuantizedRelu6")
def relu(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> list[Value]:
    grid = QuantizedRange.of(b, x, low, high)
    codes = b.maximum(b.cast(x, f32), grid.code_of(0))
    return grid.outputs(b.minimum(codes, grid.code_of(6)) if node.op == "QuantizedRelu6" else codes)


@extractor("QuantizedMaxPool", "QuantizedAvgPool")
def pool(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> list[Value]:
    attrs = {name: node.attr(name) for name in ("ksize", "strides", "padding")}
    pooled = node.scope.apply(node.op.removeprefix("Quantized"), b.cast(x, f32), **attrs)
    if node.op == "QuantizedAvgPool":  # rounding must not take an integer mean below itself
        pooled = b(Floor(b.add(pooled, 0.5 / math.prod(node.ints("ksize")))))
    return QuantizedRange.of(b, x, low, high).outputs(pooled)


@extractor("QuantizedReshape")
def reshape(b: Builder, node: SourceNode, x: Value, shape: Value, low: Value, high: Value) -> list[Value]:
    return [node.scope.apply("Reshape", x, shape), b.scalar(low), b.scalar(high)]


@extractor("QuantizedConcat", limits=_ROUNDING)
def concat(b: Builder, node: SourceNode, axis: Value, *operands: Value) -> list[Value]:
    count = len(operands) // 3
    if not count or len(operands) % 3:
        raise ModelError("each tensor needs a minimum and a maximum.")
    parts = operands[:count]
    grids = [QuantizedRange.of(b, *operands[i::count]) for i in range(count)]
    low = b.minimum(functools.reduce(b.minimum, (grid.low for grid in grids)), 0)
    high = functools.reduce(b.maximum, (grid.high for grid in grids))
    if grids[0].lowest:
        high = b.maximum(b(Abs(low)), b(Abs(high)))
        low = b.mul(high, -1)
    joint, recoded = QuantizedRange(b, parts[0].dtype, low, high), []
    for part, grid in zip(parts, grids, strict=True):
        unchanged = b.logical_and(b.equal(grid.low, low), b.equal(grid.high, high))
        recoded.append(b.select(unchanged, b.cast(part, f32), joint.codes(grid.floats(part))))
    return joint.outputs(node.scope.apply("ConcatV2", *recoded, axis, N=count))


@extractor("QuantizedInstanceNorm", limits=_ROUNDING)
def instance_norm(b: Builder, node: SourceNode, x: Value, low: Value, high: Value) -> list[Value]:
    x.expect_rank(4)
    codes = b.cast(x, f32)
    centred = b.sub(codes, b.reduce(ReduceMean, codes, [1, 2], keep_dims=True))
    centred = b.mul(centred, QuantizedRange.of(b, x, low, high).step())
    variance = b.reduce(ReduceMean, b.mul(centred, centred), [1, 2], keep_dims=True)
    y = b.div(centred, b(Sqrt(b.add(variance, node.real("variance_epsilon")))))
    if node.flag("output_range_given"):
        low, high = (b.const(node.real(name), f32) for name in ("given_y_min", "given_y_max"))
    else:
        low, high = (b.reduce(kind, y, range(4)) for kind in (ReduceMin, ReduceMax))
    grid = QuantizedRange(b, x.dtype, low, b.maximum(high, b.add(low, node.real("min_separation"))))
    return grid.outputs(grid.codes(y))


@extractor("QuantizedResizeBilinear", limits="Only quint8.")
def resize_bilinear(b: Builder, node: SourceNode, x: Value, size: Value, low: Value, high: Value) -> list[Value]:
    x.expect_rank(4, "the images")
    if x.dtype != u8:
        raise UnsupportedError(f"only quint8 images can be resized, but these are {x.type}.")
    left, right, weight = _neighbours(b, node, b.cast(x, f32), size, 2)
    rows = b.add(b.mul(left, _BLEND_STEPS), b.mul(b.sub(right, left), weight))
    top, bottom, weight = _neighbours(b, node, rows, size, 1)
    rise = b.mul(b.sub(bottom, top), 1 / _BLEND_STEPS)
    truncated = b.mul(b(Floor(b(Abs(rise)))), b(Sign(rise)))
    blended = b.mul(b.add(top, b.mul(truncated, weight)), 1 / _BLEND_STEPS)
    return QuantizedRange.of(b, x, low, high).outputs(b(Floor(b.add(blended, 0.5))))


def _neighbours(b: Builder, node: SourceNode, x: Value, size: Value, axis: int) -> tuple[Value, Value, Value]:
    """The pixels before and after each new one along an axis, and the weight of the latter in fixed point."""
    count = b.gather(size, axis - 1)
    old, new = b.cast(b.dim(x, axis), f32), b.cast(count, f32)
    last, shift = b.sub(old, 1), 0.5 if node.flag("half_pixel_centers") else 0
    scale = quotient(b, last, b.maximum(b.sub(new, 1), 1)) if node.flag("align_corners") else quotient(b, old, new)
    places = b.sub(rounded_product(b, b.add(b.cast(b.range(0, count), f32), shift), scale), shift)
    floor = b(Floor(places))
    before, after = (b.gather(x, b.cast(clamped(b, b.add(floor, i), 0, last), i32), axis) for i in (0, 1))
    return before, after, b.unsqueeze(b(Floor(b.mul(b.sub(places, floor), _BLEND_STEPS))), range(1, 4 - axis))
