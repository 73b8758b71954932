"""The JSON of a TensorFlow.js model, and the GraphDefs in it."""

from __future__ import annotations

import base64
import functools
import json
from pathlib import Path
from typing import Any

from google.protobuf import json_format

from mo.errors import ModelError
from mo.front.tf.proto.schema import message_class
from mo.front.tf.proto.wire import MAX_DEPTH
from mo.ir.mapped import fetch_bytes, map_file

_KINDS = {dict: "an object", list: "a list", str: "a string", int: "an integer", float: "a number"}
_TOO_DEEP = "its JSON is nested too deep"


def malformed(detail: str) -> ModelError:
    return ModelError(f"The TensorFlow.js model is malformed: {detail}.", "Download or export it again.")


def expect(value: Any, kind: type, what: str) -> Any:
    """`value`, if it is this kind of JSON value. An absent object or list is an empty one."""
    if value is None and kind in (dict, list):
        return kind()
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise malformed(f"{what} must be {_KINDS[kind]}")
    return value


def member(owner: dict[str, Any], name: str, kind: type) -> Any:
    """The field with this camelCase name, or with its snake_case form."""
    snake_case = "".join(f"_{char.lower()}" if char.isupper() else char for char in name)
    return expect(owner.get(name, owner.get(snake_case)), kind, repr(name))


def read_document(path: Path, kind: type = dict) -> Any:
    try:
        return expect(json.loads(fetch_bytes(map_file(path))), kind, f"the content of {path.name}")
    except RecursionError:
        raise malformed(_TOO_DEEP) from None
    except ValueError as error:
        raise malformed(f"{path} is cut short or is not valid JSON ({error})") from None


def parse_graph(topology: dict[str, Any]) -> Any:
    """A GraphDef. Fields that our schema lacks are skipped."""
    graph_def = message_class("GraphDef")()
    try:
        return json_format.ParseDict(_canonical(topology, graph_def.DESCRIPTOR, 0), graph_def)
    except (json_format.Error, TypeError, ValueError, OverflowError, SystemError) as error:
        raise malformed(f"its graph cannot be read ({str(error)[:200].rstrip('.')})") from None


def _canonical(message: Any, descriptor: Any, depth: int) -> dict[str, Any]:
    """A message in protobuf's own JSON mapping, which early converters did not follow."""
    if depth > MAX_DEPTH:
        raise malformed(_TOO_DEEP)
    known = {}
    for name, value in expect(message, dict, f"each {descriptor.name}").items():
        if (field := _fields(descriptor).get(name)) and value is not None:
            known[field.name] = _canonical_field(value, field, depth + 1)
    return known


@functools.cache
def _fields(descriptor: Any) -> dict[str, Any]:
    return {name: field for field in descriptor.fields for name in (field.name, field.json_name)}


def _canonical_field(value: Any, field: Any, depth: int) -> Any:
    if field.message_type and field.message_type.GetOptions().map_entry:
        entry = field.message_type.fields_by_name["value"]
        return {key: _canonical_item(item, entry, depth) for key, item in expect(value, dict, repr(field.name)).items()}
    if field.is_repeated if hasattr(field, "is_repeated") else field.label == field.LABEL_REPEATED:
        return [_canonical_item(item, field, depth) for item in expect(value, list, repr(field.name))]
    return _canonical_item(value, field, depth)


def _canonical_item(item: Any, field: Any, depth: int) -> Any:
    if field.message_type:
        return _canonical(item, field.message_type, depth)
    if field.type == field.TYPE_BYTES:
        text = base64.b64encode(bytes(item)).decode() if isinstance(item, list) else item
        return expect(text, str, repr(field.name))
    if isinstance(item, bool) and field.type != field.TYPE_BOOL:
        raise malformed(f"{field.name!r} cannot be true or false")
    return item
