"""--transform: `Name[key=value;key=value],Name`, or Python's `(name, {key: value})` and lists of those."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from mo.errors import OptionError, suggestion
from mo.options.grammar import is_list, parse_bool, split_list, split_name, unbracketed

_PAIR = re.compile(r"""(?:'([^']+)'|"([^"]+)")\s*:\s*(?:'([^']+)'|"([^"]+)")""")
_PAIRS_FORM = "Write \"MakeStateful[param_res_names={'INPUT':'OUTPUT'}]\", with all of its quotes."
_BOOLEAN_WORDS = dict.fromkeys(("y", "yes", "t", "on"), True) | dict.fromkeys(("n", "no", "f", "off"), False)


class MakeStateful(NamedTuple):
    param_res_names: tuple[tuple[str, str], ...]  # each input, and the output that is its next value

    def __str__(self) -> str:
        return f"MakeStateful[param_res_names={{{','.join(f'{a!r}:{b!r}' for a, b in self.param_res_names)}}}]"


class LowLatency2(NamedTuple):
    use_const_initializer: bool = True

    def __str__(self) -> str:
        return "LowLatency2" if self.use_const_initializer else "LowLatency2[use_const_initializer=False]"


Transform = MakeStateful | LowLatency2
_ARGUMENT = {"MakeStateful": "param_res_names", "LowLatency2": "use_const_initializer"}


def parse_transforms(given: Any) -> tuple[Transform, ...]:
    is_one = not is_list(given) or (len(given) == 2 and isinstance(given[1], Mapping))
    return tuple(_transform(*entry) for item in ([given] if is_one else given) for entry in _entries(item))


def _entries(item: Any) -> list[tuple[str, Mapping[str, Any]]]:
    match item:
        case str():
            return list(map(_entry, split_list(item)))
        case [str(name)]:
            return [(name, {})]
        case [str(name), Mapping() as arguments]:
            return [(name, arguments)]
    raise OptionError(f"{item!r} is not a transformation.", "Give a name, or a tuple of a name and a dict.")


def _entry(text: str) -> tuple[str, dict[str, str]]:
    name, rest = split_name(text)
    pairs = [argument.partition("=") for argument in split_list(unbracketed(rest), ";")]
    arguments = {key.strip(): value.strip() for key, _, value in pairs}
    if not name or not all(arguments.values()) or len(arguments) < len(pairs):
        raise OptionError(f"Cannot read {text!r}.", "Write NAME or NAME[KEY=VALUE], with each key once.")
    return name, arguments


def _transform(name: str, arguments: Mapping[str, Any]) -> Transform:
    if name == "Pruning":
        raise OptionError(
            "Pruning is not supported.",
            "Leave it out: the IR gives the same results, and keeps the channels that are all zeros.",
        )
    if name not in _ARGUMENT:
        way_out = suggestion(name, _ARGUMENT) or f"Choose from {', '.join(_ARGUMENT)}."
        raise OptionError(f"There is no transformation {name!r}.", way_out)
    key = _ARGUMENT[name]
    if unknown := [other for other in arguments if other != key]:
        raise OptionError(f"{name} has no argument {unknown[0]!r}.", f"Its only argument is {key}.")
    if name == "MakeStateful":
        return MakeStateful(_pairs(arguments.get(key, {})))
    value = arguments.get(key, True)
    return LowLatency2(parse_bool(_BOOLEAN_WORDS.get(str(value).lower(), value)))


def _pairs(given: Any) -> tuple[tuple[str, str], ...]:
    pairs: list[Any] = []
    if isinstance(given, Mapping):
        pairs = list(given.items())
    elif isinstance(given, str) and given[:1] + given[-1:] == "{}":
        pairs = [(m := _PAIR.fullmatch(item)) and (m[1] or m[2], m[3] or m[4]) for item in split_list(given[1:-1])]
    if not pairs or not all(pair and all(name and isinstance(name, str) for name in pair) for pair in pairs):
        raise OptionError(f"MakeStateful needs the names of inputs and outputs, but has {given!r}.", _PAIRS_FORM)
    return tuple(pairs)
