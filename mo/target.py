"""What a model is written for: a release of OpenVINO, or an opset of ONNX."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from mo.errors import OptionError

Version = tuple[int, int]

OLDEST: Version = (2023, 3)
LATEST: Version = (2026, 5)  # the release that the tests run on
TOKENIZERS: Version = (2026, 4)  # the latest release that openvino-tokenizers is built for

OLDEST_OPSET = 17  # of ONNX


def parse_version(given: Any) -> Version:
    """The year and the release of `2024.6`, `2024.6.0` or the text of `openvino.get_version()`."""
    match = re.fullmatch(r"([0-9]{4})\.([0-9]{1,2})([.-][\w./+-]*)?", str(given).strip())
    if not match:
        raise OptionError(f"{given!r} is not a release of OpenVINO.", "Give its year and number, as in 2024.6.")
    version = int(match[1]), int(match[2])
    if version < OLDEST:
        raise OptionError(f"OpenVINO {version_text(version)} is too old.", f"Use {version_text(OLDEST)} or later.")
    return version


def parse_opset(given: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,4}", str(given).strip()) or int(given) < OLDEST_OPSET:
        raise OptionError(f"{given!r} is not an opset that mo writes.", f"Give a number from {OLDEST_OPSET} on.")
    return int(given)


def version_text(version: Version) -> str:
    return "{}.{}".format(*version)


class Target(NamedTuple):
    openvino_version: Version = LATEST
    fast_int8: bool = False
    disabled: frozenset[str] = frozenset()  # the names of work-arounds to leave out
    onnx: bool = False
    onnx_opset: int | None = None  # None is the oldest that the model's ops need

    @classmethod
    def recorded_in(cls, conversion_parameters: Mapping[str, str]) -> Target:
        """The target of the flags that an IR records."""
        version = conversion_parameters.get("openvino_version")
        disabled = frozenset(filter(None, conversion_parameters.get("disable_workarounds", "").split(",")))
        release = parse_version(version) if version else LATEST
        opset = parse_opset(text) if (text := conversion_parameters.get("onnx_opset")) else None
        onnx = "onnx" in conversion_parameters or opset is not None
        return cls(release, "fast_int8" in conversion_parameters, disabled, onnx, opset)
