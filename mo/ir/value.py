"""The edges of the graph."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from mo.errors import NotKnownError, ShapeError
from mo.ir.dims import Dim, unknown
from mo.ir.tensor import Tensor
from mo.ir.types import DType, Permutation, Shape, TensorType, is_integer, static, type_name

if TYPE_CHECKING:
    from mo.ir.op import Op


class Value:
    """One output of an op: its type, its consumers, and what is known of its elements.

    "Known" is weaker than "constant". A shape is known for the inputs as they are now, and changes when the IR is
    reshaped. Shape inference may use `known` and `entries`; a rewrite may rely only on `tensor`, `ints` and `scalar`.
    """

    __slots__ = (
        "dtype",
        "index",
        "known",
        "names",
        "partial",
        "permuted_names",
        "producer",
        "shape",
        "shape_agnostic",
        "tensor",
        "uses",
    )
    __match_args__ = ("producer",)

    def __init__(self, producer: Op, index: int, dtype: DType, shape: Shape) -> None:
        self.producer, self.index, self.dtype, self.shape = producer, index, dtype, shape
        self.uses: dict[tuple[Op, int], None] = {}  # an ordered set of (consumer, input port)
        self.tensor: Tensor | None = None  # the data of a constant
        self.known: np.ndarray | None = None  # every element, if it is small and can be inferred
        self.partial: np.ndarray | None = None  # the elements of a shape as dimensions, some of them symbolic
        self.shape_agnostic: Value | None = None  # cached by mo.ops.shape_agnostic
        self.names: list[str] = []  # the source tensors that equal this value
        self.permuted_names: tuple[tuple[str, Permutation], ...] = ()  # those that equal it once it is transposed

    def __repr__(self) -> str:
        return f"<{type(self.producer).__name__}:{self.index} {self.type}>"

    def duplicate(self, producer: Op) -> Value:
        """The same output of a copy of the producer, with no uses yet."""
        copy = Value(producer, self.index, self.dtype, self.shape)
        copy.tensor, copy.known, copy.partial = self.tensor, self.known, self.partial
        copy.shape_agnostic, copy.names, copy.permuted_names = self.shape_agnostic, [*self.names], self.permuted_names
        return copy

    def names_before_transpose(self, order: Permutation) -> tuple[tuple[str, Permutation], ...]:
        """This value's names, as the `permuted_names` of an `x` for which it equals Transpose(x, order)."""
        composed = [(name, tuple(order[axis] for axis in later)) for name, later in self.permuted_names]
        return (*composed, *((name, order) for name in self.names))

    @property
    def type(self) -> TensorType:
        return TensorType(self.dtype, self.shape)

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def consumers(self) -> list[Op]:
        return list(dict.fromkeys(op for op, _ in self.uses))

    @property
    def ints(self) -> tuple[int, ...] | None:
        """The elements of a small integer constant, flattened."""
        return None if self.tensor is None else self.known_ints

    @property
    def scalar(self) -> float | None:
        """The number in a constant of one element, of any rank."""
        if self.tensor is None or self.known is None or self.known.size != 1 or self.dtype.kind in "Oc":
            return None
        return self.known.item()

    @property
    def known_ints(self) -> tuple[int, ...] | None:
        if self.known is None or not is_integer(self.dtype):
            return None
        return tuple(self.known.ravel().tolist())

    def symbolic(self) -> np.ndarray:
        """The elements of a small integer tensor as an array of dimensions."""
        if not is_integer(self.dtype):
            raise ShapeError(f"expected integers, but got {self.type}.")
        if self.known is not None:
            return self.known.astype(object)
        if self.partial is None:
            shape = static(self.shape, "the length of a list of dimensions or axes")
            if math.prod(shape) > 4096:
                raise ShapeError(f"expected a short list of dimensions or axes, but got {self.type}.")
            self.partial = np.array([unknown(-math.inf) for _ in range(math.prod(shape))], object).reshape(shape)
        return self.partial

    def entries(self) -> tuple[Dim, ...]:
        """`symbolic`, flattened."""
        return self.known_ints or tuple(self.symbolic().ravel().tolist())

    def require(self, what: str) -> np.ndarray:
        """The elements, for an operand that IR takes only as an attribute. `what` names it in the error."""
        if self.known is not None:
            return self.known
        if self.tensor is not None:
            return self.tensor.array()
        raise NotKnownError(f"{what} must be known when converting, but is computed at inference time.")

    def require_ints(self, what: str) -> tuple[int, ...]:
        if not is_integer(self.dtype):
            raise ShapeError(f"{what} must be integers, but is {self.type}.")
        return tuple(self.require(what).ravel().tolist())

    def require_int(self, what: str) -> int:
        numbers = self.require_ints(what)
        if len(numbers) != 1:
            raise ShapeError(f"{what} must be one number, but is {self.type}.")
        return numbers[0]

    def expect_rank(self, rank: int, what: str = "the input") -> Shape:
        if self.rank != rank:
            raise ShapeError(f"{what} must have rank {rank}, but is {self.type}.")
        return self.shape


def common_dtype(*values: Value) -> DType:
    """The element type that all of `values` must share."""
    dtype = values[0].dtype
    for value in values:
        if value.dtype != dtype:
            raise ShapeError(f"the types {type_name(dtype)} and {type_name(value.dtype)} must be equal.")
    return dtype
