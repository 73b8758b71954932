"""Ops that call subgraphs."""

from __future__ import annotations

from typing import Any

from mo.errors import ModelError
from mo.front.tf.control_flow.loops import Plan, iterate
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.translate.failure import Failure
from mo.front.tflite.subgraphs import subgraph_function
from mo.ir.value import Value
from mo.ops.builder import Builder

from ._operator import operator

_ONE_RANK = "Each result must have one rank, whichever branch is taken."


def _scalar(b: Builder, x: Any) -> Any:
    """A predicate has one element, but unlike TensorFlow's it may have any rank."""
    return b.reshape(x, []) if isinstance(x, Value) and x.rank else x


@operator("IF", raw=True, accepts=(object,), limits=_ONE_RANK)
def conditional(b: Builder, node: SourceNode, condition: Any, *items: Any) -> Any:
    then, otherwise = (subgraph_function(node, node.integer(f"{name}_subgraph_index")) for name in ("then", "else"))
    return node.scope.apply("If", _scalar(b, condition), *items, then_branch=then, else_branch=otherwise)


@operator("STABLEHLO_CASE", raw=True, accepts=(object,), limits=_ONE_RANK)
def case(b: Builder, node: SourceNode, index: Any, *items: Any) -> Any:
    branches = [subgraph_function(node, subgraph) for subgraph in node.ints("branch_subgraph_indices")]
    return node.scope.apply("Case", _scalar(b, index), *items, branches=branches)


@operator(
    "WHILE",
    "STABLEHLO_WHILE",
    raw=True,
    accepts=(object,),
    limits="A loop variable may change its dimensions, but not its rank.",
)
def while_loop(b: Builder, node: SourceNode, *items: Any) -> list[Any]:
    cond, body = (subgraph_function(node, node.integer(f"{name}_subgraph_index")) for name in ("cond", "body"))
    if len(cond.results) != 1 or not len(items) == len(body.arguments) == len(body.results):
        raise ModelError(f"its subgraphs do not fit its {len(items)} loop variables.")
    loop_vars = [Failure(None, [item]) if isinstance(item, Failure) else item for item in items]
    return iterate(node.scope, node.memo.setdefault("plan", Plan(body)), cond, body, loop_vars, _scalar)


@operator("STABLEHLO_COMPOSITE", raw=True, accepts=(object,))
def composite(b: Builder, node: SourceNode, *items: Any) -> list[Any]:
    return node.scope.call(subgraph_function(node, node.integer("decomposition_subgraph_index")), items, "body")
