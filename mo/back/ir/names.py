"""Names for the layers and tensors of one graph."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.value import Value
from mo.ops.const import Const
from mo.ops.parameter import Parameter, Result
from mo.ops.shape import Transpose

_TEMPORARY = "/tmp_"


def given_names(graph: Graph) -> dict[str, Op]:
    """The names that the user gave to ports, each with the one layer that may bear it. All else yields them."""
    ends = [op for op in graph.parameters + graph.results if isinstance(op, Parameter | Result) and op.source_names]
    return {op.names[0]: op if isinstance(op, Parameter) else op.x.producer for op in ends}


class LayerNames:
    """The last layer of a source node has the node's name, and the others are marked as its temporaries."""

    def __init__(self, ops: Sequence[Op], given: Mapping[str, Op]) -> None:
        self._owners = {op.origin: op for op in ops if not isinstance(op, Result) and not _only_serves(op)}
        self._owners |= {op.origin: op for op in reversed(ops) if isinstance(op, Parameter)}
        self._given = given
        self._taken = {*self._owners, *given}
        self._serials: dict[str, int] = {}

    def of(self, op: Op) -> str:
        """Ask once for each op."""
        if isinstance(op, Parameter) and op.source_names:
            return op.names[0]
        if op.origin and self._owners.get(op.origin) is op:
            return op.origin if self._given.get(op.origin, op) is op else self.unique(op.origin)
        if isinstance(op, Result) and op.names:
            return self.unique(f"{op.names[0]}/result")
        return self.unique(f"{op.origin}{_TEMPORARY}{op.type_name}")

    def unique(self, wish: str) -> str:
        name = wish
        while name in self._taken:
            self._serials[wish] = self._serials.get(wish, 0) + 1
            name = f"{wish}_{self._serials[wish]}"
        self._taken.add(name)
        return name


def _only_serves(op: Op) -> bool:
    """Whether it is an operand made for its node. It may outlast a node that is fused, but is not that node."""
    if not isinstance(op, Const | Transpose) or op.output.names or _TEMPORARY in op.origin:
        return False
    return any(not isinstance(consumer, Result) for consumer in op.output.consumers)


def tensor_names(graph: Graph, ops: Sequence[Op], reserved: Iterable[str] = ()) -> dict[Value, list[str]]:
    """An input or output has only the names that callers know it by. An inner tensor has its source names."""
    names: dict[Value, list[str]] = {}
    for op in graph.parameters + graph.results:
        if isinstance(op, Parameter | Result) and op.names:
            given = names.setdefault(op.output if isinstance(op, Parameter) else op.x, [])
            given += [name for name in op.names if name not in given]
    taken = {name for given in names.values() for name in given}.union(reserved)
    for op in ops:
        for value in op.outputs:
            if value.names and value not in names:
                names[value] = [name for name in dict.fromkeys(value.names) if name not in taken]
                taken.update(value.names)
    return names


def first_names(path: str) -> set[str]:
    """The first name of each tensor in an .xml file. OpenVINO reads a tensor's names as a set."""
    from xml.etree import ElementTree

    try:
        ports = ElementTree.parse(path).iterfind("layers/layer/output/port[@names]")
    except ElementTree.ParseError:  # OpenVINO's parser is more lenient, and any of a tensor's names will serve
        return set()
    return {re.split(r"(?<!\\),", port.attrib["names"])[0].replace("\\,", ",") for port in ports}
