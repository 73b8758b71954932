"""The release of OpenVINO that an IR is written for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from mo.errors import OptionError

Version = tuple[int, int]

OLDEST: Version = (2023, 3)
LATEST: Version = (2026, 5)  # the release that the tests run on
TOKENIZERS: Version = (2026, 4)  # the latest release that openvino-tokenizers is built for


def parse_version(given: Any) -> Version:
    """The year and the release of `2024.6`, `2024.6.0` or the text of `openvino.get_version()`."""
    match = re.fullmatch(r"([0-9]{4})\.([0-9]{1,2})([.-][\w./+-]*)?", str(given).strip())
    if not match:
        raise OptionError(f"{given!r} is not a release of OpenVINO.", "Give its year and number, as in 2024.6.")
    version = int(match[1]), int(match[2])
    if version < OLDEST:
        raise OptionError(f"OpenVINO {version_text(version)} is too old.", f"Use {version_text(OLDEST)} or later.")
    return version


def version_text(version: Version) -> str:
    return "{}.{}".format(*version)


class Target(NamedTuple):
    openvino_version: Version = LATEST
    fast_int8: bool = False
    disabled: frozenset[str] = frozenset()  # the names of work-arounds to leave out

    @classmethod
    def recorded_in(cls, conversion_parameters: Mapping[str, str]) -> Target:
        """The target of the flags that an IR records."""
        version = conversion_parameters.get("openvino_version")
        disabled = frozenset(filter(None, conversion_parameters.get("disable_workarounds", "").split(",")))
        return cls(parse_version(version) if version else LATEST, "fast_int8" in conversion_parameters, disabled)
