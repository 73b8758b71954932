"""The ops of openvino-tokenizers, OpenVINO's extension library for text."""

from __future__ import annotations

from mo.ir.dims import unknown
from mo.ir.graph import Graph
from mo.ir.op import Op
from mo.ir.types import TensorType, i32, u8
from mo.ir.value import Value


class RegexNormalization(Op, opset=15):  # the opset of the string ops that it goes with
    """Replaces the matches of a PCRE2 pattern. A string on which PCRE2 fails is left as it is."""

    begins: Value
    ends: Value
    symbols: Value
    pattern: Value
    replacement: Value
    global_replace: bool = True

    def infer(self) -> list[TensorType]:
        places = TensorType(i32, self.begins.shape)
        return [places, places, TensorType(u8, (unknown(),))]


def needs_tokenizers(graph: Graph) -> bool:
    return any(isinstance(op, RegexNormalization) for body in graph.nested() for op in body)
