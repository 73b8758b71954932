"""Ops that slice, join, pad or reorder tensors. Quantised integers move as they are."""

from __future__ import annotations

from typing import Any

import numpy as np

from mo.errors import ModelError, UnsupportedError
from mo.front.tf.graph.node import SourceNode
from mo.front.tflite.schema import member
from mo.front.tflite.tensors import TensorInfo
from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder

from ..tf._common.index_vectors import length_of
from ._counterpart import ANY_TENSOR, handed_to
from ._operator import builtin_name, dequantized, input_tensors, operator, output_tensors, quantized

_COUNTERPARTS = {
    "SLICE": "Slice",
    "TILE": "Tile",
    "REVERSE_V2": "ReverseV2",
    "BATCH_TO_SPACE_ND": "BatchToSpaceND",
    "MATRIX_DIAG": "MatrixDiag",
    "MATRIX_SET_DIAG": "MatrixSetDiag",
    "DYNAMIC_UPDATE_SLICE": "XlaDynamicUpdateSlice",
}
_MASKS = "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"


@operator(*_COUNTERPARTS, raw=True, accepts=ANY_TENSOR)
def without_options(b: Builder, node: SourceNode, *inputs: Any) -> Any:
    return handed_to(_COUNTERPARTS[builtin_name(node)], node, inputs)


@operator("STRIDED_SLICE", raw=True, accepts=ANY_TENSOR, limits="With `offset`, an ellipsis or a new axis is refused.")
def strided_slice(b: Builder, node: SourceNode, x: Any, begin: Value, end: Value, strides: Value) -> Any:
    masks = {name: node.integer(name, 0) for name in _MASKS}
    if node.flag("offset", False):
        if masks["ellipsis_mask"] or masks["new_axis_mask"]:
            way_out = "Index each axis explicitly, add new axes with tf.expand_dims, and export the model again."
            raise UnsupportedError("it has `offset` together with an ellipsis or a new axis.", way_out)
        end = b.add(end, _first_indices(b, node.scope.apply("Shape", x), begin, strides, masks["begin_mask"]))
    return node.scope.apply("StridedSlice", x, begin, end, strides, **masks)


def _first_indices(b: Builder, shape: Value, begin: Value, strides: Value, mask: int) -> Value:
    """Where a slice starts, counted from the front and clamped. With `offset`, its end is relative to that."""
    count = length_of(begin, "the limits")
    sizes, backwards = b.slice(shape, 0, 0, count), b.cast(b.less(strides, 0), i32)
    start = b.add(begin, b.mul(sizes, b.cast(b.less(begin, 0), i32)))
    start = b.minimum(b.maximum(start, b.sub(0, backwards)), b.sub(sizes, backwards))
    masked = b.const([bool(mask >> entry & 1) for entry in range(count)])
    return b.select(masked, b.mul(backwards, b.sub(sizes, 1)), start)


@operator("CONCATENATION", raw=True, accepts=ANY_TENSOR)
def concatenation(b: Builder, node: SourceNode, *parts: Any) -> Any:
    if node.text("fused_activation_function", "NONE") != "NONE":
        raise ModelError("a concatenation cannot have a fused activation.")
    (result,) = output_tensors(node)
    alike = [_requantized(b, x, info, result) for x, info in zip(parts, input_tensors(node), strict=True)]
    return node.scope.apply("ConcatV2", *alike, b.const(node.integer("axis", 0)))


def _requantized(b: Builder, x: Any, source: TensorInfo | None, target: TensorInfo) -> Any:
    if source is None or source.quantization is None or target.quantization is None:
        return x
    if all(map(np.array_equal, source.quantization, target.quantization)):
        return x
    return quantized(b, dequantized(b, x, source), target)


@operator("PACK", raw=True, accepts=ANY_TENSOR)
def pack(b: Builder, node: SourceNode, *parts: Any) -> Any:
    return node.scope.apply("Pack", *parts, axis=node.integer("axis", 0))


@operator("UNPACK", raw=True, accepts=ANY_TENSOR)
def unpack(b: Builder, node: SourceNode, x: Any) -> Any:
    return node.scope.apply("Unpack", x, axis=node.integer("axis", 0), num=len(output_tensors(node)))


@operator("SPLIT", "SPLIT_V", raw=True, accepts=ANY_TENSOR)
def split(b: Builder, node: SourceNode, *inputs: Any) -> Any:
    op = "Split" if builtin_name(node) == "SPLIT" else "SplitV"
    return node.scope.apply(op, *inputs, num_split=len(output_tensors(node)))


def _zero_point(node: SourceNode) -> int:
    quantization = output_tensors(node)[0].quantization
    return 0 if quantization is None else int(quantization.zero_point.flat[0])


@operator("PAD", "PADV2", raw=True, accepts=ANY_TENSOR)
def pad(b: Builder, node: SourceNode, x: Any, paddings: Value, fill: Any = None) -> Any:
    if fill is None and (zero := _zero_point(node)):
        fill = b.const(zero, x.dtype)
    if fill is None:
        return node.scope.apply("Pad", x, paddings)
    return node.scope.apply("PadV2", x, paddings, b.scalar(fill) if isinstance(fill, Value) else fill)


@operator("MIRROR_PAD", raw=True, accepts=ANY_TENSOR)
def mirror_pad(b: Builder, node: SourceNode, x: Any, paddings: Value) -> Any:
    return node.scope.apply("MirrorPad", x, paddings, mode=member("MirrorPadMode", node.integer("mode", 0)))


@operator("SPACE_TO_BATCH_ND", raw=True)
def space_to_batch(b: Builder, node: SourceNode, x: Value, blocks: Value, paddings: Value) -> Value:
    if zero := _zero_point(node):
        count = length_of(blocks, "the block shape")
        everywhere = b.pad(paddings, [1, 0], [x.rank - 1 - count, 0])
        x = node.scope.apply("PadV2", x, everywhere, b.const(zero, x.dtype))
        paddings = b.const(np.zeros((count, 2)), i32)
    return node.scope.apply("SpaceToBatchND", x, blocks, paddings)


@operator("SPACE_TO_DEPTH", "DEPTH_TO_SPACE", raw=True)
def space_and_depth(b: Builder, node: SourceNode, x: Value) -> Value:
    op = "SpaceToDepth" if builtin_name(node) == "SPACE_TO_DEPTH" else "DepthToSpace"
    return node.scope.apply(op, x, block_size=node.integer("block_size"))


@operator("REVERSE_SEQUENCE", raw=True)
def reverse_sequence(b: Builder, node: SourceNode, x: Value, lengths: Value) -> Value:
    axes = {name: node.integer(name, 0) for name in ("seq_dim", "batch_dim")}
    return node.scope.apply("ReverseSequence", x, lengths, **axes)
