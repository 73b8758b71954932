"""Encodes and decodes ragged tensors as variants, and the list ops on those."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.builder import Builder

from .._common.grouping import UNCHECKED, as_ids
from ._ragged_list import Ragged, RaggedList, RaggedVector
from ._splits import gathered_ranges, lengths_of

_ON_LISTS = (RaggedList, Ragged, Value)
_LIMITS = (
    "The variants may pass only through lists and arrays, as in `map_fn`, and those of one list must agree in their "
    f"dense inner dimensions. {UNCHECKED}"
)


@extractor("RaggedTensorToVariant", limits=_LIMITS)
def encode(b: Builder, node: SourceNode, *inputs: Value) -> Ragged | RaggedVector:
    nested, values = [as_ids(b, splits) for splits in inputs[:-1]], inputs[-1]
    if not values.rank:
        raise ShapeError("the values of a ragged tensor must not be a scalar.")
    if not node.flag("batched_input"):
        return Ragged(nested, values)
    if not nested:
        raise ShapeError("a batch of ragged tensors needs a ragged axis.")
    bounds = b.stack([b.slice(nested[0], 0, 0, -1), b.slice(nested[0], 0, 1, None)], 1)
    return RaggedVector(bounds, Ragged(nested[1:], values))


@extractor("RaggedTensorFromVariant", accepts=(Ragged, RaggedVector), limits=_LIMITS)
def decode(b: Builder, node: SourceNode, encoded: Ragged | RaggedVector) -> list[Value]:
    ragged = encoded if isinstance(encoded, Ragged) else _stacked(b, encoded)
    rank, dtype = node.integer("output_ragged_rank"), node.dtype("Tvalues")
    if (len(ragged.nested), ragged.values.dtype) != (rank, dtype):
        raise ShapeError(
            f"it expects a ragged rank of {rank} and values of {dtype}, "
            f"but the variant has {len(ragged.nested)} and {ragged.values.dtype}."
        )
    return [*(b.cast(splits, node.dtype("Tsplits")) for splits in ragged.nested), ragged.values]


def _stacked(b: Builder, vector: RaggedVector) -> Ragged:
    starts, stops = (b.gather(vector.bounds, side, 1) for side in (0, 1))
    outermost, picked = gathered_ranges(b, starts, b.sub(stops, starts))
    nested = [outermost]
    for splits in vector.pool.nested:
        own, picked = gathered_ranges(b, b.gather(splits, picked), b.gather(lengths_of(b, splits), picked))
        nested.append(own)
    return Ragged(nested, b.gather(vector.pool.values, picked))


@extractor("Shape", accepts=(RaggedVector,))
def shape(b: Builder, node: SourceNode, vector: RaggedVector) -> Value:
    return b.cast(b.dims(vector.bounds, [0]), node.dtype("out_type"))


@extractor("TensorListFromTensor", accepts=(RaggedVector, Value))
def from_tensor(b: Builder, node: SourceNode, vector: RaggedVector, element_shape: Value) -> RaggedList:
    return RaggedList(vector.bounds, vector.pool)


@extractor("TensorListStack", accepts=_ON_LISTS)
def stack(b: Builder, node: SourceNode, items: RaggedList, element_shape: Value) -> RaggedVector:
    return RaggedVector(items.bounds, items.written_pool())


@extractor("TensorListGetItem", accepts=_ON_LISTS)
def get_item(b: Builder, node: SourceNode, items: RaggedList, index: Value, element_shape: Value) -> Ragged:
    return items.item(b, index)


@extractor("TensorListSetItem", accepts=_ON_LISTS)
def set_item(b: Builder, node: SourceNode, items: RaggedList, index: Value, item: Ragged) -> RaggedList:
    return items.with_item(b, index, item, node.flag("resize_if_index_out_of_bounds"))


@extractor("TensorListLength", accepts=(RaggedList,))
def length(b: Builder, node: SourceNode, items: RaggedList) -> Value:
    return b.cast(items.length(b), i32)
