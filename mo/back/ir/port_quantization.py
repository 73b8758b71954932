"""The scales and zero points of the inputs and outputs, in the IR's rt_info. A port goes by its position."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mo.ir.graph import Graph
from mo.ops.parameter import Parameter, Result

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


def _ports(graph: Graph) -> Iterator[tuple[str, Parameter | Result]]:
    for kind, ops in ("input", graph.parameters), ("output", graph.results):
        yield from ((f"{kind}_{n}", op) for n, op in enumerate(ops) if isinstance(op, Parameter | Result))


def quantization_xml(graph: Graph) -> str:
    entries = "".join(
        f'<{tag}><scale value="{op.quantization[0]}"/><zero_point value="{op.quantization[1]}"/></{tag}>\n'
        for tag, op in _ports(graph)
        if op.quantization
    )
    return entries and f"<quantization>\n{entries}</quantization>\n"


def read_quantization(net: Element, graph: Graph) -> None:
    for tag, op in _ports(graph):
        if fields := {field.tag: field.attrib["value"] for field in net.iterfind(f"rt_info/quantization/{tag}/*")}:
            op.quantization = float(fields["scale"]), int(fields["zero_point"])
