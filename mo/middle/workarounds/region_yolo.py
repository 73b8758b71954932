"""The CPU plugin's RegionYolo."""

from __future__ import annotations

from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.detection import RegionYolo
from mo.ops.elementwise import Maximum, Subtract
from mo.ops.movement import Concat
from mo.ops.reduction import ReduceMax
from mo.ops.shape import Reshape

_LOWEST = -60.0  # a class this far behind the best has a probability below 1e-26


@workaround(RegionYolo, seen_in="2026.5")
def bound_region_scores(b: Builder, op: RegionYolo) -> Value | None:
    """RegionYolo(box, scores) -> RegionYolo(box, Maximum(scores - ReduceMax(scores), -60))

    Its softmax overflows, and gives NaN, if the scores of a box are more than about 88 apart.
    """
    if not op.do_softmax or op.classes == 1 or _is_bounded(op.x):
        return None
    first = op.coords + 1
    fields = b.reshape(op.x, [0, op.num, first + op.classes, -1], special_zero=True)
    scores = b.slice(fields, 2, first, None)
    bounded = b.maximum(b.sub(scores, b.reduce(ReduceMax, scores, [2], keep_dims=True)), _LOWEST)
    joined = b.concat([b.slice(fields, 2, 0, first), bounded], 2)
    return b(op.replace(x=b.reshape(joined, b.shape_of(op.x))))


def _is_bounded(x: Value) -> bool:
    match x:
        case Value(Reshape(Value(Concat((_, Value(Maximum(Value(Subtract()), lowest))), 2)))):
            return lowest.scalar == _LOWEST
    return False
