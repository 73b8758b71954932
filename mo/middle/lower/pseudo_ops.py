"""Expands the ops that are in no opset. This comes last, so that fusions see the plain forms."""

from __future__ import annotations

import math

from mo.ir.dims import provably_equal
from mo.ir.types import f32, i64, is_static, static, string
from mo.ir.value import Value
from mo.middle.rules import rule
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Exp
from mo.ops.formulas import evaluate_polynomial
from mo.ops.pseudo import Erfc, FusionBarrier, Scanned, SetRow, UnseededUniform
from mo.ops.random import RandomUniform
from mo.ops.rows import ScatterUpdate
from mo.ops.shape_agnostic import shape_agnostic_entries

# A least-squares fit of log(erfc(x) / t) + x^2 over 0 <= x <= 22, highest power of t first.
_ERFC_FIT = (
    0.176887104, -0.850689859, 1.54545673, -1.19719257, 0.318797738,
    -0.201695804, 0.100206715, 0.373702245, 1.00003991, -1.26551212,
)  # fmt: skip


def widened(b: Builder, x: Value) -> Value:
    """At least f32, because 16 bits would round the coefficients of a formula."""
    return b.cast(x, f32) if x.dtype.itemsize < f32.itemsize else x


@rule(Erfc)
def expand_erfc(b: Builder, op: Erfc) -> Value:
    """`1 - erf(x)` cancels in the tail, so this is `t * exp(p(t) - x^2)`, where `t = 2 / (2 + |x|)`."""
    x = widened(b, op.x)
    t = b.div(2, b.add(b(Abs(x)), 2))
    fit = evaluate_polynomial(b, _ERFC_FIT, t)
    tail = b.mul(t, b(Exp(b.sub(fit, b.mul(x, x)))))
    return b.cast(b.select(b.less(x, 0), b.sub(2, tail), tail), op.x.dtype)


@rule(FusionBarrier)
def expand_fusion_barrier(b: Builder, op: FusionBarrier) -> Value:
    """FusionBarrier(x) -> Maximum(x, -inf), which keeps the CPU plugin from emitting a fused multiply-add across it."""
    return b.maximum(op.x, -math.inf)


@rule(SetRow)
def expand_set_row(b: Builder, op: SetRow) -> Value:
    rows, item = op.rows, b.unsqueeze(op.item, [0])
    uneven = [axis for axis in range(1, rows.rank) if not provably_equal(rows.shape[axis], item.shape[axis])]
    wanted: dict[int, Value] = {axis: b.dim(item, axis) for axis in uneven}
    rows = _padded_to(b, rows, wanted | ({0: b.add(b.cast(op.index, i64), 1)} if op.grows else {}))
    item = _padded_to(b, item, {axis: b.dim(rows, axis) for axis in uneven})
    return b(ScatterUpdate(rows, b.vector([op.index]), item, b.const(0)))


def _padded_to(b: Builder, x: Value, sizes: dict[int, Value]) -> Value:
    lacking = [b.maximum(b.sub(sizes[axis], b.dim(x, axis)), 0) if axis in sizes else 0 for axis in range(x.rank)]
    return b.pad(x, [0] * x.rank, lacking, b.const(b"", string) if x.dtype == string else 0) if sizes else x


@rule(UnseededUniform)
def expand_unseeded_uniform(b: Builder, op: UnseededUniform) -> Value:
    """Without seeds OpenVINO uses the clock, so two such ops could agree. A seeded draw makes each different."""
    own, timed = (
        b(RandomUniform(op.shape, op.low, op.high, op.output_type, *seeds))
        for seeds in [(op.global_seed, op.op_seed), (0, 0)]
    )
    difference = b.sub(own, timed)
    return b.select(b.less(difference, 0), b.add(difference, op.high), difference)


@rule(Scanned)
def expand_scanned(b: Builder, op: Scanned) -> Value:
    """After zero iterations, the CPU plugin leaves the previous inference's rows in the output."""
    iterations = b.gather(op.shape, 0)
    rows = b.slice(op.rows, 0, 0, iterations)
    if is_static(sizes := shape_agnostic_entries(op.shape)[1:]) and sizes == rows.shape[1:]:
        # The same as the Select below, in a form from which OpenVINO infers the static dimensions.
        if_empty = b.mul(b.ints([0, *static(sizes)]), b.cast(b.equal(b.dim(rows, 0), 0), i64))
        return b.reshape(rows, b.maximum(b.shape_of(rows), if_empty))
    return b.reshape(rows, b.select(b.equal(iterations, 0), op.shape, b.shape_of(rows)))
