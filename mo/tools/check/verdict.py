"""Turns measured errors into a verdict: which layer causes an error, and which only propagate one."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mo.tools.check.layers import Segment
from mo.tools.check.matching import Match
from mo.tools.check.metrics import Difference

OK, RANDOM, AMPLIFIED, DRIFT, INHERITED, FAULT = STATUSES = "ok", "random", "amplified", "drift", "inherited", "fault"
AGREES, INCONCLUSIVE, DIFFERS = "agrees", "inconclusive", "differs"
OPENVINO, ONNX_RUNTIME = "OpenVINO", "ONNX Runtime"
SUBJECTS = {OPENVINO: "IR", ONNX_RUNTIME: "ONNX model"}  # what each runs
FP16_IS_CAUSE = "FP16 weights cause the difference: with --compress_to_fp16=False, the {} agrees."
_ROUNDED = "rounded"  # among the statuses before a layer: a quantised tensor is some steps off


class Measurement(NamedTuple):
    """One tensor of the IR compared with the reference, for one set of inputs."""

    tensor: str
    layer: str
    type: str
    shape: tuple[int, ...]
    total: Difference
    own: Difference | None = None
    own_tolerance: float = 0.0
    segment: Segment = Segment()
    fed: bool = False  # the next layers' own errors do not include this one's
    output_name: str = ""  # as in the signature
    match: Match | None = None  # for an output that agrees as a set

    @property
    def name(self) -> str:
        return self.output_name or self.tensor


class Measurements(NamedTuple):
    layers: Mapping[int, Measurement]  # by probe, in graph order
    outputs: Sequence[Measurement]  # of the unmodified IR; the source of each is its probe


class Row(NamedTuple):
    measurement: Measurement
    status: str
    agrees: bool

    def as_json(self) -> dict[str, Any]:
        measurement, match = self.measurement, self.measurement.match
        return {
            "tensor": measurement.tensor,
            "name": measurement.name,
            "is_output": bool(measurement.output_name),
            "layer": measurement.layer,
            "type": measurement.type,
            "shape": list(measurement.shape),
            "error": _number(measurement.total),
            "own_error": _number(measurement.own),
            "steps": measurement.total.steps,
            "own_steps": measurement.own and measurement.own.steps,
            "agrees": self.agrees,
            "status": self.status,
            "problem": measurement.total.problem or None,
            "matched": match and {"rows": match.rows, "reordered": match.reordered, "swapped": match.swapped},
        }


class Verdict(NamedTuple):
    layers: list[Row]
    outputs: list[Row]

    @property
    def first_mismatch(self) -> Row | None:
        wrong = [row for row in self.layers + self.outputs if not row.agrees]
        return next((row for row in wrong if row.status == FAULT), wrong[0] if wrong else None)

    @property
    def outcome(self) -> str:
        if self.first_mismatch:
            return DIFFERS
        return INCONCLUSIVE if any(row.status == AMPLIFIED for row in self.outputs) else AGREES


def _number(difference: Difference | None) -> float | None:
    return difference.error if difference and math.isfinite(difference.error) else None


def _statuses(
    layers: Mapping[int, Measurement], tolerance: float, exact_faults: Container[str] | None
) -> dict[int, str]:
    statuses: dict[int, str] = {}
    upstream: dict[int, set[str]] = {}  # the statuses of a layer and of all that it depends on
    leaking: set[int] = set()  # layers whose own error is included in that of their consumers
    for n, measurement in layers.items():
        segment, total, own = measurement.segment, measurement.total, measurement.own
        earlier = set[str]().union(*(upstream[source] for source in segment.sources))
        own_wrong = own is not None and own.exceeds(measurement.own_tolerance)
        leaked = not leaking.isdisjoint(segment.sources)
        causes_error = own_wrong and not leaked and total.exceeds(measurement.own_tolerance)
        if causes_error and segment.random and own and own.same_type:
            status = RANDOM
        elif exact_faults and measurement.tensor in exact_faults:
            status = FAULT
        elif causes_error:
            status = AMPLIFIED if segment.is_discontinuous and exact_faults is not None else FAULT
        elif not total.exceeds(tolerance):
            status = OK
        elif own is None:
            status = INHERITED if FAULT in earlier else FAULT
        elif FAULT in earlier:
            status = INHERITED
        elif RANDOM in earlier:
            status = RANDOM
        elif AMPLIFIED in earlier or (
            (segment.is_discontinuous or _ROUNDED in earlier) and all(statuses[x] == OK for x in segment.sources)
        ):
            status = AMPLIFIED
        else:
            status = DRIFT
        statuses[n], upstream[n] = status, earlier | {status} | ({_ROUNDED} if total.steps else set())
        if not measurement.fed and (causes_error or leaked):
            leaking.add(n)
    return statuses


def _rows(
    measurements: Measurements, tolerance: float, exact_faults: Container[str] | None
) -> tuple[dict[int, Row], dict[int, Row]]:
    statuses = _statuses(measurements.layers, tolerance, exact_faults)
    outputs = {}
    for k, measurement in enumerate(measurements.outputs):
        status = next((statuses[n] for n in measurement.segment.sources), OK)
        # Without scores, only the layers can show that near ties are the cause. Nothing excuses a wrong layer.
        if (match := measurement.match) and (status == AMPLIFIED or (match.has_scores and status in (OK, DRIFT))):
            measurement = measurement._replace(total=match.difference)
        else:
            measurement = measurement._replace(match=None)
        if measurement.total.exceeds(tolerance):
            status = FAULT if status == OK else status
        elif status != FAULT:
            status = OK
        outputs[k] = Row(measurement, status, status in (OK, RANDOM, AMPLIFIED))
    # Rounding error that accumulates inside is harmless if the outputs are within the tolerance.
    harmless = (OK, RANDOM, AMPLIFIED) + ((DRIFT,) if all(row.agrees for row in outputs.values()) else ())
    return {n: Row(measurements.layers[n], status, status in harmless) for n, status in statuses.items()}, outputs


def _worst(runs: Iterable[Mapping[int, Row]]) -> list[Row]:
    found: dict[int, list[Row]] = {}
    for rows in runs:
        for n, row in rows.items():
            found.setdefault(n, []).append(row)
    return [max(found[n], key=_badness) for n in sorted(found)]


def _badness(row: Row) -> tuple[bool, int, tuple[int, ...], float]:
    match = row.measurement.match  # before the error, so that the outputs of one set show the same run
    moved = (match.swapped, match.reordered) if match else ()
    return not row.agrees, STATUSES.index(row.status), moved, row.measurement.total.error


def judge(runs: Sequence[Measurements], tolerance: float, exact_faults: Container[str] | None = None) -> Verdict:
    """Each row shows its worst result over the sets of inputs.

    `exact_faults` are the tensors with the status "fault" in the same IR without FP16 weights, if that was measured.
    """
    judged = [_rows(measurements, tolerance, exact_faults) for measurements in runs]
    return Verdict(_worst(layers for layers, _ in judged), _worst(outputs for _, outputs in judged))


def explain(verdict: Verdict, runtime: str) -> list[str]:
    """What the rows do not say by themselves."""
    first = {row.status: row.measurement for row in reversed(verdict.layers)}
    notes = []
    if measurement := first.get(RANDOM):
        notes.append(
            f"{measurement.name!r} is random, so only its type and shape are compared. "
            "The layers after it are judged on the reference's numbers."
        )
    changed = [_change(row.measurement) for row in verdict.outputs if row.status == AMPLIFIED]
    matched = _matched(verdict)
    if (measurement := first.get(AMPLIFIED)) and (changed or not matched):
        like = "a quantised layer" if measurement.total.steps else "a near tie or a logarithm near zero"
        notes.append(
            f"{measurement.name!r} ({measurement.type}) amplifies rounding, as {like} does. "
            "The layers are right by themselves, "
            + (f"but this changes the output {', '.join(changed)}." if changed else "and the outputs do not show it.")
        )
    notes += matched
    first_mismatch = verdict.first_mismatch
    if first_mismatch and first_mismatch.status == DRIFT:
        notes.append("No layer is wrong by itself: small errors build up until they pass the tolerance.")
    elif first_mismatch and verdict.layers and all(row.agrees for row in verdict.layers):
        owner = "the device" if runtime == OPENVINO else runtime
        notes.append(
            f"The {SUBJECTS[runtime]} agrees once its inner tensors are outputs too, "
            f"so {owner}'s own fusions are the cause."
        )
    return notes


def _matched(verdict: Verdict) -> list[str]:
    groups: dict[tuple[int, int, int], list[str]] = {}
    for row in verdict.outputs:
        if match := row.measurement.match:
            groups.setdefault((match.rows, match.reordered, match.swapped), []).append(repr(row.measurement.name))
    return [
        f"Compared as a set, because of near ties: {', '.join(names)}. Of {rows} rows, {reordered} changed places"
        + (f" and {swapped} changed at the cut-off." if swapped else ".")
        for (rows, reordered, swapped), names in groups.items()
    ]


def conclude(verdict: Verdict, fp16_is_cause: bool, has_real_inputs: bool, runtime: str) -> str:
    """The outcome in words."""
    subject = SUBJECTS[runtime]
    if row := verdict.first_mismatch:
        if fp16_is_cause:
            return FP16_IS_CAUSE.format(subject)
        if row.status == DRIFT:
            return f"The {subject} differs from the reference, because small errors build up."
        return f"The {subject} differs from the reference, first at {row.measurement.name!r}."
    if verdict.outcome == INCONCLUSIVE:
        names = ", ".join(repr(row.measurement.name) for row in verdict.outputs if row.status == AMPLIFIED)
        return (
            f"The check is inconclusive: no layer is wrong by itself, but the {subject} differs in {names}. "
            + (f"{FP16_IS_CAUSE.format(subject)} " if fp16_is_cause else "")
            + f"Check with {'more ' if has_real_inputs else ''}real inputs (mo check -i FILE), "
            + "on which the model has a clear answer."
        )
    if any(row.status == RANDOM for row in verdict.outputs):
        return f"The {subject} agrees with the reference, apart from its random numbers."
    if any(row.measurement.match for row in verdict.outputs):
        return f"The {subject} agrees with the reference, apart from the order of near ties."
    return f"The {subject} agrees with the reference."


def _change(measurement: Measurement) -> str:
    total = measurement.total
    size = f"error {total.error:.1e}" if total.steps is None else steps_text(total.steps)
    return f"{measurement.name!r} ({total.problem or size})"


def steps_text(steps: float) -> str:
    return f"{steps:g} step{'' if steps == 1 else 's'}"


def terms(report: Mapping[str, Any]) -> str:
    """How a check's result was measured."""
    steps = "" if report["tolerance_steps"] is None else f" or {steps_text(report['tolerance_steps'])} if quantised"
    place = f"on {report['device']}" if report["runtime"] == OPENVINO else f"in {report['runtime']}"
    return f"{report['compare_type']}, tolerance {report['tolerance']:g}{steps}, {place}"
