"""Reads back the IR that `mo.back.ir.writer` writes. The files are untrusted, and the weights stay on disk.

Each tensor gets the type that the file states for it; `mo.ops.replay` infers them anew. A layer's name is its `origin`.
"""

from __future__ import annotations

import contextlib
import math
import os
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import networkx as nx
import numpy as np

from mo.back.ir.opsets import foreign, op_of
from mo.back.ir.port_quantization import read_quantization
from mo.back.ir.strings import unpack_strings
from mo.back.ir.xml_writer import FORMAT_VERSION, PRECISIONS
from mo.errors import ConversionError, ModelError, OptionError
from mo.ir.dims import unknown
from mo.ir.graph import Graph
from mo.ir.mapped import map_file
from mo.ir.op import Op
from mo.ir.tensor import Stored, Tensor, Widened
from mo.ir.types import TensorType, f16, f32, static, string, type_named
from mo.ir.value import Value
from mo.ops.control import If, Loop
from mo.ops.emitter import Emitter
from mo.ops.movement import Split
from mo.ops.parameter import Parameter, Result
from mo.options.grammar import parse_shape

_TYPE_NAMES = {precision: name for name, precision in PRECISIONS.items()}
_BY_ROWS = {"axis": "0", "start": "0", "end": "-1", "stride": "1", "part_size": "1"}
_MOST_NESTING = 64
_AGAIN = "Convert the model again."


def read_ir(xml_path: str | os.PathLike[str]) -> Graph:
    """The graph in an .xml file and the .bin beside it."""
    path = Path(xml_path)
    net = _parsed(path)
    if net.tag != "net" or net.get("version") != "11":
        raise ModelError(f"{path} is not OpenVINO IR of version 11.", "Give the .xml file that mo wrote.")
    with _damage_reported(path):
        graph = _Section(net, path, _Weights(path.with_suffix(".bin"), _format_version(net, path)), 0).graph
        read_quantization(net, graph)
    graph.conversion_parameters = {
        flag.tag: flag.get("value", "") for flag in net.iterfind("rt_info/conversion_parameters/*")
    }
    return graph


def _format_version(net: Element, path: Path) -> int:
    mark = net.find("rt_info/MO_format_version")
    version = 1 if mark is None else int(mark.attrib["value"])
    if version > FORMAT_VERSION:
        raise ModelError(f"{path} was written by a later release of mo, in its format {version}.", "Upgrade mo.")
    return version


def _parsed(path: Path) -> Element:
    def refuse_declarations(*_: object) -> None:
        raise ModelError(f"{path} has a DOCTYPE, which IR never has.", "Give the .xml file that mo wrote.")

    tree, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_declarations  # only there can entities be defined
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = tree.start, tree.end, tree.data
    try:
        with open(path, "rb") as file:
            parser.ParseFile(file)
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.", "Give the path of an IR's .xml file.") from error
    except (expat.ExpatError, LookupError, ValueError) as error:  # the last two for an unknown encoding
        raise ModelError(f"{path} is not well-formed XML ({error}).", "Give the .xml file that mo wrote.") from error
    return tree.close()


@contextlib.contextmanager
def _damage_reported(path: Path, layer: Element | None = None) -> Iterator[None]:
    try:
        try:
            yield
        except KeyError as error:
            raise ModelError(f"{path} is damaged: {error} is missing or unknown.", _AGAIN) from error
        except (ValueError, OverflowError, OptionError) as error:
            cause = error.cause if isinstance(error, OptionError) else str(error)
            raise ModelError(f"{path} is damaged: {cause.rstrip('.')}.", _AGAIN) from error
    except ConversionError as error:
        if layer is not None:
            error.at(layer.get("name", ""), layer.get("type"))
        raise


class _Weights:
    def __init__(self, path: Path, format_version: int) -> None:
        self.path, self.format_version = path, format_version
        self._bytes: memoryview | None = None  # a model without constants needs no .bin

    def tensor(self, data: dict[str, str]) -> Tensor:
        if self._bytes is None:
            self._bytes = map_file(self.path)
        dtype, shape = type_named(data["element_type"]), static(parse_shape(data["shape"]), "a constant's shape")
        offset, size, count = int(data["offset"]), int(data["size"]), math.prod(shape)
        if not 0 <= offset <= offset + size <= len(self._bytes):
            cause = f"it needs the bytes {offset} to {offset + size} of {self.path}, which has {len(self._bytes)}."
            raise ModelError(cause, "Keep the .xml with the .bin that was written beside it.")
        raw = self._bytes[offset : offset + size]
        if dtype == string:
            return Stored(np.array(unpack_strings(raw, count, self.format_version), object).reshape(shape))
        if size != count * dtype.itemsize:
            raise ValueError(f"{size} bytes cannot hold {TensorType(dtype, shape)}")
        return Stored(np.frombuffer(raw, np.uint8).view(dtype).reshape(shape))


class _Section:
    """The layers and edges of one graph."""

    def __init__(self, element: Element, path: Path, weights: _Weights, depth: int) -> None:
        if depth > _MOST_NESTING:
            raise ValueError(f"bodies are nested more than {_MOST_NESTING} deep")
        self.path, self.weights, self.depth = path, weights, depth
        self.emitter = Emitter()
        self.graph = self.emitter.graph
        listed = element.findall("layers/layer")
        self.layers = {layer.attrib["id"]: layer for layer in listed}
        edges = [edge.attrib for edge in element.iterfind("edges/edge")]
        self.sources = {(e["to-layer"], e["to-port"]): (e["from-layer"], e["from-port"]) for e in edges}
        if len(self.layers) != len(listed) or len(self.sources) != len(edges):
            raise ValueError("two layers have one id, or two edges end at one port")
        self.values: dict[tuple[str, str], Value] = {}
        self.layouts: dict[Value, str] = {}
        self.ends: dict[str, Op] = {}
        for number in self._order():
            with _damage_reported(path, self.layers[number]):
                self._add(number, self.layers[number])
        self.parameter_ids = [n for n in self.layers if isinstance(self.ends.get(n), Parameter)]
        self.result_ids = [n for n in self.layers if isinstance(self.ends.get(n), Result)]
        self.graph.parameters = [self.ends[n] for n in self.parameter_ids]
        self.graph.results = [self.ends[n] for n in self.result_ids]
        if not self.result_ids:
            raise ValueError("a graph has no Result layer")

    def _order(self) -> list[str]:
        links = nx.DiGraph()
        links.add_nodes_from(self.layers)
        links.add_edges_from((source, target) for (target, _), (source, _) in self.sources.items())
        if len(links) != len(self.layers):
            raise ValueError("an edge names a layer that does not exist")
        try:
            return list(nx.topological_sort(links))
        except nx.NetworkXUnfeasible:
            raise ValueError("its edges form a cycle") from None

    def _add(self, number: str, layer: Element) -> None:
        ends = [(number, port.attrib["id"]) for port in layer.iterfind("input/port")]
        if not all(self.sources.get(end) in self.values for end in ends):
            raise ValueError("an input of this layer is connected to nothing")
        inputs, ports = [self.values[self.sources[end]] for end in ends], layer.findall("output/port")
        if (tensor := self._constant(layer, inputs)) is not None:
            self.emitter.origin = layer.attrib["name"]
            outputs: tuple[Value, ...] = (self.emitter.const(tensor),)
        else:
            op = self._op(layer, inputs, ports)
            op.origin, op.graph = _origin(layer), self.graph
            types = [op.infer()] if isinstance(op, Parameter) else map(_port_type, ports)
            op.outputs = outputs = tuple(Value(op, index, *kind) for index, kind in enumerate(types))
            self.graph.add(op)
            if isinstance(op, Parameter | Result):
                self.ends[number] = op
        if len(outputs) != len(ports) or bool(ports) == (layer.get("type") == "Result"):
            raise ValueError(f"this layer cannot have {len(ports)} outputs")
        for value, port in zip(outputs, ports, strict=True):
            self.values[number, port.attrib["id"]] = value
            value.names = _port_names(port)
            if len(port) > value.rank and (layout := _port_layout(port)):
                self.layouts[value] = layout

    def _constant(self, layer: Element, inputs: list[Value]) -> Tensor | None:
        if layer.get("type") == "Const" and not inputs:
            return self.weights.tensor(_data(layer))
        if layer.get("type") == "Convert" and layer.find("rt_info/attribute[@name='decompression']") is not None:
            half = inputs[0].tensor if len(inputs) == 1 else None
            if half is None or half.dtype != f16 or type_named(_data(layer)["destination_type"]) != f32:
                raise foreign("it decompresses something other than an FP16 constant to FP32.")
            return Widened(half)
        return None

    def _op(self, layer: Element, inputs: list[Value], ports: list[Element]) -> Op:
        kind, version, data = layer.attrib["type"], layer.attrib["version"], _data(layer)
        match kind, version, len(inputs):
            case "Parameter", "opset1", 0 if len(ports) == 1:
                names = tuple(_port_names(ports[0])) or (() if self.depth else (layer.attrib["name"],))
                shape = parse_shape(data["shape"])
                return Parameter(type_named(data["element_type"]), shape, names, _port_layout(ports[0]))
            case "Result", "opset1", 1:
                return self._result(_origin(layer), inputs[0])
            case "If", "opset8", count if count >= 1:
                return self._if(layer, inputs, len(ports))
            case "Loop", "opset5", count if count >= 2:
                return self._loop(layer, inputs, len(ports))
        op = op_of(kind, version, data, inputs)
        if isinstance(op, Split) and op.num_splits != len(ports):
            raise ValueError(f"{op.num_splits} parts cannot be {len(ports)} outputs")
        return op

    def _result(self, own_name: str, value: Value) -> Result:
        names = () if self.depth else sorted(value.names, key=lambda name: name != own_name) or [own_name]
        return Result(value, tuple(names), self.layouts.get(value, ""))

    def _body(self, layer: Element, tag: str, operands: int, results: int) -> _Section:
        if (element := layer.find(tag)) is None:
            raise KeyError(tag)
        body = _Section(element, self.path, self.weights, self.depth + 1)
        if (len(body.parameter_ids), len(body.result_ids)) != (operands, results):
            raise foreign("its body does not have one input and output for each of its own.")
        return body

    def _if(self, layer: Element, inputs: list[Value], outputs: int) -> If:
        graphs = []
        for side in "then", "else":
            body = self._body(layer, f"{side}_body", len(inputs) - 1, outputs)
            _expect(layer, f"{side}_port_map/input", _links(1, body.parameter_ids))
            _expect(layer, f"{side}_port_map/output", _links(0, body.result_ids))
            graphs.append(body.graph)
        return If(inputs[0], tuple(inputs[1:]), graphs[0], graphs[1])

    def _loop(self, layer: Element, inputs: list[Value], outputs: int) -> Loop:
        body = self._body(layer, "body", len(inputs) - 2, 1 + outputs)
        carried, sliced = len(layer.findall("back_edges/edge")), len(layer.findall("port_map/input[@axis]"))
        condition, *results = body.result_ids
        entering, leaving = _links(2, body.parameter_ids), _links(len(inputs), results)
        for link in entering[carried : carried + sliced] + leaving[carried:]:
            link.update(_BY_ROWS)
        leaving.append({"external_port_id": "-1", "internal_layer_id": condition, "purpose": "execution_condition"})
        pairs = zip(results[:carried], body.parameter_ids, strict=False)
        _expect(layer, "port_map/input", entering)
        _expect(layer, "port_map/output", leaving)
        _expect(layer, "back_edges/edge", [{"from-layer": result, "to-layer": start} for result, start in pairs])
        return Loop(inputs[0], inputs[1], tuple(inputs[2:]), body.graph, carried, sliced)


def _origin(layer: Element) -> str:
    """The writer names a Result after its output, or in a body after its source node, and adds an ending."""
    name = layer.attrib["name"]
    return re.sub(r"/(result|tmp_Result)(_\d+)?\Z", "", name) if layer.get("type") == "Result" else name


def _links(first_port: int, layer_ids: list[str]) -> list[dict[str, str]]:
    return [{"external_port_id": str(n), "internal_layer_id": inner} for n, inner in enumerate(layer_ids, first_port)]


def _expect(layer: Element, where: str, entries: list[dict[str, str]]) -> None:
    if [entry.attrib for entry in layer.iterfind(where)] != entries:
        raise foreign(f"its {where.partition('/')[0]} is not laid out as mo writes it.")


def _data(layer: Element) -> dict[str, str]:
    data = layer.find("data")
    return {} if data is None else data.attrib


def _port_type(port: Element) -> TensorType:
    sizes = [int(dim.text or "") for dim in port.findall("dim")]
    dtype = type_named(_TYPE_NAMES[port.attrib["precision"]])
    return TensorType(dtype, tuple(unknown() if size < 0 else size for size in sizes))


def _port_names(port: Element) -> list[str]:
    return [name.replace("\\,", ",") for name in re.split(r"(?<!\\),", port.get("names", "")) if name]


def _port_layout(port: Element) -> str:
    label = port.find("rt_info/attribute[@name='layout']")
    return "" if label is None else label.get("layout", "")
