"""Consumers of a Squeeze without axes that compute the same elements, in the same order, whatever its rank is."""

from __future__ import annotations

from typing import Any

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import Failure
from mo.front.tf.translate.handles import Variable
from mo.ir.types import normal_axis
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._open_rank import OpenRank

_ELEMENTWISE = """Abs Acos Acosh Add AddN AddV2 Asin Asinh Atan Atan2 Atanh Cast Ceil ClipByValue Cos Cosh Div DivNoNan
    Elu Equal Erf Erfc Exp Expm1 Floor FloorDiv FloorMod Greater GreaterEqual IsFinite IsInf IsNan LeakyRelu Less
    LessEqual Log Log1p LogicalAnd LogicalNot LogicalOr Maximum Minimum Mul Neg NotEqual OnesLike Pow RealDiv Reciprocal
    Relu Relu6 Rint Round Rsqrt SelectV2 Selu Sigmoid Sign Sin Sinh Softplus Softsign Sqrt Square SquaredDifference Sub
    Tan Tanh ZerosLike"""


class _Rank(Failure):
    def __init__(self, of: OpenRank) -> None:
        super().__init__(None, [of])
        self.of = of


class _AllAxes(Failure):
    def __init__(self, of: OpenRank) -> None:
        super().__init__(None, [of])
        self.of = of


def _refused(*operands: Any) -> Failure:
    return Failure(None, [x for x in operands if isinstance(x, Failure)])


def _applied(node: SourceNode, *operands: Any) -> Value:
    return node.scope.apply(node.op, *(x.value if isinstance(x, OpenRank) else x for x in operands), **node.own_attrs())


@extractor("Reshape", "Size", accepts=(OpenRank, Value))
def ignores_shape(b: Builder, node: SourceNode, x: OpenRank | Value, *others: OpenRank | Value) -> Value | Failure:
    return _applied(node, x, *others) if all(isinstance(y, Value) for y in others) else _refused(x, *others)


@extractor(*_ELEMENTWISE.split(), accepts=(OpenRank, Value))
def elementwise(b: Builder, node: SourceNode, *operands: OpenRank | Value) -> Failure:
    """Broadcasting aligns axes by their position, so the other operands must be scalars or have the same shape."""
    first = next(x for x in operands if isinstance(x, OpenRank))
    if all(x.has_shape_of(first) if isinstance(x, OpenRank) else not x.rank for x in operands):
        return OpenRank(first, _applied(node, *operands), first.optional)
    return _refused(*operands)


@extractor("Gather", "GatherV2", "ResourceGather", accepts=(OpenRank, Variable, Value))
def gather(b: Builder, node: SourceNode, x: Any, indices: Any, *axis: Any) -> Failure:
    """The axes of the indices replace one axis of `x`."""
    if isinstance(x, Variable):
        x = node.scope.read(x)
    constant_axis = all(isinstance(given, Value) and given.scalar is not None for given in axis)
    if not isinstance(x, Value) or not constant_axis or node.integer("batch_dims", 0):
        return _refused(x, indices, *axis)
    first = normal_axis(axis[0].require_int("the axis"), x.rank) if axis else 0
    picked = node.scope.apply("GatherV2", x, indices.value, b.const(first))
    return OpenRank(indices, picked, [first + optional for optional in indices.optional])


@extractor("ExpandDims", accepts=(OpenRank, Value))
def expand_dims(b: Builder, node: SourceNode, x: Any, axis: Any) -> Failure:
    if not isinstance(axis, Value) or axis.scalar not in (0, -1):
        return _refused(x, axis)
    return OpenRank(x, _applied(node, x, axis), [optional + (axis.scalar == 0) for optional in x.optional])


@extractor("Rank", accepts=(OpenRank,))
def rank(b: Builder, node: SourceNode, x: OpenRank) -> Failure:
    return _Rank(x)


@extractor("Range", accepts=(_Rank, Value))
def all_axes(b: Builder, node: SourceNode, start: Any, stop: Any, step: Any) -> Failure:
    """`Range(0, Rank(x), 1)` is what a reduction without axes is given."""
    if isinstance(start, Value) and isinstance(step, Value) and (start.scalar, step.scalar) == (0, 1):
        return _AllAxes(stop.of)
    return _refused(start, stop, step)


@extractor("All", "Any", "EuclideanNorm", "Max", "Mean", "Min", "Prod", "Sum", accepts=(OpenRank, _AllAxes))
def reduce_all(b: Builder, node: SourceNode, x: Failure, axes: Failure) -> Value | Failure:
    if (
        isinstance(x, OpenRank)
        and isinstance(axes, _AllAxes)
        and x.has_shape_of(axes.of)
        and not node.flag("keep_dims")
    ):
        return _applied(node, x, b.ints(range(x.value.rank)))
    return _refused(x, axes)
