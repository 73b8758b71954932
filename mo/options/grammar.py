"""The small languages inside flags: lists, shapes, types and values. Each takes text, or Python's own forms."""

from __future__ import annotations

import math
import numbers
import os
import re
from typing import Any

import numpy as np

from mo.errors import OptionError, UnsupportedError
from mo.ir.dims import Dim, unknown
from mo.ir.types import DType, Shape, element_type, f32, i32, type_name, type_named

_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_QUOTED = r"""'[^']*'|"[^"]*\""""
_MOST_AXES = 32
_BOOLEANS = {"true": True, "false": False}


def is_list(given: Any) -> bool:
    return isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.ndim > 0)


def split_list(text: str, separators: str = ",") -> list[str]:
    """Split at the separators outside brackets and quotes."""
    items: list[str] = []
    awaited: list[str] = []
    start = 0
    for match in re.finditer(rf"{_QUOTED}|[][(){{}}{separators}]", text):
        mark = match[0]
        if mark in _CLOSERS:
            awaited.append(_CLOSERS[mark])
        elif mark in _CLOSERS.values():
            if not awaited or awaited.pop() != mark:
                raise OptionError(f"The brackets in {text!r} do not match.")
        elif len(mark) == 1 and not awaited:
            items.append(text[start : match.start()])
            start = match.end()
    if awaited:
        raise OptionError(f"{text!r} lacks a closing {awaited[-1]}.", "In a shell, put the whole value in quotes.")
    return [item.strip() for item in [*items, text[start:]] if item.strip()]


def split_name(text: str) -> tuple[str | None, str]:
    """`name[...]` as the name, if there is one, and the rest."""
    name = re.split(r"[\[({]", text, maxsplit=1)[0]
    return name.strip() or None, text[len(name) :].strip()


def unbracketed(text: str) -> str:
    text = text.strip()
    return text[1:-1] if text[:1] + text[-1:] in ("[]", "()") else text


def parse_names(given: Any) -> tuple[str, ...]:
    pieces = given if is_list(given) or isinstance(given, set | frozenset) else [given]
    return tuple(name for piece in pieces for name in split_list(parse_text(piece)))


def parse_text(given: Any) -> str:
    if not isinstance(given, str | os.PathLike):
        raise OptionError(f"Expected text, but got {given!r}.")
    return os.fsdecode(given)


def is_boolean(given: Any) -> bool:
    return str(given).lower() in (*_BOOLEANS, "1", "0")


def parse_bool(given: Any) -> bool:
    if not is_boolean(given):
        raise OptionError(f"{given!r} is neither true nor false.")
    return str(given).lower() in ("true", "1")


def parse_number(given: Any) -> float:
    try:
        number = float(given)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise OptionError(f"{given!r} is not a finite number.")
    return number


def parse_count(given: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", str(given)) or not int(str(given)):
        raise OptionError(f"{given!r} is not a positive integer.")
    return int(str(given))


def is_dimension(given: Any) -> bool:
    return given is None or isinstance(given, numbers.Integral) or hasattr(given, "get_min_length")


def is_shape(given: Any) -> bool:
    """Whether a Python object is one shape: a list of dimensions, a PartialShape, a Shape or a TensorShape."""
    if is_list(given):
        return all(is_dimension(x) or (isinstance(x, str) and re.fullmatch(r"[-0-9.?]+", x)) for x in given)
    return hasattr(given, "__iter__") and type(given).__name__.endswith("Shape")


def parse_shape(given: Any) -> Shape:
    if isinstance(given, str):
        given = re.split(r"\s*,\s*|\s+", " ".join(unbracketed(given).split()).removesuffix(",").strip())
        given = [] if given == [""] else given
    elif not is_shape(given):
        raise OptionError(f"{given!r} is not a shape.", "Write it as [1,224,224,3].")
    elif (rank := getattr(given, "rank", 0)) is None or getattr(rank, "is_dynamic", False):
        raise OptionError("A shape needs a known rank.", "Write -1 for each dynamic dimension.")
    return tuple(map(_dimension, given))


def parse_shapes(given: Any) -> tuple[Shape, ...]:
    if isinstance(given, str):
        return tuple(map(parse_shape, split_list(given) if re.search(r"[\[(]", given) else [given]))
    return tuple(map(parse_shape, given if is_list(given) and not is_shape(given) else [given]))


def _dimension(given: Any) -> Dim:
    text = "?" if given is None else str(given)  # OpenVINO's Dimension prints as it is typed
    if text in ("?", "-1", "None"):
        return unknown()
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text)
    if match := re.fullmatch(r"([0-9]{0,18})\.\.([0-9]{0,18})", text):
        least, most = int(match[1] or 0), int(match[2]) if match[2] else math.inf
        if least <= most:
            return least if least == most else unknown(least, most)
    raise OptionError(f"{text!r} is not a dimension.", "Write a number, ? for a dynamic one, or a range such as 1..8.")


def parse_type(given: Any) -> DType:
    """From OpenVINO's name or Type, from numpy's, or from TensorFlow's DType."""
    if given is float or given is int:
        return f32 if given is float else i32
    if hasattr(given, "get_type_name") and not isinstance(given, type):
        given = given.get_type_name()
    if isinstance(given, str):
        name = given.strip().lower()
        if not re.fullmatch(r"bool|u?int(8|16|32|64)|float(16|32|64)", name):
            return _type_named(name)
        given = name
    given = getattr(given, "as_numpy_dtype", given)
    if not isinstance(given, str | type | np.dtype):
        raise OptionError(f"{given!r} is not an element type.", "Use one such as np.float32 or 'f32'.")
    try:
        return _type_named(type_name(element_type(given)))
    except TypeError:
        raise OptionError(f"{given!r} is not an element type.") from None


def _type_named(name: str) -> DType:
    try:
        return type_named(name)
    except UnsupportedError as error:
        raise OptionError(f"{name!r} is not a type that an input can have.", error.way_out) from None


def parse_value(text: str, depth: int = 0) -> Any:
    """What follows `->`: a boolean, a number, a string, or a list whose items are split by commas or spaces."""
    text = text.strip()
    if not text or depth > _MOST_AXES:
        raise OptionError("The value after -> is missing or nested too deeply.", "Write NAME->False or NAME->[1 2].")
    if text[0] in "[(":
        items = [parse_value(item, depth + 1) for item in split_list(_inside(text), r",\s")]
        if len({(np.shape(item), np.asarray(item).dtype.kind == "U") for item in items}) > 1:
            raise OptionError(f"The items of {text!r} differ in length or in kind.")
        return items
    if re.fullmatch(_QUOTED, text):
        return text[1:-1]
    if re.fullmatch(r"[-+]?[0-9]{1,20}", text):
        return int(text)
    try:
        return float(text)
    except ValueError:
        return _BOOLEANS.get(text.lower(), text)


def _inside(text: str) -> str:
    if (inner := unbracketed(text)) == text:
        raise OptionError(f"Cannot read the list {text!r}.", "Write it as [1 2 3].")
    return inner
