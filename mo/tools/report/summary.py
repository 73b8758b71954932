"""What the page says above the graph: the words of `mo inspect` and of `mo check`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypedDict

from mo.errors import ConversionError
from mo.front.tf.io.suggest_cuts import Refusal
from mo.tools.check.verdict import terms
from mo.tools.inspection.text import as_text


class Summary(TypedDict, total=False):
    verdict: str
    conclusion: str
    terms: str
    sections: dict[str, list[str]]  # lines, by label
    command: str
    command_label: str
    terminal: str  # all that the command prints
    tolerance: float


def of_inspection(facts: Mapping[str, Any], refusal: Refusal | None, failure: ConversionError | None) -> Summary:
    reasons = refusal.reasons if refusal else {}
    error = facts["error"] or (str(failure) if failure and not reasons else "")
    for name, reason in reasons.items():  # the page lists these, so only a way out is news
        if error.startswith(f"Node {name!r}") and reason in error:
            error = error.partition(reason)[2].strip()
    cut = refusal.cut if refusal else None
    advice = [*facts["reasons"], *filter(None, [facts["cut_advice"]])]
    is_repeated = cut and any(cut.sentence in reason for reason in advice)
    summary = Summary(
        sections={
            "Way out" if reasons and error != facts["error"] else "Error": [error] if error else [],
            "Cut": [cut.flags] if cut else [],
            "Left out": [cut.sentence] if cut and not is_repeated else [],
            "Advice": advice,
            "You must supply": [f"{x['placeholder']}: {x['meaning']}" for x in facts["placeholders"]],
            "Warnings": facts["warnings"],
        },
        terminal=as_text(facts),
    )
    if facts["command"]:
        summary["command"] = facts["command"]
        summary["command_label"] = (
            "Fill in and try" if facts["placeholders"] else "Convert the rest" if cut else "Convert it"
        )
    return summary


def of_check(report: Mapping[str, Any]) -> Summary:
    notes = [note for note in report["notes"] if note != report["conclusion"]]
    summary = Summary(
        verdict=report["verdict"],
        conclusion=report["conclusion"],
        terms=terms(report),
        sections={"Notes": notes, "Warnings": report["warnings"]},
    )
    if report["tolerance_steps"] is None:  # or the plot's line would not be the limit of all rows
        summary["tolerance"] = report["tolerance"]
    return summary


def checked_rows(report: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """One row for each tensor. An output is measured twice, and its row is the unmodified IR's, which users run."""
    rows = list(report["layers"])
    places = {(row["layer"], tuple(row["shape"])): place for place, row in enumerate(rows)}
    places |= {row["tensor"]: place for place, row in enumerate(rows)}
    for output in report["outputs"]:
        place = places.get(output["tensor"], places.get((output["layer"], tuple(output["shape"]))))
        if place is None:
            rows.append(output)
        elif rows[place]["agrees"] or not output["agrees"]:
            rows[place] = {**output, **{key: x for key, x in rows[place].items() if key.startswith("own_")}}
    return rows
