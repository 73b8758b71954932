"""Cumulative sums and products."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.reduction import CumSum
from mo.ops.shape import axes_of

from .._common.integers import wrapping
from .._common.runtime_axis import RuntimeAxis

_DOUBLINGS = 31


@extractor("Cumsum")
def cumsum(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    return wrapping(b, lambda wide: b(CumSum(wide, axis, node.flag("exclusive"), node.flag("reverse"))), x)


@extractor("Cumprod")
def cumprod(b: Builder, node: SourceNode, x: Value, axis: Value) -> Value:
    def along(data: Value, number: int) -> Value:
        exclusive, reverse = node.flag("exclusive"), node.flag("reverse")
        return wrapping(b, lambda wide: _cumulative_product(b, wide, number, exclusive, reverse), data)

    if axis.known is not None:
        return along(guarded(b, x, axis), axes_of(b.scalar(axis), x.rank)[0])
    return b.reshape(along(RuntimeAxis(b, axis, x.rank).folded(x), 1), b.shape_of(x))


def _cumulative_product(b: Builder, x: Value, axis: int, exclusive: bool, reverse: bool) -> Value:
    """A scan in doubling steps, enough for any length. A leading 1 makes an index before the start harmless."""
    x = b.slice(x, axis, None, None, -1) if reverse else x
    x = b.pad(x, [int(other == axis) for other in range(x.rank)], [0] * x.rank, 1)
    earlier = b.maximum(b.range(-1, b.sub(b.dim(x, axis), 1)), 0)
    for _ in range(_DOUBLINGS):
        x = b.mul(x, b.gather(x, earlier, axis))
        earlier = b.gather(earlier, earlier)
    x = b.slice(x, axis, 0, -1) if exclusive else b.slice(x, axis, 1, None)
    return b.slice(x, axis, None, None, -1) if reverse else x
