"""Puts the data, the scripts and the style sheet together."""

from __future__ import annotations

import base64
import hashlib
import html
import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from importlib import metadata, resources
from pathlib import Path
from string import Template
from typing import Any

from mo.back.files import replacing
from mo.errors import ConversionError, OutputError, printable
from mo.front.tf.graph.graph import SourceGraph
from mo.front.tf.io.suggest_cuts import Refusal
from mo.ir.sources import refuse_overwriting
from mo.model import Model
from mo.tools.report.nodes import Node, converted_nodes, source_nodes
from mo.tools.report.summary import Summary

_SCRIPTS = (
    "dom.js",
    "tree.js",
    "layout.js",
    "errors.js",
    "canvas.js",
    "view.js",
    "keys.js",
    "panel.js",
    "search.js",
    "summary.js",
    "main.js",
)


def write_report(
    path: str | os.PathLike[str],
    model: Model | None,
    title: str,
    layers: Iterable[Mapping[str, Any]] | None = None,
    source: SourceGraph | None = None,
    read: Iterable[Path] = (),
    summary: Summary | None = None,
    refusal: Refusal | None = None,
) -> None:
    """Write the page for `model` or, if that is None, for `source`. `layers` are a check's rows, in graph order.

    `refusal` is about `source`. The page replaces neither the model's files nor those in `read`.
    """
    if model is not None:
        nodes = converted_nodes(model._target_graph)
    elif source is not None:
        nodes = source_nodes(source)
    else:
        raise ValueError("a report needs a model or a source graph")
    rows = None if layers is None else _rows(layers, nodes)
    data = {"converted": model is not None, "nodes": nodes, "rows": rows, "summary": summary}
    page = _page(title, data | _mark(nodes, refusal or Refusal({}, None)))
    target, way_out = Path(path), "Give --html the name of another file, in a writable folder."
    if os.path.isdir(target) or target.name == "..":
        raise OutputError(f"Cannot write {target}: it is a folder.", way_out)
    refuse_overwriting([*read, *(model._sources.paths if model else ())], [target], way_out)
    with replacing(target, way_out) as drafts:
        (drafts / target.name).write_bytes(page.encode())


def _mark(nodes: Sequence[Node], refusal: Refusal) -> dict[str, Any]:
    """Mark the nodes that are refused or left out. Returns the reasons, and the node to open the page at."""
    numbers = {node["name"]: number for number, node in enumerate(nodes)}
    for name in refusal.cut.left_out & numbers.keys() if refusal.cut else ():
        nodes[numbers[name]]["left_out"] = True
    refused: dict[tuple[int | None, str], list[str]] = {}
    for name, reason in refusal.reasons.items():
        drawn = name
        while drawn and drawn not in numbers:  # the bodies of source loops and branches are not drawn
            drawn = drawn.rpartition("/")[0]
        if (number := numbers.get(drawn)) is not None:
            nodes[number]["refused"] = True
        refused.setdefault((number, reason), []).append(name)
    return {
        "refused": [
            {"name": max(names, key=len), "node": number, "reason": reason}
            for (number, reason), names in refused.items()
        ],
        "selected": next((number for number, _ in refused if number is not None), None),
    }


def _rows(layers: Iterable[Mapping[str, Any]], nodes: Sequence[Node]) -> list[dict[str, Any]]:
    """Each row, with the number of the node that it is about."""
    by_layer: dict[str, int] = {}
    by_tensor: dict[str, int] = {}
    for number, node in enumerate(nodes):
        if "body" not in node:
            by_layer[node.get("layer", node["name"])] = number
            for output in node["outputs"]:
                by_tensor |= dict.fromkeys([*output["names"], *(name for name, _ in output["permuted"])], number)
    return [
        {
            "node": by_layer.get(row["layer"], by_tensor.get(row["tensor"])),
            "tensor": row.get("name", row["tensor"]),
            "error": _number(row["error"]),
            "own": _number(row.get("own_error")),
            **{key: row[key] for key in ("steps", "own_steps") if row.get(key) is not None},
            "agrees": None if row["agrees"] is None else bool(row["agrees"]),
            "status": row.get("status"),
            "problem": row.get("problem"),
        }
        for row in layers
    ]


def _number(error: float | None) -> float | str | None:
    """JSON has no infinity, but JavaScript's Number() reads the word."""
    if error is None:
        return None
    return float(error) if math.isfinite(error) else "Infinity"


def _page(title: str, data: Mapping[str, Any]) -> str:
    style, library = _asset("page.css") + _asset("summary.css"), _layout_library()
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        policy=f"default-src 'none'; base-uri 'none'; form-action 'none'; style-src {_digest(style)}; "
        f"script-src {_digest(library)} {_digest(script)}",
        title=html.escape(printable(title)),
        style=style,
        # Without "<", no name can end the element or open a comment.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        library=library,
        script=script,
    )


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("assets", name).read_text("utf-8")


def _layout_library() -> str:
    """dagre, with its licence notice."""
    try:
        package = metadata.distribution("XStatic-Dagre")
    except metadata.PackageNotFoundError as error:
        raise ConversionError("The report needs dagre.", "Install it: pip install XStatic-Dagre") from error
    return Path(str(package.locate_file("xstatic/pkg/dagre/data/dagre.js"))).read_text("utf-8")


def _digest(text: str) -> str:
    """How a Content-Security-Policy allows this one inline script or style sheet."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
