"""Rules that keep OpenVINO from fusing, moving or removing layers in ways that change the answer."""

from __future__ import annotations

import functools

from mo.ir.dims import high, low
from mo.ir.op import Op
from mo.ir.types import INT_MAX, boolean, i32, i64, is_float, is_integer, is_static, string
from mo.ir.value import Value
from mo.middle.copies import parted
from mo.middle.generic import generic
from mo.middle.layout import pending
from mo.middle.rules import rule
from mo.middle.runtime_faults import with_spare_elements
from mo.ops.activation import PRelu, Relu
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution, Convolution, ConvolutionBackpropData, GroupConvolution
from mo.ops.elementwise import (
    Abs,
    Add,
    Binary,
    Convert,
    Divide,
    Multiply,
    Negative,
    Pointwise,
    Select,
    Subtract,
)
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, VariadicSplit
from mo.ops.pooling import AvgPool, MaxPool
from mo.ops.reduction import Reduction
from mo.ops.shape import Broadcast, MappedBroadcast, Squeeze, Transpose, Unsqueeze, View, axes_of

_LONGEST_CHAIN = 16  # a longer one is parted unseen, or the walks along it would take quadratic time


def _start_of_chain(x: Value, *links: type[Op]) -> Value | None:
    """What reaches `x` through `links` whose other operands are constant, or None if that is too far to look."""
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(x.producer, links) or len(data := [y for y in x.producer.inputs if y.tensor is None]) != 1:
            return x
        (x,) = data
    return None


def _source(x: Value) -> Op:
    """What gives `x`, once OpenVINO has folded away all that it may."""
    source = x.producer
    while isinstance(source, View | Transpose | Convert | Multiply | Add):
        data = [x for x in source.inputs if x.tensor is None and x.known is None]
        if isinstance(source, Multiply | Add) and len(data) > 1:
            break
        source = (data or source.inputs)[0].producer
    return source


@rule(Divide)
def part_divisor_from_reduction(b: Builder, op: Divide) -> Value | None:
    """The CPU runtime may fuse `constant / reduced` into the reduction, and then computes `reduced / constant`."""
    dividend, divisor = op.inputs
    if not is_float(dividend.dtype) or (dividend.tensor is None and dividend.known is None):
        return None
    source = _start_of_chain(divisor, Pointwise, View, Transpose)
    return b.div(dividend, parted(b, divisor)) if source is None or isinstance(source.producer, Reduction) else None


@rule(Concat)
def join_empty_parts(b: Builder, op: Concat) -> Value | None:
    """OpenVINO drops an empty part of a Concat even if it is empty along another axis, and so loses its length."""
    axis = op.axis % op.output.rank
    empty = next((x for x in op.parts if 0 in x.shape[:axis] + x.shape[axis + 1 :]), None)
    if empty is None:
        return None
    length = functools.reduce(b.add, (b.dim(x, axis) for x in op.parts))
    return b.reshape(empty, [length if n == axis else b.dim(empty, n) for n in range(empty.rank)])


def _only_samples(op: Op) -> bool:
    """OpenVINO moves the strides of such a convolution ahead of it, and so ahead of any padding that it has."""
    return isinstance(op, Convolution) and max(op.window()) == 1 and max(op.strides) > 1


@rule(Convolution)
def pad_before_sampling(b: Builder, op: Convolution) -> Value | None:
    if not _only_samples(op) or op.auto_pad != "explicit" or not any(op.pads_begin + op.pads_end):
        return None
    padded, none = b.pad(op.x, [0, 0, *op.pads_begin], [0, 0, *op.pads_end]), (0,) * len(op.strides)
    return b(op.replace(x=parted(b, padded), pads_begin=none, pads_end=none))


@rule(Convolution, GroupConvolution, AvgPool, MaxPool)
def part_pad_from_window(b: Builder, op: Convolution | GroupConvolution | AvgPool | MaxPool) -> Value | None:
    """OpenVINO fuses a Pad into the window after it, and forgets that window's SAME padding if a size is dynamic."""
    forgets = op.auto_pad.startswith("same") and not is_static(op.x.shape)
    if not forgets and not _only_samples(op):
        return None
    return b(op.replace(x=parted(b, op.x))) if isinstance(_source(op.x), Pad) else None


@rule(Broadcast)
def keep_broadcast_empty(b: Builder, op: Broadcast) -> Value | None:
    """OpenVINO moves arithmetic ahead of a Broadcast whose axes are implied, and in doing so turns a size of 0 to 1."""
    result = op.output
    if op.mode != "numpy" or all(low(size) > 0 for size in result.shape):
        return None
    if not any(isinstance(reader, Pointwise | View) for reader in result.readers):
        return None
    return b(MappedBroadcast(op.x, op.target, b.ints(range(result.rank - op.x.rank, result.rank))))


@rule(Binary)
def add_axes_before_broadcasting(b: Builder, op: Binary) -> Value | None:
    """The runtime's own fusions take any constant of one element for a scalar, and lose the axes that it adds."""
    for x, constant in (op.x, op.y), (op.y, op.x):
        if constant.scalar is not None and x.tensor is None and constant.rank > x.rank:
            return b(op.with_inputs([b.to_rank(y, constant.rank) for y in op.inputs]))
    return None


@rule(Multiply)
def add_axes_to_slope(b: Builder, op: Multiply) -> Value | None:
    """OpenVINO may fuse this into a PRelu, which applies a vector of slopes along the second axis, not the last."""
    for x, slope in (op.x, op.y), (op.y, op.x):
        is_vector = slope.tensor is not None and slope.rank == 1 and slope.scalar is None
        if is_vector and x.rank > 2 and isinstance(x.producer, Relu | Negative | Subtract):
            return b.mul(x, b.to_rank(slope, x.rank))
    return None


@rule(Select)
def part_integers_from_float_condition(b: Builder, op: Select) -> Value | None:
    """Fused with a comparison of floats, a Select rounds its integers through f32. An integer mask keeps them apart."""
    if not is_integer(op.then.dtype) or op.then.dtype.itemsize < 4 or not _comes_from_floats(op.condition):
        return None
    return b(op.replace(condition=b.not_equal(b.cast(op.condition, i32), 0)))


def _comes_from_floats(condition: Value, depth: int = 8) -> bool:
    op = condition.producer
    if not isinstance(op, Pointwise) or not depth:
        return isinstance(op, Pointwise) and is_float(op.inputs[0].dtype)
    return any(is_float(x.dtype) or (x.dtype == boolean and _comes_from_floats(x, depth - 1)) for x in op.inputs)


@rule(Split)
def hide_gates(b: Builder, op: Split) -> tuple[Value, ...] | None:
    """OpenVINO takes four gates of one product for an LSTM cell, and then mistakes any unusual activation in it."""
    match op:
        case Split(Value(Add(Value(MatMul()), _) | Add(_, Value(MatMul()))) as gates, Value(ints=(1 | -1,)), 4):
            if gates.rank == 2 and isinstance(width := generic(gates).shape[1], int):
                return b.multi(VariadicSplit(gates, op.axis, b.ints([width // 4] * 4)))
    return None


@rule(Abs)
def part_abs_from_concat(b: Builder, op: Abs) -> Value | None:
    """OpenVINO moves the Abs of a vector ahead of a Concat, for all of that one's readers."""
    return b(Abs(parted(b, op.x))) if op.x.rank == 1 and isinstance(_source(op.x), Concat) else None


@rule(Gather)
def part_gather_from_unsqueeze(b: Builder, op: Gather) -> Value | None:
    """OpenVINO cancels a Gather of one index against an Unsqueeze, even if the indices have axes of their own."""
    source, indices = op.x.producer, op.indices
    if not isinstance(source, Unsqueeze) or source.x.rank < 2 or op.x.dtype == string:
        return None
    return b(op.replace(x=parted(b, op.x))) if indices.rank and indices.known_ints == (0,) else None


@rule(Transpose)
def part_transpose_from_views(b: Builder, op: Transpose) -> Value | None:
    """The CPU runtime may make a Transpose a view. If a View or a Concat shares its input, one of them gets garbage."""
    if op.x.dtype in (string, boolean) or not op.x.producer.inputs or op.x.rank < 3:
        return None
    is_shared = any(isinstance(reader, View | Concat) for reader in op.x.readers)
    return b(op.replace(x=parted(b, op.x))) if is_shared else None


@rule(Transpose)
def transpose_nothing(b: Builder, op: Transpose) -> Value | None:
    """OpenVINO may turn a Transpose into a Reshape, in whose target a 0 stands for a size of the input."""
    return with_spare_elements(b, op, ports=(0,)) if 0 in op.x.shape and op.x.dtype != string else None


@rule(Binary, PRelu)
def part_vector_from_product(b: Builder, op: Binary | PRelu) -> Value | None:
    """The CPU runtime fuses a constant vector into a product as a bias, even if it cannot be one.

    It then runs along the second axis of four or more, or along columns whose number is dynamic.
    """
    rank = op.output.rank
    for port, (x, vector) in enumerate([op.inputs, op.inputs[::-1]]):
        if vector.tensor is None and vector.known is None:
            continue
        product = _start_of_chain(x, Pointwise)
        if product and not (isinstance(product.producer, MatMul) and product.known is None):
            continue
        axes = [axis for axis, size in enumerate(vector.shape, rank - vector.rank) if size != 1]
        if (rank > 3 and axes == [1]) or (axes == [rank - 1] and not (product and is_static(product.shape[-1:]))):
            return b(op.with_inputs([parted(b, y) if n == port else y for n, y in enumerate(op.inputs)]))
    return None


@rule(Squeeze, Unsqueeze)
def reshape_nothing(b: Builder, op: Squeeze | Unsqueeze) -> Value | None:
    """OpenVINO turns these into a Reshape with -1 for a dynamic size, which is undefined beside a size of 0."""
    if 0 not in op.x.shape or is_static(op.x.shape) or op.axes.ints is None or op.x.dtype == string:
        return None
    ones = {axis % max(op.x.rank, op.output.rank) for axis in op.axes.ints}
    spares = [int(isinstance(op, Unsqueeze) or axis not in ones) for axis in range(op.x.rank)]
    kept = [axis for axis in range(op.output.rank) if isinstance(op, Squeeze) or axis not in ones]
    longer = b(op.replace(x=b.pad(op.x, [0] * op.x.rank, spares)))
    return b.slices(longer, kept, [0] * len(kept), [-1] * len(kept))


@rule(Split)
def split_nothing(b: Builder, op: Split) -> tuple[Value, ...] | None:
    """OpenVINO rejects a Split of a dynamic size that is less than the number of parts, though 0 divides by any."""
    (axis,) = axes_of(op.axis, op.x.rank)
    if high(op.x.shape[axis]) >= op.num_splits:
        return None
    return b.multi(VariadicSplit(op.x, op.axis, b.vector([b.div(b.dim(op.x, axis), op.num_splits)] * op.num_splits)))


@rule(Slice)
def narrow_open_end(b: Builder, op: Slice) -> Value | None:
    """OpenVINO takes INT_MAX for "the end" only in i32. In i64 it may infer that the last few elements are none."""
    stops = op.stop.ints or ()
    if op.stop.dtype != i64 or INT_MAX not in stops or is_static(op.x.shape):
        return None
    if all(low(start) >= 0 for start, stop in zip(op.start.entries(), stops, strict=True) if stop == INT_MAX):
        return None
    return b(op.replace(**{name: b.cast(getattr(op, name), i32) for name in ("start", "stop", "step")}))


@rule(AnyConvolution)
def part_scale_from_convolution(b: Builder, op: AnyConvolution) -> Value | None:
    """OpenVINO folds a factor into the weights if their shapes happen to fit, even if it varies from place to place."""
    x, channel_axis = op.x, 1
    while isinstance(x.producer, Pad) or pending(x):  # which OpenVINO may fuse into the convolution
        x, order = pending(x) or (x.producer.inputs[0], tuple(range(x.rank)))
        channel_axis = order[channel_axis]
    for factor in x.producer.inputs if isinstance(x.producer, Multiply | Divide) else ():
        axes = {axis for axis, size in enumerate(factor.shape, x.rank - factor.rank) if size != 1}
        if (factor.tensor is not None or factor.known is not None) and axes - {channel_axis}:
            return b(op.replace(x=parted(b, op.x)))
    return None


@rule(Reduction)
def part_reduction_from_new_axes(b: Builder, op: Reduction) -> Value | None:
    """OpenVINO moves a reduction ahead of new axes, and misplaces those that come after one that it reduces to 1."""
    view = op.x.producer
    if not op.keep_dims or not isinstance(view, View) or op.x.rank <= view.inputs[0].rank:
        return None
    before, after = ([size for size in x.shape if size != 1] for x in (view.inputs[0], op.x))
    first = min(axes_of(op.axes, op.x.rank), default=op.x.rank)
    return b(op.replace(x=parted(b, op.x))) if len(before) == len(after) and 1 in op.x.shape[first + 1 :] else None


@rule(ConvolutionBackpropData)
def part_single_channel_from_readers(b: Builder, op: ConvolutionBackpropData) -> Value | None:
    """Where it has one channel and one column, the CPU runtime mislabels the layout of this result."""
    result = op.output
    if result.shape[1] != 1 or is_static(result.shape) or low(result.shape[-1]) > 1:
        return None
    return None if all(reader.inputs == [result, result] for reader in result.readers) else parted(b, b(op.replace()))
