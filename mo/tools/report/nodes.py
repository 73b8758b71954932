"""A converted or a source graph, as the list of nodes that the page draws."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NotRequired, TypedDict

import networkx as nx

from mo.back.ir.names import LayerNames, given_names, tensor_names
from mo.errors import ConversionError
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.graph.node import SourceNode
from mo.ir.dump import attribute_text, constant_text
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import shape_text, type_name
from mo.ir.value import Value
from mo.middle.provenance import fused_origins
from mo.ops.parameter import Parameter, Result
from mo.tools.report.bodies import connect_body

_LONGEST_ATTRIBUTE = 200


class Output(TypedDict):
    type: str  # empty if it is unknown
    names: list[str]
    permuted: list[tuple[str, list[int]]]


class Node(TypedDict):
    name: str
    type: str
    scope: str
    sources: list[str]  # the source nodes that a layer stands for
    role: str  # "input", "output" or "layer"
    inputs: list[tuple[int, int] | str]  # a node's number and its port, or the text of a constant
    outputs: list[Output]
    attributes: dict[str, str]
    layer: NotRequired[str]  # a port's layer in the IR, if that has another name
    refused: NotRequired[bool]
    left_out: NotRequired[bool]  # by the suggested cut
    body: NotRequired[tuple[int, str]]  # the number of the Loop or If that it is in, and which body
    use: NotRequired[str]  # what a Parameter or Result is to its Loop, such as "carried"
    port: NotRequired[int]  # the output of the Loop or If that a Result sets


def converted_nodes(root: Graph) -> list[Node]:
    """The layers under the names that the IR gives them. Constants are shown on their consumers."""
    nodes: list[Node] = []
    given = given_names(root)
    graphs: list[tuple[Graph, tuple[int, str] | None]] = [(root, None)]
    numbers: dict[Op, int] = {}
    for graph, body in graphs:
        inner = [op for op in graph.ordered() if not isinstance(op, Parameter | Result)]
        ops = [*graph.parameters, *inner, *graph.results]
        layer_names, port_names = LayerNames(ops, given), tensor_names(graph, ops, given)
        for op in ops:
            name = layer_names.of(op)
            if op.outputs and op.output.tensor is not None:
                continue
            numbers[op] = len(nodes)
            nodes.append(_layer(op, name, numbers, port_names))
            if body:
                nodes[-1]["body"] = body
            elif isinstance(op, Parameter | Result) and op.names and op.names[0] not in (name, f"{name}:0"):
                nodes[-1].update({"name": op.names[0], "layer": name})
            graphs += [
                (value, (numbers[op], field)) for field, value in op.attributes().items() if isinstance(value, Graph)
            ]
    for op, number in numbers.items():
        for graph in op.bodies():
            connect_body(op, nodes[number], graph, nodes, numbers)
    return nodes


def _layer(op: Op, name: str, numbers: dict[Op, int], port_names: dict[Value, list[str]]) -> Node:
    is_io = isinstance(op, Parameter | Result)
    return Node(
        name=name,
        type=op.type_name,
        scope="" if is_io else op.origin.rpartition("/")[0],
        sources=_sources(op),
        role="layer" if not is_io else "input" if op.outputs else "output",
        inputs=[(numbers[x.producer], x.index) if x.tensor is None else constant_text(x) for x in op.inputs],
        outputs=[
            Output(
                type=str(value.type),
                names=list(dict.fromkeys([*port_names.get(value, ()), *value.names])),
                permuted=[(tensor, list(map(int, order))) for tensor, order in value.permuted_names],
            )
            for value in op.outputs
        ],
        attributes={
            field: attribute_text(value)[:_LONGEST_ATTRIBUTE]
            for field, value in op.attributes().items()
            if not isinstance(value, Graph) and value is not None
        },
    )


def _sources(op: Op) -> list[str]:
    """Constants are not drawn, so the nodes that were folded into one are listed on its consumers."""
    folded = [name for x in op.inputs if x.tensor is not None for name in fused_origins(x.producer)]
    return [name for name in dict.fromkeys([*folded, *fused_origins(op), op.origin]) if name]


def source_nodes(graph: SourceGraph) -> list[Node]:
    """TensorFlow's nodes. The graph may be malformed: that can be why it does not convert."""
    dependencies = nx.DiGraph()
    dependencies.add_nodes_from(graph.nodes)
    dependencies.add_edges_from(
        (name, x.node) for name, node in graph.nodes.items() for x in node.inputs if x.node in dependencies
    )
    ordered = [graph.nodes[name] for name in nx.dfs_postorder_nodes(dependencies)]
    drawn = [node for node in ordered if node.op != "Const" or not dependencies.in_degree(node.name)]
    numbers = {node.name: number for number, node in enumerate(drawn)}

    def operand(name: str, port: int) -> tuple[int, int] | str:
        if name in numbers:
            return numbers[name], port
        return f"{name} {_stated_type(graph.nodes[name])}" if name in graph.nodes else f"{name} (not in the graph)"

    return [
        Node(
            name=node.name,
            type=node.op,
            scope=node.name.rpartition("/")[0],
            sources=[],
            role="input" if node.op == "Placeholder" else "layer",
            inputs=[operand(*ref) for ref in node.inputs],
            outputs=[Output(type=text, names=[], permuted=[]) for text in _stated_types(node)],
            attributes=dict(_plain_attributes(node)),
        )
        for node in drawn
    ]


def _stated_type(node: SourceNode) -> str:
    return "".join(_stated_types(node)[:1])


def _stated_types(node: SourceNode) -> list[str]:
    """What the file says of a node's outputs. Nothing is inferred."""
    try:
        if node.op == "Const":
            dims = [dim.size for dim in node.attr("value").tensor_shape.dim]
            return [type_name(node.dtype("dtype")) + shape_text(dims)]
        if node.op == "Placeholder":
            return [type_name(node.dtype("dtype")) + _stated_shape(node.shape("shape"))]
        return list(map(_stated_shape, node.shapes("_output_shapes")))
    except (ConversionError, AttributeError):  # an attribute is missing, or of another kind
        return []


def _stated_shape(shape: tuple[int | None, ...] | None) -> str:
    return "" if shape is None else f"[{','.join('?' if size is None else str(size) for size in shape)}]"


def _plain_attributes(node: SourceNode) -> Iterator[tuple[str, str]]:
    """Numbers, strings and lists of them. Tensors are left unread."""
    stated: Any = node.node_def.attr if node.node_def else {}
    for name in sorted(stated):
        kind = stated[name].WhichOneof("value")
        if not name.startswith("_") and (kind in ("s", "i", "f", "b") or (kind == "list" and stated[name].list.i)):
            yield name, str(node.attr(name))[:_LONGEST_ATTRIBUTE]
