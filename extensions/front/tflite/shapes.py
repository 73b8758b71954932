"""Ops that read a shape, give the same elements another one, or make a tensor of one."""

from __future__ import annotations

from typing import Any

from mo.errors import ModelError
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, i64
from mo.ir.value import Value
from mo.ops.builder import Builder

from ..tf.array._open_rank import OpenRank
from ._counterpart import ANY_TENSOR, handed_to, output_type
from ._operator import builtin_name, operator, output_tensors

_COUNTERPARTS = {
    "RANK": "Rank",
    "EXPAND_DIMS": "ExpandDims",
    "TRANSPOSE": "Transpose",
    "BROADCAST_ARGS": "BroadcastArgs",
    "BROADCAST_TO": "BroadcastTo",
    "FILL": "Fill",
    "ZEROS_LIKE": "ZerosLike",
    "RANGE": "Range",
}


@operator(*_COUNTERPARTS, raw=True, accepts=ANY_TENSOR)
def without_options(b: Builder, node: SourceNode, *inputs: Any) -> Any:
    return handed_to(_COUNTERPARTS[builtin_name(node)], node, inputs)


@operator("SHAPE", raw=True, accepts=ANY_TENSOR)
def shape(b: Builder, node: SourceNode, x: Any) -> Value:
    if output_tensors(node)[0].dtype not in (i32, i64):
        raise ModelError("the node is malformed: a shape must be i32 or i64.")
    return node.scope.apply("Shape", x, out_type=output_type(node))


@operator("RESHAPE", raw=True, accepts=(*ANY_TENSOR, OpenRank), limits="The limits of Reshape apply.")
def reshape(b: Builder, node: SourceNode, x: Any, target: Value | None = None) -> Any:
    """Old models have the target in the options, where [0] stands for a scalar."""
    if target is None or (isinstance(target, Value) and (target.rank, target.dtype) != (1, i32)):
        sizes = node.ints("new_shape", ())
        target = b.const(() if sizes == (0,) else sizes, i32)
    return node.scope.apply("Reshape", x, target)


@operator(
    "SQUEEZE",
    raw=True,
    accepts=ANY_TENSOR,
    limits="Without axes, dynamic dimensions are refused unless the file gives the result's rank, or "
    "only RESHAPE reads it.",
)
def squeeze(b: Builder, node: SourceNode, x: Any) -> Any:
    recorded = node.attr("_output_shapes", [])
    return node.scope.apply("Squeeze", x, squeeze_dims=node.ints("squeeze_dims", ()), _output_shapes=recorded)


@operator("ONE_HOT", raw=True)
def one_hot(b: Builder, node: SourceNode, indices: Value, *scalars: Value) -> Value:
    return node.scope.apply("OneHot", indices, *map(b.scalar, scalars), axis=node.integer("axis", 0))


@operator("BITCAST", raw=True, limits="The limits of Bitcast apply.")
def bitcast(b: Builder, node: SourceNode, x: Value) -> Value:
    return node.scope.apply("Bitcast", x, type=output_type(node))
