"""Reads as much of an .onnx file as a check needs: its ports, and which nodes compute each tensor."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from mo.errors import ModelError
from mo.ir.dims import unknown
from mo.ir.graph import Graph
from mo.ir.sources import record, recording
from mo.ir.tensor import SMALL
from mo.ir.types import TensorType, f32, is_float, type_name
from mo.ir.value import Value
from mo.model import Model, external_data
from mo.ops.builder import Builder
from mo.ops.parameter import Parameter, Result
from mo.target import Target
from mo.tools.check.layers import OpaqueLayer, Segment
from mo.tools.check.metrics import BY_PRECISION, EXACT, HALF_WEIGHTS

_OF_SHAPE = {"Shape", "Size"}
_RANKING = {"NonMaxSuppression", "TopK"}
_ROUNDING = {"Floor", "Ceil", "Round", "Sign", "Mod", "QuantizeLinear"}


def load_proto(path: Path) -> onnx.ModelProto:
    """Without its external data."""
    try:
        proto = onnx.ModelProto.FromString(path.read_bytes())
    except OSError as error:
        raise ModelError(f"{str(path)!r} cannot be read: {error.strerror}.") from error
    except DecodeError as error:
        raise _damaged(path) from error
    if not proto.graph.output:
        raise _damaged(path)
    return proto


def _damaged(path: Path) -> ModelError:
    return ModelError(f"{str(path)!r} is damaged, or is not an ONNX model of tensors.", "Convert the model again.")


def nested_nodes(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    """These nodes, and those of their bodies."""
    for node in nodes:
        yield node
        for attribute in node.attribute:
            yield from nested_nodes(attribute.g.node)


def states_of(graph: onnx.GraphProto) -> dict[str, str]:
    """For each output that is a next state, the input that takes it."""
    optional = {x.name for x in graph.input} & {x.name for x in graph.initializer}
    return {x.name: x.name[5:] for x in graph.output if x.name.startswith("next_state/") and x.name[5:] in optional}


class OnnxFile(Model):
    """A model that can only be checked. With `shows_state`, the next states count among its outputs."""

    def __init__(self, path: Path, shows_state: bool = False) -> None:
        with recording() as sources:
            for file in filter(Path.is_file, [path, external_data(path)]):
                record(file)
        try:
            graph, values = _read_graph(_with_inferred_types(load_proto(path)), shows_state)
        except (KeyError, ValueError, TypeError, onnx.shape_inference.InferenceError) as error:
            raise _damaged(path) from error
        super().__init__(graph, False, [], sources=sources, target=Target(onnx=True))
        self.path = path
        self.tensor_names = {value: name for name, value in values.items()}

    @property
    def _target_graph(self) -> Graph:
        return self._graph


def _with_inferred_types(proto: onnx.ModelProto) -> onnx.ModelProto:
    for tensor in proto.graph.initializer:
        if math.prod(tensor.dims) > SMALL:  # inference copies the model twice
            tensor.ClearField("raw_data")
    return onnx.shape_inference.infer_shapes(proto)


def _read_graph(proto: onnx.ModelProto, shows_state: bool) -> tuple[Graph, dict[str, Value]]:
    """Constants are left out. Returns the values by name too."""
    b, main, values = Builder(), proto.graph, dict[str, Value]()
    properties = {entry.key: entry.value for entry in proto.metadata_props}
    stored = {x.name: x.data_type for x in main.initializer}
    declared = [x for x in (*main.value_info, *main.input, *main.output) if x.type.tensor_type.elem_type]
    types = {x.name: _tensor_type(x.type.tensor_type) for x in declared}
    for name in (x.name for x in main.input if x.name not in stored):
        b.origin = name
        values[name] = b(Parameter(*types[name], (name,), properties.get(f"mo.layout.{name}", "")))
        b.graph.parameters.append(values[name].producer)
    halved: set[str] = set()
    for node in main.node:
        if node.op_type == "Cast" and stored.get(node.input[0]) == onnx.TensorProto.FLOAT16:
            halved.update(node.output)
            if all(x.name not in halved for x in main.output):
                continue
        _add_layer(b.graph, node, values, types, halved)
    hidden = {} if shows_state else states_of(main)
    for name in (x.name for x in main.output if x.name not in hidden):
        b.origin = name
        if name not in values:
            _add_layer(b.graph, onnx.NodeProto(op_type="Constant", name=name, output=[name]), values, types, halved)
        b.graph.results.append(result := Result(values[name], (name,)))
        b.multi(result)
    return b.graph, values


def _tensor_type(proto: onnx.TypeProto.Tensor) -> TensorType:
    shape = tuple(dim.dim_value if dim.HasField("dim_value") else unknown() for dim in proto.shape.dim)
    return TensorType(onnx.helper.tensor_dtype_to_np_dtype(proto.elem_type), shape)


@functools.cache
def _layer_class(op_type: str) -> type[OpaqueLayer]:
    return type(op_type, (OpaqueLayer,), {"pure": not op_type.startswith("Random")})


def _add_layer(
    graph: Graph, node: onnx.NodeProto, values: dict[str, Value], types: Mapping[str, TensorType], halved: set[str]
) -> None:
    parts = list(nested_nodes([node]))
    kinds, read = {x.op_type for x in parts}, dict.fromkeys(name for x in parts for name in x.input)
    op = _layer_class(node.op_type)(tuple(values[x] for x in read if x in values and node.op_type not in _OF_SHAPE))
    op.origin, op.graph = node.name, graph
    op.outputs = tuple(Value(op, n, *types.get(name, (f32, ()))) for n, name in enumerate(node.output))
    graph.add(op)
    for name, value in zip(node.output, op.outputs, strict=True):
        if name:
            values[name] = value
            value.names = [] if name == f"{node.name}/{value.index}" else [name]  # the source lacks such a tensor
    tolerances = [BY_PRECISION.get(type_name(x.dtype), EXACT) for x in op.outputs]
    tolerance = max([EXACT if halved.isdisjoint(read) else HALF_WEIGHTS, *tolerances])
    reads_floats = any(is_float(x.dtype) for x in op.inputs)
    decides = len(parts) == 1 and not all(is_float(x.dtype) for x in op.outputs)
    is_discontinuous = reads_floats and (decides or not kinds.isdisjoint(_ROUNDING | _RANKING))
    op.segment = Segment(frozenset(), tolerance, is_discontinuous, any(x.startswith("Random") for x in kinds))
    op.ranks = reads_floats and not kinds.isdisjoint(_RANKING)
