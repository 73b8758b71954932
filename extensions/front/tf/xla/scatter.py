"""XLA's scatter. A window that would exceed the operand's bounds is skipped entirely."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import boolean, i64
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.builder import Builder
from mo.ops.nesting import repeat
from mo.ops.rows import ScatterUpdate

from ..array.scatter import scattered
from ._computations import Computation
from ._dimensions import DimensionNumbers

# The fields of ScatterDimensionNumbers.
_WINDOW_AXES, _INSERTED, _START_INDEX_MAP, _INDEX_VECTOR, _OPERAND_BATCH, _INDICES_BATCH = range(1, 7)
_REDUCTIONS: dict[type, str] = {ew.Add: "sum", ew.Multiply: "prod", ew.Maximum: "max", ew.Minimum: "min"}


@extractor("XlaScatter", limits="A maximum or a minimum may ignore a NaN.")
def scatter(b: Builder, node: SourceNode, x: Value, indices: Value, updates: Value) -> Value:
    numbers, combine = DimensionNumbers(node), Computation(b, node, "update_computation", [x, x])
    places = b.reshape(_flat_indices(b, numbers, x, indices, updates), [-1, 1])
    flat, values = b.concat([b.flatten(x), b.const([0], x.dtype)], 0), b.flatten(updates)

    def one_update(body: Builder, iteration: Value, so_far: Value) -> list[Value]:
        place = body.gather(places, iteration)
        (new,) = combine(body, body.gather(so_far, place), body.gather(values, body.vector([iteration])))
        return [body(ScatterUpdate(so_far, place, new, body.const(0)))]

    if reduction := _reduction(combine):
        flat = scattered(b, flat, places, values, reduction)
    else:
        (flat,) = repeat(b, b.dim(values, 0), [flat], one_update)
    return b.reshape(b.slice(flat, 0, 0, -1), b.shape_of(x))


def _reduction(combine: Computation) -> str | None:
    """The name that ScatterNDUpdate has for the computation."""
    (result,), (old, new) = combine.results, combine.parameters
    if result is new:
        return "none"
    is_plain = set(result.producer.inputs) == {old, new} and result.dtype != boolean
    return _REDUCTIONS.get(type(result.producer)) if is_plain else None


def _flat_indices(b: Builder, numbers: DimensionNumbers, x: Value, indices: Value, updates: Value) -> Value:
    """Where each element of `updates` goes in the flattened `x`. Those that are skipped go one past its end."""
    vector_axis, window_axes = numbers.axis(_INDEX_VECTOR), numbers.axes(_WINDOW_AXES)
    indices = b.cast(b.unsqueeze(indices, [-1]) if vector_axis == indices.rank else indices, i64)
    spanned = [axis for axis in range(x.rank) if axis not in numbers.axes(_INSERTED) + numbers.axes(_OPERAND_BATCH)]
    windows = dict(zip(spanned, window_axes, strict=True))
    scattered_axes = [axis for axis in range(updates.rank) if axis not in window_axes]
    for axis, twin in zip(numbers.axes(_OPERAND_BATCH), numbers.axes(_INDICES_BATCH), strict=True):
        windows[axis] = scattered_axes[twin - (twin > vector_axis)]  # like a window that covers the whole axis
    places, fits = b.full(b.shape_of(updates), 0, i64), b.const(True)
    for axis in range(x.rank):
        places, size = b.mul(places, b.dim(x, axis)), b.dim(updates, windows[axis]) if axis in windows else b.const(1)
        if axis in numbers.axes(_START_INDEX_MAP):
            start = b.gather(indices, numbers.axes(_START_INDEX_MAP).index(axis), vector_axis)
            start = b.unsqueeze(start, window_axes)
            is_inside = b.logical_and(b.greater_equal(start, 0), b.less_equal(start, b.sub(b.dim(x, axis), size)))
            places, fits = b.add(places, start), b.logical_and(fits, is_inside)
        if axis in windows:
            places = b.add(places, b.unsqueeze(b.range(0, size), range(1, updates.rank - windows[axis])))
    return b.select(fits, places, b.size_of(x))
