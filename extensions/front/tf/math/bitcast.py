"""Reinterprets bits. IR has no op for that, so integers are taken apart and put together arithmetically."""

from __future__ import annotations

import numpy as np

from mo.errors import CUT_IT_OFF, ShapeError, UnsupportedError
from mo.front.extractor import extractor
from mo.front.tf.graph.node import SourceNode
from mo.ir.dims import provably_different
from mo.ir.types import i32, i64, is_integer
from mo.ir.value import Value
from mo.ops.bitwise import BitwiseAnd, BitwiseOr
from mo.ops.builder import Builder
from mo.ops.targets import refuse_for_openvino

from .._common.integers import is_narrow, narrowed


@extractor(
    "Bitcast",
    limits="Only constants and integers. For OpenVINO, only constants, int32 and integers of 8 or 16 bits.",
)
def bitcast(b: Builder, node: SourceNode, x: Value) -> Value:
    dtype = node.dtype("type")
    if dtype == x.dtype:
        return x
    old, new = 8 * x.dtype.itemsize, 8 * dtype.itemsize
    if new > old and (not x.rank or provably_different(x.shape[-1], new // old)):
        raise ShapeError(f"the last dimension must be {new // old}, but the input is {x.type}.")
    if x.tensor is not None and {x.dtype.kind, dtype.kind} <= set("iuf"):
        array = x.tensor.array()
        shape = array.shape[:-1] if new > old else (*array.shape, old // new) if new < old else array.shape
        return b.const(array.ravel().view(dtype).reshape(shape))
    if not all(is_narrow(kind) or kind == i32 for kind in (x.dtype, dtype)):
        refuse_for_openvino(b, f"IR cannot reinterpret the bits of {x.type} as {dtype}.", CUT_IT_OFF)
    if not (is_integer(x.dtype) and is_integer(dtype)):
        raise UnsupportedError(f"ONNX cannot reinterpret the bits of {x.type} as {dtype}.", CUT_IT_OFF)
    words = b.cast(x, i32 if max(old, new) <= 32 else i64)
    if new < old:
        words = node.scope.apply("RightShift", b.unsqueeze(words, [-1]), b.const(np.arange(0, old, new), words.dtype))
    elif new > old:
        pieces = b.binary(BitwiseAnd, b.reshape(words, [b.dims(x, range(x.rank - 1)), new // old]), (1 << old) - 1)
        words = b.gather(pieces, 0, -1)
        for place in range(1, new // old):
            words = b.binary(BitwiseOr, words, b.mul(b.gather(pieces, place, -1), 1 << old * place))
    return narrowed(b, words, dtype)
