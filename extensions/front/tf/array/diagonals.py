"""The diagonals of matrices. A band of them is packed as rows, the uppermost first, each padded to the longest."""

from __future__ import annotations

from mo.errors import NotKnownError, ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops.builder import Builder, Operand
from mo.ops.guards import guarded

_KNOWN_BAND = (
    "A pair of diagonals `k` must be known when converting, because the rank depends on whether they are equal."
)


class _Band:
    """The diagonals from `low` to `high`. Those of a `single` one are packed without an axis for the rows."""

    def __init__(self, b: Builder, node: SourceNode, k: Value | None, single: bool | None = None) -> None:
        if k is None or k.known is not None:
            numbers = (0,) if k is None else k.require_ints("the diagonals k")
            if numbers[0] > numbers[-1]:
                raise ShapeError(f"the diagonals k={list(numbers)} are not in order.")
            self.low, self.high, self.single = b.const(numbers[0]), b.const(numbers[-1]), numbers[0] == numbers[-1]
        else:
            if single is None and k.shape not in ((), (1,)):
                raise NotKnownError(
                    "the diagonals k may be a pair, and the rank of the result depends on whether they are equal.",
                    "Export the model with a scalar k, or cut it off with --input or --output.",
                )
            pair = b.cast(b.flatten(k), i64)
            self.low, self.high = b.gather(pair, 0), b.gather(pair, b.sub(b.dim(pair, 0), 1))
            self.single = single is None or single
        self.upper_side, self.lower_side = node.text("align", "LEFT_LEFT").split("_")

    def longest(self, b: Builder, rows: Value, columns: Value) -> Value:
        return b.minimum(b.add(rows, b.minimum(self.high, 0)), b.sub(columns, b.maximum(self.low, 0)))

    def extent(self, b: Builder, k: Value, rows: Value, columns: Value) -> tuple[Value, Value]:
        """How long the diagonals `k` are, and where each starts in its packed row."""
        length = b.minimum(b.add(rows, b.minimum(k, 0)), b.sub(columns, b.maximum(k, 0)))
        right = b.select(b.less(k, 0), int(self.lower_side == "RIGHT"), int(self.upper_side == "RIGHT"))
        return length, b.mul(b.sub(self.longest(b, rows, columns), length), right)


def _picked(b: Builder, x: Value, axes: int, places: Value, valid: Value, otherwise: Operand) -> Value:
    """The elements at `places` in the last `axes` of `x`, flattened into one."""
    leading, size = b.dims(x, range(x.rank - axes)), b.mul(b.dim(x, -1), b.dim(x, -2) if axes == 2 else 1)
    flat = b.reshape(x, [leading, size])
    return b.select(valid, b.gather(flat, b.select(valid, places, 0), -1), otherwise)


@extractor("MatrixDiagPart", "MatrixDiagPartV2", "MatrixDiagPartV3", "BatchMatrixDiagPart", limits=_KNOWN_BAND)
def diag_part(b: Builder, node: SourceNode, x: Value, k: Value | None = None, padding: Operand = 0) -> Value:
    x = guarded(b, x, k)
    band, rows, columns = _Band(b, node, k), b.dim(x, -2), b.dim(x, -1)
    numbers = band.low if band.single else b.unsqueeze(b.range(band.high, b.sub(band.low, 1), -1), [1])
    length, start = band.extent(b, numbers, rows, columns)
    along = b.sub(b.range(0, band.longest(b, rows, columns)), start)
    places = b.add(b.mul(b.sub(along, b.minimum(numbers, 0)), columns), b.add(along, b.maximum(numbers, 0)))
    return _picked(b, x, 2, places, b.logical_and(b.less_equal(0, along), b.less(along, length)), padding)


def _unpacked(b: Builder, band: _Band, packed: Value, rows: Value, columns: Value, otherwise: Operand) -> Value:
    column = b.range(0, columns)
    k = b.sub(column, b.unsqueeze(b.range(0, rows), [1]))
    along = b.add(b.sub(column, b.maximum(k, 0)), band.extent(b, k, rows, columns)[1])
    places = b.add(b.mul(b.sub(band.high, k), b.dim(packed, -1)), along)
    inside = b.logical_and(b.less_equal(band.low, k), b.less_equal(k, band.high))
    return _picked(b, packed, 1 if band.single else 2, places, inside, otherwise)


@extractor("MatrixSetDiag", "MatrixSetDiagV2", "MatrixSetDiagV3", "BatchMatrixSetDiag")
def set_diag(b: Builder, node: SourceNode, x: Value, packed: Value, k: Value | None = None) -> Value:
    band = _Band(b, node, k, single=packed.rank < x.rank)
    return _unpacked(b, band, guarded(b, packed, k), b.dim(x, -2), b.dim(x, -1), x)


@extractor("MatrixDiag", "MatrixDiagV2", "MatrixDiagV3", "BatchMatrixDiag", limits=_KNOWN_BAND)
def matrix_diag(b: Builder, node: SourceNode, packed: Value, k: Value | None = None, *options: Value) -> Value:
    band, packed = _Band(b, node, k), guarded(b, packed, k)
    least = b.sub(b.dim(packed, -1), b.minimum(band.high, 0)), b.add(b.dim(packed, -1), b.maximum(band.low, 0))
    given = [b.cast(size, i64) for size in options[:2]] or [b.const(-1)] * 2
    square = b.logical_and(b.less(given[0], 0), b.less(given[1], 0))
    rows, columns = (b.select(square, b.maximum(*least), b.maximum(*pair)) for pair in zip(given, least, strict=True))
    return _unpacked(b, band, packed, rows, columns, options[2] if options else 0)


@extractor("Diag")
def diag(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.reshape(node.scope.apply("MatrixDiag", b.flatten(x)), [b.shape_of(x), b.shape_of(x)])


@extractor("DiagPart")
def tensor_diag_part(b: Builder, node: SourceNode, x: Value) -> Value:
    half = b.dims(x, range(x.rank // 2))
    size = node.scope.apply("Prod", half, b.ints([0]))
    return b.reshape(node.scope.apply("MatrixDiagPart", b.reshape(x, [size, size])), half)
