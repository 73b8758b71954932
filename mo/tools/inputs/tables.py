"""Finds reads past the end of a table, such as one of positions that is gathered or sliced by a length."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.movement import Gather, Slice
from mo.ops.shape import axes_of

_TO_THE_END = 2**31 - 1  # a stop that is this large is not a length
_KEEPING_ELEMENTS = {"Convert", "Reshape", "Squeeze", "Unsqueeze", "Transpose", "Broadcast", "Tile"}
_MAX_DEPTH = 8


def table_sizes(op: Op) -> list[int]:
    """The static dimensions that a Gather or a Slice indexes."""
    axes = [op.along()] if isinstance(op, Gather) else axes_of(op.axes, op.x.rank) if isinstance(op, Slice) else ()
    return [size for axis in axes if isinstance(size := op.inputs[0].shape[axis], int)]


def overruns_table(op: Op) -> bool:
    """`op` is in a graph whose inputs have static shapes, so that lengths are known."""
    match op:
        case Gather(table, indices) if table.tensor is not None:
            largest = _largest(indices, _MAX_DEPTH)
            return largest is not None and largest >= table_sizes(op)[0]
        case Slice(table, _, Value(known_ints=tuple(stops))) if table.tensor is not None:
            return any(size < stop < _TO_THE_END for size, stop in zip(table_sizes(op), stops, strict=True))
    return False


def _largest(x: Value, depth: int) -> int | None:
    """The largest element, if it follows from the inputs' shapes."""
    op = x.producer
    if x.known_ints is not None:
        return max(x.known_ints, default=None)
    if not depth:
        return None
    if op.type_name in _KEEPING_ELEMENTS:
        return _largest(op.inputs[0], depth - 1)
    if op.type_name == "Range" and op.inputs[2].known_ints == (1,) and (stop := op.inputs[1].known_ints):
        return stop[0] - 1
    if op.type_name == "CumSum" and (axis := op.inputs[1].known_ints):  # positions are counted along a mask
        return length if isinstance(length := x.shape[axis[0]], int) else None
    if op.type_name in ("Add", "Subtract"):
        first, second = (_largest(term, depth - 1) for term in op.inputs)
        if first is not None and second is not None:
            return first + second if op.type_name == "Add" else first - second
    return None
