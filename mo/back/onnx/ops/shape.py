"""Ops that read or change a shape."""

from __future__ import annotations

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import high, low
from mo.ir.types import TensorType, f64, i64, is_float
from mo.ir.value import Value
from mo.ops import shape as ops
from mo.ops.elementwise import Ceiling


@translates(ops.ShapeOf)
def shape_of(b: OnnxBuilder, op: ops.ShapeOf) -> Value:
    return b.cast(b.node("Shape", op.x, like=TensorType(i64, op.output.shape)), op.output_type)


@translates(ops.Reshape)
def reshape(b: OnnxBuilder, op: ops.Reshape) -> Value:
    target, sizes = b.cast(op.target, i64), op.target.entries()
    zeros = [n for n, size in enumerate(sizes) if low(size) <= 0 <= high(size)]
    copied = [n for n in zeros if op.special_zero and n < op.x.rank]
    vanishing = [n for n in zeros if n not in copied or low(op.x.shape[n]) == 0]
    if any(low(size) < 0 and vanishing not in ([], [n]) for n, size in enumerate(sizes)):
        return b.node("Reshape", op.x, _spelt_out(b, op, copied), like=op.output, allowzero=1)
    return b.node("Reshape", op.x, target, like=op.output, **{"allowzero": 1} if zeros and not op.special_zero else {})


def _spelt_out(b: OnnxBuilder, op: ops.Reshape, copied: list[int]) -> Value:
    """The target without its -1, which ONNX forbids beside a 0. TensorFlow then leaves out the zeros."""
    x, target = op.x, b.cast(op.target, i64)
    if all(isinstance(size, int) or size in x.shape for size in op.output.shape):
        return b.vector([size if isinstance(size, int) else b.dim(x, x.shape.index(size)) for size in op.output.shape])
    if copied:
        own = b.vector([b.dim(x, n) if n in copied else 0 for n in range(op.output.rank)])
        target = b.select(b.equal(target, 0), own, target)

    def product(sizes: Value) -> Value:
        return b.node("ReduceProd", sizes, like=TensorType(i64, (1,)))

    has_zero = b.cast(b.equal(product(target), 0), i64)
    total, known = product(b.maximum(b.shape_of(x), has_zero)), product(b.maximum(target, 1))
    return b.select(b.less(target, 0), b.node("Div", total, known, like=total), target)


@translates(ops.Squeeze)
def squeeze(b: OnnxBuilder, op: ops.Squeeze) -> Value:
    return b.node("Squeeze", op.x, b.ints(ops.axes_of(op.axes, op.x.rank)), like=op.output)


@translates(ops.Unsqueeze)
def unsqueeze(b: OnnxBuilder, op: ops.Unsqueeze) -> Value:
    return b.node("Unsqueeze", op.x, b.ints(op.positions()), like=op.output)


@translates(ops.Transpose)
def transpose(b: OnnxBuilder, op: ops.Transpose) -> Value:
    if op.x.rank < 2:
        return op.x
    if (order := op.order.known_ints) is not None:
        return b.node("Transpose", op.x, like=op.output, perm=order)
    # ONNX takes the order only as an attribute, so each element is fetched by its place.
    shape, strides = b.shape_of(op.x), b.vector(_strides(b, op.x))
    sizes, steps = b.gather(shape, op.order), b.gather(strides, op.order)
    places = b.const(0, i64)
    for axis in range(op.x.rank):
        places = b.add(b.unsqueeze(places, [-1]), b.mul(b.range(0, b.gather(sizes, axis)), b.gather(steps, axis)))
    return b.gather(b.flatten(op.x), places)


def _strides(b: OnnxBuilder, x: Value) -> list[Value]:
    strides = [b.const(1, i64)]
    for axis in range(x.rank - 1, 0, -1):
        strides.insert(0, b.mul(strides[0], b.dim(x, axis)))
    return strides


@translates(ops.Broadcast, ops.MappedBroadcast)
def broadcast(b: OnnxBuilder, op: ops.Broadcast | ops.MappedBroadcast) -> Value:
    x, rank = op.x, op.output.rank
    if empty := [axis for axis in range(rank) if op.output.shape[axis] == 0]:  # ONNX Runtime drops an Expand of 1 to 0
        x = b.slices(b.to_rank(x, rank), empty, [0] * len(empty), [0] * len(empty))
    return b.node("Expand", x, b.cast(op.target, i64), like=op.output)


@translates(ops.Range)
def range_(b: OnnxBuilder, op: ops.Range) -> Value:
    start, stop, step = (b.cast(x, op.output_type) for x in op.inputs)
    if not is_float(op.output_type):
        return b.node("Range", start, stop, step, like=op.output)
    # ONNX Runtime adds the step again and again, so its rounding errors pile up.
    count = b(Ceiling(b.div(b.sub(b.cast(stop, f64), b.cast(start, f64)), b.cast(step, f64))))
    return b.add(b.mul(b.cast(b.range(0, b.cast(count, i64)), op.output_type), step), start)
