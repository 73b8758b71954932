"""TensorFlow 1's arrays, which are resources. Their `flow` tensors only order the reads and writes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mo.front.extractor import FrontExtractorOp, extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Resource
from mo.ir.types import f32, i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._list import TensorList
from ._ragged_list import VARIANT, Ragged, RaggedList, RaggedVector


class TensorArray(Resource):
    def __init__(self, grows: bool) -> None:
        self.grows = grows


def _declared(b: Builder, shape: tuple[int | None, ...] | None, *leading: int) -> Value | None:
    return None if shape is None else b.ints([*leading, *(-1 if size is None else size for size in shape)])


@extractor("TensorArrayV2", "TensorArrayV3")
def create(b: Builder, node: SourceNode, size: Value) -> tuple[TensorArray, Value]:
    array, declared = TensorArray(node.flag("dynamic_size")), _declared(b, node.shape("element_shape"))
    if node.integer("dtype") == VARIANT:
        node.scope.state[array] = RaggedList.blank(b, size)
    else:
        node.scope.state[array] = TensorList(node.dtype("dtype"), count=b.cast(size, i64), declared=declared)
    return array, b.const(0, f32)


def _on_array(name: str, writes: bool = False) -> Callable[[Callable[..., Any]], type[FrontExtractorOp]]:
    """An extractor of `function(b, node, list, grows, *operands)`. One that writes returns the new list.

    The list of an array of variants is a `RaggedList`, which has the methods that `map_fn` needs.
    """

    def define(function: Callable[..., Any]) -> type[FrontExtractorOp]:
        def extract(b: Builder, node: SourceNode, array: TensorArray, *operands: Value) -> Any:
            items = node.scope.read(array)
            if isinstance(items, Failure):
                return [items, items]
            result = function(b, node, items, array.grows, *operands[:-1])
            if not writes:
                return result
            node.scope.state[array] = result
            return operands[-1]

        accepts = (TensorArray, Ragged, RaggedVector, Value)
        return extractor(f"TensorArray{name}V2", f"TensorArray{name}V3", accepts=accepts, writes=writes)(extract)

    return define


@_on_array("Write", writes=True)
def write(b: Builder, node: SourceNode, items: TensorList, grows: bool, index: Value, item: Value) -> TensorList:
    return items.with_item(b, index, item, grows)


@_on_array("Scatter", writes=True)
def scatter(b: Builder, node: SourceNode, items: TensorList, grows: bool, indices: Value, x: Value) -> TensorList:
    return items.with_items(b, indices, x, grows)


@_on_array("Split", writes=True)
def split(b: Builder, node: SourceNode, items: TensorList, grows: bool, x: Value, lengths: Value) -> TensorList:
    return TensorList.split(b, x, lengths)


@_on_array("Read")
def read(b: Builder, node: SourceNode, items: TensorList, grows: bool, index: Value) -> Value:
    return items.item(b, index)


@_on_array("Gather")
def gather(b: Builder, node: SourceNode, items: TensorList, grows: bool, indices: Value) -> Value:
    return items.gathered(b, indices, _declared(b, node.shape("element_shape")))


@_on_array("Concat")
def concat(b: Builder, node: SourceNode, items: TensorList, grows: bool) -> tuple[Value, Value]:
    return items.joined(b, _declared(b, node.shape("element_shape_except0"), -1))


@_on_array("Size")
def size(b: Builder, node: SourceNode, items: TensorList, grows: bool) -> Value:
    return b.cast(items.length(b), i32)
