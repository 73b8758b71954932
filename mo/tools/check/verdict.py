"""From the measured errors to a verdict: which layer makes an error, and which only pass one on."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mo.tools.check.layers import Span
from mo.tools.check.metrics import Difference

OK, RANDOM, AMPLIFIED, DRIFT, INHERITED, FAULT = STATUSES = "ok", "random", "amplified", "drift", "inherited", "fault"


class Reading(NamedTuple):
    """One tensor of the IR beside the reference's, for one set of inputs."""

    tensor: str
    layer: str
    type: str
    shape: tuple[int, ...]
    total: Difference
    own: Difference | None = None
    own_tolerance: float = 0.0
    span: Span = Span()
    fed: bool = False  # the next layers' own errors do not include this one's


class Readings(NamedTuple):
    layers: Mapping[int, Reading]  # by probe, in graph order
    outputs: Sequence[Reading]  # of the IR as it is shipped; the source of each is its probe


class Row(NamedTuple):
    reading: Reading
    status: str
    agrees: bool

    def as_json(self) -> dict[str, Any]:
        reading = self.reading
        return {
            "tensor": reading.tensor,
            "layer": reading.layer,
            "type": reading.type,
            "shape": list(reading.shape),
            "error": _number(reading.total),
            "own_error": _number(reading.own),
            "agrees": self.agrees,
            "status": self.status,
            "problem": reading.total.problem or None,
        }


class Verdict(NamedTuple):
    layers: list[Row]
    outputs: list[Row]

    @property
    def culprit(self) -> Row | None:
        wrong = [row for row in self.layers + self.outputs if not row.agrees]
        return next((row for row in wrong if row.status == FAULT), wrong[0] if wrong else None)


def _number(difference: Difference | None) -> float | None:
    return difference.error if difference and math.isfinite(difference.error) else None


def _statuses(layers: Mapping[int, Reading], tolerance: float, exact_faults: Container[str] | None) -> dict[int, str]:
    statuses: dict[int, str] = {}
    behind: dict[int, set[str]] = {}  # the statuses of a layer and of all that it depends on
    leaking: set[int] = set()  # layers whose own error gets into that of their readers
    for n, reading in layers.items():
        span, total, own = reading.span, reading.total, reading.own
        earlier = set[str]().union(*(behind[source] for source in span.sources))
        own_wrong = own is not None and own.exceeds(reading.own_tolerance)
        leaked = not leaking.isdisjoint(span.sources)
        makes = own_wrong and not leaked and total.exceeds(reading.own_tolerance)
        if makes and span.random and own and own.same_type:
            status = RANDOM
        elif exact_faults and reading.tensor in exact_faults:
            status = FAULT
        elif makes:
            status = AMPLIFIED if span.jumps and exact_faults is not None else FAULT
        elif not total.exceeds(tolerance):
            status = OK
        elif own is None:
            status = INHERITED if FAULT in earlier else FAULT
        elif FAULT in earlier:
            status = INHERITED
        elif RANDOM in earlier:
            status = RANDOM
        elif AMPLIFIED in earlier or (span.jumps and all(statuses[source] == OK for source in span.sources)):
            status = AMPLIFIED
        else:
            status = DRIFT
        statuses[n], behind[n] = status, earlier | {status}
        if not reading.fed and (makes or leaked):
            leaking.add(n)
    return statuses


def _rows(
    readings: Readings, tolerance: float, exact_faults: Container[str] | None
) -> tuple[dict[int, Row], dict[int, Row]]:
    statuses = _statuses(readings.layers, tolerance, exact_faults)
    outputs = {}
    for k, reading in enumerate(readings.outputs):
        status = next((statuses[n] for n in reading.span.sources), OK)
        if reading.total.exceeds(tolerance):
            status = FAULT if status == OK else status
        elif status != FAULT:
            status = OK
        outputs[k] = Row(reading, status, status in (OK, RANDOM, AMPLIFIED))
    # Rounding that builds up inside is harmless if it has died down by the outputs.
    harmless = (OK, RANDOM, AMPLIFIED) + ((DRIFT,) if all(row.agrees for row in outputs.values()) else ())
    return {n: Row(readings.layers[n], status, status in harmless) for n, status in statuses.items()}, outputs


def _worst(runs: Iterable[Mapping[int, Row]]) -> list[Row]:
    found: dict[int, list[Row]] = {}
    for rows in runs:
        for n, row in rows.items():
            found.setdefault(n, []).append(row)
    return [
        max(found[n], key=lambda row: (not row.agrees, STATUSES.index(row.status), row.reading.total.error))
        for n in sorted(found)
    ]


def judge(runs: Sequence[Readings], tolerance: float, exact_faults: Container[str] | None = None) -> Verdict:
    """Each row is that of the inputs on which it does worst.

    `exact_faults` are the tensors at fault in the same IR without FP16 weights, if that has been measured.
    """
    judged = [_rows(readings, tolerance, exact_faults) for readings in runs]
    return Verdict(_worst(layers for layers, _ in judged), _worst(outputs for _, outputs in judged))


def explain(verdict: Verdict) -> list[str]:
    """What the rows do not say by themselves."""
    first = {row.status: row.reading for row in reversed(verdict.layers)}
    notes = []
    if reading := first.get(RANDOM):
        notes.append(
            f"{reading.tensor!r} is random, so only its type and shape are compared. "
            "The layers after it are judged on the reference's numbers."
        )
    if reading := first.get(AMPLIFIED):
        changed = [_change(row.reading) for row in verdict.outputs if row.status == AMPLIFIED]
        notes.append(
            f"{reading.tensor!r} ({reading.type}) amplifies rounding, as a near tie or a logarithm near zero does. "
            "The layers are right by themselves, "
            + (f"but this changes the output {', '.join(changed)}." if changed else "and the outputs do not show it.")
        )
    culprit = verdict.culprit
    if culprit and culprit.status == DRIFT:
        notes.append("No layer is wrong by itself: small errors build up until they pass the tolerance.")
    elif culprit and verdict.layers and all(row.agrees for row in verdict.layers):
        notes.append("The IR agrees once its inner tensors are outputs too, so the device's own fusions are the cause.")
    return notes


def _change(reading: Reading) -> str:
    return f"{reading.tensor!r} ({reading.total.problem or f'error {reading.total.error:.1e}'})"
