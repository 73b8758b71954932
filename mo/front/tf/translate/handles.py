"""What TensorFlow passes along edges and IR has no tensor for. These live only in the front end."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from mo.ir.types import DType
from mo.ir.value import Value
from mo.ops.builder import Builder


class Composite:
    """An immutable value made of several tensors, such as a list. Loops and branches carry it as its parts."""

    def parts(self) -> list[Value]:
        raise NotImplementedError

    def with_parts(self, parts: Sequence[Value]) -> Self:
        raise NotImplementedError

    def widened(self, b: Builder, other: Self, nearby: Sequence[Value] = ()) -> Self:
        """This value with the parts that it needs to stand where `other` may. Itself, if it has them.

        `other` belongs to another graph; the shapes of `nearby` values may tell its dynamic dimensions here.
        """
        return self


class Resource:
    """Something that ops change in place. `Scope.read` gives its present content, and `Scope.state` takes a new one."""

    initial: Any = None  # its content before inference; None for one that is created at inference time


class Table(Resource):
    """A hash table. IR keeps none between inferences."""

    saved = False  # a checkpoint would fill it
    unfilled: Any = None  # its content until something fills it

    def __init__(self, name: str, key_type: DType, value_type: DType, mutable: bool) -> None:
        self.name, self.key_type, self.value_type, self.mutable = name, key_type, value_type, mutable
        self.observed: list[Any] = []  # the contents that were read, where earlier inferences may have added to them


class Variable(Resource):
    def __init__(self, name: str, initial: Any) -> None:
        self.name, self.initial = name, initial


class RefVariable(Variable):
    """TensorFlow 1's kind, which any op may read as if it were a tensor."""
