"""The graph of ops. Only this class changes edges."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx

from mo.errors import ConversionError
from mo.ir.adjacency import Adjacency, Dependencies, in_edges, out_edges, refuse_edit
from mo.ir.op import Op
from mo.ir.value import Value


class Graph(nx.MultiDiGraph):
    """The nodes are ops. The edge (producer, consumer, input port) has the data {"value": Value}.

    The edges are stored once, in `Op.inputs` and `Value.uses`, and networkx reads them through views.
    A constant joins the graph when it gets a consumer, so the many that folding consumes cost nothing.
    """

    frozen = True  # for nx.is_frozen
    add_node = add_nodes_from = add_edge = add_edges_from = add_weighted_edges_from = update = refuse_edit
    remove_node = remove_nodes_from = remove_edge = remove_edges_from = clear = clear_edges = refuse_edit

    def __init__(self) -> None:
        super().__init__()
        # These four are private to networkx, which is why requirements.txt bounds its version.
        self._node: dict[Op, dict[str, Any]] = {}
        self._adj = Adjacency(self._node, out_edges)
        self._pred = Adjacency(self._node, in_edges)
        self.__networkx_cache__ = None  # our edits would not clear it
        self._order: list[Op] | None = None
        self.parameters: list[Op] = []
        self.results: list[Op] = []
        self.conversion_parameters: dict[str, str] = {}  # the options of the conversion, for the record

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """networkx starts each copy, view and derived graph with `G.__class__()`, and needs a plain one to fill."""
        return nx.MultiDiGraph

    def __iter__(self) -> Iterator[Op]:
        return iter(self._node)

    @property
    def inputs(self) -> list[Value]:
        return [parameter.output for parameter in self.parameters]

    @property
    def outputs(self) -> list[Value]:
        return [result.inputs[0] for result in self.results]

    def ordered(self) -> list[Op]:
        """Every op, in topological order. Raises ConversionError if there is a cycle."""
        if self._order is None:
            self._order = self._sorted()
        elif len(self._order) != len(self._node):  # removing ops leaves the others in order
            self._order = [op for op in self._order if op in self._node]
        return list(self._order)

    def nested(self) -> list[Graph]:
        """This graph and the bodies in it, at any depth, each before the bodies that it contains."""
        graphs = [self]
        for graph in graphs:
            graphs += [body for op in graph for body in op.bodies()]
        return graphs

    def duplicate(self) -> Graph:
        """An equal graph of new ops and values, bodies included. It shares the data of constants."""
        copy, clones = Graph(), {op: object.__new__(type(op)) for op in self}
        for op, clone in clones.items():
            clone.__dict__.update(op.__dict__, graph=copy, outputs=tuple([x.duplicate(clone) for x in op.outputs]))
            if op.bodies():
                clone.__dict__.update(
                    {key: x.duplicate() for key, x in op.attributes().items() if isinstance(x, Graph)}
                )
        for op, clone in clones.items():
            clone.inputs = [clones[x.producer].outputs[x.index] for x in op.inputs]
            for old, new in zip(op.outputs, clone.outputs, strict=True):
                new.uses = {(clones[consumer], port): None for consumer, port in old.uses}
        copy._node.update({clones[op]: dict(data) for op, data in self._node.items()})
        copy.parameters, copy.results = ([clones[op] for op in ops] for ops in (self.parameters, self.results))
        copy.conversion_parameters = dict(self.conversion_parameters)
        return copy

    def add(self, op: Op) -> None:
        self._node[op] = {}
        self._order = self._adj.last = self._pred.last = None
        for port, value in enumerate(op.inputs):
            self._connect(value, op, port)

    def set_input(self, op: Op, port: int, value: Value) -> None:
        del op.inputs[port].uses[op, port]
        op.inputs[port] = value
        self._connect(value, op, port)

    def replace(self, old: Value, new: Value) -> None:
        """Make every consumer of `old` use the equal value `new`, which also takes over its names."""
        assert old.dtype == new.dtype and old.rank == new.rank, f"{new} cannot replace {old}"
        if old is new:
            return
        for op, port in list(old.uses):
            self.set_input(op, port, new)
        if len(old.names) > len(new.names):  # moving the shorter list keeps a long chain of replacements linear
            old.names, new.names = new.names, old.names
        new.names += old.names
        new.permuted_names += old.permuted_names
        old.names, old.permuted_names = [], ()

    def remove(self, op: Op) -> None:
        """Remove an op that has no consumers, pinned or not."""
        assert not _has_consumers(op), f"{op} still has consumers"
        for port, value in enumerate(op.inputs):
            del value.uses[op, port]
        del self._node[op]
        self._adj.last = self._pred.last = None
        if op.pinned:
            for io_ops in self.parameters, self.results:
                if op in io_ops:
                    io_ops.remove(op)

    def remove_dead(self, candidates: Iterable[Op] | None = None) -> list[Value]:
        """Remove the dead ops among the candidates (by default, all). Returns the values that lost a consumer."""
        if candidates is None:
            candidates = [op for op in self._node if not _has_consumers(op)]
        pending, released = list(candidates), list[Value]()
        while pending:
            op = pending.pop()
            if op in self._node and not op.pinned and not _has_consumers(op):
                self.remove(op)
                released += op.inputs
                pending += [value.producer for value in op.inputs]
        return released

    def _connect(self, value: Value, op: Op, port: int) -> None:
        if value.producer not in self._node:
            assert value.tensor is not None, f"{value} belongs to another graph"
            self._node[value.producer] = {}
        value.uses[op, port] = self._order = self._adj.last = self._pred.last = None

    def _sorted(self) -> list[Op]:
        snapshot = Dependencies(self._node)
        try:
            return list(nx.topological_sort(snapshot))
        except nx.NetworkXUnfeasible:
            cycle = " -> ".join(repr(producer) for producer, *_ in nx.find_cycle(self))
        finally:
            snapshot.__dict__.clear()  # networkx's cached views refer back to it, and the collector is paused
        way_out = "A rewrite rule must not replace an op with a value that depends on that op."
        raise ConversionError(f"The graph has a cycle: {cycle}.", way_out)


def _has_consumers(op: Op) -> bool:
    for value in op.outputs:  # noqa: SIM110 (a generator would take three times as long)
        if value.uses:
            return True
    return False


def needed_by(values: Iterable[Value], known: set[Op] | None = None) -> set[Op]:
    """The ops on which these values depend, added to `known`."""
    found, pending = set() if known is None else known, [value.producer for value in values]
    while pending:
        if (op := pending.pop()) not in found:
            found.add(op)
            pending += [value.producer for value in op.inputs]
    return found
