"""Layer, instance, group and RMS normalisation."""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.types import is_float, normal_axis
from mo.ir.value import Value
from mo.middle.match.algebra import either_way, number, under
from mo.middle.match.constants import with_constant
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Divide, Maximum, Multiply, Negative, Power, Sqrt, SquaredDifference, Subtract
from mo.ops.normalization import MVN
from mo.ops.reduction import ReduceMean
from mo.ops.shape import Reshape
from mo.ops.shape_agnostic import shape_agnostic


class _Mean(NamedTuple):
    x: Value
    axes: tuple[int, ...]


def _mean(value: Value) -> _Mean | None:
    match value.producer:
        case ReduceMean(x, Value(ints=tuple(axes)), True) if axes and is_float(x.dtype):
            return _Mean(x, tuple(sorted({normal_axis(axis, x.rank) for axis in axes})))
    return None


def _squared(value: Value) -> Value | None:
    match value.producer:
        case Multiply(x, y) if x is y:
            return x
        case Power(x, exponent) if number(exponent, x) == 2:
            return x
    return None


def _centred(value: Value, kind: type[Subtract | SquaredDifference] = Subtract) -> _Mean | None:
    """For `x - mean(x)`."""
    op = value.producer
    return mean if isinstance(op, kind) and (mean := _mean(op.y)) and mean.x is op.x else None


def _variance(value: Value) -> _Mean | None:
    """What `value` is the variance of, as a mean of squared deviations or as a difference of moments."""
    match value.producer:
        case Maximum(inner, Value(scalar=0)):
            return _variance(inner)
        case Subtract(second, first):
            squares, root = _mean(second), _squared(first)
            mean = root and _mean(root)
            if squares and mean and squares.axes == mean.axes and _squared(squares.x) is mean.x:
                shifted = _centred(mean.x)  # a variance is the same about any origin
                return shifted if shifted and shifted.axes == mean.axes else mean
            return None
    if not (squares := _mean(value)):
        return None
    deviation = _squared(squares.x)
    mean = _centred(deviation) if deviation else _centred(squares.x, SquaredDifference)
    return mean if mean and mean.axes == squares.axes else None


def _spread(value: Value, inverted: bool) -> tuple[Value, float] | None:
    """For `sqrt(spread + epsilon)` or its inverse: the spread and epsilon."""
    match value.producer:
        case Divide(Value(scalar=1), root) | Power(root, Value(scalar=-1)) if inverted:
            return _spread(root, False)
        case Power(total, Value(scalar=exponent)) if exponent == (-0.5 if inverted else 0.5):
            pass
        case Sqrt(total) if not inverted:
            pass
        case _:
            return None
    return next(((x, epsilon) for x, y in either_way(total, Add) if (epsilon := number(y, x)) and epsilon > 0), None)


def _gain(value: Value) -> list[tuple[Value, Value | None]]:
    """`value` alone, and as a product with a constant."""
    operands = with_constant(value.producer) if isinstance(value.producer, Multiply) else None
    return [(value, None), *([operands] if operands else [])]


def _normalised(b: Builder, mean: _Mean | None, deviation: Value, inverted: bool) -> Value | None:
    spread = _spread(deviation, inverted)
    if mean is None or spread is None or _variance(spread[0]) != mean or deviation.rank != mean.x.rank:
        return None
    return b(MVN(mean.x, b.ints(mean.axes), spread[1]))


@rule(Multiply, Divide)
def fuse_centred_norm(b: Builder, op: Multiply | Divide) -> Value | None:
    """`(x - mean) / deviation`, with a gain on either side."""
    inverted = isinstance(op, Multiply)
    for data, scale in either_way(op.output, Multiply) if inverted else [(op.x, op.y)]:
        for centred, first_gain in _gain(data):
            for deviation, second_gain in _gain(scale) if inverted else [(scale, None)]:
                if y := _normalised(b, _centred(centred), deviation, inverted):
                    for gain in filter(None, [first_gain, second_gain]):
                        y = b.mul(y, gain)
                    return y
    return None


@rule(Add)
def fuse_expanded_norm(b: Builder, op: Add) -> Value | None:
    """`x * scale + (offset - mean * scale)`, as tf.nn.batch_normalization writes it."""
    for scaled, shift in either_way(op.output, Add):
        for x, scale in either_way(scaled, Multiply):
            centre, offset = _centre(shift, scale)
            mean = _mean(centre) if centre else None
            for deviation, gain in _gain(scale) if mean and mean.x is x else ():
                if y := _normalised(b, mean, deviation, True):
                    y = b.mul(y, gain) if gain else y
                    return b.add(y, offset) if offset else y
    return None


def _centre(shift: Value, scale: Value) -> tuple[Value | None, Value | None]:
    """For `offset - centre * scale`, `-centre * scale + offset` or `-centre * scale`: the centre and the offset."""
    if isinstance(op := shift.producer, Subtract):
        return next((centre for centre, other in either_way(op.y, Multiply) if other is scale), None), op.x
    for product, offset in [(shift, None), *either_way(shift, Add)]:
        for negated, other in either_way(product, Multiply):
            if other is scale and (centre := under(negated, Negative)):
                return centre, offset
    return None, None


@rule(Reshape)
def fuse_group_norm(b: Builder, op: Reshape) -> Value | None:
    """Channels-last groups, [batch, *spatial, groups, rest], become the channels-first form that needs no Transpose."""
    steps: list[tuple[type[Add | Multiply], Value]] = []
    inner = op.x
    while isinstance(inner.producer, Add | Multiply) and len(steps) < 2 and (operands := with_constant(inner.producer)):
        steps.append((type(inner.producer), operands[1]))
        inner = operands[0]
    match inner.producer:
        case MVN(Value(Reshape(x)) as grouped, Value(ints=axes)) as norm if x.rank > 2 and grouped.rank == x.rank + 1:
            whole, (*leading, groups, rest) = shape_agnostic(x).shape, shape_agnostic(grouped).shape
        case _:
            return None
    if axes != (*range(1, x.rank - 1), x.rank) or not isinstance(groups, int) or not isinstance(rest, int):
        return None
    if tuple(leading) != whole[:-1] or shape_agnostic(op.output).shape != (*leading, groups * rest):
        return None
    if any(c.shape[-2:] != (groups, rest) or c.tensor is None or c.tensor.size != groups * rest for _, c in steps):
        return None
    first = b.move_axis(x, -1, 1)
    flat = b(norm.replace(x=b.reshape(first, [0, groups, -1], special_zero=True), axes=b.ints([2])))
    y = b.move_axis(b.reshape(flat, b.shape_of(first)), 1, -1)
    for kind, constant in reversed(steps):
        y = b.binary(kind, y, b.flatten(constant))
    return y


@rule(Multiply)
def spell_rms_norm(b: Builder, op: Multiply) -> Value | None:
    """No opset has RMS norm, but the runtime has a kernel that it uses for exactly this spelling."""
    for x, inverse in either_way(op.output, Multiply):
        spread = _spread(inverse, True) if isinstance(inverse.producer, Power) else None
        mean = spread and _mean(spread[0])
        if spread and mean and _squared(mean.x) is x and mean.axes == (x.rank - 1,) and inverse.rank == x.rank:
            squares = b(ReduceMean(b.power(x, 2), b.ints([-1]), True))
            return b.mul(x, b.div(1, b(Sqrt(b.add(squares, spread[1])))))
    return None
