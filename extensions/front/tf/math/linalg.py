"""Inverses, determinants and solutions, by elimination in a Loop, for matrices of any size."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import DType, f32, i64
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Log, Sign, Sqrt
from mo.ops.reduction import ReduceMax, ReduceMin, ReduceProd, ReduceSum

_SINGULAR = "A singular matrix gives meaningless numbers, where TensorFlow raises an error."


def identity_matrix(b: Builder, size: Value, dtype: DType) -> Value:
    places = b.range(0, size)
    return b.cast(b.equal(places, b.unsqueeze(places, [1])), dtype)


def _eliminated(b: Builder, matrix: Value, right: Value | None) -> tuple[Value, Value]:
    """Gauss-Jordan with partial pivoting: the solution for `right`, and factors whose product is the determinant."""
    size, last = b.dim(matrix, -1), matrix.rank - 1
    rows = b.range(0, size)

    def step(b: Builder, i: Value, table: Value, factors: Value) -> list[Value]:
        heights = b.select(b.less(rows, i), -1, b(Abs(b.gather(table, i, last))))
        tallest = b.equal(heights, b.reduce(ReduceMax, heights, [-1], keep_dims=True))
        chosen = b.minimum(b.reduce(ReduceMin, b.select(tallest, rows, size), [-1], keep_dims=True), b.sub(size, 1))
        order = b.select(b.equal(rows, i), chosen, b.select(b.equal(rows, chosen), i, rows))
        table = b.gather(table, order, last - 1, batch_dims=last - 1)
        row = b.gather(table, b.vector([i]), last - 1)
        pivot = b.gather(row, b.vector([i]), last)
        row = b.div(row, b.select(b.equal(pivot, 0), 1, pivot))
        cleared = b.sub(table, b.mul(b.gather(table, b.vector([i]), last), row))
        factor = b.squeeze(pivot, [last])
        factor = b.select(b.equal(chosen, i), factor, b.mul(factor, -1))
        return [b.select(b.unsqueeze(b.equal(rows, i), [1]), row, cleared), b.select(b.equal(rows, i), factor, factors)]

    table = matrix if right is None else b.concat([matrix, right], -1)
    table, factors = nesting.repeat(b, size, [table, b.full(b.dims(matrix, range(last)), 1, matrix.dtype)], step)
    return table if right is None else b.reshape(b.slice(table, -1, size, None), b.shape_of(right)), factors


def _operand(b: Builder, node: SourceNode, matrix: Value) -> Value:
    """In a type that is precise enough for the elimination."""
    wide = b.cast(matrix, f32) if matrix.dtype.itemsize < f32.itemsize else matrix
    return b.move_axis(wide, -1, -2) if node.flag("adjoint", False) else wide


@extractor("MatrixInverse", "BatchMatrixInverse", limits=_SINGULAR)
def inverse(b: Builder, node: SourceNode, x: Value) -> Value:
    matrix = _operand(b, node, x)
    return b.cast(
        _eliminated(b, matrix, b.broadcast(identity_matrix(b, b.dim(x, -1), matrix.dtype), b.shape_of(x)))[0], x.dtype
    )


@extractor("MatrixSolve", "BatchMatrixSolve", limits=_SINGULAR)
def solve(b: Builder, node: SourceNode, x: Value, right: Value) -> Value:
    matrix = _operand(b, node, x)
    return b.cast(_eliminated(b, matrix, b.cast(right, matrix.dtype))[0], x.dtype)


@extractor("MatrixTriangularSolve", limits=_SINGULAR)
def triangular_solve(b: Builder, node: SourceNode, x: Value, right: Value) -> Value:
    reach = [b.const(-1, i64), b.const(0, i64)]
    triangle = node.scope.apply("MatrixBandPart", x, *(reach if node.flag("lower") else reach[::-1]))
    # Through the inverse, because the leading axes of the two operands may broadcast.
    return b.matmul(node.scope.apply("MatrixInverse", triangle, adjoint=node.flag("adjoint")), right)


@extractor("MatrixDeterminant", "BatchMatrixDeterminant")
def determinant(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.cast(b.reduce(ReduceProd, _eliminated(b, _operand(b, node, x), None)[1], [-1]), x.dtype)


@extractor("LogMatrixDeterminant")
def log_determinant(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    factors = _eliminated(b, _operand(b, node, x), None)[1]
    results = b.reduce(ReduceProd, b(Sign(factors)), [-1]), b.reduce(ReduceSum, b(Log(b(Abs(factors)))), [-1])
    return [b.cast(result, x.dtype) for result in results]


@extractor("Cholesky", limits="A matrix that is not positive definite gives NaN only from the failing column on.")
def cholesky(b: Builder, node: SourceNode, x: Value) -> Value:
    matrix, rows = _operand(b, node, x), b.range(0, b.dim(x, -1))

    def step(b: Builder, i: Value, factor: Value) -> list[Value]:
        at = b.vector([i])
        rest = b.sub(b.gather(matrix, at, -1), b.matmul(factor, b.gather(factor, at, -2), transpose_b=True))
        column = b.select(b.unsqueeze(b.less(rows, i), [1]), 0, b.div(rest, b(Sqrt(b.gather(rest, at, -2)))))
        return [b.select(b.equal(rows, i), column, factor)]

    return b.cast(nesting.repeat(b, b.dim(x, -1), [b.full_like(matrix, 0)], step)[0], x.dtype)


@extractor("Cross")
def cross(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    def term(first: list[int], second: list[int]) -> Value:
        return node.scope.apply("Mul", b.gather(x, first, -1), b.gather(y, second, -1))

    return node.scope.apply("Sub", term([1, 2, 0], [2, 0, 1]), term([2, 0, 1], [1, 2, 0]))
