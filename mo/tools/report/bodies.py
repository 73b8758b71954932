"""How the Parameters and Results of a body are connected to the Loop or If that owns it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ops.control import Loop

if TYPE_CHECKING:
    from mo.tools.report.nodes import Node


def connect_body(op: Op, owner: Node, body: Graph, nodes: Sequence[Node], numbers: Mapping[Op, int]) -> None:
    """Give each Parameter the operand that feeds it, and each Result the output port that it sets."""
    operands = owner["inputs"][len(owner["inputs"]) - len(body.parameters) :]
    for parameter, operand in zip(body.parameters, operands, strict=True):
        nodes[numbers[parameter]]["inputs"] = [operand]
    results = list(body.results)
    if isinstance(op, Loop):
        nodes[numbers[results.pop(0)]]["use"] = "condition"
        for at, parameter in enumerate(body.parameters):
            is_sliced = at < op.carried + op.sliced
            nodes[numbers[parameter]]["use"] = "carried" if at < op.carried else "sliced" if is_sliced else "invariant"
        for at, result in enumerate(results):
            nodes[numbers[result]]["use"] = "carried" if at < op.carried else "scanned"
        for parameter, result in zip(body.parameters[: op.carried], results, strict=False):
            nodes[numbers[parameter]]["inputs"].append((numbers[result], 0))
    for port, result in enumerate(results):
        nodes[numbers[result]]["port"] = port
