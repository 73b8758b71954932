"""The last touches to a graph's ports and constants, for the runtime's sake."""

from __future__ import annotations

from mo.ir.op import Op
from mo.ir.types import INT_MAX, INT_MIN, boolean, f32, i32, i64, string, u32, u64
from mo.ir.value import Value
from mo.middle.copies import parted
from mo.ops.builder import Builder
from mo.ops.const import Const
from mo.ops.control import If
from mo.ops.elementwise import Convert
from mo.ops.ends import Result
from mo.ops.movement import Slice
from mo.ops.shape import ShapeOf


def separate_ports(b: Builder) -> None:
    """OpenVINO names a port by its tensor, so an output that is also an input or another output gets a copy."""
    graph = b.graph
    taken = set(graph.inputs)
    input_names = {name for parameter in graph.parameters for name in parameter.attributes()["names"]}
    for result in graph.results:
        value, b.origin = result.inputs[0], result.origin
        # An output with the input's own name stays on it, for OpenVINO renames a second tensor of one name.
        if value in taken and input_names.isdisjoint(result.attributes()["names"]):
            graph.set_input(result, 0, _twin(b, value))
        taken.add(value)


def _twin(b: Builder, value: Value) -> Value:
    if value.tensor is not None:
        return b.const(value.tensor)
    if value.dtype == string:  # which the runtime cannot convert, even to itself
        return b.reshape(b.gather(b.flatten(value), b.range(0, b.size_of(value))), b.shape_of(value))
    if value.dtype == boolean:  # of two outputs that share a part of such a tensor, the runtime misplaces one
        return parted(b, value)
    return b(Convert(value, value.dtype))


def hold_branch_outputs(b: Builder) -> None:
    """The CPU runtime may free an If's dynamic output before it is read, when it resizes memory for later layers.

    It keeps the inputs of a layer whose size depends on data, so such a layer, a Slice of everything, reads it first.
    """
    for op in [op for op in b.graph if isinstance(op, If)]:
        b.origin = op.origin
        for output in op.outputs:
            uses = [
                (reader, port) for reader, port in output.uses if not _needs_no_memory(reader) and not _holds(reader)
            ]
            if uses and output.rank and output.dtype != string:
                whole = b.slices(output, range(output.rank), [0] * output.rank, b.shape_of(output))
                for reader, port in uses:
                    b.graph.set_input(reader, port, whole)


def _holds(reader: Op) -> bool:
    match reader:
        case Slice(x, _, Value(ShapeOf(same))):
            return x is same
    return False


def _needs_no_memory(reader: Op) -> bool:
    """A model's output, unlike a body's, has memory of its own, unless the runtime computes it in another type."""
    is_output = isinstance(reader, Result) and bool(reader.names)
    return isinstance(reader, ShapeOf) or (is_output and reader.inputs[0].dtype in (f32, i32))


def warn_of_wide_integers(b: Builder) -> None:
    for op in b.graph:
        if isinstance(op, Const) and op.tensor.dtype in (i64, u64, u32) and op.tensor.size:
            blocks = map(op.tensor.read, op.tensor.blocks())
            if any(int(block.min()) < INT_MIN or int(block.max()) > INT_MAX for block in blocks):
                b.origin = op.origin
                b.warn("this constant does not fit in 32 bits, in which OpenVINO's CPU device computes all integers.")
            op.tensor.release()
