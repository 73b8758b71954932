"""Pseudo-ops on whole strings, as ONNX has them. They stand on the ONNX side of a ByTarget."""

from __future__ import annotations

import numpy as np

from mo.ir.dims import unknown
from mo.ir.op import Op
from mo.ir.tensor import Tensor
from mo.ir.types import DType, TensorType, boolean, i64, string
from mo.ir.value import Value
from mo.ops.elementwise import Binary, Unary


class StringConcat(Binary):
    """In no opset: each string of `x`, followed by that of `y`."""

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        x, y = arrays
        return np.add(x, y, out=np.empty(np.broadcast(x, y).shape, string))


class ReduceJoin(Op):
    """In no opset: joins the strings along the first axis."""

    x: Value
    separator: bytes = b""

    def infer(self) -> TensorType:
        return TensorType(string, self.x.shape[1:])

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        rows = np.moveaxis(arrays[0], 0, -1)
        joined = [self.separator.join(rows[index]) for index in np.ndindex(rows.shape[:-1])]
        return np.array(joined, string).reshape(rows.shape[:-1])


class StringSplit(Op):
    """In no opset: splits a vector at each separator in turn, and gives a sparse tensor's indices, values and shape."""

    x: Value
    separators: tuple[bytes, ...]
    skip_empty: bool = False
    maxsplit: int = -1  # for each separator

    def infer(self) -> list[TensorType]:
        count = unknown()
        return [TensorType(i64, (count, 2)), TensorType(string, (count,)), TensorType(i64, (2,))]


class RegexFullMatch(Op):
    """In no opset: whether a pattern in RE2's syntax matches the whole of each string."""

    x: Value
    pattern: bytes

    def infer(self) -> TensorType:
        return TensorType(boolean, self.x.shape)


class FormatInteger(Unary):
    """In no opset: the decimal text of each integer."""

    def infer(self) -> TensorType:
        return TensorType(string, self.x.shape)

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        return np.array([b"%d" % n for n in arrays[0].ravel().tolist()], string).reshape(arrays[0].shape)


class ParseInteger(Op):
    """In no opset: the integer that each string spells in decimal."""

    x: Value
    output_type: DType

    def infer(self) -> TensorType:
        return TensorType(self.output_type, self.x.shape)


class Lookup(Unary):
    """In no opset: the i64 value of each integer or string among distinct keys."""

    entries: tuple[Tensor, Tensor]  # the keys and the values
    default: int

    def infer(self) -> TensorType:
        return TensorType(i64, self.x.shape)

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        table = dict(zip(*(column.array().tolist() for column in self.entries), strict=True))
        found = [table.get(key, self.default) for key in arrays[0].ravel().tolist()]
        return np.array(found, i64).reshape(arrays[0].shape)
