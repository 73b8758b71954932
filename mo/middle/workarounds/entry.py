"""One entry of the table of work-arounds."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from mo.ir.op import Op
from mo.target import Target, parse_version


class Workaround(NamedTuple):
    """A rewrite that avoids a bug of OpenVINO. It runs again after a reshape, so it must not add to its own work."""

    rewrite: Callable[..., Any]
    roots: tuple[type[Op], ...]
    seen_in: str  # the latest release that is known to have the bug
    fixed_in: str | None  # the earliest later release that is known not to
    device: Literal["CPU", "any"]  # the CPU plugin, or OpenVINO core
    whole_model: bool
    tuning: bool  # it only gains speed
    elusive: str | None  # why its canary may pass though the bug is there

    @property
    def name(self) -> str:
        return self.rewrite.__name__

    def applies_to(self, target: Target) -> bool:
        """Releases before `fixed_in` are taken to have the bug, because an unneeded work-around is still exact."""
        is_fixed = self.fixed_in is not None and target.openvino_version >= parse_version(self.fixed_in)
        return not is_fixed and self.name not in target.disabled


def workaround(
    *roots: type[Op],
    seen_in: str,
    fixed_in: str | None = None,
    device: Literal["CPU", "any"] = "CPU",
    whole_model: bool = False,
    tuning: bool = False,
    elusive: str | None = None,
) -> Callable[[Callable[..., Any]], Workaround]:
    """With `roots`, the function is a rule: `function(builder, op)`. Without, it is a pass: `function(builder)`.

    A pass is called on each body and then on the model, or with `whole_model` on the model alone.
    """
    return lambda rewrite: Workaround(rewrite, roots, seen_in, fixed_in, device, whole_model, tuning, elusive)
