"""Writes NodeDefs as the installed TensorFlow defines them, from attributes given as Python values."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_registry

from mo.errors import UnsupportedError
from mo.front.tf.extractors.utils import tf_dtype_number
from mo.front.tf.graph.node import FunctionRef

REFERENCE = 100  # added to a DataType for its _REF form, which TensorFlow 1 variables have
RESOURCE, VARIANT = tf.resource.as_datatype_enum, tf.variant.as_datatype_enum
_FIELDS = {"string": "s", "int": "i", "float": "f", "bool": "b"}


class Edge(NamedTuple):
    """A tensor of the graph that is being written."""

    name: str
    dtype: int

    @property
    def node(self) -> str:
        return self.name.partition(":")[0]

    @property
    def base(self) -> int:
        return self.dtype % REFERENCE


def definition(op: str) -> Any:
    if (found := op_def_registry.get(op)) is None:
        raise UnsupportedError(
            "the installed TensorFlow does not have this op, so it cannot run the model.",
            "Give the op's library with --tensorflow_custom_layer_libraries FILE.so, "
            "or cut the node off with --input or --output.",
        )
    return found


def output_types(op: str, attrs: Mapping[str, Any]) -> list[tuple[str, int]]:
    """For each output, its name inside a FunctionDef, and its type."""
    op_def, outputs = definition(op), []
    defaults = {attr.name: attr.default_value for attr in op_def.attr}
    for argument in op_def.output_arg:
        if argument.type_list_attr:
            types = attrs.get(argument.type_list_attr, ())
        else:
            count = attrs.get(argument.number_attr, defaults[argument.number_attr].i) if argument.number_attr else 1
            types = [argument.type or attrs.get(argument.type_attr, defaults[argument.type_attr].type)] * count
        outputs += [(f"{argument.name}:{n}", dtype + REFERENCE * argument.is_ref) for n, dtype in enumerate(types)]
    return outputs


def with_input_types(op: str, inputs: Sequence[Edge], attrs: Mapping[str, Any]) -> dict[str, Any]:
    """`attrs` and the types that follow from the inputs, which the nodes that mo makes leave out."""
    attrs, position = dict(attrs), 0
    for argument in definition(op).input_arg:
        length = attrs.get(argument.number_attr or argument.type_list_attr, 1)
        own = inputs[position : (position := position + (length if isinstance(length, int) else len(length)))]
        if argument.type_list_attr:
            attrs[argument.type_list_attr] = [edge.base for edge in own]
        elif argument.type_attr and own:
            attrs[argument.type_attr] = own[0].base
    return attrs


class NodeWriter:
    """Adds nodes to a GraphDef or a FunctionDef."""

    def __init__(self, node_defs: Any, in_function: bool, function_name: Callable[[FunctionRef], str]) -> None:
        self.node_defs, self.in_function, self._function_name = node_defs, in_function, function_name
        self._count = 0

    def add(
        self, label: str, op: str, inputs: Sequence[Edge], attrs: Mapping[str, Any], controls: Sequence[str] = ()
    ) -> list[Edge]:
        """The outputs of a new node. `label` is only for TensorFlow's messages."""
        self._count += 1
        name = f"n{self._count}/{re.sub(r'[^A-Za-z0-9_./]', '_', label)}"
        node_def = self.node_defs.add(name=name, op=op)
        node_def.input.extend([*(edge.name for edge in inputs), *(f"^{name}" for name in dict.fromkeys(controls))])
        attrs = with_input_types(op, inputs, attrs)
        for attr in definition(op).attr:
            if attr.name in attrs:
                self._set(node_def.attr[attr.name], attr.type, attrs[attr.name])
            elif attr.HasField("default_value"):
                node_def.attr[attr.name].CopyFrom(attr.default_value)
        outputs = enumerate(output_types(op, attrs))
        return [Edge(f"{name}:{own if self.in_function else port}", dtype) for port, (own, dtype) in outputs]

    def _set(self, target: Any, kind: str, value: Any) -> None:
        listed = kind.startswith("list")
        kind = kind.removeprefix("list(").removesuffix(")")
        field = _FIELDS.get(kind, kind)
        if listed:
            target.list.SetInParent()
            getattr(target.list, field).extend(self._item(kind, item) for item in value)
        else:
            target.CopyFrom(tf.compat.v1.AttrValue(**{field: self._item(kind, value)}))

    def _item(self, kind: str, value: Any) -> Any:
        match kind:
            case "string":
                return value.encode("latin-1")
            case "shape":
                return tf.TensorShape(None if value is None else [None if n < 0 else n for n in value]).as_proto()
            case "func":
                return tf.compat.v1.NameAttrList(name=self._function_name(value))
        return value


def constant_attrs(array: np.ndarray, dtype: int | None = None) -> dict[str, Any]:
    """The attributes of a Const. `dtype` tells a quantised type from its integers."""
    dtype = dtype or tf_dtype_number(array.dtype)
    tensor = tf.compat.v1.AttrValue().tensor
    tensor.dtype = dtype
    tensor.tensor_shape.CopyFrom(tf.TensorShape(array.shape).as_proto())
    if array.dtype.kind in "OSU":
        tensor.string_val.extend(text.encode() if isinstance(text, str) else text for text in array.ravel().tolist())
    else:
        tensor.tensor_content = array.tobytes()
    return {"dtype": dtype, "value": tensor}
