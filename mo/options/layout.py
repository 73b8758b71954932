"""Layouts: names for the axes of a tensor."""

from __future__ import annotations

import re
from typing import NamedTuple

from mo.errors import OptionError
from mo.ir.types import Permutation

_ANY, _REST = "?", "..."
_LONG_NAMES = {"BATCH": "N", "CHANNELS": "C", "HEIGHT": "H", "WIDTH": "W", "DEPTH": "D"}


class Layout(NamedTuple):
    axes: tuple[str, ...]  # upper-case names, ? for an unnamed axis, and at most one ... for any number of them

    @classmethod
    def parse(cls, text: str) -> Layout:
        """From `nhwc` or `[n,h,w,c]`."""
        compact = text.strip().upper()
        if compact.startswith("[") and compact.endswith("]"):
            axes = [_LONG_NAMES.get(axis.strip(), axis.strip()) for axis in compact[1:-1].split(",")]
        else:
            axes = re.findall(r"\.\.\.|.", compact, re.DOTALL)
        if not axes or not all(re.fullmatch(r"[A-Z][A-Z0-9_]*|\?|\.\.\.", axis) for axis in axes):
            raise OptionError(f"{text!r} is not a layout.", "Write nhwc or [n,h,w,c]; ? is one axis, ... any number.")
        named = [axis for axis in axes if axis != _ANY]
        if len(set(named)) < len(named):
            raise OptionError(f"The layout {text!r} names an axis twice.")
        return cls(tuple(axes))

    def __str__(self) -> str:
        """As the IR writes it."""
        return f"[{','.join(self.axes)}]"

    def expanded(self, rank: int) -> tuple[str, ...]:
        """One entry for each axis."""
        spare = rank - len(self.axes) + (_REST in self.axes)
        if spare < 0 or (spare and _REST not in self.axes):
            raise OptionError(f"The layout {self} does not fit a tensor of rank {rank}.")
        return tuple(name for axis in self.axes for name in ([_ANY] * spare if axis == _REST else [axis]))

    def axis(self, name: str, rank: int) -> int | None:
        axes = self.expanded(rank)
        return axes.index(name) if name in axes else None

    def order_to(self, other: Layout, rank: int) -> Permutation:
        """The Transpose from this layout to `other`. Axes that only one of them names keep their order."""
        mine, theirs = self.expanded(rank), other.expanded(rank)
        shared = set(mine) & set(theirs) - {_ANY}
        rest = [axis for axis, name in enumerate(mine) if name not in shared]
        order = tuple(mine.index(name) if name in shared else rest.pop(0) for name in theirs)
        if any(name != mine[axis] and _ANY not in (name, mine[axis]) for name, axis in zip(theirs, order, strict=True)):
            raise OptionError(f"The layouts {self} and {other} name different axes.", "Use the same letters in both.")
        return order
