"""Connectionist temporal classification. TensorFlow's logits are [steps, batch, classes]."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.activation import LogSoftmax
from mo.ops.builder import Builder
from mo.ops.ctc import CTCLoss
from mo.ops.indexing import GatherND, NonZero, ScatterNDUpdate
from mo.ops.reduction import CumSum, ReduceMax, ReduceSum
from mo.ops.sorting import TopK


@extractor("CTCGreedyDecoder", limits="A NaN may rank differently than in TensorFlow.")
def greedy_decoder(b: Builder, node: SourceNode, logits: Value, lengths: Value) -> list[Value]:
    logits.expect_rank(3, "the logits")
    ranked = b.multi(TopK(logits, b.const(1), 2, index_element_type=i64))
    scores, best = (b.transpose(b.squeeze(found, [2]), [1, 0]) for found in ranked)
    within = _within(b, b.dim(logits, 0), lengths)
    blank = node.integer("blank_index")
    emitted = b.logical_and(within, b.not_equal(best, b.add(b.dim(logits, 2), blank) if blank < 0 else blank))
    if node.flag("merge_repeated"):
        previous = b.slice(b.pad(best, [0, 1], [0, 0], -1), 1, None, -1)
        emitted = b.logical_and(emitted, b.not_equal(best, previous))

    ones = b.cast(emitted, i64)
    times = b.transpose(b(NonZero(ones)), [1, 0])
    columns = b(GatherND(b(CumSum(ones, b.const(1), exclusive=True)), times))
    indices = b.concat([b.slice(times, 1, 0, 1), b.unsqueeze(columns, [1])], 1)
    longest = b.reduce(ReduceMax, b.pad(b.reduce(ReduceSum, ones, [1]), [1], [0]), [0])
    cost = b.mul(b.reduce(ReduceSum, b.select(within, scores, 0), [1], keep_dims=True), -1)
    return [indices, b(GatherND(best, times)), b.vector([b.dim(logits, 1), longest]), cost]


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
