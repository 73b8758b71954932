"""Builds the ModelProto of a lowered graph, with its large weights left out."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Container, Iterable
from typing import Any

from mo import __version__
from mo.back.ir.weights import Entry, WeightsFile
from mo.back.onnx.lowering import Lowered
from mo.back.onnx.node import Node
from mo.back.onnx.schema import attribute_proto, element_type, ir_version, messages, tensor_proto
from mo.ir.dims import Sym
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.tensor import SMALL, Elementwise, Tensor, Widened
from mo.ir.types import DType, f16, f32, string
from mo.ir.value import Value
from mo.ops.parameter import Parameter, Result

FORMAT_VERSION = 1
_ML_DOMAIN, _ML_OPSET = "ai.onnx.ml", 3


class Document:
    """`model` lacks the initializers in `large`, which are those of its outermost graph."""

    def __init__(self, lowered: Lowered, name: str, halved: Container[Tensor]) -> None:
        """The constants in `halved` are stored as FP16."""
        graph, self._halved = lowered.graph, halved
        self.weights = WeightsFile()
        self.large: dict[Entry, str] = {}
        self.names: dict[Value, str] = {}
        self._widened: dict[Entry, str] = {}
        self._casts: list[messages.NodeProto] = []
        self._tensor_names = _Names(x.attributes()["names"][0] for x in graph.parameters + graph.results)
        self._node_names, self._dim_names = _Names(), dict[Sym, str]()
        self._dim_params, self._domains = _Names(), {"": lowered.opset}

        self.model = messages.ModelProto(producer_name="mo", producer_version=__version__)
        self._fill_main(self.model.graph, graph, name)
        for domain, version in self._domains.items():
            self.model.opset_import.add(domain=domain, version=version)
        self.model.ir_version = ir_version(lowered.opset)
        for key, text in {"mo.format_version": str(FORMAT_VERSION), **_properties(graph)}.items():
            self.model.metadata_props.add(key=key, value=text)

    def _fill_main(self, proto: messages.GraphProto, graph: Graph, name: str) -> None:
        proto.name = _text(name)
        for op in graph.parameters:
            self.names[op.output] = port = _text(op.attributes()["names"][0])
            proto.input.append(self._value_info(port, op.output, named_dims=True))
            if (initial := getattr(op, "initial", None)) is not None:
                self._initializer(proto, initial, port, shared=False)
        wanted = [_text(op.attributes()["names"][0]) for op in graph.results]
        self._fill(proto, graph, wanted, named_dims=True)
        if self._casts:  # first, because a body may read them
            nodes = list(proto.node)
            del proto.node[:]
            proto.node.extend(self._casts + nodes)

    def _fill(self, proto: messages.GraphProto, graph: Graph, wanted: Iterable[str], named_dims: bool = False) -> None:
        """The nodes and the outputs. An output without a wanted name keeps its tensor's."""
        outputs = list(zip(graph.outputs, wanted, strict=False))
        for value, name in outputs:
            if name and isinstance(value.producer, Node):
                self.names.setdefault(value, name)
        constants: dict[Any, str] = {}
        for op in graph.ordered():
            if isinstance(op, Node):
                self._add_node(proto.node.add(), op)
            elif not isinstance(op, Parameter | Result):
                self.names[op.output] = self._constant(proto, op.output, constants)
        given: set[str] = set()
        for value, name in outputs:
            own = self.names[value]
            # A body's output must be a tensor of its own.
            is_usable = isinstance(value.producer, Node) and own not in given
            name = name or (own if is_usable else self._tensor_names.unique(f"{own}/copy"))
            if name in given:
                continue
            if name != own:
                proto.node.add(op_type="Identity", name=self._node_names.unique(name), input=[own], output=[name])
            given.add(name)
            proto.output.append(self._value_info(name, value, named_dims))

    def _add_node(self, proto: messages.NodeProto, op: Node) -> None:
        is_last = any(x.names for x in op.outputs)
        proto.name = self._node_names.unique(op.origin if is_last else f"{op.origin}/tmp_{op.op_type}")
        proto.op_type = op.op_type
        if op.domain:
            proto.domain, self._domains[op.domain] = _ML_DOMAIN, _ML_OPSET
        inputs = [self.names[x] for x in op.inputs]
        explicit = len(inputs) - op.captured
        inputs, captured = inputs[:explicit], inputs[explicit:]
        for place in op.omitted:
            inputs.insert(place, "")
        proto.input.extend(inputs)
        for value in op.outputs:
            if value not in self.names:
                self.names[value] = self._tensor_names.first_free(value.names, f"{proto.name}/{value.index}")
            proto.output.append(self.names[value])
        for key, attribute in op.attrs.items():
            if isinstance(attribute, Graph):
                body = proto.attribute.add(name=key, type=messages.AttributeProto.GRAPH).g
                self._fill_body(body, attribute, f"{proto.name}/{key}", captured)
            else:
                proto.attribute.append(attribute_proto(key, attribute))

    def _fill_body(self, proto: messages.GraphProto, body: Graph, name: str, captured: list[str]) -> None:
        proto.name, count = name, len(body.parameters) - len(captured)
        for n, value in enumerate(body.inputs[:count]):
            self.names[value] = self._tensor_names.unique(f"{name}/input_{n}")
            proto.input.append(self._value_info(self.names[value], value))
        self.names.update(zip(body.inputs[count:], captured, strict=True))
        self._fill(proto, body, itertools.repeat(""))

    def _constant(self, proto: messages.GraphProto, value: Value, known: dict[Any, str]) -> str:
        tensor = value.tensor
        assert tensor is not None
        key = tensor if value.known is None or tensor.dtype == string else (value.type, value.known.tobytes())
        if key not in known:
            name = self._tensor_names.first_free(value.names, f"{value.producer.origin}/tmp_Const")
            known[key] = self._initializer(proto, tensor, name)
        return known[key]

    def _initializer(self, proto: messages.GraphProto, tensor: Tensor, name: str, shared: bool = True) -> str:
        """The name under which it can be read, which is another one's if that is equal and both may be `shared`."""
        if tensor.size <= SMALL or tensor.dtype == string:
            proto.initializer.append(tensor_proto(tensor.array(), name))
            return name
        if shared and tensor in self._halved:
            entry = self.weights.add(tensor.half if isinstance(tensor, Widened) else _cast(tensor, f16), None)
            if entry not in self._widened:
                self._widened[entry] = name
                stored = self.large.setdefault(entry, self._tensor_names.unique(f"{name}/fp16"))
                cast_name = self._node_names.unique(f"{name}/tmp_Cast")
                cast = messages.NodeProto(op_type="Cast", name=cast_name, input=[stored], output=[name])
                cast.attribute.append(attribute_proto("to", f32))
                self._casts.append(cast)
            return self._widened[entry]
        whole = _cast(tensor, f32) if isinstance(tensor, Widened) else tensor
        return self.large.setdefault(self.weights.add(whole, None) if shared else self.weights.add_apart(whole), name)

    def _value_info(self, name: str, value: Value, named_dims: bool = False) -> messages.ValueInfoProto:
        proto = messages.ValueInfoProto(name=name)
        kind = proto.type.tensor_type
        kind.elem_type = element_type(value.dtype)
        kind.shape.SetInParent()  # a scalar has a shape too
        for axis, dim in enumerate(value.shape):
            if isinstance(dim, Sym) and named_dims and dim not in self._dim_names:
                self._dim_names[dim] = self._dim_params.unique(f"{_identifier(name)}_dim{axis}")
            if isinstance(dim, int):
                kind.shape.dim.add(dim_value=dim)
            else:
                kind.shape.dim.add(dim_param=self._dim_names[dim] if named_dims else None)
        return proto


class _Names:
    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken, self._serials = set(map(_text, reserved)), collections.Counter[str]()

    def unique(self, wish: str) -> str:
        name = wish = _text(wish) or "tmp"
        while name in self._taken:
            self._serials[wish] += 1
            name = f"{wish}_{self._serials[wish]}"
        self._taken.add(name)
        return name

    def first_free(self, wishes: Iterable[str], fallback: str) -> str:
        return self.unique(next((wish for wish in wishes if _text(wish) not in self._taken), fallback))


def _text(name: str) -> str:
    """Protobuf takes only valid UTF-8."""
    return name if name.isascii() else name.encode("utf-8", "replace").decode()


def _identifier(name: str) -> str:
    """ONNX asks that a dim_param be an identifier of C."""
    plain = "".join(c if c.isascii() and c.isalnum() else "_" for c in name.removesuffix(":0"))
    return f"_{plain}" if plain[:1].isdigit() else plain


def _cast(tensor: Tensor, dtype: DType) -> Tensor:
    return Elementwise(lambda block: block.astype(dtype), dtype, [tensor])


def _properties(graph: Graph) -> dict[str, str]:
    """What the IR keeps in its rt_info."""
    found = {f"mo.conversion_parameters.{name}": text for name, text in graph.conversion_parameters.items()}
    for op in graph.parameters + graph.results:
        found |= _port_properties(op)
    return {_text(key): _text(text) for key, text in found.items()}


def _port_properties(op: Op) -> dict[str, str]:
    assert isinstance(op, Parameter | Result)
    found = {"layout": op.layout, "quantization": "{!r},{}".format(*op.quantization) if op.quantization else ""}
    return {f"mo.{key}.{op.names[0]}": text for key, text in found.items() if text}
