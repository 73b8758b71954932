"""The bytes of strings."""

from __future__ import annotations

import numpy as np

from mo.ir.dims import unknown
from mo.ir.op import Op
from mo.ir.types import TensorType, i32, string, u8, unify
from mo.ir.value import Value


class StringTensorUnpack(Op, opset=15):
    """Where each string begins and ends, and the bytes of them all."""

    x: Value

    def infer(self) -> list[TensorType]:
        places = TensorType(i32, self.x.shape)
        return [places, places, TensorType(u8, (unknown(),))]


class StringTensorPack(Op, opset=15):
    """The strings `symbols[begins:ends]`. Both offsets must ascend."""

    begins: Value
    ends: Value
    symbols: Value

    def infer(self) -> TensorType:
        return TensorType(string, unify([self.begins.shape, self.ends.shape]))

    def evaluate(self, *arrays: np.ndarray) -> np.ndarray:
        begins, ends, symbols = arrays
        data = symbols.tobytes()
        texts = [data[begin:end] for begin, end in zip(begins.flat, ends.flat, strict=True)]
        return np.array(texts, string).reshape(begins.shape)
