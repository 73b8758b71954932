"""The facts about a model, laid out for a terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from mo.errors import printable

_LABEL_WIDTH = 19
_TEXT_WIDTH = 100


def as_text(facts: Mapping[str, Any]) -> str:
    """The command, if there is one, is the last line."""
    at_least = "" if facts["multiply_adds_exact"] else " or more (what is unknown counts as 1)"
    counts = " ".join(f"{op}={count}" for op, count in facts["ops"].items())
    sections = {
        "Format": [facts["format"]],
        "Signatures": list(map(_signature, facts["signatures"])),
        "Inputs": _ports(facts["inputs"]) or ["none"],
        "Outputs": _ports(facts["outputs"]),
        "Ops": textwrap.wrap(f"{sum(facts['ops'].values()):,}: {counts}", _TEXT_WIDTH),
        "Parameters": [f"{facts['parameters']:,} ({_size(facts['parameter_bytes'])})"],
        "Multiply-adds": [f"{facts['multiply_adds']:,}{at_least}"],
        "Training switches": [f"{x['name']} ({x['value']} for inference)" for x in facts["training_switches"]],
        "Unsupported": list(map(_unsupported, facts["unsupported"])),
        "Warnings": facts["warnings"],
        "Advice": [*facts["reasons"], *(facts["cut_advice"] or "").splitlines()],
        "ONNX": _onnx(facts),
        "You must supply": [f"{x['placeholder']}: {x['meaning']}" for x in facts["placeholders"]],
    }
    lines = [
        f"{'' if position else label:{_LABEL_WIDTH}}{line}"
        for label, section in sections.items()
        for position, line in enumerate(section)
    ]
    return "\n".join(map(printable, [*lines, *_verdict(facts)]))


def _verdict(facts: Mapping[str, Any]) -> list[str]:
    if facts["command"] is None:
        return ["", "No command converts this model:", *facts["error"].split("\n")] if facts["error"] else []
    if not facts["placeholders"]:
        is_cut = any(row["cuts"] for row in facts["unsupported"])
        return ["", "This converts the rest:" if is_cut else "This converts it:", facts["command"]]
    tried = "it converts with a trial value" if facts["verified"] else "it cannot be tried without that"
    return ["", f"Fill in what is between < and >; {tried}:", facts["command"]]


def _onnx(facts: Mapping[str, Any]) -> list[str]:
    """What the other sections do not say already."""
    if (onnx := facts["onnx"]) is None:
        return []
    shared = list(map(_unsupported, facts["unsupported"]))
    lines = [line for line in map(_unsupported, onnx["unsupported"]) if line not in shared]
    if onnx["cut_advice"] != facts["cut_advice"]:
        lines += (onnx["cut_advice"] or "").splitlines()
    if not lines and onnx["error"] not in (None, facts["error"]):
        lines += onnx["error"].splitlines()
    lines += [warning for warning in onnx["warnings"] if warning not in facts["warnings"]]
    if onnx["opset"]:
        command = "" if onnx["command"] == facts["command"] else f": {onnx['command']}"
        lines.append(f"opset {onnx['opset']}{', for the rest' if onnx['unsupported'] else ''}{command}")
    return lines


def _signature(signature: Mapping[str, Any]) -> str:
    tags = f"  (tags: {','.join(signature['tags'])})" if signature["tags"] else ""
    return f"{signature['name']}: {', '.join(signature['inputs'])} -> {', '.join(signature['outputs'])}{tags}"


def _ports(ports: Sequence[Mapping[str, Any]]) -> list[str]:
    width = max((len(port["name"]) for port in ports), default=0)
    return [f"{port['name']:{width}}  {port['type'] or '?'}{_shape(port['shape'])}{_grid(port)}" for port in ports]


def _grid(port: Mapping[str, Any]) -> str:
    if isinstance(port.get("scale"), list):
        return "  a scale and a zero point for each channel"
    return f"  scale {port['scale']:.9g}, zero point {port['zero_point']}" if "scale" in port else ""


def _shape(shape: Sequence[int | None] | None) -> str:
    return ", rank unknown" if shape is None else f"[{','.join('?' if size is None else str(size) for size in shape)}]"


def _size(count: int) -> str:
    for unit, size in ("GB", 1e9), ("MB", 1e6), ("kB", 1e3):
        if count >= size:
            return f"{count / size:.1f} {unit}"
    return f"{count} bytes"


def _unsupported(row: Mapping[str, Any]) -> str:
    first, *others = row["nodes"]
    return f"{row['op']} at {first!r}{f' and {len(others)} more' if others else ''}: {row['reason']}"
