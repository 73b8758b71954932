"""Warns of the CPU plugin's limits that nothing can work around."""

from __future__ import annotations

from mo.ir.types import INT_MAX, INT_MIN, i64, u32, u64
from mo.ops.builder import Builder
from mo.ops.const import Const


def warn_of_wide_integers(b: Builder) -> None:
    for op in b.graph:
        if isinstance(op, Const) and op.tensor.dtype in (i64, u64, u32) and op.tensor.size:
            blocks = map(op.tensor.read, op.tensor.blocks())
            if any(int(block.min()) < INT_MIN or int(block.max()) > INT_MAX for block in blocks):
                b.origin = op.origin
                b.warn("this constant does not fit in 32 bits, in which OpenVINO's CPU plugin computes all integers.")
            op.tensor.release()
