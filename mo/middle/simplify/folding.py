"""Constant folding, and elimination of no-ops."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import INT_MAX, INT_MIN, string
from mo.ir.value import Value
from mo.middle.match.constants import always_fits, is_all
from mo.middle.rules import rule
from mo.ops import inference
from mo.ops.builder import Builder
from mo.ops.elementwise import Add, Convert, Divide, Multiply, Select, Subtract
from mo.ops.movement import Gather, Pad, Slice, Tile
from mo.ops.reduction import Reduction
from mo.ops.resize import Interpolate
from mo.ops.shape import Reshape, Squeeze, Transpose, Unsqueeze, View
from mo.ops.shape_agnostic import rely_on_input_shapes, shape_agnostic


@rule(Op)
def fold_constants(b: Builder, op: Op) -> list[Value] | None:
    """Op(Const, ...) -> Const

    The builder folds as it builds. This catches ops whose inputs became constants later.
    """
    if not op.inputs or any(x.tensor is None for x in op.inputs):
        return None
    fresh = op.with_inputs(op.inputs)
    inference.infer(fresh)
    tensors = inference.folded(fresh)
    return None if tensors is None else [b.const(tensor) for tensor in tensors]


def fold_shapes(b: Builder) -> None:
    """For --static_shape: ShapeOf(x), and every other value that the current input shapes determine -> Const"""
    rely_on_input_shapes(b.graph)
    for op in b.graph.ordered():
        b.origin = op.origin
        for value in op.outputs:
            if value.known is not None and value.tensor is None:
                b.graph.replace(value, b.const(value.known))


@rule(Add, Subtract, Multiply, Divide)
def eliminate_identity_operand(b: Builder, op: Add | Subtract | Multiply | Divide) -> Value | None:
    """Add(x, 0), Subtract(x, 0), Multiply(x, 1), Divide(x, 1) -> x"""
    identity = 0 if isinstance(op, Add | Subtract) else 1
    for x, operand in [(op.x, op.y), (op.y, op.x)] if isinstance(op, Add | Multiply) else [(op.x, op.y)]:
        if is_all(operand, identity) and always_fits(operand, x):
            return x
    return None


@rule(Convert, Pad, Slice, Tile)
def eliminate_noop(b: Builder, op: Op) -> Value | None:
    """Convert(x) to its own type, Pad(x, 0, 0), Slice(x, 0, INT_MAX, 1), Tile(x, 1) -> x"""
    match op:
        case Convert(x, dtype) if x.dtype == dtype:
            return x
        case Pad(x, begin, end) if is_all(begin, 0) and is_all(end, 0):
            return x
        case Slice(x, start, stop, step) if is_all(start, 0) and is_all(stop, INT_MAX) and is_all(step, 1):
            return x
        case Tile(x, repeats) if is_all(repeats, 1):
            return x
    return None


@rule(Select)
def fold_constant_select(b: Builder, op: Select) -> Value | None:
    """Select(true, x, Const), Select(false, Const, x) -> x"""
    for flag, chosen, other in (True, op.then, op.otherwise), (False, op.otherwise, op.then):
        if (
            is_all(op.condition, flag)
            and always_fits(op.condition, chosen)
            and other.tensor
            and always_fits(other, chosen)
        ):
            return chosen
    return None


@rule(Reshape)
def skip_view_before_reshape(b: Builder, op: Reshape) -> Value | None:
    """Reshape(View(x), target) -> Reshape(x, target), where a View is a Reshape, Squeeze or Unsqueeze."""
    match op:
        case Reshape(Value(View(x)), target, special_zero=False):
            return b.reshape(x, target)
    return None


@rule(Transpose)
def merge_transposes(b: Builder, op: Transpose) -> Value | None:
    """Transpose(Transpose(x, first), second) -> Transpose(x, first[second])"""
    match op:
        case Transpose(Value(Transpose(x, Value(ints=tuple(first)))), Value(ints=tuple(second))):
            if len(op.x.consumers) == 1:  # the first Transpose goes, and may hold the only names of `x`'s layer
                x.permuted_names += op.x.names_before_transpose(first)
            return b.transpose(x, [first[axis] for axis in second])
    return None


@rule(Squeeze, Unsqueeze)
def cancel_squeeze_unsqueeze(b: Builder, op: Squeeze | Unsqueeze) -> Value | None:
    """Squeeze(Unsqueeze(x, axes), axes), Unsqueeze(Squeeze(x, axes), axes) -> x

    Unsqueeze(ReduceX(x, axes), axes) -> ReduceX(x, axes, keep_dims)
    """
    inner, axes = op.x.producer, op.axes.ints
    if isinstance(inner, Squeeze | Unsqueeze) and type(inner) is not type(op) and axes and inner.axes.ints == axes:
        return inner.x
    if isinstance(op, Unsqueeze) and isinstance(inner, Reduction) and not inner.keep_dims and len(op.x.uses) == 1:
        return b(inner.replace(keep_dims=True)) if axes and inner.axes.ints == axes else None
    return None


@rule(Gather)
def gather_only_row(b: Builder, op: Gather) -> Value | None:
    """Gather(x, 0) -> Squeeze(x), along an axis of 1. An op on one image leaves this, and Squeeze can cancel."""
    if op.indices.rank or op.indices.scalar != 0 or op.axis.ints is None or op.x.rank < 2 or op.x.dtype == string:
        return None
    axis = op.along()
    return b.squeeze(op.x, [axis]) if op.x.shape[axis] == 1 and shape_agnostic(op.x).shape[axis] == 1 else None


@rule(Interpolate)
def eliminate_same_size_resize(b: Builder, op: Interpolate) -> Value | None:
    """Interpolate(x, the size of x) -> x, for the modes that then sample each pixel at its centre."""
    if op.mode != "linear_onnx" or op.coordinate_transformation_mode == "tf_half_pixel_for_nn":
        return None
    same = op.output.shape == op.x.shape and shape_agnostic(op.output).shape == shape_agnostic(op.x).shape
    return op.x if same and not any(op.pads_begin + op.pads_end) else None


def unreversed(value: Value, axis: int) -> Value | None:
    """The tensor that `value` is the reverse of along `axis`."""
    match value.producer:
        case Slice(x, Value(ints=(-1,)), Value(ints=(stop,)), Value(ints=(-1,)), Value(ints=(along,))):
            return x if stop <= INT_MIN and along == axis else None
    return None


@rule(Slice)
def cancel_reversals(b: Builder, op: Slice) -> Value | None:
    """Slice(Slice(x, step=-1), step=-1) -> x, if both reverse the whole of the same axis."""
    axis = (op.axes.ints or (-1,))[0]
    return unreversed(op.x, axis) if unreversed(op.output, axis) else None
