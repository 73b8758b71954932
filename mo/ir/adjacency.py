"""Read-only views that show `Op.inputs` and `Value.uses` to networkx as adjacency mappings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NoReturn

import networkx as nx

from mo.ir.op import Op
from mo.ir.value import Value

Row = dict[Op, Any]  # neighbour -> the edges to it


def refuse_edit(*_: Any, **__: Any) -> NoReturn:
    raise nx.NetworkXError(
        "networkx cannot edit this graph. Use the Builder, or Graph.add, set_input, replace, remove and remove_dead. "
        "graph.copy() gives a plain MultiDiGraph that networkx can edit."
    )


class Adjacency(Mapping[Op, Row]):
    """Computes an op's row on demand.

    It keeps the last row, because algorithms ask for it again for each neighbour, which is quadratic for a wide Split.
    """

    def __init__(self, ops: Mapping[Op, Any], row_of: Callable[[Op], Row]) -> None:
        self._ops, self._row_of = ops, row_of
        self.last: tuple[Op, Row] | None = None  # the graph resets it at every edit

    def __getitem__(self, op: Op) -> Row:
        last = self.last
        if last is None or last[0] is not op:
            if op not in self._ops:
                raise KeyError(op)
            last = self.last = op, self._row_of(op)
        return last[1]

    def __contains__(self, op: object) -> bool:
        return op in self._ops

    def __iter__(self) -> Iterator[Op]:
        return iter(self._ops)

    def __len__(self) -> int:
        return len(self._ops)


class _EdgeData(dict[str, Value]):
    """Read-only, because it is made on demand, and a change would be lost. A copy is a plain dict of the same Value."""

    __setitem__ = __delitem__ = __ior__ = update = setdefault = pop = popitem = clear = refuse_edit

    def __deepcopy__(self, memo: Any) -> dict[str, Value]:
        return dict(self)  # `reverse` and `to_undirected` would otherwise copy the whole model for each edge


def out_edges(op: Op) -> Row:
    row: Row = {}
    for value in op.outputs:
        for consumer, port in value.uses:
            row.setdefault(consumer, {})[port] = _EdgeData(value=value)
    return row


def in_edges(op: Op) -> Row:
    row: Row = {}
    for port, value in enumerate(op.inputs):
        row.setdefault(value.producer, {})[port] = _EdgeData(value=value)
    return row


class Dependencies(nx.DiGraph):
    """A snapshot of the ops without parallel edges, keys or data, which networkx sorts several times faster."""

    def __init__(self, ops: Mapping[Op, Any]) -> None:
        super().__init__()
        self._node, self._adj = ops, {op: _consumers(op) for op in ops}
        self._pred = {op: {value.producer: None for value in op.inputs} for op in ops}


def _consumers(op: Op) -> Row:
    row: Row = {}
    for value in op.outputs:
        for consumer, _ in value.uses:
            row[consumer] = row.pop(consumer, None)  # a consumer is ready at its last use
    return row
