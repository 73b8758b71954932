"""The flags of a conversion, in a form that can be revised, tried and printed."""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from mo.ir import dims
from mo.ir.types import Shape, type_name
from mo.options import InputSpec, Options
from mo.options.flags import FLAGS, GROUPS
from mo.options.parse import MODEL_FLAGS, parse_options

_IN_INPUT = ("input", "input_shape", "freeze_placeholder_with_value")
_UNPRINTED = (*MODEL_FLAGS, "example_input", *(flag.name for flag in GROUPS["messages"]))


class Placeholder(NamedTuple):
    """A value that only the user knows. The command shows `<NAME>`, and is tried with a trial value if there is one."""

    name: str
    what: str
    affects_shapes: bool = True

    def __str__(self) -> str:
        return f"<{self.name}>"


class Entry(NamedTuple):
    """One item of --input."""

    spec: InputSpec
    placeholder: Placeholder | None = None  # shown for its value if it is frozen, and otherwise for its shape
    is_cut: bool = False  # suggested here, so a later cut may replace it

    def text(self, with_placeholder: bool) -> str:
        spec, placeholder = self.spec, self.placeholder if with_placeholder else None
        shape = (
            ""
            if spec.shape is None
            else f"[{placeholder if placeholder and spec.value is None else _shape_text(spec.shape)}]"
        )
        dtype = "" if spec.dtype is None else f"{{{type_name(spec.dtype)}}}"
        value = "" if spec.value is None else f"->{placeholder or _value(spec.value)}"
        return spec.name + shape + dtype + value


class Plan(NamedTuple):
    model: Any
    flags: Mapping[str, Any]  # those that --input does not hold; a Placeholder among them cannot be tried
    entries: tuple[Entry, ...] = ()
    reasons: tuple[str, ...] = ()  # for each flag that the user did not give

    @classmethod
    def of(cls, options: Options, given: Mapping[str, Any]) -> Plan:
        flags = {name: value for name, value in given.items() if value is not None and name not in _IN_INPUT}
        flags = {name: value for name, value in flags.items() if name not in MODEL_FLAGS}
        named = {spec.name: spec for spec in options.inputs}
        for spec in options.frozen:
            named[spec.name] = named.get(spec.name, spec)._replace(value=spec.value)
        count = max(len(options.input_shapes), len(options.input_types))
        shapes, types = options.input_shapes or [None] * count, options.input_types or [None] * count
        unnamed = [InputSpec("", shape, dtype) for shape, dtype in zip(shapes, types, strict=True)]
        return cls(options.input_model, flags, tuple(map(Entry, [*unnamed, *named.values()])))

    def with_flags(self, **flags: Any) -> Plan:
        return self._replace(flags={**self.flags, **flags})

    def with_entry(self, entry: Entry) -> Plan:
        entries = {known.spec.name: known for known in (*self.entries, entry)}
        return self._replace(entries=tuple(entries.values()))

    def because(self, reason: str) -> Plan:
        return self._replace(reasons=(*self.reasons, reason))

    def entry(self, name: str) -> Entry:
        return next((entry for entry in self.entries if entry.spec.name == name), Entry(InputSpec(name)))

    @property
    def placeholders(self) -> list[Placeholder]:
        in_flags = [value for value in self.flags.values() if isinstance(value, Placeholder)]
        return [entry.placeholder for entry in self.entries if entry.placeholder] + in_flags

    def options(self) -> Options:
        """Read from the command's own text, so that what is tried is what is printed."""
        flags = {name: value for name, value in self.flags.items() if not isinstance(value, Placeholder)}
        return parse_options({"input_model": self.model, **flags, **self._input_flags(with_placeholders=False)})

    def command(self) -> str:
        words = ["mo", _model_word(self.model)]
        flags = {**self.flags, **self._input_flags(with_placeholders=True)}
        for name in FLAGS:
            if name in flags and name not in _UNPRINTED and (text := _flag_text(name, flags[name])):
                words += [f"--{name}={text}"] if FLAGS[name].is_switch or text[0] == "-" else [f"--{name}", text]
        return shell_line(words)

    def _input_flags(self, with_placeholders: bool) -> dict[str, str]:
        """--input cannot mix entries that have names with others that have none."""
        unnamed = [entry for entry in self.entries if not entry.spec.name]
        named = [entry for entry in self.entries if entry.spec.name]
        groups = {"input": unnamed, "freeze_placeholder_with_value": named} if unnamed else {"input": named}
        return {flag: ",".join(entry.text(with_placeholders) for entry in group) for flag, group in groups.items()}


def shell_line(words: list[str]) -> str:
    if os.name == "nt":  # cmd.exe has no single quotes
        return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)
    return shlex.join(words)


def _model_word(model: Any) -> str:
    if not isinstance(model, str | os.PathLike):
        return "<MODEL>"
    path = os.fspath(model)
    return os.path.join(os.curdir, path) if path.startswith("-") or path.isalpha() else path  # not a flag or a command


def _flag_text(name: str, value: Any) -> str:
    """A keyword's value as command-line text. A Python object that has no such form becomes a placeholder."""
    if isinstance(value, Placeholder | str | int | float | os.PathLike):
        return str(value)
    if name in ("mean_values", "scale_values"):
        return ",".join(f"{entry.name or ''}{list(entry.numbers)}" for entry in FLAGS[name].read(value))
    if isinstance(value, list | tuple | set) and all(isinstance(item, str | os.PathLike) for item in value):
        return ",".join(map(str, value))
    return f"<{name.upper()}>"


def _shape_text(shape: Shape) -> str:
    return ",".join(map(_dim_text, shape))


def _dim_text(dim: dims.Dim) -> str:
    low, high = dims.bounds(dim)
    if low == high:
        return str(int(low))
    if high == np.inf:
        return f"{int(low)}.." if low > 0 else "?"
    return f"{int(low)}..{int(high)}"


def _value(value: Any) -> str:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(_value, value))}]"
    if isinstance(value, str | bytes):
        text = os.fsdecode(value)
        return f"'{text}'" if '"' in text else f'"{text}"'
    return str(value)
