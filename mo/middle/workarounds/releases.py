"""Checks a target, and finds which releases of OpenVINO an IR suits."""

from __future__ import annotations

from mo.errors import OptionError, suggestion
from mo.middle.workarounds.table import WORKAROUNDS
from mo.target import Target


def check_disabled(target: Target) -> None:
    names = [entry.name for entry in WORKAROUNDS]
    for name in sorted(target.disabled.difference(names)):
        way_out = suggestion(name, names) or "docs/runtime.md lists them."
        raise OptionError(f"--disable_workarounds: there is no work-around {name!r}.", way_out)
