"""Lets ops that only move elements take strings.

The CPU plugin can reshape, transpose and gather strings, and concatenate different tensors of them. Its other ops
refuse them, or corrupt its memory.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32, string
from mo.ir.value import Value
from mo.ops.builder import Builder


def moves_strings(function: Callable[..., Any]) -> Callable[..., Any]:
    """Run an extractor on the strings' positions in one table, and look up its results. Position 0 holds b""."""

    @functools.wraps(function)
    def by_position(b: Builder, node: SourceNode, *inputs: Value) -> Any:
        if all(x.dtype != string for x in inputs):
            return function(b, node, *inputs)
        table, operands = b.const([b""], string), list(inputs)
        for port, x in enumerate(inputs):
            if x.dtype == string:
                first = b.cast(b.dim(table, 0), i32)
                table = b.concat([table, b.flatten(x)], 0)
                operands[port] = b.reshape(b.range(first, b.cast(b.dim(table, 0), i32)), b.shape_of(x))
        moved = function(b, node, *operands)
        return b.gather(table, moved) if isinstance(moved, Value) else [b.gather(table, part) for part in moved]

    return by_position
