"""QR, singular values and eigenvalues, in a Loop, for matrices of any shape."""

from __future__ import annotations

from mo.errors import UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import Failure
from mo.ir.types import f32, i32, i64
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.builder import Builder
from mo.ops.elementwise import Abs, Negative, Sqrt
from mo.ops.reduction import ReduceMax, ReduceSum

from .._common.float_math import warn_of_single_precision
from .linalg import identity_matrix

_TINY = 1e-36  # a smaller sum of squares has lost its digits, and its reciprocal may overflow
_SWEEPS = 16  # Jacobi's method converges quadratically, in about log2(n) + 3 sweeps
_ONLY_VALUES = "Only the values, in float32. The vectors are refused, because their signs depend on the algorithm."


def _dot(b: Builder, x: Value, y: Value, axis: int) -> Value:
    return b.reduce(ReduceSum, b.mul(x, y), [axis], keep_dims=True)


def _normalized(b: Builder, x: Value) -> tuple[Value, Value]:
    """Matrices whose largest magnitude is 1, so that squares cannot overflow, and their scales."""
    warn_of_single_precision(b, x)
    matrix = b.cast(x, f32)
    magnitudes = b.pad(b(Abs(matrix)), [0] * x.rank, [*[0] * (x.rank - 2), 1, 1])
    largest = b.reduce(ReduceMax, magnitudes, [-2, -1], keep_dims=True)
    scale = b.select(b.equal(largest, 0), 1, largest)
    return b.div(matrix, scale), scale


@extractor("Qr", limits="Computed in float32. Where a matrix lacks rank, rounding decides the columns of Q beyond it.")
def qr(b: Builder, node: SourceNode, x: Value) -> list[Value]:
    """Householder reflections, with the signs that TensorFlow's take."""
    matrix, scale = _normalized(b, x)
    height, width = b.dim(x, -2), b.dim(x, -1)
    rows, count = b.unsqueeze(b.range(0, height), [1]), b.minimum(height, width)

    def step(b: Builder, i: Value, q: Value, r: Value) -> list[Value]:
        column = b.gather(r, b.vector([i]), -1)
        head, tail = b.gather(column, b.vector([i]), -2), b.select(b.less(i, rows), column, 0)
        below = _dot(b, tail, tail, -2)
        norm = b(Sqrt(b.add(b.mul(head, head), below)))
        pivot = b.add(head, b.select(b.less(head, 0), b(Negative(norm)), norm))
        normal = b.select(b.equal(rows, i), pivot, tail)
        weighted = b.mul(normal, b.select(b.less(below, _TINY), 0, b.div(2, b.add(b.mul(pivot, pivot), below))))
        q = b.sub(q, b.matmul(b.matmul(q, normal), weighted, transpose_b=True))
        return [q, b.sub(r, b.mul(weighted, _dot(b, normal, r, -2)))]

    unit = b.broadcast(identity_matrix(b, height, f32), [b.dims(x, range(x.rank - 1)), height])
    q, r = nesting.repeat(b, count, [unit, matrix], step)
    r = b.select(b.less(b.range(0, width), rows), 0, b.mul(r, scale))
    if not node.flag("full_matrices"):
        q, r = b.slice(q, -1, 0, count), b.slice(r, -2, 0, count)
    return [b.cast(q, x.dtype), b.cast(r, x.dtype)]


def _column_norms(b: Builder, matrix: Value) -> Value:
    """The singular values, unsorted and padded with zeros, by one-sided Jacobi rotations of all pairs of columns.

    Each iteration rotates the left half against the right half, and then reseats the columns as in a round robin.
    """
    width, last = b.dim(matrix, -1), matrix.rank - 1
    half = b.maximum(b.div(b.add(width, 1), 2), 2)
    size = b.mul(half, 2)
    order = b.vector([0, half, b.range(1, b.sub(half, 1)), b.range(b.add(half, 1), size), b.sub(half, 1)])

    def step(b: Builder, _: Value, columns: Value) -> list[Value]:
        left, right = b.slice(columns, last, 0, half), b.slice(columns, last, half, None)
        cross, gap = b.mul(_dot(b, left, right, -2), 2), b.sub(_dot(b, right, right, -2), _dot(b, left, left, -2))
        reach = b.add(b(Abs(gap)), b(Sqrt(b.add(b.mul(gap, gap), b.mul(cross, cross)))))
        tangent = b.select(
            b.less(reach, _TINY**0.5), 0, b.div(b.select(b.less(gap, 0), b(Negative(cross)), cross), reach)
        )
        cosine = b.power(b.add(b.mul(tangent, tangent), 1), -0.5)
        rotated = [b.sub(left, b.mul(tangent, right)), b.add(right, b.mul(tangent, left))]
        return [b.gather(b.concat([b.mul(part, cosine) for part in rotated], last), order, last)]

    padded = b.pad(matrix, [0] * matrix.rank, [*[0] * (last - 1), 1, b.sub(size, width)])
    (columns,) = nesting.repeat(b, b.mul(b.sub(size, 1), _SWEEPS), [padded], step)
    return b(Sqrt(b.reduce(ReduceSum, b.mul(columns, columns), [-2])))


def _largest(b: Builder, node: SourceNode, values: Value, count: Value) -> Value:
    return node.scope.apply("TopKV2", values, b.cast(count, i32))[0]


def _vectors(node: SourceNode, flag: str) -> Failure:
    error = UnsupportedError(
        "its vectors are used, and their signs depend on TensorFlow's algorithm.",
        f"Cut it off with --input or --output, or export the model with {flag}=False.",
    )
    return Failure(error.at(node.scope.builder.origin, node.op))


@extractor("Svd", limits=_ONLY_VALUES)
def singular_values(b: Builder, node: SourceNode, x: Value) -> list[Value | Failure]:
    matrix, scale = _normalized(b, x)
    values = _largest(b, node, _column_norms(b, matrix), b.minimum(b.dim(x, -2), b.dim(x, -1)))
    return [b.cast(b.mul(values, b.squeeze(scale, [-1])), x.dtype), *[_vectors(node, "compute_uv")] * 2]


@extractor("SelfAdjointEigV2", limits=_ONLY_VALUES)
def eigenvalues(b: Builder, node: SourceNode, x: Value) -> list[Value | Failure]:
    """`shift * I - A` is positive semidefinite, so its singular values are `shift` less the eigenvalues of A."""
    size = b.dim(x, -1)
    lower, scale = _normalized(b, node.scope.apply("MatrixBandPart", x, b.const(-1, i64), b.const(0, i64)))
    unit = identity_matrix(b, size, f32)
    matrix = b.add(lower, b.mul(b.move_axis(lower, -1, -2), b.sub(1, unit)))
    shift = b(Sqrt(b.reduce(ReduceSum, b.mul(matrix, matrix), [-2, -1], keep_dims=True)))
    distances = _largest(b, node, _column_norms(b, b.sub(b.mul(shift, unit), matrix)), size)
    values = b.mul(b.sub(b.squeeze(shift, [-1]), distances), b.squeeze(scale, [-1]))
    return [b.cast(values, x.dtype), _vectors(node, "compute_v")]
