"""Writes to a slice of a tensor, as a decoder does to its key-value cache, without masks of the whole tensor."""

from __future__ import annotations

from mo.ir.value import Value
from mo.middle.match.constants import is_all
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Equal, Maximum, Minimum, Select, Subtract
from mo.ops.movement import Pad
from mo.ops.rows import ScatterUpdate
from mo.ops.shape import Broadcast, Reshape, ShapeOf
from mo.ops.shape_agnostic import shape_agnostic


def _placed(value: Value, x: Value) -> Pad | None:
    """The Pad in Reshape(Pad(patch, 0), ShapeOf(x))."""
    match value.producer:
        case Reshape(Value(Pad(_, _, _, Value(scalar=0), "constant") as pad), Value(ShapeOf(same))) if same is x:
            return pad
    return None


def _is_clamped_into(pad: Pad, x: Value) -> bool:
    """Whether the padding is not negative, and gives the shape of `x`."""
    match pad.begin, pad.end:
        case Value(Minimum(Value(Maximum(_, Value(scalar=0))), room)), Value(Subtract(total, begin)):
            match room.producer:
                case Subtract(Value(ShapeOf(whole)), Value(ShapeOf(patch))):
                    return (total, begin, whole, patch) == (room, pad.begin, x, pad.x)
    return False


def _is_mask_of(mask: Pad, pad: Pad) -> bool:
    match mask.x.producer:
        case Broadcast(one, Value(ShapeOf(patch))):
            return is_all(one, 1) and (patch, mask.begin, mask.end) == (pad.x, pad.begin, pad.end)
    return False


@rule(Select)
def scatter_slice_update(b: Builder, op: Select) -> Value | None:
    """Select(Equal(Pad(ones), 0), x, Pad(update)) -> ScatterUpdate(x, Range, update)

    This is XlaDynamicUpdateSlice, where the update spans all the axes of `x` but one.
    """
    match op:
        case Select(Value(Equal(flags, Value(scalar=0))), x, placed):
            mask, pad = _placed(flags, x), _placed(placed, x)
        case _:
            return None
    if not (mask and pad and _is_mask_of(mask, pad) and _is_clamped_into(pad, x)):
        return None
    pairs = zip(shape_agnostic(x).shape, shape_agnostic(pad.x).shape, strict=True)
    partial = [axis for axis, (whole, part) in enumerate(pairs) if whole != part]
    if len(partial) != 1:
        return None
    (axis,) = partial
    indices = b.add(b.range(0, b.dim(pad.x, axis)), b.gather(pad.begin, axis))
    return b(ScatterUpdate(x, indices, pad.x, b.const(axis)))
