"""The argument parser, and the conversion flags that any command can take."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from typing import Any, NoReturn

from mo.cli.terminal import UsageError
from mo.errors import OptionError, suggestion
from mo.options import Options
from mo.options.flags import FLAGS, GROUPS, Flag
from mo.options.grammar import is_boolean
from mo.options.parse import MODEL_FLAGS, parse_options, read_flag

# A prefix that meant one of these in Model Optimizer 2024.6 still does, whatever flags have been added since.
_ESTABLISHED = ["--help", "--version", *(f"--{flag.name}" for flag in FLAGS.values() if flag.era == 2024)]
_TYPED = ("batch", "scale", "log_level", "data_type")  # a bad value is a usage error, as for a switch


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=34)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, examples: str = "") -> None:
        super().__init__(prog, "%(prog)s MODEL [flags]", description, examples, formatter_class=_Formatter)

    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message[0].upper()}{message[1:]}.", f"See {self.prog} --help.")

    def add_conversion_flags(self, writes_ir: bool = True) -> None:
        """Without `writes_ir`, the flags that name the IR's files are left for the command to define."""
        self.add_argument("model", nargs="?", metavar="MODEL", help="a GraphDef, SavedModel, MetaGraph or other model")
        for title, group in GROUPS.items():
            flags = [flag for flag in group if not flag.only or (flag.only == "command" and writes_ir)]
            unlisted = "\n".join(f"--{flag.name}" for flag in flags if not flag.help)
            section = self.add_argument_group(title, unlisted or None)
            for flag in flags:
                alone: dict[str, Any] = {"nargs": "?", "const": "true"} if flag.is_switch else {}
                section.add_argument(
                    f"--{flag.name}", *flag.aliases, metavar=flag.metavar, help=flag.help or argparse.SUPPRESS, **alone
                )

    def read(self, argv: Sequence[str]) -> argparse.Namespace:
        flags, extra = self.parse_known_args([self._in_full(word) for word in argv])
        if extra:
            near = suggestion(extra[0].partition("=")[0], self._option_string_actions)
            raise UsageError(f"Unrecognised arguments: {' '.join(extra)}.", near or f"See {self.prog} --help.")
        return flags

    def _in_full(self, word: str) -> str:
        prefix, equals, value = word.partition("=")
        if not prefix.startswith("--") or prefix in self._option_string_actions:
            return word
        matches = [name for name in _ESTABLISHED if name.startswith(prefix) and name in self._option_string_actions]
        return matches[0] + equals + value if len(matches) == 1 else word


def conversion_options(flags: argparse.Namespace) -> Options:
    """The options that the flags of `add_conversion_flags` ask for. Switches in `flags` become booleans."""
    models = [model for name in ("model", *MODEL_FLAGS) if (model := getattr(flags, name, None))]
    models += _models_after_switches(flags, needed=not models)
    for flag in FLAGS.values():
        if (value := getattr(flags, flag.name, None)) is not None and (flag.is_switch or flag.name in _TYPED):
            setattr(flags, flag.name, _typed(flag, value))
    if not models:
        raise UsageError("No model is given.", "Write mo MODEL or mo --input_model MODEL, or see mo --help.")
    if len(models) > 1:
        raise UsageError(f"More than one model is given: {', '.join(map(repr, models))}.", "Keep one of them.")
    given = {name: value for name, value in vars(flags).items() if name in FLAGS and name not in MODEL_FLAGS}
    if given.get("onnx") is None and str(given.get("output_model")).lower().endswith(".onnx"):
        given["onnx"] = True
    return parse_options(given | {"input_model": models[0]}, compress_by_default=True)


def _models_after_switches(flags: argparse.Namespace, needed: bool) -> list[str]:
    """In `mo --static_shape model.pb`, argparse takes the model for the switch's value. Take it back."""
    words = {name: word for name, word in vars(flags).items() if name in FLAGS and FLAGS[name].is_switch and word}
    names = [name for name, word in words.items() if not is_boolean(word) and (needed or os.path.exists(word))]
    if needed and not names:  # TensorFlow Serving's folders have names such as 1
        names = [name for name, word in words.items() if os.path.isdir(word)]
    for name in names:
        setattr(flags, name, "true")
    return [words[name] for name in names]


def _typed(flag: Flag, text: str) -> Any:
    try:
        return read_flag(flag, text)
    except OptionError as error:
        raise UsageError(error.cause, error.way_out) from None
