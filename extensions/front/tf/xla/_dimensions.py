"""Reads the dimension numbers and window attributes of XLA's ops."""

from __future__ import annotations

from collections import defaultdict

from mo.errors import ShapeError
from mo.front.tf.graph.node import SourceNode
from mo.front.tf.proto.wire import fields, read_varint
from mo.ir.value import Value


class DimensionNumbers:
    """The attribute `dimension_numbers`: a serialized message whose fields are all axes, or a dict of them."""

    def __init__(self, node: SourceNode) -> None:
        self._fields: defaultdict[int, list[int]] = defaultdict(list)
        if isinstance(given := node.attr("dimension_numbers"), dict):
            self._fields.update(given)
            return
        data = memoryview(node.text("dimension_numbers").encode("latin-1"))
        for field, _, _, position, end in fields(data):
            while position < end:  # one number, or a packed list
                axis, position = read_varint(data[:end], position)
                self._fields[field].append(axis)

    def axes(self, field: int) -> list[int]:
        return self._fields[field]

    def axis(self, field: int) -> int:
        return (self._fields[field] or [0])[-1]


def factors(vector: Value, count: int) -> tuple[int, ...]:
    """Window sizes, strides or dilations."""
    numbers = vector.require_ints("each window size, stride and dilation") or (1,) * count
    if len(numbers) != count or min(numbers, default=1) < 1:
        raise ShapeError(f"expected {count} positive window sizes, strides or dilations, but got {list(numbers)}.")
    return numbers
