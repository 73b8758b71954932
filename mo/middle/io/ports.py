"""The last touches to a graph's ports and constants, for the runtime's sake."""

from __future__ import annotations

from mo.ir.types import boolean, string
from mo.ir.value import Value
from mo.middle.workarounds.barriers import fusion_barrier
from mo.ops.builder import Builder
from mo.ops.elementwise import Convert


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
