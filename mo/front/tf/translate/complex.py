"""IR has no complex type, so the front end holds a complex tensor as two real ones."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from mo.errors import CUT_IT_OFF, UnsupportedError
from mo.front.tf.translate.handles import Composite
from mo.ir.tensor import Elementwise
from mo.ir.types import DType
from mo.ir.value import Value
from mo.ops.builder import Builder


class Complex(Composite):
    """The two parts have the same type and shape."""

    def __init__(self, real: Value, imag: Value) -> None:
        self.real, self.imag = real, imag

    def parts(self) -> list[Value]:
        return [self.real, self.imag]

    def with_parts(self, parts: Sequence[Value]) -> Self:
        return type(self)(*parts)

    def map(self, function: Callable[[Value], Value]) -> Complex:
        return Complex(function(self.real), function(self.imag))


def part_type(dtype: DType) -> DType:
    return np.dtype(f"f{dtype.itemsize // 2}")


def paired(b: Builder, value: Any) -> Any:
    """A complex constant as a `Complex`, and any other value as it is."""
    if not isinstance(value, Value) or value.dtype.kind != "c":
        return value
    if value.tensor is None:
        raise UnsupportedError("it is not supported for complex numbers.", CUT_IT_OFF)
    return Complex(*(b.const(Elementwise(part, part_type(value.dtype), [value.tensor])) for part in (np.real, np.imag)))
