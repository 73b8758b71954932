"""The CPU plugin's TopK."""

from __future__ import annotations

from collections.abc import Sequence

from mo.ir.dims import high, low
from mo.ir.types import f32, i32
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.nesting import branch
from mo.ops.shape_agnostic import shape_agnostic, shape_agnostic_entries
from mo.ops.sorting import Bucketize, TopK

# Below these, the one slow layer takes less time than the several fast ones.
_LEAST_K = 32
_LEAST_STEPS = 1 << 14
_LARGEST_KEY = 2e9  # the keys are i32


@workaround(TopK, seen_in="2026.5", tuning=True)
def sort_by_heap(b: Builder, op: TopK) -> list[Value] | None:
    """TopK(vector, stable) -> TopK(rank * n + position), where the ranks come from a TopK that is not stable

    The stable kernel is a bubble sort, which takes k steps for each element. The other is a heap sort.
    """
    if not op.stable or op.x.rank != 1 or op.x.dtype not in (f32, i32) or op.sort != "value":
        return None
    (k,), (n,) = op.k.entries(), op.x.shape
    if high(k) < _LEAST_K or high(k) * high(n) < _LEAST_STEPS:
        return None

    def by_bubble(b: Builder) -> Sequence[Value]:
        """As a matrix, which this rule leaves alone."""
        return [b.squeeze(b.multi(op.replace(x=b.unsqueeze(op.x, [0]), axis=1))[1], [0])]

    (k,), (n,) = shape_agnostic_entries(op.k), shape_agnostic(op.x).shape
    if low(k) > 0 and (high(k) + 1) * high(n) < _LARGEST_KEY:
        (indices,) = _by_heap(b, op)
    else:
        count = b.cast(op.k, f32)
        keys_fit = b.less(b.mul(b.add(count, 1), b.cast(b.dim(op.x, 0), f32)), _LARGEST_KEY)
        is_faster = b.logical_and(keys_fit, b.greater_equal(count, _LEAST_K))
        (indices,) = branch(b, is_faster, lambda b: _by_heap(b, op), by_bubble)
    return [b.gather(op.x, indices), indices]


def _by_heap(b: Builder, op: TopK) -> Sequence[Value]:
    best, _ = b.multi(op.replace(stable=False))
    n, is_min = b.cast(b.dim(op.x, 0), i32), op.mode == "min"
    ranks = b(Bucketize(op.x, best if is_min else b.slice(best, 0, None, None, -1), i32, with_right_bound=is_min))
    keys = (b.add if is_min else b.sub)(b.mul(ranks, n), b.range(0, n))  # no two are equal
    return [b.multi(op.replace(x=keys, stable=False))[1]]
