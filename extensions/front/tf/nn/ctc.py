"""Connectionist temporal classification. TensorFlow's logits are [steps, batch, classes]."""

from __future__ import annotations

from mo.errors import CUT_IT_OFF, ModelError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops import nesting
from mo.ops.activation import LogSoftmax
from mo.ops.builder import Builder
from mo.ops.ctc import CTCLoss
from mo.ops.indexing import GatherND, NonZero, ScatterNDUpdate
from mo.ops.reduction import CumSum, ReduceMax, ReduceSum
from mo.ops.rows import ScatterUpdate
from mo.ops.sorting import TopK

from ._beam_search import IMPOSSIBLE, search

_WIDEST_BEAM = 4096  # each step compares all pairs of prefixes


@extractor("CTCGreedyDecoder", limits="A NaN may rank differently than in TensorFlow.")
def greedy_decoder(b: Builder, node: SourceNode, logits: Value, lengths: Value) -> list[Value]:
    logits.expect_rank(3, "the logits")
    ranked = b.multi(TopK(logits, b.const(1), 2, index_element_type=i64))
    scores, best = (b.transpose(b.squeeze(found, [2]), [1, 0]) for found in ranked)
    within = _within(b, b.dim(logits, 0), lengths)
    blank = node.integer("blank_index")
    emitted = b.logical_and(within, b.not_equal(best, b.add(b.dim(logits, 2), blank) if blank < 0 else blank))
    cost = b.mul(b.reduce(ReduceSum, b.select(within, scores, 0), [1], keep_dims=True), -1)
    return [*_decoded(b, node, best, emitted), cost]


def _decoded(b: Builder, node: SourceNode, labels: Value, emitted: Value) -> list[Value]:
    """The emitted labels of each row, as the indices, values and shape of a sparse tensor."""
    if node.flag("merge_repeated"):
        previous = b.slice(b.pad(labels, [0, 1], [0, 0], -1), 1, None, -1)
        emitted = b.logical_and(emitted, b.not_equal(labels, previous))
    ones = b.cast(emitted, i64)
    times = b.transpose(b(NonZero(ones)), [1, 0])
    columns = b(GatherND(b(CumSum(ones, b.const(1), exclusive=True)), times))
    indices = b.concat([b.slice(times, 1, 0, 1), b.unsqueeze(columns, [1])], 1)
    longest = b.reduce(ReduceMax, b.pad(b.reduce(ReduceSum, ones, [1]), [1], [0]), [0])
    return [indices, b(GatherND(labels, times)), b.vector([b.dim(labels, 0), longest])]


@extractor(
    "CTCBeamSearchDecoder",
    limits="Of prefixes that are equally likely, to within rounding, it may keep others than TensorFlow does. "
    f"The beam may be up to {_WIDEST_BEAM:,} wide.",
)
def beam_search_decoder(b: Builder, node: SourceNode, logits: Value, lengths: Value) -> list[Value]:
    logits.expect_rank(3, "the logits")
    width, count = node.integer("beam_width"), node.integer("top_paths")
    if not 0 < count <= width:
        raise ModelError(f"it asks for {count} paths from a beam of width {width}.")
    if width > _WIDEST_BEAM:
        raise UnsupportedError(f"its beam of {width:,} is wider than the limit of {_WIDEST_BEAM:,}.", CUT_IT_OFF)
    scores, batch = b(LogSoftmax(b.maximum(logits, IMPOSSIBLE), 2)), b.dim(logits, 1)

    def decode_row(body: Builder, row: Value, *results: Value) -> list[Value]:
        beam = search(body, body.gather(scores, row, 1), body.cast(body.gather(lengths, row), i64), width)
        best = (body.unsqueeze(body.slice(x, 0, 0, count), [0]) for x in (beam.labels, beam.total))
        place = body.vector([row])
        return [body(ScatterUpdate(rows, place, x, body.const(0))) for rows, x in zip(results, best, strict=True)]

    blank = b.full([batch, count, b.add(b.dim(logits, 0), 1)], -1, i64), b.full([batch, count], 0, logits.dtype)
    labels, totals = nesting.repeat(b, batch, blank, decode_row)
    paths = [b.gather(labels, path, 1) for path in range(count)]
    decoded = [_decoded(b, node, path, b.less_equal(0, path)) for path in paths]
    return [*(part for parts in zip(*decoded, strict=True) for part in parts), totals]


@extractor("CTCLoss", limits="Only the loss, not its gradient.")
def loss(b: Builder, node: SourceNode, logits: Value, indices: Value, labels: Value, lengths: Value) -> Value:
    logits.expect_rank(3, "the logits")
    steps, batch, classes = (b.cast(b.dim(logits, axis), i32) for axis in range(3))
    rows = b.cast(b.gather(indices, [0], 1), i32)

    def per_row(ones: Value) -> Value:
        return b(ScatterNDUpdate(b.full([batch], 0, i32), rows, ones, "sum"))

    counts = per_row(b.full_like(labels, 1))
    starts = b.gather(b(CumSum(counts, b.const(0), exclusive=True)), rows)
    columns = b.sub(b.unsqueeze(b.range(0, b.cast(b.dim(labels, 0), i32)), [1]), starts)
    places = b.concat([rows, b.minimum(columns, steps)], 1)  # what does not fit goes to a spare column
    dense = b.slice(b(ScatterNDUpdate(b.full([batch, b.add(steps, 1)], 0, i32), places, labels)), 1, None, -1)

    # A row without steps, or with more labels than steps, has no loss. Blanks may pad the labels.
    counted = b.logical_and(b.less(0, lengths), b.less_equal(counts, lengths))
    label_lengths = b.select(counted, per_row(b.cast(b.less(labels, b.sub(classes, 1)), i32)), 0)
    options = node.flag("preprocess_collapse_repeated"), node.flag("ctc_merge_repeated")
    logits = b.transpose(logits, [1, 0, 2])
    # The CPU plugin crashes on a row without labels.
    dense = b.minimum(dense, b.sub(classes, 2))
    losses = b(CTCLoss(logits, b.maximum(lengths, 1), dense, b.maximum(label_lengths, 1), *options))
    return b.select(counted, b.select(b.equal(label_lengths, 0), _blank_loss(b, logits, lengths), losses), 0)


def _blank_loss(b: Builder, logits: Value, lengths: Value) -> Value:
    """The loss of a sequence of only blanks."""
    blanks = b.squeeze(b.slice(b(LogSoftmax(logits, 2)), 2, -1, None), [2])
    return b.mul(b.reduce(ReduceSum, b.select(_within(b, b.dim(logits, 1), lengths), blanks, 0), [1]), -1)


def _within(b: Builder, steps: Value, lengths: Value) -> Value:
    return b.less(b.range(0, steps), b.unsqueeze(b.cast(lengths, i64), [1]))
