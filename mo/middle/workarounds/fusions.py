"""Work-arounds that keep OpenVINO from fusing, moving or removing layers in ways that change the answer."""

from __future__ import annotations

from mo.ir.dims import low
from mo.ir.op import Op
from mo.ir.types import boolean, i32, is_float, is_integer, is_static, string
from mo.ir.value import Value
from mo.middle.match.constants import always_fits
from mo.middle.match.transposes import as_transpose
from mo.middle.workarounds.barriers import (
    fusion_barrier,
    has_barrier,
    source_after_folding,
    start_of_chain,
    with_barrier,
)
from mo.middle.workarounds.entry import workaround
from mo.ops.activation import PRelu, Relu
from mo.ops.blocks import SpaceToDepth
from mo.ops.builder import Builder
from mo.ops.convolution import AnyConvolution, Convolution, ConvolutionBackpropData, GroupConvolution
from mo.ops.elementwise import (
    Abs,
    Add,
    Binary,
    Divide,
    Exp,
    Multiply,
    Negative,
    Pointwise,
    Select,
    Subtract,
)
from mo.ops.matmul import MatMul
from mo.ops.movement import Concat, Gather, Pad, Split, VariadicSplit
from mo.ops.pooling import AvgPool, MaxPool
from mo.ops.quantization import FakeQuantize
from mo.ops.reduction import ReduceMax, ReduceSum, Reduction
from mo.ops.shape import Squeeze, Transpose, Unsqueeze, View, axes_of
from mo.ops.shape_agnostic import shape_agnostic


@workaround(Divide, seen_in="2026.5")
def block_divide_fusion_into_reduce(b: Builder, op: Divide) -> Value | None:
    """Divide(constant, ReduceX(x)) -> Divide(constant, barrier(ReduceX(x)))

    The Divide may be fused into the reduction, which then computes `ReduceX(x) / constant`.
    """
    dividend, divisor = op.inputs
    if not is_float(dividend.dtype) or (dividend.tensor is None and dividend.known is None):
        return None
    source = start_of_chain(divisor, Pointwise, View, Transpose)
    return with_barrier(b, op, 1) if source is None or isinstance(source.producer, Reduction) else None


@workaround(Pointwise, FakeQuantize, seen_in="2026.5")
def block_channel_fusion_into_reduce(b: Builder, op: Op) -> Value | None:
    """Add(ReduceX(x), vector) -> Add(barrier(ReduceX(x)), vector), for rank 3 and any elementwise op

    If the first or the last axis is reduced, the fused op applies its per-channel constant along the wrong axis.
    """
    ports = [port for port, x in enumerate(op.inputs) if x.tensor is None and x.known is None]
    if len(ports) != 1 or all(size == 1 for port, x in enumerate(op.inputs) if port not in ports for size in x.shape):
        return None
    source = start_of_chain(op.inputs[ports[0]], Pointwise, FakeQuantize, View)
    if source is not None:
        reduction = source.producer
        if not isinstance(reduction, Reduction) or reduction.x.rank != 3 or reduction.axes.ints in ((1,), (-2,)):
            return None
    return with_barrier(b, op, ports[0])


def _is_strided_1x1(op: Op) -> bool:
    """Whether OpenVINO moves this convolution's strides ahead of it, and so ahead of any padding that it has."""
    return isinstance(op, Convolution) and max(op.window()) == 1 and max(op.strides) > 1


@workaround(Convolution, seen_in="2026.5", device="any")
def pad_before_strided_1x1_conv(b: Builder, op: Convolution) -> Value | None:
    """Convolution(x, pads) -> Convolution(barrier(Pad(x, pads))), for a 1x1 kernel with strides

    `StridesOptimization` moves the strides into the layer before, and so ahead of the padding.
    """
    if not _is_strided_1x1(op) or op.auto_pad != "explicit" or not any(op.pads_begin + op.pads_end):
        return None
    padded, none = b.pad(op.x, [0, 0, *op.pads_begin], [0, 0, *op.pads_end]), (0,) * len(op.strides)
    return b(op.replace(x=fusion_barrier(b, padded), pads_begin=none, pads_end=none))


@workaround(Convolution, GroupConvolution, AvgPool, MaxPool, seen_in="2026.5", device="any")
def block_pad_fusion(b: Builder, op: Convolution | GroupConvolution | AvgPool | MaxPool) -> Value | None:
    """Convolution(Pad(x)) -> Convolution(barrier(Pad(x))), and likewise pooling

    `PadFusion` drops the layer's own SAME padding if a dimension is dynamic. It would also give a strided 1x1
    convolution the padding that `StridesOptimization` mishandles.
    """
    forgets = op.auto_pad.startswith("same") and not is_static(op.x.shape)
    if not forgets and not _is_strided_1x1(op):
        return None
    source = source_after_folding(op.x)
    return with_barrier(b, op) if source is None or isinstance(source.producer, Pad) else None


@workaround(Binary, seen_in="2026.5", device="any")
def add_axes_before_broadcasting(b: Builder, op: Binary) -> Value | None:
    """Binary(x, constant) -> Binary(Unsqueeze(x), constant), for a constant of one element and a higher rank

    Fusions into activations such as Swish and PRelu take the constant for a scalar, and lose the axes that it adds.
    """
    for x, constant in (op.x, op.y), (op.y, op.x):
        if constant.scalar is not None and x.tensor is None and constant.rank > x.rank:
            return b(op.with_inputs([b.to_rank(y, constant.rank) for y in op.inputs]))
    return None


@workaround(Multiply, seen_in="2026.5", device="any")
def add_axes_to_slope(b: Builder, op: Multiply) -> Value | None:
    """Multiply(x, slopes) -> Multiply(x, Unsqueeze(slopes))

    `PReluFusion` may make a PRelu of this, which applies a vector of slopes along the second axis, not the last.
    """
    for x, slope in (op.x, op.y), (op.y, op.x):
        is_vector = slope.tensor is not None and slope.rank == 1 and slope.scalar is None
        if is_vector and x.rank > 2 and isinstance(x.producer, Relu | Negative | Subtract):
            return b.mul(x, b.to_rank(slope, x.rank))
    return None


@workaround(Multiply, seen_in="2026.5", device="any")
def block_broadcasting_prelu_fusion(b: Builder, op: Multiply) -> Value | None:
    """Multiply(x, slopes) -> Multiply(barrier(x), slopes), if the slopes could broadcast `x`

    `PReluFusion` makes a PRelu of this, which keeps the shape of `x`.
    """
    for x, slope in (op.x, op.y), (op.y, op.x):
        match x.producer:
            case Relu(Value(Negative())) | Negative(Value(Relu())) | Subtract(_, Value(Abs())):
                if slope.tensor is not None and not always_fits(slope, x):
                    return b.mul(fusion_barrier(b, x), slope)
    return None


@workaround(Select, seen_in="2026.5")
def block_integer_select_fusion(b: Builder, op: Select) -> Value | None:
    """Select(c, x, y) of integers -> Select(NotEqual(Convert(c, i32), 0), x, y)

    Fused with a comparison of floats, a Select rounds its integers through f32.
    """
    if not is_integer(op.then.dtype) or op.then.dtype.itemsize < 4 or not _comes_from_floats(op.condition):
        return None
    return b(op.replace(condition=b.not_equal(b.cast(op.condition, i32), 0)))


def _comes_from_floats(condition: Value, depth: int = 8) -> bool:
    op = condition.producer
    if not isinstance(op, Pointwise) or not depth:
        return isinstance(op, Pointwise) and is_float(op.inputs[0].dtype)
    return any(is_float(x.dtype) or (x.dtype == boolean and _comes_from_floats(x, depth - 1)) for x in op.inputs)


@workaround(Split, seen_in="2026.5", device="any")
def block_lstm_cell_fusion(b: Builder, op: Split) -> tuple[Value, ...] | None:
    """Split(Add(MatMul, bias), 4) -> VariadicSplit(Add(MatMul, bias))

    `LSTMCellFusion` assumes that the gates are in the order input, cell, forget, output. In another order, the answer
    is wrong or compiling fails.
    """
    match op:
        case Split(Value(Add(Value(MatMul()), _) | Add(_, Value(MatMul()))) as gates, Value(ints=(1 | -1,)), 4):
            if gates.rank == 2 and isinstance(width := shape_agnostic(gates).shape[1], int):
                return b.multi(VariadicSplit(gates, op.axis, b.ints([width // 4] * 4)))
    return None


@workaround(ReduceSum, ReduceMax, seen_in="2026.5", device="any")
def block_softmax_fusion(b: Builder, op: ReduceSum | ReduceMax) -> Value | None:
    """ReduceSum(Exp(x)) -> ReduceSum(barrier(Exp(x))), and likewise the ReduceMax of a softmax

    `SoftmaxFusion` matches even if the reduced axis is dropped, in which case the formula broadcasts differently.
    """
    if op.keep_dims or len(op.x.consumers) < 2:
        return None
    is_sum = isinstance(op, ReduceSum) and isinstance(op.x.producer, Exp)
    is_max = isinstance(op, ReduceMax) and any(op.x in consumer.inputs for consumer in op.output.consumers)
    return with_barrier(b, op) if is_sum or is_max else None


@workaround(SpaceToDepth, seen_in="2026.5", device="any")
def block_space_to_batch_fusion(b: Builder, op: SpaceToDepth) -> Value | None:
    """SpaceToDepth(Pad(Transpose(x))) -> SpaceToDepth(barrier(Pad(Transpose(x))))

    Before another Transpose, `SpaceToBatchFusion` makes a SpaceToBatch of these, which does not pad the batch.
    """
    match source_after_folding(op.x):
        case None | Value(Pad(Value(Transpose() | View()))):
            return with_barrier(b, op)
    return None


@workaround(Concat, seen_in="2026.5", device="any")
def block_split_concat_fusion(b: Builder, op: Concat) -> Value | None:
    """Concat(part of a Split, ...) -> Concat(barrier(part of a Split), ...)

    `SplitConcatPairToInterpolateFusion` takes repeated parts of any Split for a resize. `SplitSqueezeConcatFusion`
    fails on squeezed parts with a dynamic dimension.
    """
    first = op.parts[0]
    is_repeated = isinstance(first.producer, Split) and op.parts[1:2] == (first,)
    is_squeezed = isinstance(first.producer, Squeeze) and isinstance(first.producer.x.producer, Split)
    return with_barrier(b, op) if is_repeated or is_squeezed else None


@workaround(Gather, seen_in="2026.5", device="any")
def block_unsqueeze_gather_fusion(b: Builder, op: Gather) -> Value | None:
    """Gather(Unsqueeze(x), [0]) -> Gather(barrier(Unsqueeze(x)), [0])

    `EliminateUnsqueezeGather` cancels the two even if the index is not a scalar, and so loses its axes.
    """
    source, indices = op.x.producer, op.indices
    if not isinstance(source, Unsqueeze) or source.x.rank < 2 or op.x.dtype == string:
        return None
    return with_barrier(b, op) if indices.rank and indices.known_ints == (0,) else None


@workaround(Transpose, seen_in="2026.5")
def block_in_place_transpose(b: Builder, op: Transpose) -> Value | None:
    """Transpose(x) -> Transpose(barrier(x)), if a Reshape or Concat also consumes `x`

    The Transpose may become a view of the memory that they share, and then one of the consumers reads garbage.
    """
    if op.x.dtype in (string, boolean) or not op.x.producer.inputs or op.x.rank < 3:
        return None
    is_shared = any(isinstance(consumer, View | Concat) for consumer in op.x.consumers)
    return with_barrier(b, op) if is_shared else None


@workaround(Binary, PRelu, seen_in="2026.5")
def block_bias_fusion_into_matmul(b: Builder, op: Binary | PRelu) -> Value | None:
    """Binary(MatMul, vector) -> Binary(barrier(MatMul), vector)

    The vector is fused into the MatMul even where it is no bias. Along the second axis of four or more the answer is
    wrong, and along a dynamic number of columns OpenVINO reports an error.
    """
    rank = op.output.rank
    for port, (x, vector) in enumerate([op.inputs, op.inputs[::-1]]):
        if vector.tensor is None and vector.known is None:
            continue
        matmul = start_of_chain(x, Pointwise)
        if matmul and not (isinstance(matmul.producer, MatMul) and matmul.known is None):
            continue
        axes = [axis for axis, dim in enumerate(vector.shape, rank - vector.rank) if dim != 1]
        if (rank > 3 and axes == [1]) or (axes == [rank - 1] and not (matmul and is_static(matmul.shape[-1:]))):
            return with_barrier(b, op, port)
    return None


@workaround(AnyConvolution, seen_in="2026.5", device="any")
def block_scale_fusion_into_conv(b: Builder, op: AnyConvolution) -> Value | None:
    """Convolution(Multiply(x, constant)) -> Convolution(barrier(Multiply(x, constant)))

    `MultiplyConvolutionFusion` folds the constant into the weights if their shapes happen to fit, even if it varies
    along a spatial axis.
    """
    x, channel_axis = op.x, 1
    while isinstance(x.producer, Pad) or as_transpose(x):  # which OpenVINO may fuse into the convolution
        x, order = as_transpose(x) or (x.producer.inputs[0], tuple(range(x.rank)))
        channel_axis = order[channel_axis]
    for factor in x.producer.inputs if isinstance(x.producer, Multiply | Divide) else ():
        axes = {axis for axis, dim in enumerate(factor.shape, x.rank - factor.rank) if dim != 1}
        if (factor.tensor is not None or factor.known is not None) and axes - {channel_axis}:
            return with_barrier(b, op)
    return None


@workaround(Reduction, seen_in="2026.5", device="any")
def block_reduce_hoisting(b: Builder, op: Reduction) -> Value | None:
    """ReduceX(Unsqueeze(x), keep_dims) -> ReduceX(barrier(Unsqueeze(x)), keep_dims)

    `PullThroughReduce` moves the reduction ahead of the new axes, and misplaces those that follow a reduced axis.
    """
    view = op.x.producer
    if not op.keep_dims or not isinstance(view, View) or op.x.rank <= view.inputs[0].rank:
        return None
    before, after = ([dim for dim in x.shape if dim != 1] for x in (view.inputs[0], op.x))
    first = 0 if op.axes.known is None else min(axes_of(op.axes, op.x.rank), default=op.x.rank)
    return with_barrier(b, op) if len(before) == len(after) and 1 in op.x.shape[first + 1 :] else None


@workaround(ConvolutionBackpropData, seen_in="2026.5")
def isolate_single_channel_deconv(b: Builder, op: ConvolutionBackpropData) -> Value | None:
    """ConvolutionBackpropData(x) -> barrier(ConvolutionBackpropData(x))

    A dynamic result with one channel and one column is labelled with the wrong layout.
    """
    result = op.output
    if result.shape[1] != 1 or is_static(result.shape) or low(result.shape[-1]) > 1:
        return None
    return None if has_barrier(result) else fusion_barrier(b, b(op.replace()))


@workaround(Convolution, GroupConvolution, seen_in="2026.5", elusive="it has been seen only without AVX-512")
def pad_before_overhanging_conv(b: Builder, op: Convolution | GroupConvolution) -> Value | None:
    """Convolution(x, pads) -> Convolution(barrier(Pad(x, pads))), if a window may cover only padding

    The `jit_avx2` kernel gives garbage if a pad is wider than the window. `PadFusion` would add a Pad's amounts to it.
    """
    window = op.window()
    if op.auto_pad == "explicit":
        pads = list(map(max, op.pads_begin, op.pads_end))
    else:
        pads = [0 if op.auto_pad == "valid" else size // 2 for size in window]
    room = min(size - pad for size, pad in zip(window, pads, strict=True))
    if room > 0:
        return with_barrier(b, op) if _may_be_padded_by(op.x, room) else None
    padded, none = b.pad(op.x, [0, 0, *op.pads_begin], [0, 0, *op.pads_end]), (0,) * len(window)
    return b(op.replace(x=fusion_barrier(b, padded), pads_begin=none, pads_end=none))


def _may_be_padded_by(x: Value, amount: int) -> bool:
    """Whether the Pads that OpenVINO may fuse add this much to a side of some axis."""
    while (source := source_after_folding(x)) is not None:
        pad = source.producer
        if not isinstance(pad, Pad) or pad.pad_mode != "constant":
            return False
        if pad.begin.ints is None or pad.end.ints is None:
            break
        x, amount = pad.x, amount - max([0, *pad.begin.ints, *pad.end.ints])
        if amount <= 0:
            break
    return True
