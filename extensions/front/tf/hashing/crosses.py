"""Feature crosses: for each row, every combination of one feature from each column."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from mo.errors import CUT_IT_OFF, ModelError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64, string, u8
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseRightShift
from mo.ops.builder import Builder

from .._common.grouping import largest, occurrences, running_totals
from .._common.integers import floor_divmod
from ..strings._bytes import Unpacked, compacted, cumulative, packed, pooled, spread, unpacked, with_spare
from ..strings._numerals import numerals, warn_if_wide
from ._block_hashes import sip_hash
from ._farmhash import concatenated, fingerprint
from ._message import Messages, messages_of
from ._uint64 import BUCKET_LIMIT, UInt64

_LIMITS = f"{BUCKET_LIMIT} In IR, integer features must fit in 32 bits."


class _Crosses(NamedTuple):
    """`picks` end in a spare cross, which may pick the position after a column's last feature."""

    columns: Sequence[Value]  # the sparse ones' values, then the dense ones
    picks: Sequence[Value]  # for each column and cross, a position in the flattened column
    indices: Value
    dense_shape: Value

    def outputs(self, b: Builder, values: Value) -> list[Value]:
        kept = b.gather(values, b.range(0, b.dim(self.indices, 0)))  # the CPU plugin cannot slice strings
        return [self.indices, kept, self.dense_shape]


def _row_lengths(b: Builder, indices: Value, batch: Value) -> Value:
    """TensorFlow reads a sparse column only as far as its rows ascend."""
    indices.expect_rank(2, "the indices")
    rows = b.concat([b.gather(indices, 0, axis=1), b.ints([-1])], 0)
    descents = cumulative(b, b.less(rows, b.slice(b.pad(rows, [1], [0]), 0, 0, -1)))
    return occurrences(b, b.select(b.equal(descents, 0), rows, -1), batch)


def _crosses(b: Builder, node: SourceNode, inputs: Sequence[Value]) -> _Crosses:
    count = node.integer("N")
    if not inputs or len(inputs) < 3 * count:
        raise ModelError("a cross needs a column, and indices, values and a shape for each sparse one.")
    indices, values, shapes = (inputs[i * count : (i + 1) * count] for i in range(3))
    dense = inputs[3 * count :]
    for x in dense:
        x.expect_rank(2, "a dense column")
    for x in [*values, *dense]:
        warn_if_wide(b, x)
    batch = b.gather(shapes[0], 0) if count else b.dim(dense[0], 0)
    lengths = [_row_lengths(b, x, batch) for x in indices] + [b.broadcast(b.dim(x, 1), [batch]) for x in dense]
    lengths = [with_spare(b, x, 1) for x in lengths]  # a spare row, so that nothing is empty
    counts = functools.reduce(b.mul, lengths)
    totals = running_totals(b, counts)
    starts, total = b.slice(totals, 0, 0, -1), b.gather(totals, b.add(batch, 1))
    rows = b.cast(spread(b, b.cast(b.range(0, b.add(batch, 1)), i32), starts, total), i64)
    rest = within_row = b.sub(b.range(0, total), b.gather(starts, rows))
    picks: list[Value] = []
    for x in reversed(lengths):  # the last column changes fastest
        rest, feature = floor_divmod(b, rest, b.gather(x, rows))
        picks.insert(0, b.add(b.gather(running_totals(b, x), rows), feature))
    positions = b.slice(b.stack([rows, within_row], 1), 0, 0, -1)
    return _Crosses([*values, *dense], picks, positions, b.vector([batch, largest(b, b.slice(counts, 0, 0, -1))]))


def _features(b: Builder, node: SourceNode, crosses: _Crosses, hashed: Callable[[Messages], UInt64]) -> list[UInt64]:
    """Integers stand for themselves. All strings are hashed together, because a hash takes many layers."""
    texts = [x for x in crosses.columns if x.dtype == string]
    hashes = hashed(messages_of(b, node, texts)) if texts else None
    features, start = [], b.const(0)
    for x, picks in zip(crosses.columns, crosses.picks, strict=True):
        if hashes and x.dtype == string:
            features.append(hashes.gathered(b.add(picks, start)))
            start = b.add(start, b.size_of(x))
        else:
            features.append(UInt64.sign_extended(b, with_spare(b, x, 0)).gathered(picks))
    return features


def _joined(b: Builder, crosses: _Crosses, separator: Value) -> list[Value]:
    """The parts of each cross are laid out one after another, so that one range of symbols spans them."""
    texts = [unpacked(b, x) if x.dtype == string else numerals(b, x) for x in crosses.columns]
    between, *texts = pooled(b, [unpacked(b, b.scalar(separator)), *texts])
    offsets = []
    for side in 0, 1:
        parts = []
        for text, picks in zip(texts, crosses.picks, strict=True):
            parts += [b.broadcast(between[side], b.shape_of(picks)), b.gather(with_spare(b, text[side], 0), picks)]
        offsets.append(b.stack(parts[1:], 1))
    begins, ends, symbols = compacted(b, Unpacked(offsets[0], offsets[1], between.symbols))
    step = 2 * len(texts) - 1
    joined = Unpacked(b.slice(begins, 0, 0, -1, step), b.slice(ends, 0, step - 1, -1, step), symbols)
    return crosses.outputs(b, packed(b, joined))


@extractor("SparseCross", limits=_LIMITS)
def sparse_cross(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    crosses = _crosses(b, node, inputs)
    if node.dtype("out_type") == string:
        return _joined(b, crosses, b.const(b"_X_", string))
    key = UInt64.of(b, node.integer("hash_key"))
    hashes = functools.reduce(concatenated, _features(b, node, crosses, fingerprint), key)
    return crosses.outputs(b, hashes.bucket(node.integer("num_buckets")))


@extractor("SparseCrossV2", limits="In IR, integer features must fit in 32 bits.")
def sparse_cross_v2(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    return _joined(b, _crosses(b, node, inputs[:-1]), inputs[-1])


@extractor("SparseCrossHashed", limits=f"{_LIMITS} With strong_hash, dense columns must be strings.")
def sparse_cross_hashed(b: Builder, node: SourceNode, *inputs: Value) -> list[Value]:
    *columns, buckets, strong, salt = inputs
    crosses, count = _crosses(b, node, columns), node.integer("N")
    hashed: Callable[[Messages], UInt64] = fingerprint
    if strong.require("strong_hash").item():
        hashed = functools.partial(sip_hash, key=salt.require_ints("the salt")[:2])
        if any(x.dtype != string for x in crosses.columns[count:]):
            raise UnsupportedError("with strong_hash, TensorFlow takes a dense integer for an address.", CUT_IT_OFF)
    features = _features(b, node, crosses, hashed)
    for i, x in enumerate(crosses.columns[:count]):
        if x.dtype != string:
            features[i] = hashed(_low_bytes(b, with_spare(b, b.cast(x, i32), 0))).gathered(crosses.picks[i])
    hashes = functools.reduce(concatenated, features)
    return crosses.outputs(b, hashes.bucket(buckets.require_int("num_buckets")))


def _low_bytes(b: Builder, words: Value) -> Messages:
    """TensorFlow hashes only four of a sparse integer's eight bytes."""
    shifted = b.binary(BitwiseRightShift, b.unsqueeze(words, [1]), b.const([0, 8, 16, 24], i32))
    symbols = b.cast(b.flatten(b.binary(BitwiseAnd, shifted, 0xFF)), u8)
    begins = b.cast(b.range(0, b.dim(symbols, 0), 4), i32)
    return Messages.of(b, [Unpacked(begins, b.add(begins, 4), symbols)], 4)
