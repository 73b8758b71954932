"""Finds the outputs whose rows are in the order of a TopK, a sort or an NMS."""

from __future__ import annotations

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import is_float
from mo.ops.detection import NonMaxSuppression
from mo.ops.shape import ShapeOf
from mo.ops.sorting import TopK
from mo.tools.check.layers import OpaqueLayer


def ranked_groups(graph: Graph) -> list[list[int]]:
    """The positions of such outputs. Those that follow the same op are in one group."""
    nearest: dict[Op, frozenset[Op]] = {}
    for op in graph.ordered():
        inputs = () if isinstance(op, ShapeOf) else op.inputs
        nearest[op] = frozenset([op]) if _ranks(op) else frozenset[Op]().union(*(nearest[x.producer] for x in inputs))
    groups: list[tuple[frozenset[Op], list[int]]] = []
    for k, value in enumerate(graph.outputs):
        if ops := nearest[value.producer]:
            members = [k]
            for group in [group for group in groups if group[0] & ops]:
                groups.remove(group)
                ops, members = ops | group[0], members + group[1]
            groups.append((ops, sorted(members)))
    return [members for _, members in groups]


def _ranks(outer: Op) -> bool:
    if isinstance(outer, OpaqueLayer):
        return outer.ranks
    ops = [outer, *(op for body in outer.bodies() for graph in body.nested() for op in graph)]
    return any(isinstance(op, NonMaxSuppression) or (isinstance(op, TopK) and is_float(op.x.dtype)) for op in ops)
