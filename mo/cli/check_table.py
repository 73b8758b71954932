"""The tables that `mo check` prints."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from mo.errors import printable
from mo.ir.types import shape_text
from mo.tools.check.verdict import steps_text

Row = dict[str, Any]
_LONGEST_TABLE, _WORST_ROWS = 30, 15
_SHORTEST_PREFIX = 16


def table(title: str, rows: Sequence[Row], all_rows: bool) -> Iterator[str]:
    if not rows:
        return
    shown = rows if all_rows or len(rows) <= _LONGEST_TABLE else _worst(rows)
    prefix = _common_prefix([row["name"] for row in shown])
    yield f"{'':9} {'error':>8} {'own':>8}  {title}" + (f" (... is {printable(prefix)})" if prefix else "")
    for row in shown:
        name = row["name"]
        if prefix and name.startswith(f"{prefix}/"):
            name = f"...{name.removeprefix(prefix)}"
        place = f"{printable(name)}  {row['type']}{shape_text(row['shape'])}{'  as a set' if row['matched'] else ''}"
        yield f"{row['status']:9} {_cell(row, ''):>8} {_cell(row, 'own_'):>8}  {place}"
    if len(shown) < len(rows):
        counts = ", ".join(f"{count} {status}" for status, count in Counter(row["status"] for row in rows).items())
        yield f"These are the worst {len(shown)} of {len(rows)} rows ({counts}). `mo check --all_rows` prints them all."


def figure(error: float | None) -> str:
    return "-" if error is None else f"{error:.1e}" if error else "0"


def _cell(row: Row, prefix: str) -> str:
    steps = row.get(f"{prefix}steps")
    return figure(row[f"{prefix}error"]) if steps is None else steps_text(steps)


def _worst(rows: Sequence[Row]) -> list[Row]:
    """In graph order. The first row of each status but "ok" is kept, because that is where the trouble starts."""
    first = {row["status"]: n for n, row in reversed(list(enumerate(rows))) if row["status"] != "ok"}

    def badness(n: int) -> tuple[bool, bool, bool, bool, float]:
        status, error = rows[n]["status"], math.inf if rows[n]["error"] is None else rows[n]["error"]
        return n in first.values(), status == "fault", not rows[n]["agrees"], status != "ok", error

    return [rows[n] for n in sorted(sorted(range(len(rows)), key=badness, reverse=True)[:_WORST_ROWS])]


def _common_prefix(names: Sequence[str]) -> str:
    """The longest name scope that most of the names are in. Inputs and outputs are usually outside it."""
    scopes = Counter(name[:n] for name in names for n, c in enumerate(name) if c == "/" and n >= _SHORTEST_PREFIX)
    return max((scope for scope, count in scopes.items() if count > max(1, len(names) / 2)), key=len, default="")
