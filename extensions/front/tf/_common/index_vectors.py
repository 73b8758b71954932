"""Reads the short integer vectors that hold shapes and slice bounds."""

from __future__ import annotations

from mo.errors import ShapeError
from mo.ir.types import is_integer, is_static, static
from mo.ir.value import Value
from mo.ops.builder import Builder
from mo.ops.movement import Concat
from mo.ops.shape import Unsqueeze
from mo.ops.shape_agnostic import shape_agnostic


def length_of(vector: Value, what: str) -> int:
    if vector.rank != 1 or not is_integer(vector.dtype):
        raise ShapeError(f"{what} must be a vector of integers, but is {vector.type}.")
    return static(vector.shape, f"the length of {what}")[0]


def with_length(b: Builder, vector: Value, length: int) -> Value:
    """`vector`, with the static length that the op requires, even if its own shape is dynamic."""
    if shape_agnostic(vector).shape == (length,):
        return vector
    return b.squeeze(b.reshape(vector, [1, length]), [0])  # OpenVINO does not check a Reshape to a vector


def element(b: Builder, vector: Value, index: int) -> Value | int:
    """One element: a number if it is constant, even in a vector that was packed with non-constant ones, or a scalar."""
    if vector.ints is not None:
        return vector.ints[index]
    match vector.producer:
        case Unsqueeze(scalar):
            return scalar
        case Concat(parts) if all(is_static(shape_agnostic(part).shape) for part in parts):
            for part in parts:
                (length,) = static(part.shape)
                if index < length:
                    return element(b, part, index)
                index -= length
    return b.gather(vector, index)
