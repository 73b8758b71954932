"""Turns TensorFlow 1's frames and Switch/Merge into While, If and Case nodes, so that translation never sees a cycle.

Nothing is copied: the new nodes hold Functions over the same graph, whose arguments are the tensors that cross into
their region. Inside a region, Switch and Enter just pass their input on.
"""

from __future__ import annotations

import itertools
from collections.abc import Collection, Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mo.errors import ModelError
from mo.front.tf.graph.graph import MERGES, NEXT_ITERATIONS, Function, SourceGraph
from mo.front.tf.graph.node import SourceNode, TensorRef

_SWITCHES = ("Switch", "RefSwitch", "_SwitchN")
_ENTERS = ("Enter", "RefEnter")
_EXITS = ("Exit", "RefExit")


class _Guard(NamedTuple):
    """A condition under which a node runs: branch `number` of `predicate`, or a frame nested `number` deep."""

    predicate: TensorRef | str
    number: int


class _Region(NamedTuple):
    members: set[str]
    inputs: dict[TensorRef, None]  # an ordered set of the outer tensors that it reads
    controls: dict[str, None]


def schedule(
    graph: SourceGraph,
    outputs: Sequence[TensorRef],
    feeds: Container[TensorRef] = (),
    effects: Sequence[str] = (),
    members: Collection[str] | None = None,
) -> list[SourceNode]:
    """The nodes to translate, in order. `members` limits control edges to a region that is structured already."""
    order = graph.ordered(outputs, feeds, effects, graph.nodes if members is None else members)
    if members is None and any(node.op in MERGES for node in order):
        _Structurer(graph, feeds, order).run()
        return graph.ordered(outputs, feeds, effects, graph.nodes)
    return order


class _Structurer:
    def __init__(self, graph: SourceGraph, feeds: Container[TensorRef], order: Sequence[SourceNode]) -> None:
        self.graph, self.nodes, self.feeds, self.order = graph, graph.nodes, feeds, order
        self.guards: dict[str, frozenset[_Guard]] = {}
        self.read = {ref for node in order for ref in node.inputs}

    def run(self) -> None:
        loops: dict[str, list[SourceNode]] = {}  # the Exits, by their LoopCond
        merges: dict[tuple[frozenset[_Guard], TensorRef], list[SourceNode]] = {}
        for node in self.order:
            self.guards[node.name] = self._own_guards(node)
            if node.op in _EXITS and (switch := self._input(node, 0, _SWITCHES)):
                if condition := self._input(switch, 1, ["LoopCond"]):
                    loops.setdefault(condition.name, []).append(node)
            elif node.op in MERGES and not self._is_loop_merge(node) and (predicate := self._predicate(node)):
                merges.setdefault((self.guards[node.name], predicate), []).append(node)
        # Innermost first, so that a region holds only plain nodes by the time it is gathered.
        work: list[tuple[int, TensorRef | str, list[SourceNode]]] = [
            *((len(self.guards[condition]), condition, exits) for condition, exits in loops.items()),
            *((len(guards) + 1, predicate, group) for (guards, predicate), group in merges.items()),
        ]
        for _, key, nodes in sorted(work, key=lambda entry: -entry[0]):
            if isinstance(key, str):
                self._make_while(self.nodes[key], nodes)
            else:
                for group in self._connected(key, nodes):
                    self._make_conditional(key, group)

    def _input(self, node: SourceNode, port: int, ops: Container[str]) -> SourceNode | None:
        producer = self.nodes.get(node.inputs[port].node) if port < len(node.inputs) else None
        return producer if producer and producer.op in ops and node.inputs[port] not in self.feeds else None

    def _is_loop_merge(self, node: SourceNode) -> bool:
        return node.op in MERGES and any(self._input(node, port, NEXT_ITERATIONS) for port in range(len(node.inputs)))

    def _guards_of(self, ref: TensorRef) -> frozenset[_Guard]:
        if ref in self.feeds or ref.node not in self.guards:
            return frozenset()
        node, guards = self.nodes[ref.node], self.guards[ref.node]
        if node.op in _SWITCHES and ref.port >= 0 and node.inputs[1:] and not self._input(node, 1, ["LoopCond"]):
            return guards | {_Guard(self._source(node.inputs[1]), ref.port)}
        return guards

    def _source(self, ref: TensorRef) -> TensorRef:
        """One predicate reaches its Switches through different Identities."""
        while ref not in self.feeds and (node := self.nodes[ref.node]).op == "Identity" and len(node.inputs) == 1:
            if self.guards.get(node.name) != self._guards_of(node.inputs[0]):
                break
            ref = node.inputs[0]
        return ref

    def _own_guards(self, node: SourceNode) -> frozenset[_Guard]:
        inherited = [self._guards_of(ref) for ref in node.inputs]
        if node.op in MERGES and inherited and not self._is_loop_merge(node):
            return frozenset.intersection(*inherited)
        guards = frozenset[_Guard]().union(*inherited, *(self.guards.get(name, ()) for name in node.controls))
        if node.op in _ENTERS:
            return guards | {_Guard(node.text("frame_name", ""), len(_frames(guards)))}
        return guards - set(_frames(guards)[-1:]) if node.op in _EXITS else guards

    def _branches(self, merge: SourceNode, predicate: TensorRef) -> list[TensorRef] | None:
        """A Merge's inputs in the order of the predicate's branches, if each branch has just one."""
        numbers = [[g.number for g in self._guards_of(ref) if g.predicate == predicate] for ref in merge.inputs]
        if len(numbers) < 2 or sorted(numbers) != [[n] for n in range(len(numbers))]:
            return None
        return [ref for _, ref in sorted(zip(numbers, merge.inputs, strict=True))]

    def _predicate(self, merge: SourceNode) -> TensorRef | None:
        own = self._guards_of(merge.inputs[0]) - self.guards[merge.name] if merge.inputs else ()
        candidates = sorted(guard.predicate for guard in own if isinstance(guard.predicate, TensorRef))
        return next((predicate for predicate in candidates if self._branches(merge, predicate)), None)

    def _region(self, guard: _Guard, results: Iterable[TensorRef], region: _Region | None = None) -> _Region:
        """The nodes under `guard` that `results` need. A loop's Merges are members, but what feeds them is not."""
        region = region or _Region(set(), {}, {})
        pending = list(results)[::-1]
        while pending:
            ref = pending.pop()
            if guard not in self._guards_of(ref):
                if ref.port >= 0:
                    region.inputs[ref] = None
                elif ref.node in self.guards:
                    region.controls[ref.node] = None
            elif ref.node not in region.members:
                region.members.add(ref.node)
                node = self.nodes[ref.node]
                if not self._is_loop_merge(node):
                    pending += [*(TensorRef(name, -1) for name in node.controls), *reversed(node.inputs)]
        return region

    def _connected(self, predicate: TensorRef, merges: list[SourceNode]) -> list[list[SourceNode]]:
        """Merges that share work belong to one conditional. Others of the same predicate may feed each other."""
        from networkx.utils import UnionFind  # slow to import, and only TensorFlow 1's conditionals need it

        joined = UnionFind(merge.name for merge in merges)
        owners: dict[str, str] = {}
        for merge in merges:
            pending = [(ref, _Guard(predicate, n)) for n, ref in enumerate(self._branches(merge, predicate) or ())]
            while pending:
                ref, guard = pending.pop()
                if ref in self.feeds or guard not in self.guards.get(ref.node, ()):
                    continue
                if ref.node in owners:
                    joined.union(merge.name, owners[ref.node])
                else:
                    owners[ref.node] = merge.name
                    pending += [(operand, guard) for operand in self.nodes[ref.node].inputs]
        groups: dict[str, list[SourceNode]] = {}
        for merge in merges:
            groups.setdefault(joined[merge.name], []).append(merge)
        return list(groups.values())

    def _make_conditional(self, predicate: TensorRef, merges: list[SourceNode]) -> None:
        columns: list[list[TensorRef]] = []  # for each output, its tensor in each branch
        ports: list[list[int]] = []
        for merge in merges:
            branches = self._branches(merge, predicate) or []
            ports.append([len(columns)])
            columns.append(branches)
            if TensorRef(merge.name, 1) in self.read:  # which input was taken
                ports[-1].append(len(columns))
                columns.append([self._number(merge.inputs.index(ref), merge) for ref in branches])
        results = [list(row) for row in zip(*columns, strict=True)]
        regions = [self._region(_Guard(predicate, n), row) for n, row in enumerate(results)]
        inputs = list(dict.fromkeys(itertools.chain(*(region.inputs for region in regions))))
        functions = [Function(self.graph, inputs, row, [], r.members) for row, r in zip(results, regions, strict=True)]
        many = any(self.nodes[name].op == "_SwitchN" and self._source(self.nodes[name].inputs[1]) == predicate
                   for region in regions for name in region.members)  # fmt: skip
        attrs = {"branches": functions} if many else {"else_branch": functions[0], "then_branch": functions[1]}
        controls = [name for region in regions for name in region.controls]
        node = self._add("Case" if many else "If", merges[0], [predicate, *inputs], controls, attrs)
        for merge, own in zip(merges, ports, strict=True):
            self._forward(merge, [TensorRef(node.name, port) for port in own])

    def _make_while(self, condition: SourceNode, exits: list[SourceNode]) -> None:
        frames = _frames(self.guards[condition.name])
        if not frames:
            raise ModelError("this loop condition is in no frame.").at(condition.name, condition.op)
        leaving = [self.nodes[node.inputs[0].node].inputs[0] for node in exits]
        region = self._region(frames[-1], [TensorRef(condition.name), *leaving])
        variables: dict[str, tuple[TensorRef, TensorRef]] = {}  # for each Merge, its first value and its next
        while found := sorted(n for n in region.members if n not in variables and self._is_loop_merge(self.nodes[n])):
            variables |= {name: self._initial_and_next(self.nodes[name]) for name in found}
            self._region(frames[-1], [variables[name][1] for name in found], region)
        entering = self._region(frames[-1], [first for first, _ in variables.values()])
        if any(ref.node not in variables for ref in leaving):
            raise ModelError("a value leaves this loop without being one of its variables.").at(condition.name)

        arguments = [*map(TensorRef, variables), *region.inputs]
        next_values = [*(next_value for _, next_value in variables.values()), *region.inputs]
        attrs = {
            "cond": Function(self.graph, arguments, [TensorRef(condition.name)], [], region.members),
            "body": Function(self.graph, arguments, next_values, [], region.members),
        }
        inputs = [*(self.nodes[first.node].inputs[0] for first, _ in variables.values()), *region.inputs]
        node = self._add("While", exits[0], inputs, [*region.controls, *entering.controls], attrs)
        for exit_node, ref in zip(exits, leaving, strict=True):
            self._forward(exit_node, [TensorRef(node.name, arguments.index(TensorRef(ref.node)))])

    def _initial_and_next(self, merge: SourceNode) -> tuple[TensorRef, TensorRef]:
        ports = range(len(merge.inputs))
        first = [merge.inputs[port] for port in ports if self._input(merge, port, _ENTERS)]
        next_value = [merge.inputs[port] for port in ports if self._input(merge, port, NEXT_ITERATIONS)]
        if not len(first) == len(next_value) == 1:
            raise ModelError("a loop variable needs one Enter and one NextIteration.").at(merge.name, merge.op)
        return first[0], next_value[0]

    def _number(self, number: int, merge: SourceNode) -> TensorRef:
        name = self.graph.unused_name(f"{merge.name}/index")
        return TensorRef(self.graph.add(SourceNode.constant(name, np.array(number, np.int32))).name)

    def _add(
        self, op: str, replaced: SourceNode, inputs: list[TensorRef], controls: list[str], attrs: dict
    ) -> SourceNode:
        name = self.graph.unused_name(f"{replaced.name.rpartition('/')[0] or replaced.name}/{op}")
        self.guards[name] = self.guards[replaced.name]
        return self.graph.add(SourceNode(name, op, inputs, controls, attrs))

    def _forward(self, replaced: SourceNode, refs: list[TensorRef]) -> None:
        self.nodes[replaced.name] = SourceNode(replaced.name, "IdentityN", refs, attrs={"T": len(refs)})


def _frames(guards: Iterable[_Guard]) -> list[_Guard]:
    """Outermost first."""
    return sorted((guard for guard in guards if isinstance(guard.predicate, str)), key=lambda guard: guard.number)
