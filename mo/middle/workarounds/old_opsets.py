"""Lowers the ops of opset 15 for releases of OpenVINO that lack it."""

from __future__ import annotations

from mo.ir.types import INT_MIN
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.bitwise import BitwiseAnd, BitwiseRightShift
from mo.ops.builder import Builder
from mo.ops.indexing import ScatterNDUpdate, index_depth
from mo.ops.reduction import ReduceProd
from mo.ops.scatter_elements import ScatterElementsUpdate


@workaround(ScatterNDUpdate, seen_in="2023.3", fixed_in="2024.6", device="any")
def lower_reducing_scatter(b: Builder, op: ScatterNDUpdate) -> Value | None:
    """ScatterNDUpdate(reduction) -> Reshape(ScatterElementsUpdate(x as a matrix, row numbers, reduction))

    The reduction came with opset 15, so an older release cannot read the layer.
    """
    if op.reduction == "none":
        return None
    depth = index_depth(op.indices, op.x)

    def size(x: Value, start: int, stop: int) -> Value:
        return b.reduce(ReduceProd, b.dims(x, range(start, stop)), [0])

    count, width = size(op.indices, 0, op.indices.rank - 1), size(op.x, depth, op.x.rank)
    indices = b.reshape(op.indices, [count, depth])
    rows = b.slice(indices, 1, 0, 1) if depth else b.const([[0]], indices.dtype)
    for axis in range(1, depth):
        rows = b.add(b.mul(rows, b.cast(b.dim(op.x, axis), rows.dtype)), b.slice(indices, 1, axis, axis + 1))
    updates, reduction = b.reshape(op.updates, [count, width]), op.reduction
    if reduction == "sub":
        updates, reduction = b.mul(updates, -1), "sum"
    matrix, rows = b.reshape(op.x, [size(op.x, 0, depth), width]), b.broadcast(rows, [count, width])
    return b.reshape(b(ScatterElementsUpdate(matrix, rows, updates, b.const(0), reduction)), b.shape_of(op.x))


@workaround(BitwiseRightShift, seen_in="2023.3", fixed_in="2024.6", device="any")
def lower_right_shift(b: Builder, op: BitwiseRightShift) -> Value:
    """BitwiseRightShift(x, n) -> Add(Divide(upper half of x, 2^n), Divide(lower half of x, 2^n))

    The op came with opset 15. Divide computes in float32, which is exact for 16 bits and a power of two.
    """
    x, distance = op.inputs[0], b.minimum(op.inputs[1], 31)

    def by_distance(table: list[int]) -> Value:
        return b.gather(b.const(table, x.dtype), distance)

    kept = b.binary(BitwiseAnd, x, by_distance([-1 << n for n in range(32)]))
    divisor = by_distance([1 << min(n, 30) for n in range(32)])  # 2^31 does not fit, which the Maximum makes up for
    upper, lower = (b.div(b.binary(BitwiseAnd, kept, mask), divisor) for mask in (~0xFFFF, 0xFFFF))
    return b.maximum(b.add(upper, lower), by_distance([INT_MIN >> n for n in range(32)]))
