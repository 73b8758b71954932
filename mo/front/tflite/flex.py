"""Flex ops: TensorFlow's own ops, which the converter keeps under `SELECT_TF_OPS`."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from typing import Any

from mo.front.tf.graph.node import SourceNode, TensorRef
from mo.front.tf.proto import wire
from mo.front.tf.proto.schema import message_class
from mo.front.tflite.operators import PREFIX
from mo.front.tflite.schema import damaged

FLEX_PREFIX = f"{PREFIX}Custom.Flex"


def flex_node(name: str, inputs: Sequence[TensorRef], attrs: Mapping[str, Any]) -> SourceNode:
    """The custom options are a FlexBuffer vector of two strings: the op's name and a serialized NodeDef."""
    from flatbuffers import flexbuffers

    try:
        items = flexbuffers.GetRoot(attrs["custom_options"]).AsVector
        op, serialized = items[0].AsString, bytes(items[1].AsStringBytes)
    except (LookupError, TypeError, ValueError, struct.error) as error:
        raise damaged(f"the options of the Flex op {name!r} hold no NodeDef") from error
    node_def = wire.decode(message_class("NodeDef"), serialized)
    if any(value.WhichOneof("value") == "func" or value.list.func for value in node_def.attr.values()):
        op = FLEX_PREFIX + op  # it stays unsupported, because the file has no TensorFlow functions
    return SourceNode(name, op, inputs, attrs=attrs, pb=node_def)
