"""Infers the range of each input element from the constants that a model normalises, clips or bucketises it with.

Layers expect data from about -1 to 1. That range is propagated backwards through the preprocessing, to the inputs.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import Shape, inverse, is_float, is_static, static
from mo.ir.value import Value
from mo.ops.activation import Clamp
from mo.ops.control import If, Loop
from mo.ops.elementwise import (
    Add,
    Convert,
    Divide,
    Floor,
    Less,
    Log,
    Maximum,
    Minimum,
    Multiply,
    Negative,
    Round,
    Select,
    Sqrt,
    Subtract,
)
from mo.ops.movement import Concat, Gather, Pad, Slice, Split, Tile, VariadicSplit
from mo.ops.pooling import Pool
from mo.ops.quantization import FakeQuantize
from mo.ops.resize import Interpolate
from mo.ops.shape import Broadcast, Transpose, View, axes_of
from mo.ops.sorting import Bucketize

Shapes = Mapping[Value, Shape]
Ranges = np.ndarray  # of _RANGE, broadcastable to the value that it describes

# What the model says of an element. Where two consumers disagree, the higher one wins.
UNKNOWN, SCALED, BOUNDED, CENTRED = range(4)
POSITIVE_PORTS = {("Log", 0), ("Sqrt", 0), ("Power", 0), ("Divide", 1), ("Mod", 1), ("FloorMod", 1)}

_RANGE = np.dtype([("low", "f8"), ("high", "f8"), ("evidence", "i1")])
_DEFAULT = np.array((-1, 1, UNKNOWN), _RANGE)
_AFFINE = (Add, Subtract, Multiply, Divide)
_ARITHMETIC = (*_AFFINE, Maximum, Minimum)
_UNARY = (Negative, Log, Sqrt, Clamp, FakeQuantize, Bucketize)
_KEEPING_CHANNELS = (Convert, Interpolate, Pool, Pad, Tile, Broadcast)
_MOVING = (View, Transpose, Slice, Split, VariadicSplit, Gather)
_WIDEST_CLIP = 1e6  # wider bounds guard against overflow, and do not describe data
_CLIP_MARGIN = 0.05  # so that some elements are clipped
_PIXEL_MEANS = 64, 192


def input_ranges(graph: Graph, shapes: Shapes) -> dict[Value, Ranges]:
    """The ranges of the inputs that the model says something about. `shapes` has the graph's actual shapes."""
    reached, edges = set(graph.inputs), []
    for op in graph.ordered():
        if ports := [port for port, x in enumerate(op.inputs) if x in reached and _is_followed(op, port)]:
            edges.append((op, ports))
            reached.update(() if op.bodies() else op.outputs)
    found: dict[Value, Ranges] = {}
    # Arithmetic that only maps data to the levels of a Floor or Round, and normalises nothing.
    rounding: set[Op] = set()
    with np.errstate(all="ignore"):
        for op, ports in reversed(edges):
            if isinstance(op, _AFFINE) and all(
                isinstance(y, Floor | Round) or y in rounding for y in op.output.consumers
            ):
                rounding.add(op)
                continue
            outputs = [_within_domain(y, found.pop(y, _DEFAULT)) for y in op.outputs]
            inner = [(body, input_ranges(body, shapes)) for body in op.bodies()]
            for port in ports:
                x = op.inputs[port]
                operand = port - len(op.inputs)  # a body's inputs are the op's last operands
                candidates = [ranges.get(body.inputs[operand], _DEFAULT) for body, ranges in inner]
                for ranges in candidates or [_before(op, port, outputs, shapes)]:
                    if ranges["evidence"].any() and _fits(ranges, shapes.get(x, x.shape)):
                        found[x] = _merged(found.get(x, _DEFAULT), ranges)
    return {x: found[x] for x in graph.inputs if x in found}


def positive_part(ranges: Ranges) -> Ranges:
    """Where a logarithm, root or division is finite."""
    high = np.where(ranges["high"] > 0, ranges["high"], 1)
    return _ranges(np.where(ranges["low"] > 0, ranges["low"], high / 20), high, ranges["evidence"])


def _within_domain(x: Value, ranges: Ranges) -> Ranges:
    return positive_part(ranges) if any((op.type_name, port) in POSITIVE_PORTS for op, port in x.uses) else ranges


def _is_followed(op: Op, port: int) -> bool:
    if isinstance(op, _ARITHMETIC):
        source = op.inputs[port].producer
        if isinstance(op, _AFFINE) and isinstance(source, Maximum | Minimum | Clamp) and source.origin == op.origin:
            return False  # what one source op does after its own clip, as a fake quantisation does
        is_divisor = isinstance(op, Divide) and port == 1
        return is_float(op.output.dtype) and op.inputs[1 - port].tensor is not None and not is_divisor
    if isinstance(op, If | Loop):
        return port >= len(op.inputs) - len(op.operands)
    if isinstance(op, Less | Bucketize) and not is_float(op.inputs[0].dtype):
        return False  # a table's keys are looked up in the same way
    if isinstance(op, Less):  # a step of a binary search among bucket boundaries
        row = op.inputs[1 - port].producer
        return isinstance(row, Gather) and row.x.tensor is not None and row.x.rank == 1
    if isinstance(op, Select):
        return port > 0
    return isinstance(op, Concat) or (port == 0 and isinstance(op, _UNARY + _KEEPING_CHANNELS + _MOVING))


def _before(op: Op, port: int, outputs: Sequence[Ranges], shapes: Shapes) -> Ranges:
    """The range of an operand, given those of the op's outputs."""
    if isinstance(op, _ARITHMETIC):
        return _before_arithmetic(op, port, outputs[0])
    if isinstance(op, Less):
        return _across_buckets(_constant(op.inputs[1 - port].producer.inputs[0])[1:])  # the first entry is padding
    if isinstance(op, _UNARY):
        return _before_unary(op, outputs[0])
    if isinstance(op, (Concat, *_MOVING)) and any(ranges["evidence"].any() for ranges in outputs):
        padded = [r.reshape((1,) * (y.rank - r.ndim) + r.shape) for r, y in zip(outputs, op.outputs, strict=True)]
        return _before_movement(op, port, padded, shapes)
    return outputs[0]


def _before_arithmetic(op: Op, port: int, after: Ranges) -> Ranges:
    constant = _constant(op.inputs[1 - port])
    low, high, evidence = after["low"], after["high"], after["evidence"]
    is_unknown = not evidence.any()
    if isinstance(op, Maximum | Minimum):
        return _before_limit(op, constant, after)
    if isinstance(op, Multiply | Divide):
        if is_unknown and isinstance(op, Multiply) and constant.size == 1 and abs(constant) >= 1:
            return after  # `x * 255` and `x * 32768` take data that is in the default range already
        factor = constant if isinstance(op, Divide) else 1 / constant
        return _ranges(low * factor, high * factor, np.maximum(evidence, SCALED))
    if isinstance(op, Subtract) and port == 1:  # `1 - mask` subtracts no mean
        return _ranges(constant - high, constant - low, np.where(evidence > UNKNOWN, CENTRED, UNKNOWN))
    mean = constant if isinstance(op, Subtract) else -constant
    is_image = op.output.rank == 4 or (op.output.rank, mean.size) == (3, 3)
    if is_unknown and is_image and mean.size <= 3 and ((_PIXEL_MEANS[0] < mean) & (mean < _PIXEL_MEANS[1])).all():
        return _ranges(0, np.minimum(2 * mean, 255), CENTRED)  # pixels that are centred but not scaled
    return _ranges(low + mean, high + mean, CENTRED)


def _before_limit(op: Maximum | Minimum, limit: np.ndarray, after: Ranges) -> Ranges:
    """A Maximum and a Minimum in a row are a clip. One alone counts only if it would make every element equal."""
    for consumer, port in op.output.uses:
        if {type(op), type(consumer)} == {Maximum, Minimum} and _is_followed(consumer, port):
            other = _constant(consumer.inputs[1 - port])
            return _clipped(op, np.minimum(limit, other), np.maximum(limit, other), after)
    hides_all = limit >= after["high"] if isinstance(op, Maximum) else limit <= after["low"]
    return np.where(hides_all, _ranges(limit / 2, limit * 2, BOUNDED), after)


def _before_unary(op: Op, after: Ranges) -> Ranges:
    low, high, evidence = after["low"], after["high"], after["evidence"]
    located = np.where(evidence > SCALED, evidence, UNKNOWN)
    match op:
        case Negative():
            return _ranges(-high, -low, evidence)
        case Log():
            return _ranges(np.exp(low), np.exp(high), located)
        case Sqrt():
            return _ranges(np.maximum(low, 0) ** 2, np.maximum(high, 0) ** 2, located)
        case Clamp():
            return _clipped(op, np.array(op.min), np.array(op.max), after)
        case FakeQuantize(_, minimum, maximum) if minimum.tensor is not None and maximum.tensor is not None:
            return _clipped(op, _constant(minimum), _constant(maximum), after)
        case Bucketize(_, bounds) if bounds.tensor is not None:
            return _across_buckets(_constant(bounds))
    return _DEFAULT


def _across_buckets(boundaries: np.ndarray) -> Ranges:
    edges = boundaries[np.isfinite(boundaries)]
    if not edges.size:
        return _DEFAULT
    width = np.ptp(edges) / max(edges.size - 1, 1) or max(abs(edges[0]) / 2, 1)  # given to the two outer buckets
    return _ranges(edges.min() - width, edges.max() + width, BOUNDED)


def _clipped(op: Op, minimum: np.ndarray, maximum: np.ndarray, after: Ranges) -> Ranges:
    margin = (maximum - minimum) * _CLIP_MARGIN
    is_range = (minimum < maximum) & (maximum - minimum <= _WIDEST_CLIP)
    if any(isinstance(x.producer, _AFFINE) for x in op.inputs):  # `clip((x - mean) / deviation, -5, 5)` trims outliers
        is_range &= (maximum <= 1) | (abs(minimum + maximum) > margin)
    # A normalisation that follows says more, and so does a narrower clip.
    is_narrower = (after["evidence"] > SCALED) & (after["high"] - after["low"] < maximum - minimum)
    return np.where(is_range & ~is_narrower, _ranges(minimum - margin, maximum + margin, BOUNDED), after)


def _before_movement(op: Op, port: int, outputs: Sequence[Ranges], shapes: Shapes) -> Ranges:
    after = outputs[0]
    if after.size == 1 and isinstance(op, View | Transpose | Concat):
        return after.reshape(())
    involved = [shapes.get(x, x.shape) for x in (*op.inputs, *op.outputs)]
    if not all(map(is_static, involved)):
        return after.reshape(()) if after.size == 1 and len(outputs) == 1 else _DEFAULT
    shape, output_shapes = static(involved[port]), [static(y) for y in involved[len(op.inputs) :]]
    match op:
        case View():
            return _reshaped(after, output_shapes[0], shape)
        case Transpose(_, Value(ints=tuple(order))):
            return after.transpose(inverse(order))
        case Concat(_, axis):
            start = sum(static(part)[axis] for part in involved[:port])
            return after if after.shape[axis] == 1 else after.take(range(start, start + shape[axis]), axis)
        case Split() | VariadicSplit():
            (axis,) = axes_of(op.inputs[1], len(shape))
            edges = itertools.pairwise(itertools.accumulate((piece[axis] for piece in output_shapes), initial=0))
            pieces = [_scattered(r, shape, {axis: slice(*edge)}) for r, edge in zip(outputs, edges, strict=True)]
            return functools.reduce(_merged, pieces)
        case Slice(_, Value(ints=tuple(starts)), Value(ints=tuple(stops)), Value(ints=tuple(steps)), axes):
            slices = map(slice, starts, stops, steps)
            return _scattered(after, shape, dict(zip(axes_of(axes, len(shape)), slices, strict=True)))
        case Gather(_, Value(rank=0 | 1, ints=tuple(indices)), _, 0):
            axis = op.along()
            if all(-shape[axis] <= index < shape[axis] for index in indices):
                rows = after if op.indices.rank else np.expand_dims(after, axis)
                return _scattered(rows, shape, {axis: list(indices)})
    return after.reshape(()) if after.size == 1 else after if isinstance(op, Slice) else _DEFAULT


def _reshaped(ranges: Ranges, old: tuple[int, ...], new: tuple[int, ...]) -> Ranges:
    """Only the trailing axes that the ranges vary along are expanded, because inputs can be large."""
    if 0 in old:
        return _DEFAULT
    first = next(axis for axis, size in enumerate(ranges.shape) if size != 1)
    period = np.broadcast_to(ranges.reshape(ranges.shape[first:]), old[first:]).ravel()
    trailing = next(new[axis:] for axis in reversed(range(len(new))) if math.prod(new[axis:]) % period.size == 0)
    return np.tile(period, math.prod(trailing) // period.size).reshape(trailing)


def _scattered(ranges: Ranges, shape: tuple[int, ...], index: Mapping[int, slice | list[int]]) -> Ranges:
    """The ranges of a tensor of which only the part at `index`, by axis, is described."""
    whole = np.full([shape[axis] if axis in index else size for axis, size in enumerate(ranges.shape)], _DEFAULT)
    whole[tuple(index.get(axis, slice(None)) for axis in range(len(shape)))] = ranges
    return whole


def _ranges(one_end: np.ndarray | float, other_end: np.ndarray | float, evidence: np.ndarray | int) -> Ranges:
    ranges = np.empty(np.broadcast(one_end, other_end, evidence).shape, _RANGE)
    ranges["low"], ranges["high"] = np.minimum(one_end, other_end), np.maximum(one_end, other_end)
    ranges["evidence"] = evidence
    width = ranges["high"] - ranges["low"]
    return np.where(np.isfinite(width) & (width > 0), ranges, _DEFAULT)


def _merged(first: Ranges, second: Ranges) -> Ranges:
    return np.where(second["evidence"] > first["evidence"], second, first)


def _fits(ranges: Ranges, shape: Shape) -> bool:
    """False if the op broadcasts its operand, as `position * frequencies` does, which is no normalisation."""
    sizes = zip(reversed(ranges.shape), reversed(shape), strict=False)
    return ranges.ndim <= len(shape) and all(own in (1, size) for own, size in sizes)


def _constant(x: Value) -> np.ndarray:
    return x.require("a constant").astype(np.float64)
