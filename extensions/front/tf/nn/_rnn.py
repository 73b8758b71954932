"""What the recurrent layers share."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.movement import Split


def gates(b: Builder, x: Value, count: int, axis: int = -1) -> Sequence[Value]:
    return b.multi(Split(x, b.const(axis % x.rank), count))


def regrouped(b: Builder, x: Value, order: str, wanted: str) -> Value:
    """`x`, whose first axis holds one gate for each letter of `order`, with the gates as in `wanted`."""
    grouped = b.reshape(x, [len(order), -1])
    return b.reshape(b.gather(grouped, [order.index(gate) for gate in wanted]), b.shape_of(x))
