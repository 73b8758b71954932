"""Element types, shapes, and the rules that combine them.

A rank is always known: the CPU plugin cannot compile a tensor of dynamic rank, so nothing is gained by allowing one.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mo.errors import NotKnownError, ShapeError, UnsupportedError
from mo.ir.dims import Dim, Sym, derived, high, low, provably_different

DType: TypeAlias = np.dtype[Any]
Shape: TypeAlias = tuple[Dim, ...]
Permutation: TypeAlias = tuple[int, ...]

f16: DType = np.dtype(np.float16)
f32: DType = np.dtype(np.float32)
f64: DType = np.dtype(np.float64)
i8: DType = np.dtype(np.int8)
i16: DType = np.dtype(np.int16)
i32: DType = np.dtype(np.int32)
i64: DType = np.dtype(np.int64)
u8: DType = np.dtype(np.uint8)
u16: DType = np.dtype(np.uint16)
u32: DType = np.dtype(np.uint32)
u64: DType = np.dtype(np.uint64)
boolean: DType = np.dtype(np.bool_)
string: DType = np.dtype(object)  # the elements are bytes

_NAMES = {
    f16: "f16", f32: "f32", f64: "f64", i8: "i8", i16: "i16", i32: "i32", i64: "i64",
    u8: "u8", u16: "u16", u32: "u32", u64: "u64", boolean: "boolean", string: "string",
}  # fmt: skip

# The CPU plugin computes int64 in 32 bits, so "to the end" is written with these.
INT_MAX = 2**31 - 1
INT_MIN = -(2**31)


class TensorType(NamedTuple):
    dtype: DType
    shape: Shape

    def __str__(self) -> str:
        return type_name(self.dtype) + shape_text(self.shape)


def bfloat16() -> DType:
    import ml_dtypes  # slow to import, and few models need it

    return np.dtype(ml_dtypes.bfloat16)


def type_name(dtype: DType) -> str:
    """OpenVINO's name for an element type, or numpy's where it has none."""
    return _NAMES.get(dtype) or {"bfloat16": "bf16"}.get(dtype.name, dtype.name)


def type_named(name: str) -> DType:
    """The inverse of `type_name`."""
    if name == "bf16":
        return bfloat16()
    for dtype, known in _NAMES.items():
        if known == name:
            return dtype
    raise UnsupportedError(f"{name!r} is not an element type of IR.", f"Use one of {', '.join(_NAMES.values())}, bf16.")


def element_type(dtype: Any) -> DType:
    """A numpy type as the IR holds it: every kind of text is `string`."""
    dtype = np.dtype(dtype)
    return string if dtype.kind in "SU" else dtype


def is_float(dtype: DType) -> bool:
    return dtype.kind == "f" or (dtype.kind == "V" and "float" in dtype.name)


def is_integer(dtype: DType) -> bool:
    return dtype.kind in "iu"


def shape_text(shape: Iterable[Dim]) -> str:
    return f"[{','.join(map(str, shape))}]"


def is_static(shape: Iterable[Dim]) -> bool:
    return Sym not in map(type, shape)


def static(shape: Sequence[Dim], what: str = "the shape") -> tuple[int, ...]:
    """`shape` as numbers, for what cannot be built otherwise."""
    sizes = tuple(dim for dim in shape if not isinstance(dim, Sym))
    if len(sizes) != len(shape):
        raise NotKnownError(f"{what} must be known when converting, but is {shape_text(shape)}.")
    return sizes


def with_dim(shape: Shape, axis: int, dim: Dim) -> Shape:
    return (*shape[:axis], dim, *shape[axis + 1 :])


def normal_axis(axis: int, rank: int) -> int:
    """`axis` counted from the front."""
    if not -rank <= axis < rank:
        raise ShapeError(f"axis {axis} is out of range for a tensor of rank {rank}.")
    return axis % rank


def inverse(order: Sequence[int]) -> Permutation:
    return tuple(sorted(range(len(order)), key=order.__getitem__))


def unify_dims(a: Dim, b: Dim) -> Dim | None:
    """The better known of two dimensions that must be equal, or None if they cannot be."""
    if a == b:
        return a
    if provably_different(a, b):
        return None
    return a if isinstance(b, Sym) else b


def unify(shapes: Iterable[Shape]) -> Shape:
    """The best known form of shapes that must be equal."""
    result, *others = shapes
    for other in others:
        if other == result:
            continue
        dims = [dim for dim in map(unify_dims, result, other) if dim is not None]
        if not len(dims) == len(result) == len(other):
            raise ShapeError(f"the shapes {shape_text(result)} and {shape_text(other)} must be equal.")
        result = tuple(dims)
    return result


def _broadcast_dims(a: Dim, b: Dim) -> Dim | None:
    if a == b or b == 1:
        return a
    if a == 1:
        return b
    if not isinstance(a, Sym):
        return a if isinstance(b, Sym) else None
    if not isinstance(b, Sym):
        return b
    return derived(("broadcast", frozenset((a, b))), (a, b), min(low(a), low(b)), max(high(a), high(b)))


def broadcast(*shapes: Shape) -> Shape:
    """numpy's broadcasting."""
    result = shapes[0]
    for other in shapes[1:]:
        if other == result or not other:
            continue
        rank = max(len(result), len(other))
        padded = [(1,) * (rank - len(shape)) + shape for shape in (result, other)]
        dims = [dim for dim in map(_broadcast_dims, *padded) if dim is not None]
        if len(dims) != rank:
            raise ShapeError(f"the shapes {shape_text(result)} and {shape_text(other)} do not broadcast.")
        result = tuple(dims)
    return result
