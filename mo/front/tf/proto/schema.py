"""Message classes for tensorflow.proto, in a private pool so that TensorFlow can share the process.

The schema is read at import, not compiled by protoc: generated code ties itself to one range of protobuf versions.
"""

from __future__ import annotations

import functools
import re
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto
_PACKAGE = "mo.tf"
_BLOCK = re.compile(r"(message|enum) (\w+) \{(.*?)\}", re.DOTALL)
_FIELD = re.compile(r"(?:(?:(repeated) )?(\w+)|map<(\w+), (\w+)>) (\w+) = (\d+);")


def _add_field(message: Any, label: str, kind: str, name: str, number: int, enums: set[str]) -> None:
    field = message.field.add(name=name, number=number, label=_Field.Label.Value(f"LABEL_{label.upper()}"))
    if kind.islower():
        field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
    else:
        field.type, field.type_name = _Field.TYPE_ENUM if kind in enums else _Field.TYPE_MESSAGE, f".{_PACKAGE}.{kind}"


def _describe(text: str) -> descriptor_pb2.FileDescriptorProto:
    file = descriptor_pb2.FileDescriptorProto(name="mo/tensorflow.proto", package=_PACKAGE, syntax="proto3")
    blocks = _BLOCK.findall(re.sub(r"//.*", "", text))
    enums = {name for keyword, name, _ in blocks if keyword == "enum"}
    for keyword, name, body in blocks:
        if keyword == "enum":
            values = file.enum_type.add(name=name).value
            for label, number in re.findall(r"(\w+) = (\d+);", body):
                values.add(name=label, number=int(number))
            continue
        message = file.message_type.add(name=name)
        for label, kind, key, value, field, number in _FIELD.findall(body):
            if key:
                entry = message.nested_type.add(name=f"{field.title().replace('_', '')}Entry")
                entry.options.map_entry = True
                _add_field(entry, "optional", key, "key", 1, enums)
                _add_field(entry, "optional", value, "value", 2, enums)
                label, kind = "repeated", f"{name}.{entry.name}"
            _add_field(message, label or "optional", kind, field, int(number), enums)
        if oneof := re.search(r"oneof (\w+)", body):
            message.oneof_decl.add(name=oneof[1])
            for member in message.field:
                member.oneof_index = 0
    return file


def _read_pool(*files: str) -> Any:
    pool = descriptor_pool.DescriptorPool()
    pool.Add(_describe("".join(Path(__file__).with_name(file).read_text("utf-8") for file in files)))
    return pool


_pool = _read_pool("tensorflow.proto")
_RARELY_READ = {"SavedModelObjects": ("tensorflow.proto", "object_graph.proto"), "PipelineConfig": ("pipeline.proto",)}


@functools.cache
def message_class(name: str) -> Any:
    pool = _read_pool(*_RARELY_READ[name]) if name in _RARELY_READ else _pool
    return message_factory.GetMessageClass(pool.FindMessageTypeByName(f"{_PACKAGE}.{name}"))


def dtype_label(number: int) -> str:
    """TensorFlow's name for a type, such as DT_VARIANT."""
    value = _pool.FindEnumTypeByName(f"{_PACKAGE}.DataType").values_by_number.get(number)
    return value.name if value else f"number {number}"
