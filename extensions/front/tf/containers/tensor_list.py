"""TensorFlow 2's lists, which are values."""

from __future__ import annotations

from mo.errors import UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._list import TensorList, zero_of
from ._ragged_list import VARIANT, RaggedList

_ON_LISTS = (TensorList, Value)
_ONE_RANK = (
    "The elements of a list must have one rank. "
    "Where a loop fills the list, the IR cannot be reshaped to other element shapes: convert with dynamic ones."
)


def _blank(b: Builder, node: SourceNode, count: Value, element_shape: Value) -> TensorList:
    return TensorList(node.dtype("element_dtype"), count=b.cast(count, i64), declared=element_shape)


def _writable(b: Builder, node: SourceNode, items: TensorList, x: Value | None = None, leading: int = 0) -> TensorList:
    """The list, before it is changed. The axes of `x` after the `leading` ones are those of the new elements."""
    if not node.scope.memory.tracks_unwritten:
        return items
    return items.tracked(b, None if x is None or x.rank == leading else b.dims(x, range(leading, x.rank)))


@extractor("TensorListReserve")
def reserve(b: Builder, node: SourceNode, element_shape: Value, count: Value) -> TensorList | RaggedList:
    if node.integer("element_dtype") == VARIANT:
        return RaggedList.blank(b, count)
    return _blank(b, node, count, element_shape)


@extractor("EmptyTensorList")
def empty(b: Builder, node: SourceNode, element_shape: Value, most: Value) -> TensorList:
    return _blank(b, node, b.const(0), element_shape)


@extractor("TensorListFromTensor")
def from_tensor(b: Builder, node: SourceNode, x: Value, element_shape: Value) -> TensorList:
    return TensorList.of(x)


@extractor("TensorListScatter", "TensorListScatterV2")
def scatter(
    b: Builder, node: SourceNode, x: Value, indices: Value, shape: Value, count: Value | None = None
) -> TensorList:
    least = b.const(0) if count is None else b.maximum(count, 0)
    return _writable(b, node, _blank(b, node, least, shape), x, 1).with_items(b, indices, x, grows=True)


@extractor("TensorListSplit")
def split(b: Builder, node: SourceNode, x: Value, element_shape: Value, lengths: Value) -> TensorList:
    return TensorList.split(b, x, lengths)


@extractor("TensorListScatterIntoExistingList", accepts=_ON_LISTS)
def scatter_into(b: Builder, node: SourceNode, items: TensorList, x: Value, indices: Value) -> TensorList:
    return _writable(b, node, items, x, 1).with_items(b, indices, x, grows=True)


@extractor("TensorListSetItem", accepts=_ON_LISTS, limits=_ONE_RANK)
def set_item(b: Builder, node: SourceNode, items: TensorList, index: Value, item: Value) -> TensorList:
    return _writable(b, node, items, item).with_item(b, index, item, node.flag("resize_if_index_out_of_bounds"))


@extractor("TensorListPushBack", accepts=_ON_LISTS, limits=_ONE_RANK)
def push_back(b: Builder, node: SourceNode, items: TensorList, item: Value) -> TensorList:
    return _writable(b, node, items, item).with_item(b, items.length(b), item, grows=True)


@extractor("TensorListPopBack", accepts=_ON_LISTS)
def pop_back(b: Builder, node: SourceNode, items: TensorList, element_shape: Value) -> tuple[TensorList, Value]:
    last = b.sub(items.length(b), 1)
    return items.resized(b, last), items.item(b, last, element_shape)


@extractor("TensorListResize", accepts=_ON_LISTS)
def resize(b: Builder, node: SourceNode, items: TensorList, length: Value) -> TensorList:
    return _writable(b, node, items).resized(b, length)


@extractor("TensorListGetItem", accepts=_ON_LISTS)
def get_item(b: Builder, node: SourceNode, items: TensorList, index: Value, element_shape: Value) -> Value:
    return items.item(b, index, element_shape)


@extractor("TensorListGather", accepts=_ON_LISTS)
def gather(b: Builder, node: SourceNode, items: TensorList, indices: Value, element_shape: Value) -> Value:
    return items.gathered(b, indices, element_shape)


@extractor("TensorListStack", accepts=_ON_LISTS)
def stack(b: Builder, node: SourceNode, items: TensorList, element_shape: Value) -> Value:
    return items.stacked(b, element_shape)


@extractor("TensorListConcat", "TensorListConcatV2", accepts=_ON_LISTS)
def concat(
    b: Builder, node: SourceNode, items: TensorList, shape: Value | None = None, leading_dims: Value | None = None
) -> tuple[Value, Value]:
    if leading_dims is None or 0 in leading_dims.shape:
        return items.joined(b, shape)
    node.scope.memory.needs_unwritten = True
    return items.joined(b, shape, b.flatten(leading_dims))


@extractor("TensorListLength", accepts=_ON_LISTS)
def length(b: Builder, node: SourceNode, items: TensorList) -> Value:
    return b.cast(items.length(b), i32)


@extractor("TensorListElementShape", accepts=_ON_LISTS, limits="Gives the elements' actual shape once there are any.")
def element_shape(b: Builder, node: SourceNode, items: TensorList) -> Value:
    shape = items.declared if items.rows is None else b.dims(items.rows, range(1, items.rows.rank))
    if shape is None:
        raise UnsupportedError("the elements of this list have no known rank.")
    return b.cast(shape, node.dtype("shape_type"))


@extractor("ZerosLike", accepts=(TensorList,))
def zeros_like(b: Builder, node: SourceNode, items: TensorList) -> TensorList:
    if items.rows is None:
        return items
    return items.with_parts([b.broadcast(zero_of(b, items.dtype), b.shape_of(items.rows)), *items.parts()[1:]])
