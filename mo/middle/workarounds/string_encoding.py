"""Encodes strings as numbers for the layers that the CPU plugin cannot run on strings."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import i32, string, u8
from mo.ir.value import Value
from mo.middle.workarounds.entry import workaround
from mo.ops.builder import Builder
from mo.ops.control import Loop
from mo.ops.movement import Pad, Slice
from mo.ops.pseudo import SetRow
from mo.ops.rows import ScatterUpdate
from mo.ops.shape import Broadcast
from mo.ops.strings import StringTensorPack, StringTensorUnpack

_PARTS = 4  # of an encoded tensor: positions in a table of strings, and the table's begins, ends and bytes


@workaround(SetRow, ScatterUpdate, Pad, Slice, Broadcast, seen_in="2026.5")
def move_strings_by_position(b: Builder, op: Op) -> Value | None:
    """Op(strings) -> Gather(table of the strings, Op(positions)), for the ops that make and change a list

    The CPU plugin refuses strings in these ops, or corrupts its memory.
    """
    if op.output.dtype != string:
        return None
    table, operands = b.const([b""], string), list(op.inputs)  # SetRow pads with zeros, which are then empty strings
    for port, x in enumerate(op.inputs):
        if x.dtype == string:
            operands[port] = b.add(_positions(b, x), b.cast(b.dim(table, 0), i32))
            table = b.concat([table, b.flatten(x)], 0)
    return b.gather(table, b(op.with_inputs(operands)))


@workaround(Loop, seen_in="2026.5")
def pass_strings_as_bytes(b: Builder, op: Loop) -> list[Value] | None:
    """Loop(strings) -> StringTensorPack(Loop(StringTensorUnpack(strings))), with the reverse in its body.

    OpenVINO reports an error for a Loop with an input or output of strings.
    """
    if all(x.dtype != string for x in (*op.operands, *op.outputs)):
        return None
    operands = tuple(_encoded(b, op.operands))
    carried = sum(_PARTS if x.dtype == string else 1 for x in op.operands[: op.carried])
    outputs = iter(
        b.multi(op.replace(operands=operands, body=_with_encoded_ports(op.body, op.origin), carried=carried))
    )
    return [
        _packed(b, [next(outputs) for _ in range(_PARTS)]) if x.dtype == string else next(outputs) for x in op.outputs
    ]


def _positions(b: Builder, x: Value) -> Value:
    return b.reshape(b.cast(b.range(0, b.size_of(x)), i32), b.shape_of(x))


def _unpacked(b: Builder, x: Value) -> list[Value]:
    """A spare string keeps the last three parts from being empty, for which the CPU plugin skips a layer."""
    if x.tensor is None:
        table = b.concat([b.flatten(x), b.const([b"\0"], string)], 0)
        return [_positions(b, x), *b.multi(StringTensorUnpack(table))]
    texts = [*x.tensor.array().flat, b"\0"]
    offsets = np.cumsum([0, *map(len, texts)], dtype=i32)
    return [_positions(b, x), *map(b.const, (offsets[:-1], offsets[1:], np.frombuffer(b"".join(texts), u8)))]


def _packed(b: Builder, parts: Sequence[Value]) -> Value:
    positions, begins, ends, symbols = parts
    return b.gather(b(StringTensorPack(begins, ends, symbols)), positions)


def _encoded(b: Builder, values: Iterable[Value]) -> list[Value]:
    return [part for x in values for part in (_unpacked(b, x) if x.dtype == string else [x])]


def _with_encoded_ports(original: Graph, origin: str) -> Graph:
    body = original.duplicate()
    b = Builder(body)
    b.origin = origin
    parameters, results = body.parameters, body.results
    body.parameters, body.results = [], []
    for op in parameters:
        if op.output.dtype == string:
            vectors = (b.parameter(origin, dtype, [None]) for dtype in (i32, i32, u8))
            body.replace(op.output, _packed(b, [b.parameter(origin, i32, op.output.shape), *vectors]))
            body.remove(op)
        else:
            body.parameters.append(op)
    for op in results:
        for part in _encoded(b, op.inputs):
            b.result(part)
        body.remove(op)
    body.remove_dead()
    return body
