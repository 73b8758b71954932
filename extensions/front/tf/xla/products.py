"""XLA's general convolution and MatMul."""

from __future__ import annotations

from mo.errors import ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import DType, inverse, static
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.convolution import Convolution, GroupConvolution
from mo.ops.guards import guarded

from .._common.data_format import DataFormat
from .._common.float_math import WIDE_INTEGERS, as_float
from .._common.integers import narrowed
from ..math.matmul import INTEGER_LIMIT
from ..nn.convolution import channels_first_data
from ._dimensions import DimensionNumbers, factors
from .movement import padded

# The fields of ConvolutionDimensionNumbers, in IR's order of axes: two single axes, then the spatial ones.
_INPUT, _KERNEL, _OUTPUT = (7, 8, 11), (4, 3, 6), (9, 10, 12)
# The fields of DotDimensionNumbers, for the left operand and the right.
_CONTRACTED, _BATCH = (1, 2), (3, 4)


def _result_type(node: SourceNode, x: Value) -> DType:
    return node.dtype("preferred_element_type") if node.op.endswith("V2") else x.dtype


@extractor("XlaDot", "XlaDotV2", limits=INTEGER_LIMIT)
def dot(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    numbers, dtype = DimensionNumbers(node), _result_type(node, x)
    left = [chr(ord("a") + axis) for axis in range(x.rank)]
    right = [chr(ord("a") + x.rank + axis) for axis in range(y.rank)]
    for pair in _CONTRACTED, _BATCH:
        for axis, twin in zip(*map(numbers.axes, pair), strict=True):
            right[twin] = left[axis]
    free = [label for label in left + right if (label in left) != (label in right)]
    result = [left[axis] for axis in numbers.axes(_BATCH[0])] + free
    equation = f"{''.join(left)},{''.join(right)}->{''.join(result)}"
    return node.scope.apply("Einsum", b.cast(x, dtype), b.cast(y, dtype), equation=equation)


@extractor(
    "XlaConv",
    "XlaConvV2",
    limits="Takes one to three spatial axes, and no batch groups. The filter's shape, the strides, the dilations and "
    f"the number of groups must be known when converting. {WIDE_INTEGERS}",
)
def convolution(b: Builder, node: SourceNode, x: Value, filters: Value, *geometry: Value) -> Value:
    strides, padding, spacing, dilations, group_count = geometry
    if node.integer("batch_group_count", 1) != 1 or not 3 <= x.rank <= 5:
        raise UnsupportedError("IR's convolutions have one to three spatial axes, and no batch groups.")
    numbers, dtype = DimensionNumbers(node), _result_type(node, x)
    input_order, kernel_order, output_order = (
        [numbers.axis(first), numbers.axis(second), *numbers.axes(spatial)]
        for first, second, spatial in (_INPUT, _KERNEL, _OUTPUT)
    )
    x = guarded(b, x, strides, spacing, dilations, group_count, b.shape_of(filters))
    weights = b.transpose(as_float(b, b.cast(filters, dtype)), kernel_order)
    outputs, *rest = static(weights.shape, "the shape of the filter")
    groups = group_count.require_int("the number of groups")
    if groups < 1 or outputs % groups:
        raise ShapeError(f"the filter {filters.type} cannot be split into {groups} groups.")
    if groups > 1:
        weights = b.reshape(weights, [groups, outputs // groups, *rest])

    data, begin, end = _spread(b, node, b.transpose(b.cast(x, weights.dtype), input_order), padding, spacing)
    kind = Convolution if groups == 1 else GroupConvolution
    data = channels_first_data(b, DataFormat(x.rank, channels_first=True), data, weights, kind)
    y = b(kind(data, weights, factors(strides, x.rank - 2), begin, end, factors(dilations, x.rank - 2)))
    return b.transpose(narrowed(b, y, dtype), inverse(output_order))


def _spread(
    b: Builder, node: SourceNode, x: Value, padding: Value, spacing: Value
) -> tuple[Value, tuple[int, ...], tuple[int, ...]]:
    """The dilated input, and the padding that is left for the convolution to add on each side."""
    low, high = (b.gather(b.reshape(padding, [x.rank - 2, 2]), side, 1) for side in (0, 1))
    begin = end = none = (0,) * (x.rank - 2)
    if low.ints is not None and high.ints is not None and min(low.ints + high.ints) >= 0:
        begin, end, low, high = low.ints, high.ints, b.ints(none), b.ints(none)
    gaps = [0, 0, *(factor - 1 for factor in factors(spacing, x.rank - 2))]
    return padded(b, node, x, b.const(0, x.dtype), b.vector([0, 0, low]), b.vector([0, 0, high]), gaps), begin, end
