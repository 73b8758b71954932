"""Finds the op that a layer of an .xml file stands for, from the fields that the op classes declare."""

from __future__ import annotations

import functools
import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import mo.ops
from mo.back.ir.xml_writer import attribute_text, version_of
from mo.errors import UnsupportedError
from mo.ir.op import Op
from mo.ir.types import type_named
from mo.ir.value import Value
from mo.ops.const import Const
from mo.ops.control import If, Loop
from mo.ops.parameter import Parameter, Result
from mo.ops.pseudo import UnseededUniform
from mo.options.grammar import parse_bool, parse_shape

_NOT_PLAIN = (Const, Parameter, Result, If, Loop, UnseededUniform)  # the reader's own, and one that is never written
_PARSERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "float": float,
    "str": str,
    "bool": parse_bool,
    "DType": type_named,
    "Shape": parse_shape,
}
_ONLY_VALUES = {"rounding_type": "floor", "shape_calculation_mode": "sizes"}  # shape inference assumes them


def foreign(cause: str) -> UnsupportedError:
    return UnsupportedError(cause, "mo reads only the IR that it writes itself. For any other, use OpenVINO's API.")


@functools.cache
def plain_classes() -> dict[str, list[type[Op]]]:
    """The ops that are written as just their fields, by their type in the file."""
    classes: dict[str, list[type[Op]]] = {}
    for found in pkgutil.iter_modules(mo.ops.__path__, "mo.ops."):
        for cls in vars(importlib.import_module(found.name)).values():
            is_own_op = isinstance(cls, type) and issubclass(cls, Op) and cls.__module__ == found.name
            if is_own_op and hasattr(cls, "opset") and cls not in _NOT_PLAIN:
                classes.setdefault(cls.type_name, []).append(cls)
    return classes


def op_of(kind: str, version: str, data: Mapping[str, str], inputs: Sequence[Value]) -> Op:
    """The op that would be written as this layer. Several classes may share a type."""
    for cls in plain_classes().get(kind, ()):
        op = _built(cls, data, inputs)
        if op is not None and version_of(op) == version:
            return op
    if not version.startswith("opset"):
        raise UnsupportedError(
            f"it is a custom layer, of the version {version!r}, and the IR does not say what it computes.",
            "Convert the source model again, with its --extensions and the shapes that you need. "
            "To run or reshape this IR, use OpenVINO's API, after Core.add_extension.",
        )
    if kind in plain_classes():
        raise foreign(f"mo writes no {kind!r} layer of {version!r} with these attributes and {len(inputs)} inputs.")
    raise foreign(f"mo writes no layer of the type {kind!r} and the version {version!r}.")


def _built(cls: type[Op], data: Mapping[str, str], inputs: Sequence[Value]) -> Op | None:
    kinds = [cls.fields[port] for port in cls.ports]
    least = sum("None" not in kind for kind in kinds)
    if len(inputs) < least or (len(inputs) > len(kinds) and not any(kind.startswith("tuple") for kind in kinds)):
        return None
    texts = {key.replace("-", "_"): text for key, text in data.items()}
    if any(name not in texts and not hasattr(cls, name) for name in cls.attribute_names):
        return None
    given = {name: _parsed(texts[name], cls.fields[name]) for name in cls.attribute_names if name in texts}
    op = cls.from_attrs(inputs, given)
    written = op.attributes()
    for key, text in data.items():
        if key not in written or text != _ONLY_VALUES.get(key, text):
            return None
        if key.replace("-", "_") not in given and attribute_text(written[key]) != text:  # one that no field can vary
            return None
    return op


def _parsed(text: str, annotation: str) -> Any:
    annotation = annotation.removesuffix(" | None")
    if annotation.startswith("tuple["):
        item = annotation.removeprefix("tuple[").removesuffix(", ...]")
        return tuple(_parsed(piece.strip(), item) for piece in text.split(",")) if text else ()
    return _PARSERS[annotation](text)
