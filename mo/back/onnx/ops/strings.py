"""Ops on whole strings, and lookups."""

from __future__ import annotations

from collections.abc import Sequence

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.dims import unknown
from mo.ir.types import TensorType, i64, string, u64
from mo.ir.value import Value
from mo.ops import whole_strings as ops
from mo.ops.builder import Builder
from mo.ops.indexing import NonZero
from mo.ops.movement import Gather, Pad
from mo.ops.nesting import loop
from mo.ops.reduction import CumSum, ReduceMax, ReduceProd


@translates(Gather, fusion=True)
def gather_rows_of_strings(b: OnnxBuilder, op: Gather) -> Value | None:
    """ONNX Runtime copies only the first string of each row, so the strings are gathered one by one."""
    x, axis = op.x, op.along()
    if x.dtype != string or op.batch_dims or axis == x.rank - 1:
        return None
    outer, inner = b.dims(x, range(axis)), b.dims(x, range(axis + 1, x.rank))
    size = b.reduce(ReduceProd, inner, [0])
    starts = b.unsqueeze(b.mul(b.cast(op.indices, i64), size), range(op.indices.rank, op.output.rank - axis))
    places = b.add(starts, b.reshape(b.range(0, size), inner))
    return b.gather(b.reshape(x, [outer, b.mul(b.dim(x, axis), size)]), places, axis)


@translates(Pad, fusion=True)
def pad_strings(b: OnnxBuilder, op: Pad) -> Value | None:
    """ONNX Runtime cannot pad strings, so their positions are padded."""
    if op.x.dtype != string or op.fill is None:
        return None
    size = b.size_of(op.x)
    positions = b(op.replace(x=b.reshape(b.range(0, size), b.shape_of(op.x)), fill=size))
    return b.gather(b.concat([b.flatten(op.x), b.flatten(op.fill)], 0), positions)


@translates(ops.StringConcat)
def string_concat(b: OnnxBuilder, op: ops.StringConcat) -> Value:
    b.needs(20)
    return b.node("StringConcat", op.x, op.y, like=op.output)


@translates(ops.RegexFullMatch)
def regex_full_match(b: OnnxBuilder, op: ops.RegexFullMatch) -> Value:
    b.needs(20)
    return b.node("RegexFullMatch", op.x, like=op.output, pattern=op.pattern)


@translates(ops.FormatInteger)
def format_integer(b: OnnxBuilder, op: ops.FormatInteger) -> Value:
    return b.node("Cast", op.x if op.x.dtype == u64 else b.cast(op.x, i64), like=op.output, to=string)


@translates(ops.ParseInteger)
def parse_integer(b: OnnxBuilder, op: ops.ParseInteger) -> Value:
    return b.node("Cast", op.x, like=op.output, to=op.output_type)


@translates(ops.Lookup)
def lookup(b: OnnxBuilder, op: ops.Lookup) -> Value:
    keys, values = (column.array() for column in op.entries)
    if op.x.dtype == string:
        x, attrs = op.x, {"keys_strings": keys.tolist()}
    else:
        x, attrs = b.cast(op.x, i64), {"keys_int64s": keys.astype(i64).tolist()}
    return b.node(
        "ai.onnx.ml.LabelEncoder", x, like=op.output, values_int64s=values.tolist(), default_int64=op.default, **attrs
    )


@translates(ops.ReduceJoin)
def reduce_join(b: OnnxBuilder, op: ops.ReduceJoin) -> Value:
    """Joins neighbours until one row is left."""
    blank = b.broadcast(b.const(b"", string), [1, b.dims(op.x, range(1, op.x.rank))])
    parts = [op.x]
    if op.separator:
        rest = b(ops.StringConcat(b.const(op.separator, string), b.slice(op.x, 0, 1, None)))
        parts = [b.slice(op.x, 0, 0, 1), rest]

    def halved(b: Builder, rows: Value) -> list[Value]:
        padded = b.concat([rows, blank], 0)
        pairs = b(ops.StringConcat(b.slice(padded, 0, 0, -1, 2), b.slice(padded, 0, 1, None, 2)))
        return [b.greater(b.dim(pairs, 0), 1), pairs]

    (joined,) = loop(b, b.const(True), [b.concat([*parts, blank], 0)], halved)
    return b.squeeze(joined, [0])


def true_places(b: Builder, flags: Value) -> Value:
    """In the flattened tensor."""
    return b.gather(b(NonZero(b.flatten(flags), i64)), 0)


def longest(b: Builder, lengths: Value) -> Value:
    return b.reduce(ReduceMax, b.pad(lengths, [1], [0]), [0])


def row_splits(b: Builder, lengths: Value) -> Value:
    return b(CumSum(b.pad(lengths, [1], [0]), b.const(0)))


def split_at(b: OnnxBuilder, x: Value, separator: bytes, maxsplit: int = -1) -> tuple[Value, Value]:
    """The tokens of a vector, as `bytes.split` gives them, and each string's row split among them."""
    b.needs(20)
    # ONNX Runtime gives an empty string no token. The spare string ensures a column of padding, which stands for it.
    x = b.concat([x, b.const([separator], string)], 0)
    like = [TensorType(string, (*x.shape, unknown())), TensorType(i64, x.shape)]
    attrs = {"maxsplit": maxsplit} if maxsplit > 0 else {}
    padded, counts = b.nodes("StringSplit", x, like=like, delimiter=separator, **attrs)
    counts = b.maximum(b.slice(counts, 0, 0, -1), 1)
    places = true_places(b, b.less(b.range(0, b.dim(padded, 1)), b.unsqueeze(counts, [1])))
    return b.gather(b.flatten(padded), places), row_splits(b, counts)


@translates(ops.StringSplit)
def string_split(b: OnnxBuilder, op: ops.StringSplit) -> Sequence[Value]:
    """Without a delimiter, ONNX Runtime would split at spaces but not at other whitespace."""
    tokens, splits = split_at(b, op.x, op.separators[0], op.maxsplit)
    for separator in op.separators[1:]:
        tokens, finer = split_at(b, tokens, separator, op.maxsplit)
        splits = b.gather(finer, splits)
    if op.skip_empty:
        is_kept = b.not_equal(tokens, b.const(b"", string))
        tokens, splits = (
            b.gather(tokens, true_places(b, is_kept)),
            b.gather(row_splits(b, b.cast(is_kept, i64)), splits),
        )
    counts = b.sub(b.slice(splits, 0, 1, None), b.slice(splits, 0, 0, -1))
    width = longest(b, counts)
    indices = b(NonZero(b.less(b.range(0, width), b.unsqueeze(counts, [1])), i64))
    return b.transpose(indices, [1, 0]), tokens, b.vector([b.dim(op.x, 0), width])
