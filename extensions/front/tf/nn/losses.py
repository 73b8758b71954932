"""Cross-entropy and InTopK."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.activation import LogSoftmax, Softmax
from mo.ops.builder import Builder
from mo.ops.elementwise import IsFinite, Negative
from mo.ops.reduction import ReduceLogicalAnd, ReduceLogicalOr, ReduceSum
from mo.ops.shape import Broadcast
from mo.ops.shape_agnostic import shape_agnostic


def _is_label(b: Builder, scores: Value, labels: Value) -> Value:
    scores.expect_rank(2, "the scores")
    return b.equal(b.unsqueeze(labels, [1]), b.range(0, b.cast(b.dim(scores, 1), labels.dtype)))


def _at_label(b: Builder, scores: Value, is_label: Value) -> Value:
    return b.reduce(ReduceSum, b.select(is_label, scores, 0), [1])


@extractor("SoftmaxCrossEntropyWithLogits")
def cross_entropy(b: Builder, node: SourceNode, logits: Value, labels: Value) -> list[Value]:
    if shape_agnostic(logits).shape != shape_agnostic(labels).shape:
        logits = b(Broadcast(logits, b.shape_of(labels), "bidirectional"))
    logits.expect_rank(2, "the logits")
    loss = b.reduce(ReduceSum, b.mul(labels, b(Negative(b(LogSoftmax(logits, 1))))), [1])
    return [loss, b.sub(b(Softmax(logits, 1)), labels)]


@extractor("SparseSoftmaxCrossEntropyWithLogits")
def sparse_cross_entropy(b: Builder, node: SourceNode, logits: Value, labels: Value) -> list[Value]:
    is_label = _is_label(b, logits, labels)
    loss = b(Negative(_at_label(b, b(LogSoftmax(logits, 1)), is_label)))
    return [loss, b.sub(b(Softmax(logits, 1)), b.cast(is_label, logits.dtype))]


@extractor("InTopK", "InTopKV2")
def in_top_k(b: Builder, node: SourceNode, scores: Value, labels: Value, k: Value | None = None) -> Value:
    """Ties count as inside. A label out of range, or a row that is not all finite, counts as outside."""
    is_label = _is_label(b, scores, labels)
    better = b.less(b.unsqueeze(_at_label(b, scores, is_label), [1]), scores)
    inside = b.less(b.reduce(ReduceSum, b.cast(better, i32), [1]), node.integer("k") if k is None else b.cast(k, i32))
    finite = b.reduce(ReduceLogicalAnd, b(IsFinite(scores)), [1])
    return b.logical_and(inside, b.logical_and(finite, b.reduce(ReduceLogicalOr, is_label, [1])))
