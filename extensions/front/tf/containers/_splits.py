"""Row splits: the i64 vector of offsets at which the rows of a ragged axis start and end."""

from __future__ import annotations

from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.reduction import CumSum

from .._common.grouping import occurrences, positions, running_totals


def row_count_of(b: Builder, splits: Value) -> Value:
    return b.sub(b.dim(splits, 0), 1)


def lengths_of(b: Builder, splits: Value) -> Value:
    return b.sub(b.slice(splits, 0, 1, None), b.slice(splits, 0, 0, -1))


def rows_and_columns(b: Builder, splits: Value) -> tuple[Value, Value]:
    """For each element, its row and its column."""
    total = b.gather(splits, row_count_of(b, splits))
    rows = b(CumSum(occurrences(b, b.slice(splits, 0, 1, None), total), b.const(0)))
    return rows, b.sub(positions(b, rows), b.gather(splits, rows))


def gathered_ranges(b: Builder, starts: Value, lengths: Value) -> tuple[Value, Value]:
    """The splits and the values of the ragged tensor whose rows count up from `starts`."""
    splits = running_totals(b, lengths)
    rows, columns = rows_and_columns(b, splits)
    return splits, b.add(b.gather(starts, rows), columns)
