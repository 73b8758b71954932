"""The transpose of Gather, which is the gradient of every op that only picks and weighs elements along an axis."""

from __future__ import annotations

from mo.ir.value import Value
from mo.ops.builder import Builder

from ..array.scatter import scattered


def scatter_add(b: Builder, grad: Value, indices: Value, axis: int, length: Value) -> Value:
    """The gradient of `b.gather(x, indices, axis)`, where `x` has `length` elements along that axis."""
    picked = range(axis, axis + indices.rank)
    others = [other for other in range(grad.rank) if other not in picked]
    updates = b.transpose(grad, [*picked, *others])
    if indices.rank > 1:
        updates = b.reshape(updates, [b.size_of(indices), b.dims(grad, others)])
    zeros = b.full([length, b.dims(grad, others)], 0, grad.dtype)
    return b.move_axis(scattered(b, zeros, b.reshape(indices, [-1, 1]), updates, "sum"), 0, axis)


def spread(b: Builder, grad: Value, indices: Value, weights: Value, axis: int, length: Value) -> Value:
    """The gradient of weighted sums along an axis. `indices` and `weights` have a row for each sum."""
    weighted = b.mul(b.unsqueeze(grad, [axis + 1]), b.unsqueeze(weights, range(2, grad.rank + 1 - axis)))
    return scatter_add(b, weighted, indices, axis, length)
