"""The .xml file, built as escaped strings: ElementTree takes thirty times as long."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mo import __version__
from mo.back.ir.names import LayerNames, given_names, tensor_names
from mo.back.ir.port_quantization import quantization_xml
from mo.back.ir.weights import Entry
from mo.errors import UnsupportedError
from mo.ir.dims import Sym
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import DType, f16, type_name
from mo.ir.value import Value
from mo.ops.const import Const
from mo.ops.control import If, Loop
from mo.ops.parameter import Parameter, Result
from mo.ops.tokenizers import RegexNormalization

# Of what we write within IR version 11. A file without the mark is version 1, whose string constants end in a NUL.
# Version 3 adds the quantisation of ports.
FORMAT_VERSION = 3

PRECISIONS = {
    "f16": "FP16", "f32": "FP32", "f64": "FP64", "bf16": "BF16", "boolean": "BOOL", "string": "STRING",
    "i8": "I8", "i16": "I16", "i32": "I32", "i64": "I64", "u8": "U8", "u16": "U16", "u32": "U32", "u64": "U64",
}  # fmt: skip

_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_BY_ROWS = ' axis="0" start="0" end="-1" stride="1" part_size="1"'
_DECOMPRESSION = '<rt_info><attribute name="decompression" version="0"/></rt_info>'


def escape(text: str) -> str:
    """For an attribute. A character that XML cannot hold at all is escaped as Python would."""
    if text.isprintable() and _ESCAPES.keys().isdisjoint(text):
        return text
    return "".join(_ESCAPES.get(char) or (char if _is_xml(char) else ascii(char)[1:-1]) for char in text)


def _is_xml(char: str) -> bool:
    return char >= " " and not "\ud800" <= char <= "\udfff" and char not in "\ufffe\uffff"


def document(graph: Graph, name: str, entries: Mapping[Op, Entry]) -> Iterator[str]:
    yield f'<?xml version="1.0" encoding="UTF-8"?>\n<net name="{escape(name)}" version="11">\n'
    yield from _Section(graph, entries, given_names(graph)).text()
    yield f'<rt_info>\n<MO_version value="{__version__}"/>\n<MO_format_version value="{FORMAT_VERSION}"/>\n'
    if graph.conversion_parameters:
        entries_text = "".join(
            f'<{flag} value="{escape(text)}"/>\n' for flag, text in graph.conversion_parameters.items()
        )
        yield f"<conversion_parameters>\n{entries_text}</conversion_parameters>\n"
    yield quantization_xml(graph)
    yield "</rt_info>\n</net>\n"


def attribute_text(value: Any) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, np.dtype):
        return type_name(value)
    if isinstance(value, tuple | list):
        return ",".join(map(attribute_text, value))
    return escape(value) if isinstance(value, str) else str(value)


def _precision(dtype: DType, op: Op) -> str:
    if (precision := PRECISIONS.get(type_name(dtype))) is None:
        error = UnsupportedError(
            f"IR has no tensors of type {type_name(dtype)}.", "Cut it off with --input or --output."
        )
        raise error.at(op.origin)
    return precision


class _Section:
    """The layers and edges of one graph."""

    def __init__(self, graph: Graph, entries: Mapping[Op, Entry], given: Mapping[str, Op]) -> None:
        self.entries, self.given = entries, given
        # The order of the Parameters and of the Results in the file is that of the model's inputs and outputs.
        inner = [op for op in graph.ordered() if not isinstance(op, Parameter | Result)]
        self.ops = [*graph.parameters, *inner, *graph.results]
        self.layer_names, self.tensor_names = LayerNames(self.ops, given), tensor_names(graph, self.ops, given)
        ends = [op for op in reversed(self.ops) if isinstance(op, Parameter | Result) and op.layout]
        self.layouts = {op.x if isinstance(op, Result) else op.output: op.layout for op in ends}
        self.ids = {op: number for number, op in enumerate(self.ops)}
        self.spare_id = len(self.ops)
        self.edges: list[str] = []
        self._ports: dict[tuple[Any, ...], str] = {}

    def text(self) -> Iterator[str]:
        yield "<layers>\n"
        yield from map(self._layer, self.ops)
        yield "</layers>\n<edges>\n"
        yield "".join(self.edges)
        yield "</edges>\n"

    def _layer(self, op: Op) -> str:
        name, number = self.layer_names.of(op), self.ids[op]
        if isinstance(op, Const):
            return self._constant(op, name)
        for port, value in enumerate(op.inputs):
            self._edge(self.ids[value.producer], self._output_port(value), number, port)
        attributes, extra = op.attributes(), ""
        if isinstance(op, Parameter):
            attributes = {"shape": op.shape, "element_type": op.element_type}
        elif isinstance(op, Result):
            attributes = {}
        elif isinstance(op, Loop | If):
            attributes, extra = {}, self._loop(op) if isinstance(op, Loop) else self._if(op)
        inputs = [self._port(port, value, value.dtype) for port, value in enumerate(op.inputs)]
        outputs = [self._port(len(inputs) + value.index, value, value.dtype, named=True) for value in op.outputs]
        return _layer(number, name, op.type_name, version_of(op), attributes, inputs, outputs, extra)

    def _constant(self, op: Const, name: str) -> str:
        """A compressed constant is an FP16 one and a Convert, which OpenVINO recognises by its rt_info."""
        entry, value, number = self.entries[op], op.output, self.ids[op]
        dtype = f16 if entry.compressed else value.dtype
        data = {"element_type": dtype, "shape": value.shape, "offset": entry.offset, "size": entry.size}
        if not entry.compressed:
            return _layer(number, name, "Const", "opset1", data, [], [self._port(0, value, dtype, named=True)])
        self.spare_id += 1
        self._edge(self.spare_id, 0, number, 0)
        port, restored = self._port(0, value, f16), self._port(1, value, value.dtype, named=True)
        stored = _layer(
            self.spare_id, self.layer_names.unique(f"{name}/tmp_compressed"), "Const", "opset1", data, [], [port]
        )
        return stored + _layer(
            number, name, "Convert", "opset1", {"destination_type": value.dtype}, [port], [restored], _DECOMPRESSION
        )

    def _if(self, op: If) -> str:
        maps, bodies = "", ""
        for side, graph in ("then", op.then_body), ("else", op.else_body):
            body = _Section(graph, self.entries, self.given)
            ports = [body.port_entry("input", 1 + n, inner) for n, inner in enumerate(graph.parameters)]
            ports += [body.port_entry("output", n, inner) for n, inner in enumerate(graph.results)]
            maps += f"<{side}_port_map>\n{''.join(ports)}</{side}_port_map>\n"
            bodies += f"<{side}_body>\n{''.join(body.text())}</{side}_body>\n"
        return maps + bodies

    def _loop(self, op: Loop) -> str:
        body = _Section(op.body, self.entries, self.given)
        condition, *results = op.body.results
        ports = [
            body.port_entry("input", 2 + n, inner, _BY_ROWS if 0 <= n - op.carried < op.sliced else "")
            for n, inner in enumerate(op.body.parameters)
        ]
        ports += [
            body.port_entry("output", len(op.inputs) + n, inner, _BY_ROWS if n >= op.carried else "")
            for n, inner in enumerate(results)
        ]
        ports.append(body.port_entry("output", -1, condition, ' purpose="execution_condition"'))
        back_edges = "".join(
            f'<edge from-layer="{body.ids[result]}" to-layer="{body.ids[parameter]}"/>\n'
            for result, parameter in zip(results[: op.carried], op.body.parameters, strict=False)
        )
        return (
            f"<port_map>\n{''.join(ports)}</port_map>\n<back_edges>\n{back_edges}</back_edges>\n"
            f"<body>\n{''.join(body.text())}</body>"
        )

    def port_entry(self, direction: str, outer_port: int, inner: Op, extra: str = "") -> str:
        return f'<{direction} external_port_id="{outer_port}" internal_layer_id="{self.ids[inner]}"{extra}/>\n'

    def _output_port(self, value: Value) -> int:
        op = value.producer
        return int(self.entries[op].compressed) if isinstance(op, Const) else len(op.inputs) + value.index

    def _edge(self, source: int, source_port: int, target: int, target_port: int) -> None:
        self.edges.append(
            f'<edge from-layer="{source}" from-port="{source_port}" to-layer="{target}" to-port="{target_port}"/>\n'
        )

    def _port(self, number: int, value: Value, dtype: DType, named: bool = False) -> str:
        key = (dtype, value.shape)
        if (rest := self._ports.get(key)) is None:
            sizes = "".join(f"<dim>{-1 if isinstance(dim, Sym) else dim}</dim>" for dim in value.shape)
            rest = self._ports[key] = f'precision="{_precision(dtype, value.producer)}">{sizes}</port>'
        if named and (layout := self.layouts.get(value)):  # OpenVINO reads it from the tensor, not from the layer
            label = f'<rt_info><attribute name="layout" version="0" layout="{escape(layout)}"/></rt_info>'
            rest = f"{rest.removesuffix('</port>')}{label}</port>"
        if named and (names := self.tensor_names.get(value)):
            return f'<port id="{number}" names="{_name_list(names)}" {rest}'
        return f'<port id="{number}" {rest}'


def _name_list(names: Iterable[str]) -> str:
    return escape(",".join(name.replace(",", "\\,") for name in names))


def version_of(op: Op) -> str:
    version = "extension" if isinstance(op, RegexNormalization) else op.version()
    return version if isinstance(version, str) else f"opset{version}"


def _layer(
    number: int,
    name: str,
    kind: str,
    version: str,
    attributes: Mapping[str, Any],
    inputs: Sequence[str],
    outputs: Sequence[str],
    extra: str = "",
) -> str:
    data = "".join([f' {key}="{attribute_text(value)}"' for key, value in attributes.items() if value is not None])
    return (
        f'<layer id="{number}" name="{escape(name)}" type="{kind}" version="{version}">\n'
        + (f"\t<data{data}/>\n" if data else "")
        + (f"\t<input>{''.join(inputs)}</input>\n" if inputs else "")
        + (f"\t<output>{''.join(outputs)}</output>\n" if outputs else "")
        + (f"\t{extra}\n" if extra else "")
        + "</layer>\n"
    )
