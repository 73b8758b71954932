"""Layer, instance, group and RMS normalisation."""

from __future__ import annotations

from typing import NamedTuple

from mo.ir.types import is_float, normal_axis
from mo.ir.value import Value
from mo.middle.match.algebra import commuted_operands, input_of, scalar_operand
from mo.middle.match.constants import with_constant
from mo.middle.rules import rule
from mo.ops.activation import Relu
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
        case Power(x, exponent) if scalar_operand(exponent, x) == 2:
            return x
    return None


def _is_square(value: Value, root: Value) -> bool:
    """TensorFlow Lite's converter turns the square of a Subtract into a SquaredDifference."""
    match value.producer, root.producer:
        case SquaredDifference(x, y), Subtract(left, right):
            return x is left and y is right
    return _squared(value) is root


def _centred(value: Value, kind: type[Subtract | SquaredDifference] = Subtract) -> _Mean | None:
    """Match Subtract(x, ReduceMean(x)), or the same with another op."""
    op = value.producer
    return mean if isinstance(op, kind) and (mean := _mean(op.y)) and mean.x is op.x else None


def _variance(value: Value) -> _Mean | None:
    """What `value` is the variance of, as a mean of squared deviations or as a difference of moments."""
    match value.producer:
        case Maximum(inner, Value(scalar=0)) | Relu(inner):
            return _variance(inner)
        case Subtract(second, first):
            squares, root = _mean(second), _squared(first)
            mean = root and _mean(root)
            if squares and mean and squares.axes == mean.axes and _is_square(squares.x, mean.x):
                shifted = _centred(mean.x)  # a shift does not change the variance
                return shifted if shifted and shifted.axes == mean.axes else mean
            return None
    if not (squares := _mean(value)):
        return None
    deviation = _squared(squares.x)
    mean = _centred(deviation) if deviation else _centred(squares.x, SquaredDifference)
    return mean if mean and mean.axes == squares.axes else None


def _match_stddev(value: Value, inverted: bool) -> tuple[Value, float] | None:
    """Match Sqrt(variance + epsilon), or its reciprocal if `inverted`. Returns the variance and epsilon."""
    match value.producer:
        case Divide(Value(scalar=1), root) | Power(root, Value(scalar=-1)) if inverted:
            return _match_stddev(root, False)
        case Power(total, Value(scalar=exponent)) if exponent == (-0.5 if inverted else 0.5):
            pass
        case Sqrt(total) if not inverted:
            pass
        case _:
            return None
    for x, y in commuted_operands(total, Add):
        if (epsilon := scalar_operand(y, x)) and epsilon > 0:
            return x, epsilon
    return None


def _split_scale(value: Value) -> list[tuple[Value, Value | None]]:
    """The ways to read `value` as (data, constant factor): with no factor, and as Multiply(data, Const)."""
    operands = with_constant(value.producer) if isinstance(value.producer, Multiply) else None
    return [(value, None), *([operands] if operands else [])]


def _build_mvn(b: Builder, mean: _Mean | None, deviation: Value, inverted: bool) -> Value | None:
    variance = _match_stddev(deviation, inverted)
    if mean is None or variance is None or _variance(variance[0]) != mean or deviation.rank != mean.x.rank:
        return None
    return b(MVN(mean.x, b.ints(mean.axes), variance[1]))


@rule(Multiply, Divide)
def fuse_centred_norm(b: Builder, op: Multiply | Divide) -> Value | None:
    """(x - ReduceMean(x)) / Sqrt(variance + epsilon) -> MVN(x)

    The division may be a Multiply by the reciprocal. A constant gamma on either operand is applied after the MVN.
    """
    inverted = isinstance(op, Multiply)
    for data, scale in commuted_operands(op.output, Multiply) if inverted else [(op.x, op.y)]:
        for centred, first_gamma in _split_scale(data):
            for deviation, second_gamma in _split_scale(scale) if inverted else [(scale, None)]:
                if y := _build_mvn(b, _centred(centred), deviation, inverted):
                    for gamma in filter(None, [first_gamma, second_gamma]):
                        y = b.mul(y, gamma)
                    return y
    return None


@rule(Add)
def fuse_expanded_norm(b: Builder, op: Add) -> Value | None:
    """x * scale + (offset - ReduceMean(x) * scale) -> MVN(x) * gamma + offset

    scale is gamma / Sqrt(variance + epsilon). This is how tf.nn.batch_normalization writes it.
    """
    for scaled, shift in commuted_operands(op.output, Add):
        for x, scale in commuted_operands(scaled, Multiply):
            centre, offset = _centre(shift, scale)
            mean = _mean(centre) if centre else None
            for deviation, gamma in _split_scale(scale) if mean and mean.x is x else ():
                if y := _build_mvn(b, mean, deviation, True):
                    y = b.mul(y, gamma) if gamma else y
                    return b.add(y, offset) if offset else y
    return None


def _centre(shift: Value, scale: Value) -> tuple[Value | None, Value | None]:
    """For `offset - centre * scale`, `-centre * scale + offset` or `-centre * scale`: the centre and the offset."""
    if isinstance(op := shift.producer, Subtract):
        return next((centre for centre, other in commuted_operands(op.y, Multiply) if other is scale), None), op.x
    for scaled_mean, offset in [(shift, None), *commuted_operands(shift, Add)]:
        for negated, other in commuted_operands(scaled_mean, Multiply):
            if other is scale and (centre := input_of(negated, Negative)):
                return centre, offset
    return None, None


@rule(Reshape)
def fuse_group_norm(b: Builder, op: Reshape) -> Value | None:
    """Reshape(MVN(Reshape(x, [N, *spatial, G, C / G]))) -> Transpose(Reshape(MVN(Reshape(Transpose(x), [N, G, -1]))))

    The new Transposes cancel against those of channels-first neighbours. A per-channel scale and shift that follow
    the MVN move to the end.
    """
    steps: list[tuple[type[Add | Multiply], Value]] = []
    inner = op.x
    while isinstance(inner.producer, Add | Multiply) and len(steps) < 2 and (operands := with_constant(inner.producer)):
        steps.append((type(inner.producer), operands[1]))
        inner = operands[0]
    match inner.producer:
        case MVN(Value(Reshape(x)) as grouped, Value(ints=axes)) as norm if x.rank > 2 and grouped.rank == x.rank + 1:
            source, (*leading, groups, group_size) = shape_agnostic(x).shape, shape_agnostic(grouped).shape
        case _:
            return None
    if axes != (*range(1, x.rank - 1), x.rank) or not isinstance(groups, int) or not isinstance(group_size, int):
        return None
    if tuple(leading) != source[:-1] or shape_agnostic(op.output).shape != (*leading, groups * group_size):
        return None
    if any(
        c.shape[-2:] != (groups, group_size) or c.tensor is None or c.tensor.size != groups * group_size
        for _, c in steps
    ):
        return None
    first = b.move_axis(x, -1, 1)
    flat = b(norm.replace(x=b.reshape(first, [0, groups, -1], special_zero=True), axes=b.ints([2])))
    y = b.move_axis(b.reshape(flat, b.shape_of(first)), 1, -1)
    for kind, constant in reversed(steps):
        y = b.binary(kind, y, b.flatten(constant))
    return y


@rule(Multiply)
def canonicalize_rms_norm(b: Builder, op: Multiply) -> Value | None:
    """x * Power(ReduceMean(x^2) + epsilon, -0.5) -> x * (1 / Sqrt(ReduceMean(Power(x, 2), -1) + epsilon))

    No opset has RMS norm, but the CPU plugin has a kernel that it uses for exactly this pattern.
    """
    for x, inverse in commuted_operands(op.output, Multiply):
        variance = _match_stddev(inverse, True) if isinstance(inverse.producer, Power) else None
        mean = variance and _mean(variance[0])
        if variance and mean and _squared(mean.x) is x and mean.axes == (x.rank - 1,) and inverse.rank == x.rank:
            squares = b(ReduceMean(b.power(x, 2), b.ints([-1]), True))
            return b.mul(x, b.div(1, b(Sqrt(b.add(squares, variance[1])))))
    return None
