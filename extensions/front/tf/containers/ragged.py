"""Ragged tensors: flat values, and for each ragged axis the "splits" at which its rows start and end."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i64, is_float
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.elementwise import Ceiling

from .._common.coordinates import dim_list, unraveled, volume
from .._common.float_math import nearest_quotient
from .._common.grouping import UNCHECKED, as_count, as_ids, largest, occurrences, positions, running_totals
from .._common.index_vectors import element, with_length
from .._common.integers import floor_divmod
from ..strings._data_movement import moves_strings
from ._splits import gathered_ranges, lengths_of, row_count_of, rows_and_columns


@extractor("RaggedRange", limits="Floats are `start + i * delta`; TensorFlow adds step by step, which rounds more.")
def ragged_range(b: Builder, node: SourceNode, starts: Value, limits: Value, deltas: Value) -> list[Value]:
    if is_float(starts.dtype):
        steps = b.cast(b(Ceiling(nearest_quotient(b, b.sub(limits, starts), deltas))), i64)
    else:
        steps = b.sub(0, b.cast(floor_divmod(b, b.sub(starts, limits), deltas)[0], i64))
    splits = running_totals(b, b.maximum(b.flatten(steps), 0))
    rows, columns = rows_and_columns(b, splits)
    start, delta = (b.gather(x, rows) if x.rank else x for x in (starts, deltas))
    return [b.cast(splits, node.dtype("Tsplits")), b.add(start, b.mul(b.cast(columns, starts.dtype), delta))]


@extractor("RaggedGather", limits=UNCHECKED)
def ragged_gather(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    *nested, values, indices = inputs
    sizes = dim_list(b, b.shape_of(indices))
    results = [b.mul(b.range(0, b.add(volume(b, sizes[:axis]), 1)), sizes[axis]) for axis in range(1, indices.rank)]
    picked = as_ids(b, indices)
    for splits in (as_ids(b, splits) for splits in nested):
        own, picked = gathered_ranges(b, b.gather(splits, picked), b.gather(lengths_of(b, splits), picked))
        results.append(own)
    kept = results if indices.rank else results[1:]
    return [*(b.cast(splits, node.dtype("Tsplits")) for splits in kept), b.gather(values, picked)]


@extractor("RaggedTensorToSparse", limits=UNCHECKED)
def ragged_to_sparse(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    nested, values = [as_ids(b, splits) for splits in inputs[:-1]], inputs[-1]
    sizes, flat = dim_list(b, b.shape_of(values)), b.flatten(values)
    coordinates = unraveled(b, positions(b, flat), sizes)
    for splits in reversed(nested):
        coordinates[:1] = [b.gather(part, coordinates[0]) for part in rows_and_columns(b, splits)]
    widths = [largest(b, lengths_of(b, splits)) for splits in nested]
    return [b.stack(coordinates, 1), flat, b.vector([row_count_of(b, nested[0]), *widths, *sizes[1:]])]


@extractor("RaggedTensorToTensor", limits=UNCHECKED)
@moves_strings
def ragged_to_tensor(
    b: Builder, node: SourceNode, shape: Value, values: Value, default: Value, *partitions: Value
) -> Value:
    nested = _nested_splits(b, node.texts("row_partition_types"), partitions)
    if shape.rank:
        shape = with_length(b, b.cast(shape, i64), len(nested) + values.rank)

    def size(axis: int, natural: Value) -> Value:
        wanted = element(b, shape, axis) if shape.rank else -1
        if isinstance(wanted, int):
            return natural if wanted < 0 else b.const(wanted)
        return b.select(b.less(wanted, 0), natural, wanted)

    # Every level has one more row, an empty one, that the padding points to. Among the values it holds the default.
    spare_rows = [*(row_count_of(b, splits) for splits in nested), b.dim(values, 0)]
    sources = b.minimum(b.range(0, size(0, spare_rows[0])), spare_rows[0])
    for axis, splits in enumerate(nested, 1):
        lengths = b.concat([lengths_of(b, splits), b.ints([0])], 0)
        columns = b.range(0, size(axis, largest(b, lengths)))
        start, length = (b.unsqueeze(b.gather(vector, sources), [-1]) for vector in (splits, lengths))
        sources = b.select(b.less(columns, length), b.add(start, columns), spare_rows[axis])
    padding = b.broadcast(default, [1, b.dims(values, range(1, values.rank))])
    return b.gather(b.concat([values, padding], 0), sources)


def _nested_splits(b: Builder, kinds: Sequence[str], partitions: Sequence[Value]) -> list[Value]:
    if len(kinds) != len(partitions):
        raise ShapeError(f"there are {len(partitions)} row partitions, but {len(kinds)} types of them.")
    nested, row_count = [], None
    for kind, partition in zip(kinds, partitions, strict=True):
        if kind == "FIRST_DIM_SIZE" and row_count is None:
            row_count = as_count(b, partition)
        elif kind == "ROW_SPLITS":
            nested.append(splits := as_ids(b, partition))
            row_count = b.gather(splits, row_count_of(b, splits))
        elif kind == "VALUE_ROWIDS" and row_count is not None:
            nested.append(running_totals(b, occurrences(b, as_ids(b, partition), row_count)))
            row_count = b.dim(partition, 0)
        else:
            raise UnsupportedError(
                f"TensorFlow itself cannot run the row partitions {list(kinds)!r}.",
                "Use ROW_SPLITS, or VALUE_ROWIDS after FIRST_DIM_SIZE.",
            )
    return nested
