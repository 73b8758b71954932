"""Projective transforms of images. Coordinates follow TensorFlow's steps in f32, because they are rounded to pixels."""

from __future__ import annotations

from collections.abc import Callable

from mo.errors import ModelError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.types import f32, i64, is_integer
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Floor, Round

from .._common.float_math import WIDE_INTEGERS, nearest_quotient, rounded_product
from .._common.index_vectors import with_length


def _clamped(b: Builder, place: Value, size: Value) -> Value:
    return b.minimum(b.maximum(place, 0), b.sub(size, 1))


def _full_periods(b: Builder, place: Value, period: Value) -> Value:
    return b(Floor(nearest_quotient(b, b(Abs(place)), period)))


def _reflected(b: Builder, place: Value, size: Value) -> Value:
    period = b.mul(size, 2)
    rest = b.sub(b(Abs(place)), b.mul(_full_periods(b, place, period), period))
    before = b.select(b.less(size, rest), b.sub(period, rest), b.sub(rest, 1))
    after = b.select(b.less(rest, size), rest, b.sub(b.sub(period, rest), 1))
    return _clamped(b, b.select(b.less(place, 0), before, after), size)


def _wrapped(b: Builder, place: Value, size: Value) -> Value:
    """TensorFlow counts the periods as if they were a pixel shorter than it then makes them."""
    last = b.sub(size, 1)
    periods = _full_periods(b, place, b.maximum(last, 1))
    after = b.select(b.less(last, place), b.sub(place, b.mul(periods, size)), place)
    return _clamped(b, b.select(b.less(place, 0), b.add(place, b.mul(b.add(periods, 1), size)), after), size)


_FILL_MODES: dict[str, Callable[[Builder, Value, Value], Value]] = {
    "CONSTANT": lambda b, place, size: place,
    "NEAREST": _clamped,
    "REFLECT": _reflected,
    "WRAP": _wrapped,
}


@extractor(
    "ImageProjectiveTransformV2",
    "ImageProjectiveTransformV3",
    limits=f"The images must not be empty, and the transforms must be finite. {WIDE_INTEGERS}",
)
def projective_transform(
    b: Builder, node: SourceNode, images: Value, transforms: Value, size: Value, fill: Value | None = None
) -> Value:
    images.expect_rank(4, "the images")
    mode, interpolation = node.text("fill_mode"), node.text("interpolation")
    if mode not in _FILL_MODES or interpolation not in ("NEAREST", "BILINEAR"):
        raise ModelError(f"there is no interpolation {interpolation!r} with the fill mode {mode!r}.")

    def typed(x: Value) -> Value:
        return node.scope.apply("Cast", x, DstT=node.integer("dtype"))

    fill = b.const(0, images.dtype) if fill is None else typed(fill)
    y, x, at_infinity = _sources(b, transforms, with_length(b, size, 2))
    y, x = (_FILL_MODES[mode](b, place, b.cast(b.dim(images, axis), f32)) for axis, place in ((1, y), (2, x)))
    if interpolation == "NEAREST":
        row, column = (b(Round(place, "half_away_from_zero")) for place in (y, x))
        warped = _pixels(b, images, row, column, fill)
    else:
        warped = typed(_bilinear(b, images, y, x, fill))
    return b.select(b.unsqueeze(at_infinity, [3]), fill, warped)


def _sources(b: Builder, transforms: Value, size: Value) -> tuple[Value, Value, Value]:
    """For each transform, row and column: the y and the x to read, and whether they are infinite."""
    if provably_different(transforms.expect_rank(2, "the transforms")[1], 8):
        raise ShapeError(f"each transform must be 8 numbers, but they are {transforms.type}.")
    rows, columns = (b.cast(b.range(0, b.gather(size, axis)), f32) for axis in (0, 1))
    terms = [b.unsqueeze(b.gather(transforms, [index], 1), [2]) for index in range(8)]

    def plane(across: Value, down: Value, offset: Value) -> Value:
        slopes = rounded_product(b, across, columns), rounded_product(b, down, b.unsqueeze(rows, [1]))
        return b.add(b.add(*slopes), offset)

    depth = plane(terms[6], terms[7], b.const(1.0))
    at_infinity = b.equal(depth, 0)
    depth = b.select(at_infinity, 1, depth)
    return nearest_quotient(b, plane(*terms[3:6]), depth), nearest_quotient(b, plane(*terms[:3]), depth), at_infinity


def _pixels(b: Builder, images: Value, rows: Value, columns: Value, fill: Value) -> Value:
    """The pixels at these integer coordinates, and `fill` for those outside the image."""
    index = b.unsqueeze(b.range(0, b.dim(images, 0)), [1, 2])
    inside = []
    for axis, places in (1, rows), (2, columns):
        nearest = _clamped(b, places, b.cast(b.dim(images, axis), f32))
        index = b.add(b.mul(index, b.dim(images, axis)), b.cast(nearest, i64))
        inside.append(b.equal(nearest, places))
    read = b.gather(b.reshape(images, [-1, b.dim(images, 3)]), index)
    return b.select(b.unsqueeze(b.logical_and(*inside), [3]), read, fill)


def _bilinear(b: Builder, images: Value, y: Value, x: Value, fill: Value) -> Value:
    floats, fill = b.cast(images, f32), b.cast(fill, f32)

    def weighted(pixels: Value, share: Value) -> Value:
        share = b.unsqueeze(share, [3])
        return rounded_product(b, pixels, share) if is_integer(images.dtype) else b.mul(pixels, share)

    def blend(place: Value, read: Callable[[Value], Value]) -> Value:
        below = b(Floor(place))
        above = b.add(below, 1)
        return b.add(weighted(read(below), b.sub(above, place)), weighted(read(above), b.sub(place, below)))

    return blend(y, lambda row: blend(x, lambda column: _pixels(b, floats, row, column, fill)))
