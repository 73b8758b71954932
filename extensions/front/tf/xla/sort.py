"""XLA's sort, whose order is given by a function."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, normal_axis
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseXor
from mo.ops.builder import Builder
from mo.ops.guards import guarded
from mo.ops.nesting import repeat
from mo.ops.reduction import ReduceProd, ReduceSum

from ._computations import Computation

_STAGES = 30
# A bitonic network. In each step an element meets the one whose index differs by this mask, and the lesser goes first.
_MASKS = [mask for stage in range(_STAGES) for mask in ((2 << stage) - 1, *(1 << n for n in reversed(range(stage))))]


@extractor(
    "XlaVariadicSort",
    limits="The axis must be known when converting. The sort is always stable. A total order puts every NaN last.",
)
def sort(b: Builder, node: SourceNode, *operands: Value) -> list[Value]:
    *data, dimension = operands
    axis = normal_axis(dimension.require_int("the axis"), data[0].rank)
    precedes = Computation(b, node, "comparator", [x for x in data for _ in range(2)])
    moved = [b.move_axis(guarded(b, x, dimension), axis, -1) for x in data]
    shape = [b.reduce(ReduceProd, b.vector([1, b.dims(moved[0], range(moved[0].rank - 1))]), [0]), b.dim(moved[0], -1)]
    rows = [b.reshape(x, shape) for x in moved]
    order = _sorting_order(b, precedes, rows)
    return [b.move_axis(b.reshape(b.gather(x, order, 1, 1), b.shape_of(moved[0])), -1, axis) for x in rows]


def _sorting_order(b: Builder, precedes: Computation, rows: list[Value]) -> Value:
    """The indices that sort each row. The network takes log2(n)^2 / 2 steps, and skips partners beyond the end."""
    length = b.cast(b.dim(rows[0], 1), i32)
    places = b.range(0, length)
    stages = b.reduce(ReduceSum, b.cast(b.less(b.const([1 << n for n in range(_STAGES)], i32), length), i32), [0])

    def step(body: Builder, index: Value, order: Value) -> list[Value]:
        partners = body.binary(BitwiseXor, places, body.gather(body.const(_MASKS, i32), index))
        partners = body.select(body.less(partners, length), partners, places)
        other = body.gather(order, partners, 1)
        early, late = body.minimum(order, other), body.maximum(order, other)
        # Asking whether the later element precedes the earlier one leaves ties in their original order.
        (swap,) = precedes(body, *(body.gather(x, indices, 1, 1) for x in rows for indices in (late, early)))
        takes_late = body.binary(BitwiseXor, body.cast(swap, i32), body.cast(body.less(partners, places), i32))
        return [body.reshape(body.add(early, body.mul(takes_late, body.sub(late, early))), body.shape_of(order))]

    count = b.gather(b.const([n * (n + 1) // 2 for n in range(_STAGES + 1)], i32), stages)
    return repeat(b, count, [b.broadcast(places, b.shape_of(rows[0]))], step)[0]
