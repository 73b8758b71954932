"""The loss of connectionist temporal classification."""

from __future__ import annotations

import functools
import math

import numpy as np

from mo.back.onnx.builder import OnnxBuilder, translates
from mo.ir.types import i64
from mo.ir.value import Value
from mo.ops.activation import LogSoftmax
from mo.ops.builder import Builder
from mo.ops.ctc import CTCLoss
from mo.ops.elementwise import Exp, Log, Negative
from mo.ops.nesting import repeat
from mo.ops.reduction import ReduceMax, ReduceSum
from mo.ops.sorting import TopK


@translates(CTCLoss)
def ctc_loss(b: OnnxBuilder, op: CTCLoss) -> Value | None:
    """The forward algorithm, in logarithms. Its states are the labels, with a blank before, between and after them."""
    if op.unique:
        return None
    counts, lengths = (b.unsqueeze(b.cast(x, i64), [1]) for x in (op.label_lengths, op.lengths))
    labels = b.slice(b.cast(op.labels, i64), 1, 0, b.reduce(ReduceMax, b.pad(counts, [0, 0], [1, 0]), [0, 1]))
    if op.preprocess_collapse_repeated:
        labels, counts = _collapsed(b, labels, counts)
    blank = b.sub(b.dim(op.logits, 2), 1)
    states = b.range(0, b.add(b.mul(b.dim(labels, 1), 2), 1))
    is_blank = b.logical_or(b.equal(b.mod(states, 2), 0), b.greater(states, b.mul(counts, 2)))
    classes = b.select(is_blank, blank, b.gather(b.pad(labels, [0, 0], [0, 1]), b.div(states, 2), 1))
    may_skip = b.logical_not(is_blank)
    if op.ctc_merge_repeated:
        may_skip = b.logical_and(may_skip, b.not_equal(classes, _shifted(b, classes, 2, -1)))
    scores = b(LogSoftmax(op.logits, 2))

    def step(b: Builder, time: Value, paths: Value) -> list[Value]:
        stayed = paths if op.ctc_merge_repeated else b.select(is_blank, paths, -math.inf)
        skipped = b.select(may_skip, _shifted(b, paths, 2, -math.inf), -math.inf)
        emitted = b.gather(b.gather(scores, time, 1), classes, 1, batch_dims=1)
        advanced = b.add(_log_sum(b, stayed, _shifted(b, paths, 1, -math.inf), skipped), emitted)
        return [b.select(b.less(time, lengths), advanced, paths)]

    start = b.select(b.equal(states, 0), b.full(b.shape_of(classes), 0, scores.dtype), -math.inf)
    (paths,) = repeat(b, b.dim(scores, 1), [start], step)
    ends = (b.gather(x, b.mul(counts, 2), 1, batch_dims=1) for x in (paths, _shifted(b, paths, 1, -math.inf)))
    return b(Negative(b.squeeze(_log_sum(b, *ends), [1])))


def _collapsed(b: Builder, labels: Value, counts: Value) -> tuple[Value, Value]:
    """Without the labels that repeat the one before."""
    is_new = b.not_equal(labels, _shifted(b, labels, 1, -1))
    kept = b.cast(b.logical_and(is_new, b.less(b.range(0, b.dim(labels, 1)), counts)), i64)
    _, order = b.multi(TopK(kept, b.dim(labels, 1), 1))
    return b.gather(labels, order, 1, batch_dims=1), b.reduce(ReduceSum, kept, [1], keep_dims=True)


def _shifted(b: Builder, rows: Value, distance: int, fill: float) -> Value:
    return b.slice(b.pad(rows, [0, distance], [0, 0], fill), 1, 0, -distance)


def _log_sum(b: Builder, *terms: Value) -> Value:
    peak = b.maximum(functools.reduce(b.maximum, terms), float(np.finfo(terms[0].dtype).min))
    return b.add(b(Log(functools.reduce(b.add, (b(Exp(b.sub(x, peak))) for x in terms)))), peak)
