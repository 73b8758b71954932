"""Checks a target, and finds which releases of OpenVINO an IR suits."""

from __future__ import annotations

from collections.abc import Iterator

from mo.errors import OptionError, UnsupportedError, suggestion
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import is_float, string
from mo.ir.value import Value
from mo.middle.workarounds.entry import Workaround
from mo.middle.workarounds.table import WORKAROUNDS
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.indexing import Roll
from mo.ops.parameter import Result
from mo.target import LATEST, OLDEST, Target, Version, parse_version, version_text

_LAST_OPSETS = {OLDEST: 13, (2024, 6): 15}  # of the releases that are tested


def check_disabled(target: Target) -> None:
    names = [entry.name for entry in WORKAROUNDS]
    for name in sorted(target.disabled.difference(names)):
        way_out = suggestion(name, names) or "docs/runtime.md lists them."
        raise OptionError(f"--disable_workarounds: there is no work-around {name!r}.", way_out)


def _limits(op: Op) -> Iterator[tuple[Version, str]]:
    """What no work-around avoids: the first release that is known to run `op`, and what earlier ones cannot do."""
    if any(x.dtype == string and not (isinstance(op, Result) and x.tensor is None) for x in op.inputs):
        yield (2026, 4), "crashes on string tensors, or corrupts them"
    if isinstance(op, Roll) and op.axes.tensor is None:
        yield (2025, 4), "cannot roll along axes that are computed at inference time"
    if isinstance(op, Result) and op.names and op.inputs[0].tensor is not None and 0 in op.inputs[0].shape:
        yield (2025, 4), "crashes on an output that is an empty constant"
    if isinstance(op, Loop) and any(map(_is_empty_float_vector, op.operands[: op.carried])):
        yield (2025, 4), "crashes on a loop that starts with an empty vector of floats"
    if isinstance(opset := op.version(), int) and opset > _LAST_OPSETS[OLDEST]:
        first = next((release for release, last in _LAST_OPSETS.items() if opset <= last), LATEST)
        yield first, f"has no {op.type_name} of opset {opset}"


def _is_empty_float_vector(x: Value) -> bool:
    return is_float(x.dtype) and [dim for dim in x.shape if dim != 1] == [0]


def refuse_unsupported(legalized: Graph, target: Target) -> None:
    if target.openvino_version >= LATEST:
        return
    found = [(op, *limit) for graph in legalized.nested() for op in graph.ordered() for limit in _limits(op)]
    for op, first, cause in found:
        if target.openvino_version < first:
            needed = version_text(max(release for _, release, _ in found))
            way_out = f"Use OpenVINO {needed} and --openvino_version {needed}, or cut it off with --input or --output."
            raise UnsupportedError(f"OpenVINO {version_text(target.openvino_version)} {cause}.", way_out).at(op.origin)


def oldest_release(legalized: Graph) -> tuple[Version, Version]:
    """The oldest release that is known to run this IR as it is, and the oldest that the model can be converted for."""
    entries = [(parse_version(entry.fixed_in), entry) for entry in WORKAROUNDS if entry.fixed_in and entry.roots]
    roots = tuple(root for _, entry in entries for root in entry.roots)
    needed = possible = OLDEST
    for graph in legalized.nested():
        for op in graph.ordered():
            first = max((release for release, _ in _limits(op)), default=OLDEST)
            needed, is_lowered = max(needed, first), False
            for fixed_in, entry in entries if isinstance(op, roots) else ():
                if isinstance(op, entry.roots) and (fixed_in > needed or first > OLDEST) and _fits(entry, graph, op):
                    needed, is_lowered = max(needed, fixed_in), True
            possible = possible if is_lowered else max(possible, first)
    return needed, possible


def _fits(entry: Workaround, graph: Graph, op: Op) -> bool:
    """A rule only adds ops, so removing them leaves the graph as it was."""
    b = Builder(graph)
    result = entry.rewrite(b, op)
    if b.added:
        graph.remove_dead(b.added)
    return result is not None
