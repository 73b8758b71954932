"""Comparisons, logical ops and Select."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.types import boolean, broadcast, string
from mo.ir.value import Value
from mo.ops import elementwise as ew
from mo.ops.builder import Builder
from mo.ops.elementwise import Select
from mo.ops.guards import guarded

from ..strings._bytes import equal_strings
from ..strings._data_movement import moves_strings

_ORDERINGS = {"Less": ew.Less, "LessEqual": ew.LessEqual, "Greater": ew.Greater, "GreaterEqual": ew.GreaterEqual}
_CONNECTIVES = {"LogicalAnd": ew.LogicalAnd, "LogicalOr": ew.LogicalOr}


@extractor(*_ORDERINGS)
def ordering(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.binary(_ORDERINGS[node.op], x, y)


@extractor("Equal", "NotEqual", limits="With `incompatible_shape_error=False`, dynamic shapes must still broadcast.")
def equality(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    if not node.flag("incompatible_shape_error") and not _broadcastable(x, y):
        return guarded(b, b.const(node.op == "NotEqual", boolean), b.shape_of(x), b.shape_of(y))
    if node.op == "Equal":
        return equal(b, x, y)
    return b.logical_not(equal(b, x, y)) if x.dtype == string else b.not_equal(x, y)


def equal(b: Builder, x: Value, y: Value) -> Value:
    return equal_strings(b, x, y) if x.dtype == string else b.equal(x, y)


def _broadcastable(x: Value, y: Value) -> bool:
    try:
        broadcast(x.shape, y.shape)
    except ShapeError:
        return False
    return True


@extractor("ApproximateEqual")
def approximate_equal(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.less_equal(b(ew.Abs(b.sub(x, y))), node.real("tolerance"))


@extractor(*_CONNECTIVES)
def connective(b: Builder, node: SourceNode, x: Value, y: Value) -> Value:
    return b.binary(_CONNECTIVES[node.op], x, y)


@extractor("LogicalNot")
def logical_not(b: Builder, node: SourceNode, x: Value) -> Value:
    return b.logical_not(x)


@extractor("Select", "SelectV2")
@moves_strings
def select(b: Builder, node: SourceNode, condition: Value, then: Value, otherwise: Value) -> Value:
    if node.op == "Select" and condition.rank == 1:  # it chooses whole rows
        condition = b.unsqueeze(condition, range(1, then.rank))
    if node.op == "SelectV2":
        return b.select(condition, then, otherwise)
    branches = broadcast(then.shape, otherwise.shape)
    stretched = broadcast(branches, condition.shape)
    if len(stretched) > len(branches) or any(map(provably_different, branches, stretched)):
        raise ShapeError(f"the condition {condition.type} is larger than the branches {then.type}.")
    return b(Select(condition, then, otherwise))
