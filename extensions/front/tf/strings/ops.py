"""String ops that can be computed from the bytes."""

from __future__ import annotations

from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import i32
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd
from mo.ops.builder import Builder
from mo.ops.reduction import CumSum

from ._bytes import unpacked


@extractor("StringLength")
def string_length(b: Builder, node: SourceNode, x: Value) -> Value:
    begins, ends, symbols = unpacked(b, x)
    if node.text("unit") == "BYTE":
        return b.sub(ends, begins)
    starts_character = b.not_equal(b.binary(BitwiseAnd, b.cast(symbols, i32), 0xC0), 0x80)
    before = b(CumSum(b.cast(starts_character, i32), b.const(0), exclusive=True))
    return b.sub(b.gather(before, ends), b.gather(before, begins))
