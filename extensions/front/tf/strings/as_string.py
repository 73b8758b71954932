"""Numbers as text."""

from __future__ import annotations

import math

import numpy as np

from mo.errors import CUT_IT_OFF, ModelError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.types import boolean, i32, is_integer, string, type_name
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.whole_strings import FormatInteger

from ._bytes import either, packed
from ._numerals import numerals, warn_if_wide

_WIDEST = 10**6  # as in TensorFlow


@extractor(
    "AsString",
    limits="Floats, and strings with a width, must be constants. In IR, other integers than constants must fit in "
    "32 bits.",
)
def as_string(b: Builder, node: SourceNode, x: Value) -> Value:
    width, flag = max(node.integer("width"), 0), node.text("fill")
    if flag not in ("", " ", "+", "-", "0", "#") or max(width, node.integer("precision")) > _WIDEST:
        raise ModelError(f"TensorFlow does not allow the fill {flag!r} with this width and precision.")
    if x.dtype == boolean:
        return b.gather(b.const([b"false", b"true"], string), b.cast(x, i32))
    if x.dtype == string and not width:
        return x
    if x.tensor is not None:
        return b.const(_formatted(node, x.tensor.array(), width, flag))
    if not is_integer(x.dtype):
        raise UnsupportedError(
            f"only constants of {type_name(x.dtype)} can be formatted exactly as TensorFlow does.", CUT_IT_OFF
        )
    warn_if_wide(b, x)
    result = packed(b, numerals(b, x, width, flag))
    if not width and flag not in ("+", " "):
        result = either(b, result, FormatInteger(x))
        node.scope.memory.numerals[result] = x
    return result


def _formatted(node: SourceNode, array: np.ndarray, width: int, flag: str) -> np.ndarray:
    """Python's % is printf, except that it signs unsigned numbers and pads an infinity or a NaN with zeros."""
    precision = "" if node.integer("precision") < 0 else f".{node.integer('precision')}"
    kind = "g" if node.flag("shortest") else "e" if node.flag("scientific") else "f"

    def text(item: bytes | float) -> bytes:
        if isinstance(item, bytes):
            return f"%{flag}{width or ''}{precision}s".encode() % item
        if isinstance(item, int):
            return f"%{flag.strip('+ ') if array.dtype.kind == 'u' else flag}{width or ''}d".encode() % item
        if math.isnan(item) and math.copysign(1, item) < 0:
            return b"-nan".ljust(width) if flag == "-" else b"-nan".rjust(width)
        return f"%{flag if math.isfinite(item) else flag.strip('0')}{width or ''}{precision}{kind}".encode() % item

    items = array if array.dtype == string or is_integer(array.dtype) else array.astype(float)
    return np.array(list(map(text, items.ravel().tolist())), string).reshape(array.shape)
