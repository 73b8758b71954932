"""The model's inputs and outputs: finding those that a flag names, and giving each a tensor of its own."""

from __future__ import annotations

from collections.abc import Sequence

from mo.errors import OptionError, suggestion
from mo.ir.types import boolean, string
from mo.ir.value import Value
from mo.middle.workarounds.barriers import fusion_barrier
from mo.ops.builder import Builder
from mo.ops.elementwise import Convert
from mo.ops.parameter import Parameter, Result
from mo.options.options import answers_to

IoOp = Parameter | Result


def port_name(op: IoOp) -> str:
    return op.names[0] if op.names else op.origin


def match_ports(
    flag: str,
    names: Sequence[str | None],
    ports: Sequence[IoOp],
    kind: str,
    partial_hint: str,
    *,
    also_outputs: Sequence[IoOp] = (),
    labels: Sequence[str] = (),
) -> list[IoOp]:
    """The port for each entry of a flag, given the entries' `names`. Unnamed entries go to `ports` in order.

    Named entries may also choose from `also_outputs`. An exact name beats an earlier port that
    matches only if ":0" is ignored. For errors: `kind` is "input" or "output", `partial_hint` says how to give the flag
    for only some ports, and `labels` stand for the entries in place of their names.
    """
    if names and names[0] is None:
        if len(names) != len(ports):
            listed = list(map(port_name, ports))
            raise OptionError(
                f"{flag} needs one entry for each of the {kind}s {listed}, but has {len(names)}.", partial_hint
            )
        return list(ports)
    ports = [*ports, *also_outputs]
    found: dict[IoOp, str | None] = {}
    for name, label in zip((name or "" for name in names), labels or names, strict=True):
        matches = [op for op in ports if name in op.names]
        matches += [op for op in ports if answers_to(op.names, name)]
        if not matches:
            known = dict.fromkeys(known.removesuffix(":0") for op in ports for known in op.names)
            raise OptionError(
                f"{flag} names {name!r}, which is not an {kind}{' or output' if also_outputs else ''} of the IR.",
                suggestion(name.removesuffix(":0"), known) or f"Choose from {list(map(port_name, ports))}.",
            )
        if (port := matches[0]) in found:
            raise OptionError(f"{flag} names the port {port_name(port)!r} twice, as {found[port]!r} and as {label!r}.")
        found[port] = label
    return list(found)


def separate_ports(b: Builder) -> None:
    """OpenVINO names a port by its tensor, so an output that is also an input or another output gets a copy."""
    graph = b.graph
    taken = set(graph.inputs)
    input_names = {name for parameter in graph.parameters for name in parameter.attributes()["names"]}
    for result in graph.results:
        value, b.origin = result.inputs[0], result.origin
        # An output with the input's own name stays on it, because OpenVINO renames a second tensor with that name.
        if value in taken and input_names.isdisjoint(result.attributes()["names"]):
            graph.set_input(result, 0, _copy(b, value))
        taken.add(value)


def _copy(b: Builder, value: Value) -> Value:
    if value.tensor is not None:
        return b.const(value.tensor)
    if value.dtype == string:  # the CPU plugin cannot Convert strings, even to the same type
        return b.reshape(b.gather(b.flatten(value), b.range(0, b.size_of(value))), b.shape_of(value))
    if value.dtype == boolean:  # the CPU plugin misplaces one of two outputs that share part of a boolean tensor
        return fusion_barrier(b, value)
    return b(Convert(value, value.dtype))
