"""The flags of a conversion, in a form that can be revised, tried and printed."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from mo.options import InputSpec, Options
from mo.options.flags import FLAGS, GROUPS
from mo.options.parse import MODEL_FLAGS, parse_options
from mo.options.spelling import input_text, shell_line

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

    def text(self, with_placeholder: bool) -> str:
        return input_text(self.spec, str(self.placeholder) if with_placeholder and self.placeholder else "")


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
