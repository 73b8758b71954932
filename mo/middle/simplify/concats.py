"""Cancels a Concat against the Slice or Split that undoes it. Decoders do both to their caches for each token."""

from __future__ import annotations

from mo.ir.types import INT_MAX
from mo.ir.value import Value
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.movement import Concat, Slice, Split
from mo.ops.shape import Unsqueeze, axes_of
from mo.ops.shape_agnostic import shape_agnostic

_MAX_DEPTH = 4


@rule(Slice)
def cancel_concat_slice(b: Builder, op: Slice) -> Value | None:
    """Slice(Concat(x, y), 0, -n) -> x and Slice(Concat(x, y), -n, end) -> y, where `y` has the length n.

    Several such Concats may have been stacked before the Slice.
    """
    match op.start.ints, op.stop.ints, op.step.ints:
        case (0,), (stop,), (1,) if stop < 0:
            return _part(b, op.x, *axes_of(op.axes, op.x.rank), length=-stop, index=0)
        case (start,), (stop,), (1,) if start < 0 and stop >= INT_MAX:
            return _part(b, op.x, *axes_of(op.axes, op.x.rank), length=-start, index=1)
    return None


def _part(b: Builder, x: Value, axis: int, *, length: int, index: int, depth: int = 0) -> Value | None:
    """One of the two parts that were joined along `axis`, if the second has this length."""
    match x.producer if depth < _MAX_DEPTH else None:
        case Concat(parts, along) if along == axis:
            return parts[index] if len(parts) == 2 and shape_agnostic(parts[1]).shape[axis] == length else None
        case Concat(parts, along):
            found = [_part(b, part, axis, length=length, index=index, depth=depth + 1) for part in parts]
            return b.concat(list(filter(None, found)), along) if all(found) else None
        case Unsqueeze(inner, axes) if axis not in (added := axes_of(axes, x.rank)):
            part = _part(b, inner, axis - sum(n < axis for n in added), length=length, index=index, depth=depth + 1)
            return part and b.unsqueeze(part, added)
    return None


@rule(Concat)
def cancel_split_concat(b: Builder, op: Concat) -> Value | None:
    """Concat(all the parts of Split(x), in order) -> x"""
    split = op.parts[0].producer
    if isinstance(split, Split) and tuple(op.parts) == tuple(split.outputs):
        return split.x if op.axis in axes_of(split.axis, split.x.rank) else None
    return None
