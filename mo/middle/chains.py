"""Looks back from a value, past the ops that OpenVINO may fuse or fold away."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.elementwise import Add, Convert, Multiply
from mo.ops.shape import Transpose, View

_LONGEST_CHAIN = 16  # a longer one is parted unseen, or the walks along it would take quadratic time


def start_of_chain(x: Value, *links: type[Op]) -> Value | None:
    """What reaches `x` through `links` whose other operands are constant, or None if that is too far to look."""
    for _ in range(_LONGEST_CHAIN):
        if not isinstance(x.producer, links) or len(data := [y for y in x.producer.inputs if y.tensor is None]) != 1:
            return x
        (x,) = data
    return None


def source_of(x: Value) -> Op:
    """What gives `x`, once OpenVINO has folded away all that it may."""
    source = x.producer
    while isinstance(source, View | Transpose | Convert | Multiply | Add):
        data = [x for x in source.inputs if x.tensor is None and x.known is None]
        if isinstance(source, Multiply | Add) and len(data) > 1:
            break
        source = (data or source.inputs)[0].producer
    return source
